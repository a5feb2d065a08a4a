"""New arrays. Sizes are given as `(n)` for a square, `(m, n, ...)` or `([m, n, ...])`."""

from typing import Literal

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    flat,
    is_vector,
    logicals,
    numbers,
    oriented,
    outputs,
    quiet,
    result,
    scalar,
    shape_from,
    two_dimensional,
    whole,
)
from ._errors import MatlabError, Unsupported


def zeros(*sizes: Value) -> Value:
    return oriented(np.zeros(shape_from("zeros", sizes)))


def ones(*sizes: Value) -> Value:
    return oriented(np.ones(shape_from("ones", sizes)))


def true(*sizes: Value) -> Value:
    return oriented(np.ones(shape_from("true", sizes), dtype=bool))


def false(*sizes: Value) -> Value:
    return oriented(np.zeros(shape_from("false", sizes), dtype=bool))


def nan(*sizes: Value) -> Value:
    return oriented(np.full(shape_from("NaN", sizes), np.nan))


def inf(*sizes: Value) -> Value:
    return oriented(np.full(shape_from("Inf", sizes), np.inf))


NaN = nan
Inf = inf


def pi(*sizes: Value) -> Value:
    return oriented(np.full(shape_from("pi", sizes), np.pi))


def e(*sizes: Value) -> Value:
    return oriented(np.full(shape_from("e", sizes), np.e))


def realmax() -> Value:
    return np.finfo(float).max


def realmin() -> Value:
    return np.finfo(float).smallest_normal


def flintmax() -> Value:
    return np.float64(2**53)


def eye(*sizes: Value) -> Value:
    shape = shape_from("eye", sizes)
    if len(shape) > 2:
        raise MatlabError("eye: give at most two sizes")
    return oriented(np.eye(shape[0], shape[1]))


def logical(x: Value) -> Value:
    return result(logicals(x), x)


@quiet
def linspace(first: Value, last: Value, count: Value = 100) -> Value:
    a, b = numbers(first), numbers(last)
    if a.size != 1 or b.size != 1 or not np.isfinite(b - a).all():
        raise Unsupported("linspace between vectors or infinite ends")
    n = max(int(scalar(count, "linspace: N")), 0)
    step, k = (b - a) / max(n - 1, 1), np.arange(n)
    # Filled from both ends, as Octave's is, so that a symmetric interval gives symmetric points.
    points = np.where(2 * k < n - 1, a + k * step, b - (n - 1 - k) * step)
    if n % 2 and n > 1:
        points[0, n // 2] = ((a + b) / 2).item()
    return oriented(points)


def logspace(first: Value, last: Value, count: Value = 50) -> Value:
    end = scalar(last, "logspace: the end")
    return 10.0 ** linspace(first, np.log10(np.pi) if end == np.pi else end, count)


def _vector(name: str, x: Value) -> Array:
    a = numbers(x)
    if not is_vector(a):
        raise MatlabError(f"{name}: the arguments must be vectors")
    return flat(a)


def _grids(name: str, indexing: Literal["xy", "ij"], axes: tuple[Value, ...], nargout: int) -> Value:
    vectors = [_vector(name, axis) for axis in axes] * (max(nargout, 2) if len(axes) == 1 else 1)
    return outputs(name, nargout, *map(oriented, np.meshgrid(*vectors, indexing=indexing)))


def meshgrid(*axes: Value, nargout: int = 1) -> Value:
    return _grids("meshgrid", "xy", axes, nargout)


def ndgrid(*axes: Value, nargout: int = 1) -> Value:
    if len(axes) == 1 and nargout <= 1:
        return oriented(_vector("ndgrid", axes[0]).reshape(-1, 1), *axes)
    return _grids("ndgrid", "ij", axes, nargout)


def vander(x: Value, count: Value = None) -> Value:
    return oriented(np.vander(_vector("vander", x), None if count is None else whole(count, "vander: N")))


def hilb(n: Value) -> Value:
    k = np.arange(whole(n, "hilb: N"))
    return oriented(1 / (k[:, None] + k + 1))


def toeplitz(column: Value, row: Value = None) -> Value:
    right = _vector("toeplitz", column if row is None else row)
    down = np.r_[right[:1], right[1:].conj()] if row is None else _vector("toeplitz", column)
    diagonals = np.r_[right[:0:-1], down]
    return oriented(diagonals[np.arange(down.size)[:, None] - np.arange(right.size) + right.size - 1])


def blkdiag(*blocks: Value) -> Value:
    from scipy.linalg import block_diag

    return oriented(block_diag(*(two_dimensional("blkdiag", numbers(block)) for block in blocks)))


def magic(n: Value) -> Value:
    order = whole(n, "magic: N")
    if order < 0:
        raise MatlabError("magic: N must be non-negative")
    return oriented(_magic(order).astype(float))


def _magic(n: int) -> Array:
    row, column = np.indices((n, n)) + 1
    if n % 2:
        return n * ((row + column - (n + 3) // 2) % n) + (row + 2 * column - 2) % n + 1
    if n % 4 == 0:
        counted = (row - 1) * n + column
        return np.where(row % 4 // 2 == column % 4 // 2, n * n + 1 - counted, counted)
    if n == 2:
        return np.array([[4, 3], [1, 2]])
    # Strachey's method: four odd squares, with some columns of the upper and lower halves exchanged.
    half, k = n // 2, (n - 2) // 4
    square = np.tile(_magic(half), (2, 2)) + half**2 * np.kron([[0, 2], [3, 1]], np.ones((half, half), int))
    shift = (row - 1) % half == k
    exchanged = ((shift < column) & (column <= k + shift)) | (column > n - k + 1)
    return np.where(exchanged, np.roll(square, half, axis=0), square)
