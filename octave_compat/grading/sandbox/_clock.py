"""The time to charge a child: what it computed, and what it slept. Waiting for a core or a disk is free."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class _Sample(NamedTuple):
    wall: float
    computed: float
    queued: float
    asleep: bool


class Clock:
    """Sleep counts between two readings that both find the child asleep, so read it now and then."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._last = _Sample(time.monotonic(), 0.0, 0.0, asleep=sys.platform != "linux")
        self._slept = 0.0

    @property
    def seconds(self) -> float:
        return self._last.computed + self._slept

    def update(self) -> None:
        with suppress(OSError):  # a thread ended as we looked
            now, last = self._sample(), self._last
            if now.asleep and last.asleep:
                awake = now.computed - last.computed + max(0.0, now.queued - last.queued)
                self._slept += max(0.0, now.wall - last.wall - awake)
            self._last = now

    def _sample(self) -> _Sample:
        if sys.platform != "linux":
            return _Sample(time.monotonic(), 0.0, 0.0, asleep=True)
        wall = time.monotonic()
        threads = [f"/proc/{self._pid}/task/{name}" for name in os.listdir(f"/proc/{self._pid}/task")]
        # A throttled thread shows as R, like one in the queue for a core. D is waiting for the disk.
        asleep = not any(_state(thread) in (b"R", b"D") for thread in threads)
        computed = time.clock_gettime(~self._pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives
        return _Sample(wall, computed, sum(map(_queued, threads)) if asleep else 0.0, asleep)


def _state(thread: str) -> bytes:
    return Path(thread, "stat").read_bytes().rpartition(b")")[2].split()[0]


def _queued(thread: str) -> float:
    try:
        return int(Path(thread, "schedstat").read_bytes().split()[1]) / 1e9
    except FileNotFoundError:  # not every kernel keeps this count
        return 0.0
