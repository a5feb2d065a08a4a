"""The warm process that forks each child, watches what no kernel limit covers, and cleans up at the end.

It is a fresh interpreter with a clean environment. Requests, replies and answers never pass through it.
"""

import gc
import importlib
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import recvfds
from pathlib import Path

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox import _scratch
from octave_compat.grading.sandbox._clock import Clock
from octave_compat.grading.sandbox._job import Job
from octave_compat.grading.sandbox._kernel import status
from octave_compat.grading.sandbox._policy import Policy
from octave_compat.grading.sandbox._spawn import spawn

_PATROL_SECONDS = 0.05


class Zygote:
    """The grader calls `load`, `start`, `clock`, `poll` and `kill` by name."""

    def __init__(self, policy: Policy, line: socket.socket) -> None:
        self._policy = policy
        self._line = line
        # A child is reaped only at the grader's request, so an id in its hands never names another process.
        self._jobs: dict[int, Job] = {}
        self._clocks: dict[int, Clock] = {}
        self._overfull: set[int] = set()

    def load(self, modules: list[str]) -> None:
        for module in modules:
            with suppress(Exception):  # a child that needs it meets the same error
                importlib.import_module(module)
        gc.freeze()  # or each child's collector would touch, and so copy, all of this memory

    def start(self, job: Job) -> int:
        stdin, stdout = recvfds(self._line, 2)
        try:
            pid = spawn(self._policy, job, stdin, stdout)
        finally:
            os.close(stdin)
            os.close(stdout)
        self._jobs[pid], self._clocks[pid] = job, Clock(pid)
        return pid

    def clock(self, pid: int) -> float:
        return self._clocks[pid].read()

    def poll(self, pid: int) -> int | None:
        ended, result = os.waitpid(pid, os.WNOHANG)
        if not ended:
            return None
        _end(pid)
        return self._forget(pid, result)

    def kill(self, pid: int) -> int:
        _end(pid)
        return self._forget(pid, os.waitpid(pid, 0)[1])

    def _forget(self, pid: int, result: int) -> int:
        del self._jobs[pid], self._clocks[pid]
        if pid in self._overfull:
            self._overfull.remove(pid)
            return -signal.SIGXFSZ
        return os.waitstatus_to_exitcode(result)

    def patrol(self) -> None:
        limits = self._policy.limits
        for pid, job in self._jobs.items():
            self._clocks[pid].observe()
            if _scratch.exceeds(limits.scratch, [job.room.work, *self._strays(job)], pid):
                self._overfull.add(pid)
                _end(pid)
            elif sys.platform == "linux" and int(status("Threads", pid)) > limits.threads:
                _end(pid)

    def close(self) -> None:
        jobs = dict(self._jobs)
        for pid in jobs:
            self.kill(pid)
        for path in {self._policy.folder}.union(*map(self._strays, jobs.values())):
            _scratch.remove(path)

    def _strays(self, job: Job) -> list[Path]:
        return list(_scratch.strays(job.user)) if job.user and self._policy.means.users_alone else []


def _end(pid: int) -> None:
    # The group, for trusted code on a system that cannot stop it from starting processes.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def main(descriptor: int, grader: int) -> None:
    line = socket.socket(fileno=descriptor)
    connection = Connection(os.dup(descriptor))
    zygote = Zygote(connection.recv(), line)
    due = 0.0
    try:
        # A fork of the grader may hold its end of the line open after its death.
        while os.getppid() == grader:
            if connection.poll(max(0.0, due - time.monotonic())):
                connection.send(_answer(zygote, *connection.recv()))
            if time.monotonic() >= due:
                zygote.patrol()
                due = time.monotonic() + _PATROL_SECONDS
    except (EOFError, ConnectionError):
        pass
    finally:
        zygote.close()
    os._exit(0)  # unloading SciPy would only keep the grader waiting


def _answer(zygote: Zygote, method: str, argument: object) -> object:
    try:
        return getattr(zygote, method)(argument)
    except OctaveCompatError as error:
        return error
    except OSError as error:
        return OctaveCompatError(f"The sandbox failed: {error}. Free some memory or disk, or use fewer jobs.")
