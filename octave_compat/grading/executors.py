"""Where submissions are marked: in this process, or in one process for each core."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeAlias

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.marking import mark
from octave_compat.grading.records import Files, Result, Unmarked
from octave_compat.grading.sandbox import Sandbox
from octave_compat.grading.scheme import Scheme
from octave_compat.octave import OctaveProcess


class Job(NamedTuple):
    ticket: str
    files: Files


Done: TypeAlias = tuple[str, Result | Unmarked]

# Yields each job's ticket and outcome, in any order. It takes only a few jobs ahead, which keeps memory flat.
Executor: TypeAlias = Callable[[Scheme, Iterator[Job]], Iterator[Done]]


@dataclass(frozen=True)
class Local:
    """Marks on this machine, `processes` submissions at a time. `sandbox` makes each process's sandbox."""

    processes: int
    sandbox: Callable[[], Sandbox]

    def __call__(self, scheme: Scheme, jobs: Iterator[Job]) -> Iterator[Done]:
        if self.processes == 1:
            yield from self._here(scheme, jobs)
            return
        # When a worker dies, all that was in flight is lost with it. Each gets one more try, by itself.
        while lost := (yield from self._pool(scheme, jobs, self.processes)):
            for job in lost:
                if (yield from self._pool(scheme, iter([job]), 1)):
                    yield job.ticket, Unmarked("the process that was marking it died, twice.")

    def _here(self, scheme: Scheme, jobs: Iterator[Job]) -> Iterator[Done]:
        with Marker(scheme, self.sandbox) as marker:
            for job in jobs:
                yield job.ticket, marker.mark(job.files)

    def _pool(self, scheme: Scheme, jobs: Iterator[Job], size: int) -> Generator[Done, None, list[Job]]:
        """Mark until the jobs run out or a worker dies, and return the jobs that were lost."""
        context = multiprocessing.get_context("spawn")
        alive, lifeline = context.Pipe(duplex=False)
        pool = ProcessPoolExecutor(size, context, _start_worker, (scheme.to_bytes(), self.sandbox, alive))
        running: dict[Future[Result | Unmarked], Job] = {}
        try:
            while True:
                while len(running) < 2 * size and (job := next(jobs, None)):
                    try:
                        running[pool.submit(_work, job.files)] = job
                    except BrokenProcessPool:
                        return [*running.values(), job]
                if not running:
                    pool.shutdown()
                    return []
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    if isinstance(future.exception(), BrokenProcessPool):
                        return list(running.values())
                    yield running.pop(future).ticket, future.result()
        finally:
            lifeline.close()
            pool.shutdown(cancel_futures=True)


class Marker(ExitStack):
    """Keeps a sandbox warm between submissions. If the grader fails on one, it tries once more in a new sandbox."""

    def __init__(self, scheme: Scheme, sandbox: Callable[[], Sandbox]):
        super().__init__()
        self._scheme = scheme
        self._make = sandbox
        self._sandbox: Sandbox | None = None
        self._spare: OctaveProcess | None = None

    def mark(self, files: Files) -> Result | Unmarked:
        outcome = self._try(files)
        # A signal from outside, as when a batch job ends, looks like a crash. A true crash repeats.
        is_doubtful = isinstance(outcome, Unmarked) or any(mark.fault == "crash" for mark in outcome.marks)
        return self._try(files) if is_doubtful else outcome

    def _try(self, files: Files) -> Result | Unmarked:
        if self._sandbox is None:
            self._sandbox = self.enter_context(self._make())
            self.callback(self._forget)
        try:
            return self._mark(files, self._sandbox)
        except Exception as error:
            self.close()
            if isinstance(error, OctaveCompatError):
                return Unmarked(str(error))
            return Unmarked(f"octave-compat failed with {error!r:.500}. Please report this.")

    def _mark(self, files: Files, sandbox: Sandbox) -> Result:
        if not any(name.endswith(".m") for name in files):
            return mark(self._scheme, files, sandbox)
        # Starting Octave is most of the cost, so the next submission's starts while this one is marked.
        with closing(self._spare or OctaveProcess(sandbox)) as octave:
            self._spare = OctaveProcess(sandbox)
            self._spare.start()
            return mark(self._scheme, files, sandbox, octave)

    def _forget(self) -> None:
        spare, self._spare, self._sandbox = self._spare, None, None
        if spare:
            spare.close()


_marker: Marker


def _start_worker(scheme: bytes, sandbox: Callable[[], Sandbox], alive: Connection) -> None:
    global _marker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the main one acts on it
    threading.Thread(target=_exit_when_closed, args=[alive], daemon=True).start()
    _marker = Marker(Scheme.from_bytes(scheme), sandbox)
    atexit.register(_marker.close)


def _exit_when_closed(alive: Connection) -> None:
    """The main process has given up or was killed. A sandbox tidies up by itself once its owner is gone."""
    alive.poll(None)
    os._exit(1)


def _work(files: Files) -> Result | Unmarked:
    return _marker.mark(files)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
