"""The plain launcher, for code that the user trusts. It guards against accidents, and isolates nothing."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

from octave_compat.folder import write_files
from octave_compat.process import Child, Room

MEMORY_SHARE = 0.5  # of the machine's memory, for one child


def over_memory(pid: int) -> bool:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss > MEMORY_SHARE * psutil.virtual_memory().total
    return False


def end_with_parent(parent: int) -> None:
    """Called in a Python child, so that a loop in it does not outlive a parent that was killed."""

    def wait() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()


class PlainLauncher:
    """Its children start among copies of the `data` files."""

    def __init__(self, data: Mapping[str, bytes] | None = None):
        self._data = data or {}

    def room(self) -> Room:
        top = Path(tempfile.mkdtemp(prefix="octave-compat-")).resolve()
        room = Room(top / "inbox", top / "work")
        room.inbox.mkdir()
        room.work.mkdir()
        write_files(room.work, self._data)
        return room

    def clear(self, room: Room) -> None:
        shutil.rmtree(room.inbox.parent, ignore_errors=True)

    def python(self, room: Room) -> Child:
        command = [sys.executable, "-B", "-m", "octave_compat.verification.worker", str(room.inbox)]
        search_path = os.pathsep.join(os.path.abspath(folder) for folder in sys.path[1:])
        return self.program(room, [*command, str(room.work), str(os.getpid())], {"PYTHONPATH": search_path})

    def program(self, room: Room, command: Sequence[str], environment: Mapping[str, str]) -> Child:
        (theirs_in, stdin), (stdout, theirs_out) = os.pipe(), os.pipe()
        try:
            process = subprocess.Popen(
                command,
                stdin=theirs_in,
                stdout=theirs_out,
                stderr=theirs_out,
                cwd=room.work,
                env={**os.environ, **environment},
                start_new_session=True,
            )
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        return _Child(process.pid, stdin, stdout, process.poll, process.wait)

    def fork(self, room: Room, main: Callable[[], None]) -> Child:
        """Run `main` in a copy of this process: the only way to call a function that exists only in memory."""
        (theirs_in, stdin), (stdout, theirs_out) = os.pipe(), os.pipe()
        parent = os.getpid()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                for source, target in ((theirs_in, 0), (theirs_out, 1), (theirs_out, 2)):
                    os.dup2(source, target)
                os.chdir(room.work)
                end_with_parent(parent)
                main()
            finally:
                os._exit(1)
        os.close(theirs_in)
        os.close(theirs_out)
        process = psutil.Process(pid)

        def poll() -> int | None:
            with contextlib.suppress(psutil.TimeoutExpired):
                return process.wait(0)
            return None

        return _Child(pid, stdin, stdout, poll, process.wait)


class _Child:
    def __init__(
        self, pid: int, stdin: int, stdout: int, poll: Callable[[], int | None], wait: Callable[[], object]
    ):
        self.stdin, self.stdout = stdin, stdout
        self._pid, self._poll, self._wait = pid, poll, wait
        self._killed = False

    def clock(self) -> float:
        return time.monotonic()

    def poll(self) -> int | None:
        if over_memory(self._pid):
            os.kill(self._pid, signal.SIGKILL)
        return self._poll()

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        if self._poll() is None:  # a fork may not have made its own group yet
            os.kill(self._pid, signal.SIGKILL)
        self._wait()
        os.close(self.stdin)
        os.close(self.stdout)
