"""Sums, products and extremes along a dimension: by default the first whose size is not 1."""

from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    REAL_SCALARS,
    aligned,
    along,
    is_omitted,
    matrix,
    narrowed,
    numbers,
    outputs,
    quiet,
    reals,
    result,
    whole,
)
from ._errors import MatlabError, Unsupported
from ._operators import _polar
from ._sorting import _ranks


@quiet
def _reduce(name: str, function: Callable[..., Array], a: Array, x: Value, dim: Value) -> Value:
    if a.shape == (0, 0):
        a = a.reshape(0, 1)  # the sum of [] is 0, not a row of no sums
    a, axis = along(name, a, dim)
    return result(function(a, axis=axis, keepdims=True), x)


def sum(x: Value, dim: Value = None) -> Value:
    return _reduce("sum", np.add.reduce, numbers(x), x, dim)


def prod(x: Value, dim: Value = None) -> Value:
    return _reduce("prod", np.multiply.reduce, numbers(x), x, dim)


@quiet
def sumsq(x: Value, dim: Value = None) -> Value:
    a = numbers(x)
    return _reduce("sumsq", np.add.reduce, (a * a.conj()).real, x, dim)


def any(x: Value, dim: Value = None) -> Value:
    a = matrix(x)
    if a.dtype != bool:
        a = numbers(a)
        a = (a != 0) & ~np.isnan(a)
    return _reduce("any", np.logical_or.reduce, a, x, dim)


def all(x: Value, dim: Value = None) -> Value:
    a = matrix(x)
    return _reduce("all", np.logical_and.reduce, a if a.dtype == bool else numbers(a) != 0, x, dim)


def nnz(x: Value) -> int:
    return int(np.count_nonzero(numbers(x)))


@quiet
def cumsum(x: Value, dim: Value = None) -> Value:
    return result(np.cumsum(*along("cumsum", numbers(x), dim)), x)


@quiet
def cumprod(x: Value, dim: Value = None) -> Value:
    return result(np.cumprod(*along("cumprod", numbers(x), dim)), x)


def cummax(x: Value, dim: Value = None) -> Value:
    return result(np.fmax.accumulate(*along("cummax", reals(x, "cummax"), dim)), x)


def cummin(x: Value, dim: Value = None) -> Value:
    return result(np.fmin.accumulate(*along("cummin", reals(x, "cummin"), dim)), x)


def max(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """`max(x)`, `max(x, y)` or `max(x, [], dim)`. NaN is passed over; the second output is the position."""
    if type(x) in REAL_SCALARS and type(y) in REAL_SCALARS and dim is None and nargout == 1:
        return np.float64(x if x >= y or y != y else y)
    return _extreme("max", np.fmax, x, y, dim, nargout)


def min(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """`min(x)`, `min(x, y)` or `min(x, [], dim)`. NaN is passed over; the second output is the position."""
    if type(x) in REAL_SCALARS and type(y) in REAL_SCALARS and dim is None and nargout == 1:
        return np.float64(x if x <= y or y != y else y)
    return _extreme("min", np.fmin, x, y, dim, nargout)


def _comparable(x: Value) -> Array:
    a = matrix(x)
    return a if a.dtype == bool else narrowed(numbers(a))


def _located(name: str, x: Array, dim: Value) -> tuple[Value, Value] | None:
    """The extremes and their positions, quickly, of a vector or matrix of doubles that has no NaN."""
    if x.ndim == 1 and dim is None:
        position = x.argmax() if name == "max" else x.argmin()
        found = x[position]
        return (found, position + 1) if found == found else None
    if x.ndim != 2 or 1 in x.shape or type(dim) is not int or dim not in (1, 2):
        return None
    lines = x.T if dim == 1 else x
    where = lines.argmax(axis=1) if name == "max" else lines.argmin(axis=1)
    found = lines[np.arange(len(where)), where]
    shape = (1, -1) if dim == 1 else (-1, 1)
    return None if np.isnan(found).any() else (found.reshape(shape), (where + 1).reshape(shape))


def _extreme(name: str, best: np.ufunc, x: Value, y: Value, dim: Value, nargout: int) -> Value:
    is_plain = type(x) is np.ndarray and x.dtype == float and x.size and nargout <= 2
    if is_plain and (y is None or (type(y) is list and not y and dim)) and (pair := _located(name, x, dim)):
        return pair if nargout == 2 else pair[0]
    if y is not None and dim is None:
        return outputs(f"{name} of two arrays", nargout, result(_extreme_of_two(name, best, x, y), x, y))
    if not is_omitted(y):
        raise MatlabError(f"{name}: the second argument must be [] when a dimension is given")
    a, axis = along(name, _comparable(x), dim)
    if a.shape[axis] == 0:
        return outputs(name, nargout, result(a, x), result(np.zeros(a.shape, int), x))
    keys = _ranks(a) if a.dtype == complex else a
    found = best.reduce(keys, axis=axis, keepdims=True)
    if nargout <= 1 and keys is a:
        return result(found, x)
    where = np.argmax(keys == found, axis=axis, keepdims=True)
    return outputs(name, nargout, result(np.take_along_axis(a, where, axis), x), result(where + 1, x))


def _extreme_of_two(name: str, best: np.ufunc, x: Value, y: Value) -> Array:
    a, b = aligned(name, _comparable(x), _comparable(y))
    if complex not in (a.dtype, b.dtype):
        return best(a, b)
    if np.isnan(a).any() or np.isnan(b).any():
        raise Unsupported(f"{name} of two complex arrays that hold NaN")
    sizes = _polar(a)[0]
    return np.where(best(sizes, _polar(b)[0]) == sizes, a, b)


@quiet
def diff(x: Value, order: Value = None, dim: Value = None) -> Value:
    a = numbers(x)
    count = 1 if is_omitted(order) else whole(order, "diff: the order")
    if count < 0 or (dim is not None and whole(dim, "diff: the dimension") > a.ndim):
        raise MatlabError("diff: the order must not be negative, and DIM must be a valid dimension")
    if dim is None and a.size == 1 and count:
        return np.zeros((0, 0))
    a, axis = along("diff", a, dim)
    if dim is None and 1 < count >= a.shape[axis]:
        raise Unsupported("diff of an order as high as the length, with no dimension given,")
    return result(np.diff(a, count, axis), x)


def _matching(name: str, x: Value, y: Value, dim: Value) -> tuple[Array, Array]:
    a, b = numbers(x), numbers(y)
    if dim is None and a.ndim == b.ndim == 2 and 1 in a.shape and 1 in b.shape and a.shape != b.shape:
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    if a.shape != b.shape:
        raise MatlabError(f"{name}: sizes of X and Y must match")
    return a, b


@quiet
def dot(x: Value, y: Value, dim: Value = None) -> Value:
    a, b = _matching("dot", x, y, dim)
    terms, axis = along("dot", a.conj() * b, dim)
    return result(terms.sum(axis, keepdims=True), x, y)


@quiet
def cross(x: Value, y: Value, dim: Value = None) -> Value:
    a, b = _matching("cross", x, y, dim)
    if a.shape != matrix(x).shape or a.shape != matrix(y).shape:
        raise Unsupported("cross of a row and a column")
    if dim is None and 3 in a.shape:
        dim = a.shape.index(3) + 1
    a, axis = along("cross", a, dim)
    if a.shape[axis] != 3:
        raise MatlabError("cross: must have a dimension with 3 elements")
    return result(np.cross(a, b, axis=axis), x, y)
