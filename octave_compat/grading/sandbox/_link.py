"""The grader's end of the line to its zygote."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Any

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox._job import clean_environment
from octave_compat.grading.sandbox._paths import PACKAGE, import_path
from octave_compat.grading.sandbox._policy import Policy

# The folder that holds the package may be a checkout, so it is kept off the path.
_BOOT = """
import importlib.machinery, importlib.util, sys
line, grader, parent, *path = sys.argv[1:]
spec = importlib.machinery.PathFinder.find_spec("octave_compat", [parent])
sys.path[:], sys.argv[1:] = path, []
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
from octave_compat.grading.sandbox._zygote import main
main(int(line), int(grader))
"""


class Link:
    def __init__(self, policy: Policy) -> None:
        self._lock = threading.RLock()
        self._line, theirs = socket.socketpair()
        self._line.setblocking(True)  # whatever `socket.setdefaulttimeout` says
        theirs.setblocking(True)
        self._connection = Connection(os.dup(self._line.fileno()))
        self._log = policy.folder / "log"
        home = policy.folder / "home"
        home.mkdir(mode=0o700)
        flags = ["-u", "-s", "-P", *(["-B"] if sys.dont_write_bytecode else [])]
        arguments = [str(theirs.fileno()), str(os.getpid()), str(PACKAGE.parent), *import_path()]
        with theirs, self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, *flags, "-c", _BOOT, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=home,
                env=clean_environment(home),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it must outlive a signal to our group, to clean up
            )
        self._connection.send(policy)

    def ask(self, method: str, argument: object, files: Sequence[int] = ()) -> Any:
        with self._lock:
            if self._connection.closed:
                raise OctaveCompatError("The sandbox is closed.")
            try:
                self._connection.send((method, argument))
                if files:
                    reduction.sendfds(self._line, list(files))
                answer = self._connection.recv()
            except (EOFError, OSError):
                raise self._lost() from None
            except BaseException:
                self.close()  # interrupted: the next answer would belong to this question
                raise
        if isinstance(answer, OctaveCompatError):
            raise answer
        return answer

    def _lost(self) -> OctaveCompatError:
        self.close()
        said = ""
        with suppress(OSError):
            said = self._log.read_text(errors="replace")[-2000:]
        return OctaveCompatError(
            f"The process that starts student code ended with status {self._process.returncode}, perhaps for "
            f"lack of memory. No student is at fault: run the command again.\n{said}".strip()
        )

    def close(self) -> None:
        """The zygote then ends every child and deletes every room."""
        with self._lock:
            with suppress(OSError):
                self._line.shutdown(socket.SHUT_RDWR)
            self._line.close()
            self._connection.close()
            self._process.wait()
