"""`lft grade` beside stock `nbgrader autograde` + `generate_feedback`, as whole processes.

python -m benchmarks.grading [light] [unscaled] [large] [assignments] [student]
"""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks import light_assignment
from benchmarks.timing import best_time, report
from tests.courses import solved, write_notebook

ROOT = Path(__file__).parent.parent
STOCK = "stock nbgrader"
SCORES = """SELECT student_id, sum(auto_score) FROM grade
JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
JOIN submitted_assignment AS submission ON submission.id = notebook.assignment_id GROUP BY 1"""


def command(course, *arguments):
    """Seconds, and the peak memory in MB of the process with all its descendants."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(arguments, cwd=course, env=os.environ | {"PATH": path}, **quiet)
    while True:
        try:
            status = process.wait(timeout=5)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, sum(map(memory_of, [process, *process.children(recursive=True)])))
    assert status == 0, arguments
    return time.perf_counter() - started, peak / 2**20


def memory_of(process):
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0  # it has just ended


def hand_in(course, name, count, folder):
    """Distinct submissions. In every third, one function is wrong."""
    source = json.loads((course / f"solutions/{name}/{name}.ipynb").read_bytes())["cells"]
    handout = json.loads((course / f"assignments/{name}/{name}.ipynb").read_bytes())["cells"]
    for number in range(count):
        answers = []
        for given, done in zip(handout, solved(source), strict=True):
            if given["metadata"].get("nbgrader", {}).get("solution"):
                given["source"] = f"{done['source']}\n\n# Made-up student {number}"
                answers += [given] * (given["cell_type"] == "code")
        if number % 3 == 2:
            wrong = random.Random(number).choice(answers)
            wrong["source"] = wrong["source"].replace("return ", "return 1.5 * ")
        write_notebook(course / f"{folder}/s{number:04}/{name}/{name}.ipynb", handout)


def ours(course, name, count):
    shutil.rmtree(course / f"out{count}", ignore_errors=True)
    hand_in(course, name, count, f"class{count}")
    return command(course, "lft", "grade", name, f"class{count}", "--out", f"out{count}")


def stock(course, name, count):
    for folder in ("submitted", "autograded", "feedback"):
        shutil.rmtree(course / folder, ignore_errors=True)
    hand_in(course, name, count, "submitted")
    steps = ("autograde", "generate_feedback")
    return sum(command(course, "nbgrader", step, name)[0] for step in steps)


def scores(gradebook):
    with closing(sqlite3.connect(gradebook)) as db:
        return dict(db.execute(SCORES))


def prepare(course, name):
    if name == "light":
        write_notebook(course / "solutions/light/light.ipynb", light_assignment.cells())
        folders = {"source": "solutions", "release": "assignments"}
        lines = [f"c.CourseDirectory.{key}_directory = {it!r}" for key, it in folders.items()]
        (course / "nbgrader_config.py").write_text("\n".join(lines))
    else:
        shutil.copytree(ROOT / "solutions" / name, course / "solutions" / name)
        shutil.copy(ROOT / "nbgrader_config.py", course)
    command(course, "nbgrader", "generate_assignment", name)


def compare(course, name, count, sample):
    """Stock is timed on `sample` submissions and scaled; its run on one shows its start-up."""
    one, several = stock(course, name, 1), stock(course, name, sample)
    theirs = one + (several - one) * (count - 1) / (sample - 1)
    seconds, memory = ours(course, name, count)
    assert (
        scores(course / "gradebook.db").items()
        <= scores(course / f"out{count}/gradebook.db").items()
    )
    work = f"{name}: {count} submissions, {memory:.0f} MB"
    report(
        work, seconds, several * count / sample, f"{STOCK}, {count}/{sample} of a class of {sample}"
    )
    report(work, seconds, theirs, "the same, counting its start-up once")
    return one, seconds


def light(course):
    prepare(course, "light")
    for _ in range(3):  # a shared machine's speed drifts, so the two sides take turns
        one, first = compare(course, "light", 200, 20)
    again, _ = command(course, "lft", "grade", "light", "class200", "--out", "out200")
    report("light: the same 200, unchanged", again, first, "our first run")
    report("light: one submission", ours(course, "light", 1)[0], one, STOCK)


def unscaled(course):
    """Stock on the whole light class, between two runs of ours."""
    prepare(course, "light")
    before, theirs = ours(course, "light", 200)[0], stock(course, "light", 200)
    after = ours(course, "light", 200)[0]
    assert scores(course / "gradebook.db") == scores(course / "out200/gradebook.db")
    for seconds in (before, after):
        report("light: 200 submissions", seconds, theirs, f"{STOCK}, on all 200")


def large(course):
    prepare(course, "light")
    seconds, memory = ours(course, "light", 2000)
    report(f"light: 2,000 submissions, {memory:.0f} MB", seconds)


def assignments(folder):
    for source in sorted(ROOT.glob("solutions/ps[1-9]")):
        prepare(folder / source.name, source.name)
        compare(folder / source.name, source.name, 200, 20)


def student(folder):
    for arguments in (["lft", "--help"], [sys.executable, "-c", "import lftlib"]):
        seconds = best_time(lambda it=arguments: subprocess.run(it, capture_output=True))
        report(f"`{' '.join(arguments[-2:])}`", seconds)
    for path in sorted(ROOT.glob("solutions/*/*.ipynb")):
        cells = solved(json.loads(path.read_bytes())["cells"])
        write_notebook(folder / path.name, cells)
        code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
        (folder / "own.py").write_text(code, encoding="utf-8")
        own = min(command(folder, sys.executable, "own.py")[0] for _ in range(2))
        check = min(command(folder, "lft", "check", path.name)[0] for _ in range(2))
        report(f"`lft check {path.name}`", check, own, "its code as a script")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (light, unscaled, large, assignments, student)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[chosen](Path(scratch))
