"""Keeps SciPy's L-BFGS from taking a core away from the objective.

Its tiny triangular solves wake the threads of SciPy's own copy of BLAS, which then spin while the objective
runs. So that copy is held to one thread, but only while SciPy's code runs: the objective, and the caller
afterwards, find it as it was. A lock keeps each change paired with its undoing, across threads and forks.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import scipy.optimize
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def minimize(fun: Callable[[Any], Any], x0: Any, *, callback: Callable[[Any], Any], **arguments: Any) -> None:
    """`scipy.optimize.minimize`, with SciPy's BLAS on one thread outside `fun` and `callback`."""
    libraries = _private_libraries()
    found: list[int] = []

    def hold() -> None:
        _lock.acquire()
        found[:] = [library.get_num_threads() for library in libraries]
        for library in libraries:
            library.set_num_threads(1)

    def release() -> None:
        for library, threads in zip(libraries, found, strict=True):
            library.set_num_threads(threads)
        _lock.release()

    def outside(function: Callable[[Any], Any], x: Any) -> Any:
        release()
        try:
            return function(x)
        finally:
            hold()

    hold()
    try:
        scipy.optimize.minimize(
            lambda x: outside(fun, x), x0, callback=lambda x: outside(callback, x), **arguments
        )
    finally:
        release()


@cache
def _private_libraries() -> list[Any]:
    """The BLAS that SciPy's wheel ships beside or inside its folder. One shared with NumPy is left alone."""
    folder = str(Path(scipy.__file__).resolve().parent)
    libraries = ThreadpoolController().select(user_api="blas").lib_controllers
    return [library for library in libraries if library.filepath.startswith(folder)]
