"""Means, spreads and counts."""

from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from . import _reductions
from ._arrays import (
    along,
    flat,
    is_omitted,
    matrix,
    numbers,
    oriented,
    outputs,
    quiet,
    reals,
    result,
    scalar,
    shape_from,
    two_dimensional,
)
from ._errors import MatlabError, Unsupported


def _sample(name: str, a: Array, dim: Value) -> tuple[Array, int]:
    if a.shape == (0, 0) and dim is None:
        a = a.reshape(0, 1)
    return along(name, a, dim)


@quiet
def mean(x: Value, dim: Value = None) -> Value:
    a, axis = _sample("mean", numbers(x), dim)
    return result(a.sum(axis, keepdims=True) / a.shape[axis], x)


@quiet
def median(x: Value, dim: Value = None) -> Value:
    a, axis = along("median", reals(x, "median"), dim)
    if not a.size:
        raise MatlabError("median: X cannot be an empty matrix")
    return result(np.median(a, axis, keepdims=True), x)


def mode(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """The least of the most frequent values, and how often it occurs."""
    a, axis = along("mode", reals(x, "mode"), dim)
    if not a.size:
        raise Unsupported("mode of an empty array")

    def most_frequent(values: Array) -> Array:
        distinct, counts = np.unique(values, return_counts=True, equal_nan=False)
        return np.array([distinct[counts.argmax()], counts.max()])

    values, counts = np.split(np.apply_along_axis(most_frequent, axis, a), 2, axis)
    return outputs("mode", nargout, result(values, x), result(counts, x))


def _divisor(name: str, count: int, weight: Value) -> int:
    if is_omitted(weight):
        return max(count - 1, min(count, 1))
    if matrix(weight).size != 1 or scalar(weight, f"{name}: the weight") not in (0, 1):
        raise Unsupported(f"{name} with a weight other than 0 or 1")
    return count if weight or count <= 1 else count - 1


@quiet
def var(x: Value, weight: Value = None, dim: Value = None) -> Value:
    """The variance, divided by n - 1 unless `weight` is 1."""
    a, axis = _sample("var", numbers(x), dim)
    count = a.shape[axis]
    centred = a - a.sum(axis, keepdims=True) / count
    centred *= centred.conj() if np.iscomplexobj(a) else centred
    return result(centred.real.sum(axis, keepdims=True) / _divisor("var", count, weight), x)


def std(x: Value, weight: Value = None, dim: Value = None) -> Value:
    """The standard deviation, divided by n - 1 unless `weight` is 1."""
    return np.sqrt(var(x, weight, dim))


def range(x: Value, dim: Value = None) -> Value:
    a = numbers(x)
    with np.errstate(all="ignore"):
        return result(matrix(_reductions.max(a, None, dim) - _reductions.min(a, None, dim)), x)


def _centred_columns(name: str, x: Value) -> Array:
    a = two_dimensional(name, reals(x, name))
    if not a.size:
        raise Unsupported(f"{name} of an empty array")
    a = a.T if len(a) == 1 else a
    return a - a.mean(axis=0)


@quiet
def cov(x: Value, weight: Value = None) -> Value:
    """The covariance of the columns of `x`."""
    if matrix(weight).size > 1:
        raise Unsupported("cov(x, y), which changed meaning in Octave 9, in place of cov([x(:) y(:)]),")
    a = _centred_columns("cov", x)
    return oriented(a.T @ a / _divisor("cov", len(a), weight))


@quiet
def corr(x: Value, y: Value = None) -> Value:
    """The correlation of each column of `x` with each of `y`."""
    a, b = (_centred_columns("corr", item) for item in (x, x if y is None else y))
    if len(a) != len(b):
        raise MatlabError("corr: X and Y must have the same number of observations")
    return oriented(a.T @ b / np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))


def corrcoef(x: Value, y: Value = None) -> Value:
    return corr(x if y is None else np.column_stack([flat(numbers(x)), flat(numbers(y))]))


def histc(x: Value, edges: Value, *, nargout: int = 1) -> Value:
    """How many elements lie from each edge up to the next, and the bin of each element."""
    a, bounds = reals(x, "histc"), flat(reals(edges, "histc"))
    if not bounds.size or not a.size or (np.diff(bounds) < 0).any():
        raise Unsupported("histc of an empty array, or with edges out of order,")
    bins = np.where(a <= bounds[-1], np.searchsorted(bounds, a, side="right"), 0)
    axis = along("histc", a, None)[1]
    counts = np.apply_along_axis(np.bincount, axis, bins, minlength=bounds.size + 1)
    return outputs("histc", nargout, result(np.delete(counts, 0, axis).astype(float), x), result(bins, x))


def accumarray(
    subs: Value,
    values: Value,
    size: Value = None,
    function: Callable[..., Value] | None = None,
    fill: Value = 0,
) -> Value:
    """Sum, or apply `function` to, the values that share each row of subscripts."""
    places = two_dimensional("accumarray", reals(subs, "accumarray"))
    places = places.T if np.ndim(subs) == 1 else places
    given = flat(numbers(values))
    if not places.size or (places < 1).any() or (places % 1).any() or given.size not in (1, len(places)):
        raise MatlabError("accumarray: there must be one row of whole subscripts from 1 for each value")
    axes = [*(places.T.astype(np.intp) - 1), *[np.zeros(len(places), np.intp)] * (places.shape[1] == 1)]
    shape = tuple(int(axis.max()) + 1 for axis in axes)
    if not is_omitted(size):
        shape = shape_from("accumarray", [size] if matrix(size).size > 1 else [size, 1])
    if places.shape[1] == 1 and len(shape) == 2 and shape[0] == 1:
        axes.reverse()
    positions = np.ravel_multi_index(axes, shape)
    order = np.argsort(positions, kind="stable")
    used, starts = np.unique(positions[order], return_index=True)
    groups = np.split(np.broadcast_to(given, positions.shape)[order].reshape(-1, 1), starts[1:])
    combined = [function(group) if callable(function) else np.sum(group) for group in groups]
    if any(item.size != 1 or item.dtype.kind == "O" for item in map(matrix, combined)):
        raise Unsupported("accumarray with a function that does not return one number")
    totals = np.concatenate([flat(numbers(item)) for item in combined])
    a = np.full(shape, scalar(fill, "accumarray: the fill value"), dtype=totals.dtype)
    a.flat[used] = totals
    return result(a, subs)
