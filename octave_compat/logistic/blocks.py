"""Sums over the rows of a large matrix, a block at a time, on several threads.

A block is read from memory once and is still in the cache for its second product. It is also below the
sizes at which OpenBLAS starts threads of its own, so BLAS's settings, which belong to the whole process,
are never touched. Our threads end with the call: there is no pool to share, or to lose in a fork.
"""

import contextvars
import os
from collections.abc import Callable

import numpy as np

from ..values import Array

BLOCK_ROWS = 8192
BLOCK_SIZE = 400_000  # elements
_BLOCKS_PER_THREAD = 4  # fewer do not repay the start of a thread
_MOST_THREADS = 8  # more only queue for memory and for the interpreter's lock

Sums = Callable[[Array, Array, Array], tuple[float, Array]]


def sum_over_rows(sums: Sums, theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """Add up `sums(theta, X[rows], y[rows])`. The result does not depend on the number of threads."""
    from concurrent.futures import ThreadPoolExecutor

    rows = max(1, min(BLOCK_ROWS, BLOCK_SIZE // max(theta.size, 1)))
    starts = range(0, len(X), rows)
    # Blocks go out in runs, so that very wide data does not keep a gradient for each of its many blocks.
    run_length = -(-len(starts) // 256)
    runs = range(0, len(starts), run_length)
    losses, gradients = np.zeros(len(runs)), np.zeros((len(runs), theta.size))
    waiting = iter(range(len(runs)))

    def work() -> None:
        for run in waiting:
            for start in starts[runs[run] : runs[run] + run_length]:
                block = X[start : start + rows]
                block = block.astype(float, copy=not block.flags.forc)  # BLAS needs packed doubles
                loss, gradient = sums(theta, block, y[start : start + rows])
                losses[run] += loss
                gradients[run] += gradient

    helpers = min(_threads(), len(starts) // _BLOCKS_PER_THREAD) - 1
    with ThreadPoolExecutor(_MOST_THREADS) as pool:
        # The context carries the caller's `np.errstate` into each thread.
        jobs = [pool.submit(contextvars.copy_context().run, work) for _ in range(helpers)]
        work()
    for job in jobs:
        job.result()
    return float(losses.sum()), gradients.sum(axis=0)


def _threads() -> int:
    """The cores that this process may use, or fewer if `OMP_NUM_THREADS` says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, _MOST_THREADS, int(limit) if limit.isdecimal() else cores)
