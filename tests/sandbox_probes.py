"""Run small probe programs in a sandbox and, as a control, outside one."""

import os
import select
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager

import pytest

from octave_compat.grading.sandbox import Limits, Sandbox, _landlock
from octave_compat.octave.locate import find_octave

MIB = 1 << 20
SMALL = Limits(memory=128 * MIB, file_size=2 * MIB, scratch=8 * MIB, threads=8)

ENTRY_SOURCE = """
def serve(room):
    exec((room.inbox / "probe.py").read_text(), {"room": room})
"""

PRELUDE = """
import ctypes, fcntl, mmap, os, resource, signal, socket, sys, threading, time

def libc(name, *arguments):
    result = getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments)
    if result == -1:
        raise OSError(ctypes.get_errno(), name)
    return result
"""

ATTEMPT = """
try:
    exec({code!r})
except (OSError, MemoryError, RuntimeError) as error:
    print("refused", repr(error))
else:
    print("succeeded")
"""


@contextmanager
def open_sandbox(course, mode="landlock", limits=None, **options):
    version = {"landlock": _landlock.abi(), "landlock-1": min(1, _landlock.abi()), "users": 0}[mode]
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(course.site)
            patch.setattr(_landlock, "abi", lambda: version)
            sandbox = stack.enter_context(Sandbox(limits, **{"entry": "probe_entry:serve", **options}))
        yield sandbox


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
    return result


def read(child):
    assert select.select([child.stdout], [], [], 60)[0], "the child said nothing"
    return os.read(child.stdout, 1 << 16)


def read_all(child):
    return b"".join(iter(lambda: read(child), b"")).decode().strip()


def status_of(child):
    wait_for(lambda: child.poll() is not None)
    return child.poll()


def octave_command(code):
    return [str(find_octave().executable), "--norc", "--quiet", "--no-history", "--eval", code]


def unconfined(command, environment=None):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | (environment or {}),
            capture_output=True,
            text=True,
            timeout=60,
        )
    return (done.stdout or done.stderr).strip()


class Prober:
    def __init__(self, sandbox, mode, course):
        self.sandbox, self.mode = sandbox, mode
        self.names = {"top": str(course.top), "site": str(course.site), "tcp": course.tcp, "udp": course.udp}

    def source(self, code, **names):
        return f"{PRELUDE}\nglobals().update({self.names | names!r})\n{code}"

    @contextmanager
    def _child(self, start):
        with ExitStack() as stack:
            room = self.sandbox.room()
            stack.callback(self.sandbox.clear, room)
            child = start(room)
            stack.callback(child.kill)
            child.room = room
            yield child

    def start(self, code, **names):
        def start(room):
            (room.inbox / "probe.py").write_text(self.source(code, **names))
            return self.sandbox.python(room)

        return self._child(start)

    def output(self, code, **names):
        with self.start(code, **names) as child:
            return read_all(child)

    def control(self, code, **names):
        return unconfined([sys.executable, "-S", "-c", self.source(code, **names)])

    def assert_stops(self, code, **names):
        attempt = ATTEMPT.format(code=code)
        assert self.output(attempt, **names).startswith("refused")
        assert self.control(attempt, **names) == "succeeded"

    def octave(self, code):
        command, environment = octave_command(code), find_octave().environment
        with self._child(lambda room: self.sandbox.program(room, command, environment)) as child:
            return read_all(child)
