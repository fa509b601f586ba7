"""The `lft` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
import atexit
import contextlib
import gc
import math
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from lftlib.errors import LftError
from lftlib.grading.folders import Results
from lftlib.grading.run.limits import STEP_SECONDS

FINE, NEEDS_ATTENTION, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    # jsonschema's optional IRI checker, which no notebook needs, takes over a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Searching the libraries' objects for garbage would add half a second to start-up and exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        return arguments.run(arguments) or FINE
    except LftError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"{error.filename or 'lft'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("Interrupted. Run it again to go on.", file=sys.stderr)
        return INTERRUPTED
    return WRONG_CALL


def _start(arguments: argparse.Namespace) -> None:
    """Lay out the lectures and handouts, or update them. Your work is never overwritten."""
    from lftlib.course.start import start

    _print(start(arguments.folder))


def _check(arguments: argparse.Namespace) -> int:
    """Run a handout from a fresh state: which visible tests pass, and what is unanswered."""
    from lftlib.course.check import check

    lines, is_fine = check(arguments.notebook, arguments.timeout)
    _print(lines)
    return FINE if is_fine else NEEDS_ATTENTION


def _release(arguments: argparse.Namespace) -> None:
    """Prove the solution right and the handout free of answers, then write the handout."""
    from lftlib.course.release import release
    from lftlib.grading.course_folder import Course

    course = Course.at(Path.cwd())
    names = [arguments.assignment] if arguments.assignment else course.assignments()
    _print(release(course, names))


def _grade(arguments: argparse.Namespace) -> int:
    """Grade a folder or zip of submissions: grades, feedback pages and a class report."""
    from lftlib.grading.batch import Options, grade_class
    from lftlib.grading.course_folder import Course
    from lftlib.grading.summary import closing_lines
    from lftlib.grading.totals import Status

    results = _results(arguments)
    options = Options(arguments.roster, arguments.jobs, arguments.timeout, arguments.trust)
    summary = grade_class(Course.at(Path.cwd()), results, arguments.submissions, options)
    _print(closing_lines(summary, results))
    needs_review = any(total.status is Status.NEEDS_REVIEW for total in summary.totals)
    return NEEDS_ATTENTION if needs_review else FINE


def _mark(arguments: argparse.Namespace) -> None:
    """Mark the written answers in nbgrader's formgrader."""
    from lftlib.grading.lock import only_writer
    from lftlib.grading.mark import mark
    from lftlib.grading.publish import publish
    from lftlib.grading.totals import Status

    results = _results(arguments)
    mark(results, Path.cwd(), open_browser=not arguments.no_browser)
    with only_writer(results):
        left = sum(total.status is Status.NEEDS_MARKING for total in publish(results, Path.cwd()))
    _print([f"\nGrades, feedback and {results.report} are up to date. Left to mark: {left}."])


def _export(arguments: argparse.Namespace) -> None:
    """Fill the LMS's grade sheet, or write a plain CSV, and zip the feedback."""
    from lftlib.grading.export import export
    from lftlib.grading.lock import only_writer
    from lftlib.grading.publish import publish
    from lftlib.grading.totals import unused_settings

    results = _results(arguments)
    options = (arguments.into, arguments.output, arguments.column, arguments.scale)
    with only_writer(results):
        totals = publish(results, Path.cwd())
        _print([*unused_settings(totals, results, Path.cwd()), *export(totals, results, *options)])


def _site(arguments: argparse.Namespace) -> None:
    """Build the course's website, with slides. It works with no network."""
    from lftlib.course.site import build_site

    _print([f"Open {build_site(Path.cwd(), arguments.output)}"])


def _demo(arguments: argparse.Namespace) -> None:
    """Grade a made-up class on ps0, and say where the results are."""
    from lftlib.course import demo
    from lftlib.grading.batch import Options, grade_class
    from lftlib.grading.course_folder import Course
    from lftlib.grading.run.launch import confinement_obstacle
    from lftlib.grading.summary import closing_lines

    folder = arguments.folder
    demo.lay_out_demo(folder)
    _print([f"Grading a made-up class in {folder}. Some of its work is damaged on purpose."])
    results = Results(folder / "grading", demo.ASSIGNMENT)
    # The made-up code is our own, so it may run unconfined where it has to.
    options = Options(folder / demo.ROSTER, None, demo.SECONDS, bool(confinement_obstacle()))
    summary = grade_class(Course.at(folder), results, folder / demo.SUBMISSIONS, options)
    _print(closing_lines(summary, results))
    _print([f"\nTo mark the written answers: cd {folder}, then lft mark {demo.ASSIGNMENT}"])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lft", description="A course on statistical learning theory, and its grader."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[argparse.Namespace], int | None]) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        return added

    start, check, release, grade, mark, export, site, demo = map(
        command, (_start, _check, _release, _grade, _mark, _export, _site, _demo)
    )
    start.add_argument("folder", type=Path, metavar="DIR")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    release.add_argument("assignment", nargs="?", metavar="ASSIGNMENT", help="default: all")
    for each in (grade, mark, export):
        each.add_argument("assignment", metavar="ASSIGNMENT")
        _path(each, "--out", "DIR", "where the gradebook and results are", "grading")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or zip")
    _path(grade, "--roster", "FILE", "the LMS's sheet or a CSV; it is remembered")
    grade.add_argument("--jobs", type=_positive(int), metavar="N", help="default: cores + 1")
    for each in (check, grade):
        each.add_argument(
            "--timeout",
            type=_positive(float),
            default=STEP_SECONDS,
            metavar="SECONDS",
            help="per cell or test (default: %(default)g)",
        )
    grade.add_argument(
        "--trust-submissions",
        dest="trust",
        action="store_true",
        help="run students' code unconfined, with your own access to files and the network",
    )
    _path(export, "--into", "SHEET", "the LMS's grade sheet, which is left unchanged")
    _path(export, "--output", "FILE", "the file to write")
    export.add_argument("--column", metavar="HEADING", help="the sheet's column to fill")
    export.add_argument(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="whether to convert grades, if the sheet's maximum is not the assignment's",
    )
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    _path(site, "--output", "DIR", "the folder to write", "site")
    demo.add_argument("folder", nargs="?", type=Path, default="lft-demo", metavar="DIR")
    return parser


def _path(
    parser: argparse.ArgumentParser, flag: str, name: str, purpose: str, default: str | None = None
) -> None:
    purpose += f" (default: {default})" if default else ""
    parser.add_argument(flag, type=Path, metavar=name, help=purpose, default=default)


def _positive(kind: type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
        return kind(text)

    return number


def _results(arguments: argparse.Namespace) -> Results:
    return Results(arguments.out, arguments.assignment)


def _print(lines: Iterable[str]) -> None:
    # A console that cannot show a name, or a closed pipe, is no reason to fail.
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        with contextlib.suppress(BrokenPipeError):
            print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)
