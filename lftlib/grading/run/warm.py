"""The warm parent: imports the libraries once, then forks a process for each request.

It never sees a solution, a test or anyone's work, since every child inherits its memory.
"""

import contextlib
import gc
import importlib
import json
import os
import selectors
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path

from lftlib.grading.run import confinement
from lftlib.grading.run.confinement.kernel import prctl, use_huge_pages
from lftlib.grading.run.figures import measure_usual_labels
from lftlib.grading.run.launch import Forked, enter
from lftlib.grading.run.shell import Shell

_DIE_WITH_PARENT, _ADOPT_ORPHANS = 1, 36
# What notebooks commonly do first, and pay for once: lazy imports and searches for fonts.
_REHEARSAL = """
def rehearse():
    import matplotlib.pyplot as plt
    import numpy as np
    from lftlib import plots

    np.testing.assert_allclose(np.unique(np.random.default_rng(0).normal(size=2)), 0, atol=9)
    for use_style in (lambda: None, plots.use_style):
        with plt.rc_context():
            use_style()
            plt.semilogy([1, 2], label=r"$\\hat\\varepsilon(x^2) \\sum \\mathcal{H}$")
            plt.title("A title")
            plt.legend()
            plt.show()

rehearse()
del rehearse
"""


def _warm_up(*, rehearse: bool) -> None:
    for module in ("judge", "student"):
        importlib.import_module(f"lftlib.grading.run.{module}")
    confinement.obstacle()  # which also compiles the filter
    shell = Shell.start()
    if not rehearse:
        return
    shell.run(0, _REHEARSAL)
    measure_usual_labels()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    # These caches hold open fonts, and children must not share a file position.
    from matplotlib import font_manager, mathtext

    mathtext.MathTextParser._parse_cached.cache_clear()  # type: ignore[attr-defined]
    font_manager._get_font.cache_clear()  # type: ignore[attr-defined]
    gc.collect()


def _preload(modules: list[str]) -> None:
    for module in modules:
        # A name may be a function, or missing here; the notebook itself will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
    # A child copies each page that it writes to, as it would to collect or evict an old object.
    gc.freeze()
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    use_huge_pages()


class _Parent:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        # Judges ask for student processes on a line of their own.
        self._from_judges, self._to_parent = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._alarm, self._ring = socket.socketpair()
        self._leashes: dict[int, socket.socket] = {}
        self._selector = selectors.PollSelector()

    def serve(self) -> None:
        """Until standard input ends, which it does when the grader dies."""
        prctl(_ADOPT_ORPHANS, 1)
        self._ring.setblocking(False)
        signal.set_wakeup_fd(self._ring.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for source in (sys.stdin, self._control, self._from_judges, self._alarm):
            self._selector.register(source, selectors.EVENT_READ)
        while True:
            for key, _ in self._selector.select()[:1]:
                if key.fileobj is sys.stdin:
                    return
                if key.fileobj is self._alarm:
                    self._alarm.recv(4096)
                    self._reap(os.WNOHANG)
                elif key.data:
                    self._selector.unregister(key.fileobj)
                    _kill(key.data)
                elif not self._take_request(key.fileobj):  # type: ignore[arg-type]
                    return

    def end_all(self) -> None:
        for pid in self._leashes:
            _kill(pid)
        self._reap(0)

    def _take_request(self, line: socket.socket) -> bool:
        message, descriptors, _, _ = socket.recv_fds(line, 65536, 2)
        if descriptors:
            self._fork(message.decode(), *(socket.socket(fileno=it) for it in descriptors))
        elif message:
            _preload(json.loads(message))
        return bool(message)

    def _fork(self, role: str, link: socket.socket, leash: socket.socket) -> None:
        pid = os.fork()
        if pid == 0:
            self._become(role, link, leash)
        link.close()
        self._leashes[pid] = leash
        self._selector.register(leash, selectors.EVENT_READ, pid)
        _report(leash, pid)

    def _become(self, role: str, link: socket.socket, leash: socket.socket) -> None:
        try:
            os.setsid()
            prctl(_DIE_WITH_PARENT, signal.SIGKILL)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            own = (self._control, self._from_judges, self._alarm, self._ring)
            for inherited in (leash, *own, *self._leashes.values()):
                inherited.close()
            if role == "judge":
                confinement.cap_memory()
            else:
                self._to_parent.close()
            enter(role, link, Forked(self._to_parent))
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _reap(self, options: int) -> None:
        with contextlib.suppress(ChildProcessError):
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT | options):
                leash = self._leashes.pop(ended.si_pid, None)
                if leash:
                    _kill(ended.si_pid)  # before the number is free to be used again
                status = os.waitstatus_to_exitcode(os.waitpid(ended.si_pid, 0)[1])
                if leash:
                    with leash, contextlib.suppress(KeyError):
                        _report(leash, status)
                        self._selector.unregister(leash)
                if not options and not self._leashes:
                    return


def _kill(pid: int) -> None:
    for send in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            send(pid, signal.SIGKILL)


def _report(leash: socket.socket, number: int) -> None:
    with contextlib.suppress(ConnectionError):
        leash.send(str(number).encode())


if __name__ == "__main__":
    scratch = Path.cwd()
    parent = _Parent(socket.socket(fileno=int(sys.argv[1])))
    try:
        _warm_up(rehearse=sys.argv[2] == "True")
        parent.serve()
    finally:
        parent.end_all()
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
