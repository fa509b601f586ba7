"""The process that runs a student's code, and answers the judge's calls."""

import contextlib
import importlib
import inspect
import json
import os
import random
import socket
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lftlib.grading.run.channel import Channel, Disconnected
from lftlib.grading.run.handles import StudentHandles
from lftlib.grading.run.patches import Patched
from lftlib.grading.run.peer import Peer
from lftlib.grading.run.shell import Shell, own_frames
from lftlib.grading.run.values import random_state, set_random_state

OUT_OF_MEMORY = 86  # an exit status


def seed_everything() -> None:
    """Make even unseeded draws repeat, so that a score does not change from run to run."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def global_random_state() -> tuple[Any, Any]:
    return random_state(random), random_state(np.random)


def set_global_random_state(python: Any, numpy: Any) -> None:
    set_random_state(random, python)
    set_random_state(np.random, numpy)


def silence(*descriptors: int) -> None:
    """Detach standard streams from whoever started this process."""
    with Path(os.devnull).open("r+b") as nothing:
        for descriptor in descriptors:
            os.dup2(nothing.fileno(), descriptor)


class _Student(Peer):
    def __init__(self, channel: Channel, shell: Shell) -> None:
        super().__init__(channel, StudentHandles)
        self._shell = shell
        self._recording = contextlib.ExitStack()
        self._warnings: list[warnings.WarningMessage] = []
        self.handles.twins = shell.user_ns
        patched = Patched(shell.user_module)
        self.operations |= {
            "cell": self._run_cell,
            "in-process test": self._run_test,
            "hide outputs": shell.hide_outputs,
            "printed": shell.take_printed,
            "record warnings": self._record_warnings,
            "warnings": self._take_warnings,
            "patch": patched.replace,
            "override": patched.override,
            "source": inspect.getsource,
            "names": lambda: list(shell.user_ns),
            "get": self._get,
            "set": shell.user_ns.__setitem__,
            "delete": shell.user_ns.__delitem__,
            "import": importlib.import_module,
            "random state": global_random_state,
            "set random state": set_global_random_state,
        }

    def perform(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        try:
            return super().perform(operation, arguments)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)  # what was allocated may stay held, and starve later tests

    def place_of(self, error: Exception) -> list[tuple[int, int | None]]:
        return [(cell, frame.lineno) for cell, frame in own_frames(error)[-10:]]

    def _run_cell(self, number: int, source: str) -> str:
        if isinstance(self._shell.run(number, source).error_in_exec, MemoryError):
            raise MemoryError
        return json.dumps(self._shell.outputs)

    def _run_test(self, number: int, source: str) -> Any:
        result = self._shell.run(number, source)
        result.raise_error()
        return result.result

    def _record_warnings(self) -> None:
        recorder = warnings.catch_warnings(record=True, action="always")
        self._warnings = self._recording.enter_context(recorder)

    def _take_warnings(self) -> list[tuple[str, type]]:
        self._recording.close()
        return [(str(it.message), it.category) for it in self._warnings]

    def _get(self, name: str) -> Any:
        if name not in self._shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        return self._shell.user_ns[name]


def main(link: socket.socket, _launcher: object = None) -> None:
    channel = Channel(link)
    (folder, readable), _ = channel.receive()
    shell = Shell.start()
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = folder
    silence(0, 1, 2)
    shell.capture_streams()
    seed_everything()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=link.close)  # one voice on the line
    if readable is None:
        link.sendall(b"!")
    else:
        from lftlib.grading.run.confinement import confine

        listener = confine(Path(folder), readable)
        socket.send_fds(link, [b"!"], [listener])
        os.close(listener)
    with contextlib.suppress(Disconnected):
        _Student(channel, shell).serve()
