"""Marking on a Dask cluster. The scheme and the files travel in the tasks, so no file system is shared.

The scheduler unpickles every task, and a worker dies of one that it cannot unpickle. So tasks hold only built-in
types and name our code in text: the scheduler needs no octave-compat, and a worker that lacks it can be named.
"""

import asyncio
import logging
import os
import pkgutil
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

from octave_compat import __version__
from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.exchange import Limit
from octave_compat.grading.executors import Done, Job, Marker
from octave_compat.grading.records import Files, Result, Unmarked
from octave_compat.grading.sandbox import Sandbox
from octave_compat.grading.scheme import Scheme
from octave_compat.octave import MFunction
from octave_compat.octave.driver import OctaveProcess

try:
    import dask.config
    import distributed
except ModuleNotFoundError:
    raise OctaveCompatError(
        "--scheduler needs Dask, which is an optional extra. In octave-compat's folder, run "
        '`pip install ".[cluster]"`.'
    ) from None

CONNECT_SECONDS = 10
ANSWER_SECONDS = 60  # for a scheduler that we have already reached
WARM_SECONDS = 60  # an idle worker keeps its sandbox and the scheme this long, then lets them go
AHEAD = 3  # tasks for each thread. Dask spreads them evenly only when there are more than two

_TASK = f"__import__('pkgutil').resolve_name('{__name__}:work')(**arguments)"


class Cluster(ExitStack):
    """An `Executor`, for a `with` block. Entering connects, and raises unless every worker is fit to mark.

    `patience` is how many seconds the cluster may have no workers. `most` limits the submissions in flight.
    """

    def __init__(
        self,
        address: str,
        *,
        hidden: Iterable[Path] = (),
        trusted: bool = False,
        patience: float = CONNECT_SECONDS,
        most: int | None = None,
    ) -> None:
        super().__init__()
        if not address.strip():
            raise InputError("The scheduler's address is empty. Give one such as tls://10.0.0.5:8786.")
        self._address, self._patience, self._most = address, patience, most
        self._hidden, self._trusted = [os.path.realpath(path) for path in hidden], trusted

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(_quiet())
            self._client = stack.enter_context(self._connect())
            self._hidden += _keys(self._client.security)
            self._threads()
            self._check_workers()
            self.push(stack.pop_all())
        return self

    def __call__(self, scheme: Scheme, jobs: Iterator[Job]) -> Iterator[Done]:
        run = uuid.uuid4().hex
        # A task, not scattered data, so that Dask can make it again if every worker that holds it dies.
        sent = self._client.submit(bytes, scheme.to_bytes(), key=f"scheme-{run}")
        terms = {"version": __version__, "hidden": self._hidden, "trusted": self._trusted}
        running: dict[Future[Result | Unmarked], str] = {}
        window, due = 0, 0.0
        while True:
            if time.monotonic() >= due:
                window = AHEAD * self._threads()
                window, due = min(window, self._most or window), time.monotonic() + 1
            for job in islice(jobs, max(0, window - len(running))):
                arguments = {"run": run, "scheme": sent, "files": job.files, **terms}
                # Keys that start alike form one group. The scheduler remembers each group for good.
                key = (f"mark-{run}", job.ticket)
                with self._talking():
                    task = self._client.submit(eval, _TASK, {"arguments": arguments}, key=key)
                running[self._fetch(task)] = job.ticket
            if not running:
                return
            finished = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
            for future in finished:
                yield running.pop(future), self._outcome(future)

    def _connect(self) -> distributed.Client:
        try:
            seconds = min(self._patience, CONNECT_SECONDS)
            return _Client(self._address, timeout=seconds, set_as_default=False)
        except Exception as error:  # Dask raises many kinds for a bad address or bad TLS settings
            raise OctaveCompatError(
                f"Cannot reach a Dask scheduler at {self._address}: {error}\nCheck that `dask scheduler` is "
                "running and prints this address. A tls:// address needs `ca-file`, `client.cert` and "
                "`client.key` under `distributed.comm.tls` in Dask's configuration."
            ) from None

    def _fetch(self, task: distributed.Future) -> Future[Result | Unmarked]:
        """Results are fetched on the client's own thread, where those that are ready share a round trip."""

        async def result() -> Result | Unmarked:
            try:
                return await self._client.gather(task, asynchronous=True)
            finally:
                task.release()

        return asyncio.run_coroutine_threadsafe(result(), self._client.loop.asyncio_loop)

    def _outcome(self, future: Future[Result | Unmarked]) -> Result | Unmarked:
        try:
            return future.result()
        except distributed.KilledWorker:
            return Unmarked("each worker that was given it died.")
        except CancelledError:
            raise self._lost() from None
        except Exception as error:
            self._check_workers()  # one may have joined since
            return Unmarked(f"a worker failed with {error!r:.500}.")

    def _workers(self) -> dict[str, int]:
        with self._talking():
            return self._client.nthreads(callback_timeout=ANSWER_SECONDS)

    def _threads(self) -> int:
        deadline = time.monotonic() + self._patience
        while not (workers := self._workers()):
            if time.monotonic() > deadline:
                raise OctaveCompatError(
                    f"The scheduler at {self._address} has had no workers for {self._patience:g} s. Start some "
                    "with `dask worker`, or pass --wait if they are in a queue. Any marks so far are kept."
                )
            time.sleep(0.1)
        return sum(workers.values())

    def _check_workers(self) -> None:
        with self._talking():
            versions = self._client.run(pkgutil.resolve_name, "octave_compat:__version__", on_error="return")
            troubles = {worker: _mismatch(version) for worker, version in versions.items()}
            if not any(troubles.values()):
                troubles = self._client.run(trouble, self._hidden, self._trusted, on_error="return")
        # One that died while we asked is no trouble.
        if unfit := [worker for worker in sorted(self._workers()) if troubles.get(worker)]:
            others = f" (and {len(unfit) - 1} more)" if len(unfit) > 1 else ""
            raise OctaveCompatError(
                f"The worker at {unfit[0]}{others} cannot mark. {troubles[unfit[0]]}\n"
                "Put it right or stop it, and run the same command. Any marks so far are kept."
            )

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> OctaveCompatError:
        return OctaveCompatError(
            f"Lost the scheduler at {self._address}. Any marks so far are kept: once it is back, run the same "
            "command to go on."
        )


class _Client(distributed.Client):
    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except BaseException:
            self.close()  # or it holds up Python's exit until a timeout, and then prints a traceback
            raise


def _mismatch(version: object) -> str:
    if isinstance(version, OSError):
        return f"The scheduler cannot reach it ({version}). Check its --host or --interface, and firewalls."
    if isinstance(version, Exception):
        return f"It cannot import octave-compat ({version}). Install version {__version__} there."
    return "" if version == __version__ else f"It has octave-compat {version}, and this is {__version__}."


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each fault that we explain, and warns of large tasks, which we cannot avoid."""
    with ExitStack() as stack, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


def _keys(security: distributed.Security) -> list[str]:
    """The files of private keys. A certificate's file may hold its key."""
    settings = map(security.get_tls_config_for_role, ("client", "scheduler", "worker"))
    return [
        os.path.realpath(file)
        for each in settings
        if (file := each["key"] or each["cert"]) and "\n" not in file
    ]


# The rest runs on workers.

_idle: dict[Marker, tuple[str, threading.Timer]] = {}
_idle_lock = threading.Lock()


def work(
    version: str, run: str, scheme: bytes, files: Files, hidden: list[str], trusted: bool
) -> Result | Unmarked:
    """One task. It raises on a worker that is unfit, since one may join after the client has checked."""
    if version != __version__:
        raise OctaveCompatError(f"This worker has octave-compat {__version__}, and the client {version}.")
    if (marker := _borrow(run)) is None:
        sandbox = _sandbox_maker(distributed.get_worker(), hidden, trusted)
        _try_octave(sandbox())
        marker = Marker(Scheme.from_bytes(scheme), sandbox)
    try:
        return marker.mark(files)
    finally:
        _put_back(run, marker)


async def trouble(hidden: list[str], trusted: bool, dask_worker: distributed.Worker) -> str:
    """Why this worker cannot mark, if it cannot."""
    try:
        await asyncio.to_thread(_try_octave, _sandbox_maker(dask_worker, hidden, trusted)())
    except OctaveCompatError as error:
        return str(error)
    return ""


def _sandbox_maker(worker: distributed.Worker, hidden: list[str], trusted: bool) -> partial[Sandbox]:
    # The workers of a machine spill data, such as the scheme, to folders side by side.
    own = [os.path.dirname(worker.local_directory), *_keys(worker.security)]
    # The client's paths matter where this machine does see them, as with a shared home folder.
    return partial(Sandbox, hidden=list(filter(os.path.exists, [*own, *hidden])), trusted=trusted)


def _try_octave(sandbox: Sandbox) -> None:
    function = MFunction.from_text("function y = probe(x)\ny = mean(x);\nend")
    with sandbox, closing(OctaveProcess(sandbox)) as octave:
        [outcome] = octave.call(function, [([1, 3],)], 1, Limit(10, 10))
    if outcome.error:
        raise OctaveError(f"Its Octave fails on a test call: {outcome.error.message}. Install Octave again.")


def _borrow(run: str) -> Marker | None:
    with _idle_lock:
        for marker, (its_run, timer) in _idle.items():
            if its_run == run:
                timer.cancel()
                del _idle[marker]
                return marker
    return None


def _put_back(run: str, marker: Marker) -> None:
    """A timer ends it, because a client that was killed cannot say that its run is over."""
    timer = threading.Timer(WARM_SECONDS, _retire, [marker])
    timer.daemon = True
    with _idle_lock:
        _idle[marker] = run, timer
    timer.start()


def _retire(marker: Marker) -> None:
    with _idle_lock:
        was_idle = _idle.pop(marker, None)
    if was_idle:
        marker.close()
