"""What a test and a student's code would share in one kernel: files, output, seeds, patches."""

import contextlib
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from lftlib.grading.run import limits
from lftlib.grading.run.handles import is_mock
from lftlib.grading.run.limits import Garbled
from lftlib.grading.run.patches import Patches
from lftlib.grading.run.session import Session
from lftlib.grading.run.student import global_random_state, set_global_random_state


class Surroundings:
    """Keeps the judge's working folder and the student's in step around each call.

    The assignment's own files are never copied back, so a student cannot change a test's data.
    """

    def __init__(self, data_files: frozenset[str]) -> None:
        self.shares_random = self.shares_process = False
        self.patches = Patches()
        self._data_files = data_files
        self._environment = dict(os.environ)
        self._filters = warnings.filters
        self._stdout = sys.stdout
        self._room = limits.DISK
        self._seen: dict[str, tuple[int, int]] = {}

    @contextlib.contextmanager
    def shared_with(self, session: Session) -> Iterator[None]:
        here = Path.cwd()
        self._copy_new(here, session.folder)
        is_captured = sys.stdout is not self._stdout
        if is_captured:
            session.ask("printed")
        catches_warnings = warnings.filters is not self._filters
        if catches_warnings:
            session.ask("record warnings")
        if self.shares_process:
            variables = dict(os.environ.items() - self._environment.items())
            modules = {name: it for name, it in sys.modules.items() if it is None or is_mock(it)}
            session.ask("override", variables, modules)
        if self.shares_random:
            before = global_random_state()
            session.ask("set random state", *before)
        try:
            yield
        finally:
            if not session.lost:
                self._copy_new(session.folder, here)
                if self.shares_process:
                    session.ask("override", {}, {})
                if is_captured:
                    sys.stdout.write(session.ask("printed"))
                if self.shares_random:
                    _adopt(session.ask("random state"), unless=before)
                for text, category in session.ask("warnings") if catches_warnings else ():
                    warnings.warn(str(text), category, stacklevel=1)

    def _copy_new(self, source: Path, target: Path) -> None:
        with contextlib.suppress(OSError), os.scandir(source) as entries:
            for entry in entries:
                if entry.name in self._data_files or not entry.is_file(follow_symlinks=False):
                    continue
                stamp = _, size = _stamp(entry.path)
                if self._seen.get(entry.path) != stamp and size < self._room:
                    self._room -= size + limits.DISK // limits.FILES
                    copied = shutil.copyfile(entry.path, str(target / entry.name))
                    self._seen |= {path: _stamp(path) for path in (entry.path, copied)}


def _stamp(path: str) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_mtime_ns, status.st_size


def _adopt(state: tuple, unless: tuple) -> None:
    try:
        # If the student's code drew nothing, keep what the test's own callbacks have drawn.
        if _position(state) != _position(unless):
            set_global_random_state(*state)
    except Exception:
        raise Garbled from None


def _position(state: tuple) -> tuple:
    python, numpy = state
    return python, numpy["state"]["key"].tobytes(), numpy["state"]["pos"], numpy["has_gauss"]
