"""The system call filter. It lists what is allowed, so a call that a later kernel adds is refused too.

Left out on purpose: sockets, new processes, tracing, io_uring, namespaces, links and special files,
changes of mode, owner, times or attributes, truncation by path, scheduling, and memory that no limit counts
(SysV, memfd).
"""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Sequence

from octave_compat.grading.sandbox._kernel import prctl
from octave_compat.grading.sandbox._syscalls import ALWAYS, MACHINES, SOMETIMES

Code = list[bytes]

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06  # classic BPF
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW, _KILL, _FAIL = 0x7FFF0000, 0x80000000, 0x00050000
_FIRST_RECENT_CALL = 424

_CLONE_THREAD, _CLONE_FILES = 0x10000, 0x400
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_GROWSDOWN = 0x1, 0x20, 0x100
_PRCTLS = (15, 16, 23, 0x53564D41)  # set and get a thread's name, read the bounding set, name a mapping
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # duplicate, flags and locks; not owners, leases or pipe sizes
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX


def available() -> bool:
    if sys.platform != "linux" or os.uname().machine not in MACHINES or sys.maxsize < 2**32:
        return False
    try:
        prctl(_PR_SET_SECCOMP, _MODE_FILTER)
    except OSError as error:
        # Only a kernel that has filters gets as far as finding that we passed none.
        return error.errno == errno.EFAULT
    return False


def install(*, may_exec: bool) -> None:
    code = _program(os.uname().machine, _rules(os.getpid(), may_exec))
    buffer = ctypes.create_string_buffer(b"".join(code))
    prctl(_PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(code), ctypes.addressof(buffer)))


def _rules(pid: int, may_exec: bool) -> dict[str, Code]:
    # Before its third version, Landlock lets a file be emptied by opening it for reading.
    truncating = os.O_TRUNC | os.O_ACCMODE
    safe_opens = (0, 1, 2, os.O_TRUNC | os.O_WRONLY, os.O_TRUNC | os.O_RDWR)
    thread = _CLONE_THREAD | _CLONE_FILES
    return {
        "open": _only(1, safe_opens, mask=truncating),
        "openat": _only(2, safe_opens, mask=truncating),
        # The limit on data counts neither shared anonymous memory nor stacks.
        "mmap": _only(
            3, (0, _MAP_SHARED, _MAP_ANONYMOUS), mask=_MAP_SHARED | _MAP_ANONYMOUS | _MAP_GROWSDOWN
        ),
        "clone": _only(0, [thread], mask=thread),
        "execve": [_step(_RETURN, _ALLOW if may_exec else _FAIL | errno.EPERM)],
        "kill": _only(0, [pid]),
        "tgkill": _only(0, [pid]),
        "prlimit64": _only(0, [0, pid]),
        "prctl": _only(0, _PRCTLS),
        "fcntl": _only(1, _FCNTLS),
        "ioctl": _only(1, _IOCTLS, error=errno.ENOTTY),
        # These succeed at once: scratch files need not last, and waiting for the disk is not on the clock.
        "fsync": [_step(_RETURN, _FAIL | 0)],
        "fdatasync": [_step(_RETURN, _FAIL | 0)],
    }


def _only(argument: int, values: Sequence[int], mask: int = 0xFFFFFFFF, error: int = errno.EPERM) -> Code:
    """Allow a call if the masked low half of an argument is one of `values`."""
    return [
        _step(_LOAD, _ARGUMENTS + 8 * argument),
        _step(_AND, mask),
        *_allow_any(values),
        _step(_RETURN, _FAIL | error),
    ]


def _allow_any(values: Sequence[int]) -> Code:
    tests = [_step(_IF_EQUAL, value, then=len(values) - done) for done, value in enumerate(values[:-1], 1)]
    return [*tests, _step(_IF_EQUAL, values[-1], otherwise=1), _step(_RETURN, _ALLOW)]


def _program(machine: str, rules: dict[str, Code]) -> Code:
    column, architecture = MACHINES[machine]
    code = [
        _step(_LOAD, _ARCHITECTURE),
        _step(_IF_EQUAL, architecture, then=1),
        _step(_RETURN, _KILL),
        _step(_LOAD, _NUMBER),
    ]
    for name, rule in rules.items():
        if (number := SOMETIMES[name][column]) is not None:
            code += [_step(_IF_EQUAL, number, otherwise=len(rule)), *rule]
    return [
        *code,
        *_allow_any([number for row in ALWAYS.values() if (number := row[column]) is not None]),
        # Told that a recent call (clone3, openat2) does not exist, the C library uses an older one.
        _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, otherwise=1),
        _step(_RETURN, _FAIL | errno.ENOSYS),
        _step(_RETURN, _FAIL | errno.EPERM),
    ]


def _step(operation: int, value: int, then: int = 0, otherwise: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, then, otherwise, value)
