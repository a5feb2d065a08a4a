"""The loss and its gradient summed over the rows of `X`; for large `X`, in blocks on several threads.

A block is read from memory once and is still in the cache for its second product. It is also below the
size at which OpenBLAS starts threads of its own, so BLAS's settings, which belong to the whole process,
are never touched. Our threads end with the call: there is no pool to share, or to lose in a fork.
"""

import contextvars
import os

import numpy as np

from ..values import Array
from .cross_entropy import cross_entropy

BLOCK_SIZE = 440_000  # elements
WHOLE_SIZE = 2**24  # up to this many, two whole products on BLAS's own threads are quicker than blocks
_MOST_SHARES = 256  # each keeps a gradient of its own
_MOST_THREADS = 8  # more only queue for memory and for the interpreter's lock


def loss_and_gradient(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """Sums over the rows, not means. `X` and `y` may have any real type and any layout."""
    if X.size <= BLOCK_SIZE or (X.size <= WHOLE_SIZE and X.dtype == float and X.flags.forc):
        return _at_once(theta, X, y)
    return _in_blocks(theta, X, y)


def _at_once(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    X = X.astype(float, copy=not X.flags.forc)  # BLAS takes packed doubles
    z = X.dot(theta)
    return cross_entropy(z, y), z.dot(X)


def _in_blocks(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """Threads take shares of the rows as they come free. The sum's order does not depend on which did."""
    from concurrent.futures import ThreadPoolExecutor

    fitting = max(1, BLOCK_SIZE // theta.size)
    rows = 2 ** (fitting.bit_length() - 1)
    starts = range(0, len(X), rows)
    shares = min(len(starts), _MOST_SHARES)
    losses, gradients = np.zeros(shares), np.zeros((shares, theta.size))
    waiting = iter(range(shares))

    def work() -> None:
        for share in waiting:
            for start in starts[share::shares]:
                loss, gradient = _at_once(theta, X[start : start + rows], y[start : start + rows])
                losses[share] += loss
                gradients[share] += gradient

    with ThreadPoolExecutor(_MOST_THREADS) as pool:
        # The context carries the caller's `np.errstate` into each thread.
        jobs = [pool.submit(contextvars.copy_context().run, work) for _ in range(min(_threads(), shares) - 1)]
        work()
    for job in jobs:
        job.result()
    return float(losses.sum()), gradients.sum(axis=0)


def _threads() -> int:
    """The cores that this process may use, or fewer if `OMP_NUM_THREADS` says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, _MOST_THREADS, int(limit) if limit.isdecimal() else cores)
