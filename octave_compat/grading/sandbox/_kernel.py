"""Calls into Linux that the standard library lacks."""

import ctypes
import functools
import os
from pathlib import Path


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call the C library, with whole numbers as machine words and bytes by address. Raises `OSError`."""
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result = getattr(_libc(), function)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}({arguments[0]!r}): {os.strerror(number)}")
    return result


def prctl(option: int, first: int = 0, second: int | bytes = 0) -> int:
    return call("prctl", option, first, second, 0, 0)


def status(field: str, pid: int | str = "self") -> str:
    """The first word of a field in a process's /proc status."""
    # Bytes, because the process chooses its own name, which is on the first line.
    text = Path(f"/proc/{pid}/status").read_bytes()
    return text.partition(f"\n{field}:".encode())[2].split()[0].decode()
