"""One oct2py session that runs a batch of calls in one round trip.

oct2py only holds the process and starts our driver. Values go through our own files, because oct2py loses
types, and does not match replies to requests.
"""

import atexit
import contextlib
import io
import os
import shlex
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import psutil

from octave_compat.errors import OctaveError
from octave_compat.exchange import TICK, Limit, Mailbox
from octave_compat.launcher import PlainLauncher, over_memory
from octave_compat.octave import driver
from octave_compat.octave.locate import find_octave
from octave_compat.octave.program import MFunction, mentioned, stand_ins
from octave_compat.values import Arguments, Outcome, Stopped, Value

# octave_kernel's own `input` and `pause` would outrank our stand-ins, and ask Python's terminal.
_SETUP = """
crash_dumps_octave_core(false); sighup_dumps_octave_core(false); sigterm_dumps_octave_core(false);
folders = strsplit(path(), pathsep()); rmpath(folders{~cellfun('isempty', regexp(folders, 'octave_kernel$'))});
clear folders;
""".replace("\n", " ")
_STARTING = threading.Lock()


class Session:
    """Octave, started on first use, and afresh after any abnormal end. Threads take turns."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._process: _Process | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            process, self._process = self._process, None
            if process and process.owner == os.getpid():
                process.close()

    @property
    def version(self) -> str:
        with self.lock:
            return self._running().version

    def call(
        self,
        function: MFunction,
        cases: Sequence[Arguments],
        nargout: int | None = None,
        timeout: float = 10,
        capture: bool = False,
        shake: float = 0.0,
    ) -> list[Outcome]:
        """Call `function` on each case, allowing `timeout` seconds for each. `capture` keeps what it prints."""
        job = driver.job(
            function.target, len(function.outputs) if nargout is None else nargout, capture, shake
        )
        return function.located(self._run(function.staged, job, cases, timeout))

    def apply(
        self,
        source: str,
        cases: Sequence[Arguments],
        nargout: int = 1,
        timeout: float = 10,
        capture: bool = False,
    ) -> list[Outcome]:
        """The same for a builtin's name, or an anonymous function such as `@(x) std(x, 1)`."""
        return self._run(stand_ins(mentioned(source)), driver.job(source, nargout, capture), cases, timeout)

    def _run(
        self,
        files: Mapping[str, str | bytes],
        job: dict[str, Value],
        cases: Sequence[Arguments],
        timeout: float,
    ) -> list[Outcome]:
        if not cases:
            return []
        sendable = driver.sendable(cases)
        with self.lock:
            try:
                return self._running().run(files, job, sendable, Limit(timeout))
            except BaseException:
                self.close()
                raise

    def _running(self) -> "_Process":
        if self._process is None or self._process.owner != os.getpid() or not self._process.alive():
            self.close()
            self._process = _Process()
        return self._process


class _Process:
    def __init__(self) -> None:
        octave = find_octave()
        self.owner = os.getpid()
        self._mailbox = Mailbox(PlainLauncher().room())
        variables = [f"{name}={value}" for name, value in (driver.ENVIRONMENT | octave.environment).items()]
        work = self._mailbox.room.work
        try:
            # oct2py starts Octave in Python's folder, where the user's files would shadow its own.
            with _STARTING, _environment(OCTAVE_CLI_OPTIONS=""), contextlib.chdir(work):
                self._oct2py = _oct2py_class()(
                    executable=shlex.join(
                        ["/usr/bin/env", *variables, str(octave.executable), "--norc", "--no-history"]
                    ),
                    load_octaverc=False,
                    temp_dir=str(work),
                    backend="disable",
                    auto_show=False,
                    timeout=1e6,
                )
            # oct2py would start a new Octave after a crash, and at exit delete any `octave-workspace` in
            # Python's folder, whoever made it.
            self._oct2py.restart = lambda: None
            atexit.unregister(self._oct2py._engine._cleanup)
            self._oct2py.eval(_SETUP + driver.setup_code(self._mailbox), verbose=False)
            self._octave = psutil.Process(int(self._oct2py.feval("getpid")))
            self.version = str(self._oct2py.feval("OCTAVE_VERSION"))
        except BaseException as error:
            self._remove_room()
            if not isinstance(error, Exception):
                raise
            raise OctaveError(
                f"{octave.executable} did not start as Octave. Try it in a terminal. Set OCTAVE_EXECUTABLE "
                "to a working octave-cli, or unset it and run `octave-compat install-octave`."
            ) from None
        self._call: threading.Thread | None = None
        atexit.register(self.close)

    def alive(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self._octave.is_running() and self._octave.status() != psutil.STATUS_ZOMBIE
        return False

    def run(
        self,
        files: Mapping[str, str | bytes],
        job: dict[str, Value],
        cases: Sequence[Arguments],
        limit: Limit,
    ) -> list[Outcome]:
        mailbox = self._mailbox
        mailbox.post({**job, "folder": mailbox.stage(files)}, cases)
        # oct2py waits in a thread of its own, because it swallows Ctrl-C and its timeout measures only silence.
        call = self._call = threading.Thread(target=self._start_driver, daemon=True)
        call.start()

        def answered() -> bool:
            call.join(TICK)
            if call.is_alive() and over_memory(self._octave.pid):
                raise Stopped("memory", mailbox.index(), "used too much memory")
            return not call.is_alive()

        mailbox.watch(answered, time.monotonic, limit)
        if not self.alive():
            raise Stopped("crash", mailbox.index(), "crashed or ended Octave")
        return mailbox.collect(job["outputs"])

    def _start_driver(self) -> None:
        with contextlib.suppress(Exception):  # whatever went wrong, the reply will be missing
            self._oct2py.eval(f"octave_compat_batch({driver.room_arguments(self._mailbox)});", verbose=False)

    def close(self) -> None:
        atexit.unregister(self.close)
        if self.owner != os.getpid():
            return
        if self.alive():
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._octave.pid, signal.SIGKILL)  # it leads the group of all that it started
        if self._call:
            self._call.join(5)
        while self.alive():
            time.sleep(0.001)
        self._oct2py.exit()
        self._remove_room()

    def _remove_room(self) -> None:
        self._mailbox.close()
        PlainLauncher().clear(self._mailbox.room)


@contextlib.contextmanager
def _environment(**variables: str) -> Iterator[None]:
    """Set variables for a while. oct2py sets TERM for good, so that is put back too."""
    before = {name: os.environ.get(name) for name in (*variables, "TERM")}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def _oct2py_class() -> Any:
    """Import oct2py without the default session that importing it starts, and that would run `~/.octaverc`."""
    if "oct2py" not in sys.modules:
        noise = io.StringIO()
        with (
            _environment(OCTAVE_EXECUTABLE="false"),
            contextlib.redirect_stdout(noise),
            contextlib.redirect_stderr(noise),
        ):
            import oct2py

        def default_session(name: str) -> Any:
            if name != "octave":
                raise AttributeError(name)
            return vars(oct2py).setdefault("octave", oct2py.Oct2Py())

        vars(oct2py)["__getattr__"] = default_session  # for a program that uses oct2py itself, later
    return sys.modules["oct2py"].Oct2Py


_SHARED = Session()


def shared_session() -> Session:
    """The session that calls from Python share, so that only the first one waits for Octave to start."""
    return _SHARED
