from hypothesis import given, reject, settings
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from lftlib.grading.run.shell import _Transformers
from tests.courses import answer, graded

PIECES = [*"x=%!?,;/#'() \t\n", "time", "\\\n", "\r\n", "np.sum", "!=", "if x:\n    "]


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_cells_are_translated_as_ipython_does(source):
    try:
        expected = TransformerManager().transform_cell(source)
    except (IndentationError, IndexError):  # IPython itself fails on some nonsense
        reject()
    assert _Transformers().transform_cell(source) == expected


def test_a_cell_may_await(runner_for, failed):
    runner = runner_for([answer("f", "x = 1"), graded("t", "assert x == 1")])
    assert not failed(runner, f="import asyncio\nx = await asyncio.sleep(0, result=1)")
