"""What every benchmark shares: taking turns, and the row that it reports."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """Seconds for the same work by us and by a peer. `target` is the least `theirs / ours` that we aim for."""

    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None


def race(*contenders: Callable[[], object], rounds: int = 7, calls: int = 1) -> list[float]:
    """Each contender's best seconds a call. They take turns, so that a busy machine slows all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for position, contender in enumerate(contenders):
            start = time.perf_counter()
            for _ in range(calls):
                contender()
            best[position] = min(best[position], (time.perf_counter() - start) / calls)
    return best


def command(*words: str | Path, status: int = 0) -> Callable[[], object]:
    """A contender that runs a whole command, which must exit with `status`."""

    def run() -> None:
        done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode != status:
            raise RuntimeError(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")

    return run
