"""The time to charge a child: what it computed, and what it slept. Waiting for a core or a disk is free."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path


class Clock:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._started = self._looked = time.monotonic()
        self._slept = 0.0
        self._idle_before: float | None = None

    def read(self) -> float:
        if sys.platform != "linux":
            return time.monotonic() - self._started
        return self._computed() + self._slept

    def observe(self) -> None:
        """Count the sleep between two looks that both find the child asleep.

        Call it on a timer. Called whenever the child prints, it would always find the child awake.
        """
        if sys.platform != "linux":
            return
        with suppress(OSError):  # a thread ended as we looked
            now = time.monotonic()
            idle = self._idle(now)
            if idle is not None and self._idle_before is not None:
                # A thread that ends takes its time in the queue off the books, which is not sleep.
                self._slept += min(max(0.0, idle - self._idle_before), now - self._looked)
            self._idle_before, self._looked = idle, now

    def _idle(self, now: float) -> float | None:
        """The time that it has spent neither on a core nor waiting for one, or `None` while it is awake."""
        threads = [f"/proc/{self._pid}/task/{name}" for name in os.listdir(f"/proc/{self._pid}/task")]
        states = set(map(_state, threads))
        # A throttled thread shows as R, like one in the queue for a core. D is waiting for the disk.
        if states & {b"R", b"D"} or states == {b"Z"}:
            return None
        return now - self._computed() - sum(map(_queued, threads))

    def _computed(self) -> float:
        return time.clock_gettime(~self._pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives


def _state(thread: str) -> bytes:
    return Path(thread, "stat").read_bytes().rpartition(b")")[2].split()[0]


def _queued(thread: str) -> float:
    try:
        return int(Path(thread, "schedstat").read_bytes().split()[1]) / 1e9
    except FileNotFoundError:  # not every kernel keeps this count
        return 0.0
