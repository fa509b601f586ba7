"""Calls into Linux that the standard library does not wrap."""

import ctypes
import os
import re
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
_COLLAPSE = 25
_HEAP = re.compile(rb"^(\w+)-(\w+) rw-p \S+ \S+ 0 *(?:\[heap])?$", re.MULTILINE)


def checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def prctl(option: int, value: int) -> None:
    checked(LIBC.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def use_huge_pages() -> None:
    """Move this process's heap to huge pages, where the kernel will, to fork and exit sooner."""
    for addresses in _HEAP.findall(Path("/proc/self/maps").read_bytes()):
        start, end = (int(it, 16) for it in addresses)
        LIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _COLLAPSE)
