import io

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lftlib.plots._png import encode_png
from lftlib.plots.style import to_png

X = np.linspace(1, 300, 40)


def decoded(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def by_matplotlib(fig):
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def labelled(fig):
    ax = fig.subplots()
    ax.plot(X, 1e6 + np.sin(X), label=r"$\hat\varepsilon$")
    ax.set(title="Two\nlines", xlabel="x", ylabel="y")
    ax.legend()


def logarithmic_with_grids(fig):
    ax = fig.subplots()
    ax.loglog(X, X**0.2)
    ax.grid(which="both")
    ax.tick_params(top=True, labelright=True, direction="inout", labelrotation=30, colors="red")


def shared_and_unequal(fig):
    for ax in fig.subplots(2, 2, sharex=True, sharey="row", width_ratios=[3, 1]).flat:
        ax.plot(X, X**2)
        ax.minorticks_on()
    fig.align_labels()


def twins_and_insets(fig):
    ax = fig.subplots()
    ax.plot(X, X)
    ax.twinx().semilogy(X, X)
    ax.secondary_xaxis("top", functions=(np.square, np.cbrt)).set_xlabel("another scale")
    ax.inset_axes((0.6, 0.1, 0.3, 0.3)).plot(X)


def image_and_contours(fig):
    left, right = fig.subplots(1, 2)
    fig.colorbar(left.imshow(np.outer(X, X)), label="height")
    right.clabel(right.contour(np.outer(X, X)))
    right.set_aspect("equal", adjustable="datalim")


def dates_and_categories(fig):
    left, right = fig.subplots(1, 2)
    left.plot(np.datetime64("2020-01-01") + np.arange(40), X)
    right.barh(list("abcde"), range(5))
    right.get_yticklabels()[2].set_color("blue")
    left.xaxis.majorTicks[0].label1.set(fontweight="bold", bbox={"color": "yellow"})


def table_and_wrapped_text(fig):
    ax = fig.subplots()
    ax.table([["a cell so long that its font has to shrink to fit", "b"]], loc="center")
    ax.set_title("words " * 20, wrap=True)
    ax.annotate("here", (0.2, 0.2), (0.5, 0.8), arrowprops={}, bbox={"color": "pink"})
    ax.spines[["left", "bottom"]].set_position(("data", 0.3))


def polar_and_solid(fig):
    fig.add_subplot(121, projection="polar").plot(X, X)
    fig.add_subplot(122, projection="3d").plot(X, X, X)


GALLERY = [
    *(labelled, logarithmic_with_grids, shared_and_unequal, twins_and_insets),
    *(image_and_contours, dates_and_categories, table_and_wrapped_text, polar_and_solid),
]


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
@pytest.mark.parametrize("draw", GALLERY)
def test_the_pixels_are_matplotlibs_own(draw, layout):
    ours, theirs = (Figure(layout=layout) for _ in range(2))
    draw(ours)
    draw(theirs)
    np.testing.assert_array_equal(decoded(to_png(ours)), by_matplotlib(theirs))


def test_a_figure_can_be_edited_after_it_is_shown():
    ours, theirs = Figure(), Figure()
    for fig, render in ((ours, to_png), (theirs, by_matplotlib)):
        ax = fig.subplots()
        ax.plot(X)
        render(fig)
        ax.set_ylim(0, 7)
        ax.get_xticklabels()[3].set(fontsize=25, color="red", rotation=45)
        ax.xaxis.get_major_ticks()[4].tick1line.set(marker="o", markersize=9)
        ax.get_ygridlines()[3].set(visible=True, linestyle="--")
    np.testing.assert_array_equal(decoded(to_png(ours)), by_matplotlib(theirs))


@pytest.mark.parametrize(
    ("rc", "options"),
    [
        ({"font.sans-serif": "DejaVu Serif"}, {}),
        ({"mathtext.fontset": "cm"}, {}),
        ({"figure.dpi": 60}, {}),
        *(({}, it) for it in ({"ma": "right"}, {"linespacing": 3}, {"parse_math": False})),
        *(({}, it) for it in ({"rotation_mode": "anchor"}, {"weight": "bold"}, {"va": "top"})),
    ],
)
def test_the_same_words_set_another_way_are_measured_again(rc, options):
    def captioned(**options):
        fig = Figure()
        fig.text(0.5, 0.5, "Some words,\nand $x^2$", ha="center", rotation=20, **options)
        return fig

    to_png(captioned())
    with mpl.rc_context(rc):
        ours, theirs = captioned(**options), captioned(**options)
        np.testing.assert_array_equal(decoded(to_png(ours)), by_matplotlib(theirs))


def test_matplotlib_is_left_as_it_was_after_a_failure():
    before = dict(vars(Axis)), dict(vars(mpl.text.Text))
    fig = Figure()
    fig.subplots().set_title(r"$\nosuchcommand$")
    with pytest.raises(ValueError, match="nosuchcommand"):
        to_png(fig)
    assert (dict(vars(Axis)), dict(vars(mpl.text.Text))) == before


@settings(max_examples=30, derandomize=True)
@given(arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(4))))
def test_pillow_reads_back_what_was_encoded(pixels):
    np.testing.assert_array_equal(decoded(encode_png(pixels[:, ::-1])), pixels[:, ::-1])
