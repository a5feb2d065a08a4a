"""Sorting, searching and sets. Positions start at 1."""

import numpy as np

from octave_compat.values import Array, Value, cell

from ._arrays import (
    along,
    flat,
    is_cell,
    is_vector,
    matrix,
    narrowed,
    numbers,
    option,
    oriented,
    outputs,
    result,
    two_dimensional,
    whole,
)
from ._concatenation import vertcat
from ._errors import MatlabError, Unsupported
from ._operators import _polar
from ._subscripts import found_shape


def _ranks(a: Array) -> Array:
    """Real numbers that are in the order of the elements of `a`, and equal where they are."""
    if a.dtype.kind == "O":
        if not all(isinstance(item, str) for item in a.flat):
            raise MatlabError("only cell arrays of character strings may be sorted")
        return np.unique(a, return_inverse=True)[1].reshape(a.shape).astype(float)
    values = narrowed(numbers(a)).reshape(a.shape)
    if values.dtype == float:
        return values
    size, angle = _polar(values)
    ranks = np.unique(size + 1j * np.nan_to_num(angle), return_inverse=True)[1].reshape(a.shape)
    return np.where(np.isnan(values), np.nan, ranks)


def _keys(ranks: Array, descending: bool) -> list[Array]:
    """Keys for `lexsort`. NaN counts as the largest value, and ties keep their order either way."""
    return [-ranks, ~np.isnan(ranks)] if descending else [ranks]


def sort(x: Value, *options: Value, nargout: int = 1) -> Value:
    """`sort(x, dim, "descend")`; the second output is where each element came from."""
    modes = [option("sort", item, ("ascend", "descend")) for item in options if isinstance(item, str)]
    dims = [item for item in options if not isinstance(item, str)]
    if len(modes) > 1 or len(dims) > 1:
        raise MatlabError("sort: give at most one dimension and one direction")
    a, axis = along("sort", matrix(x), dims[0] if dims else None)
    if nargout <= 1 and a.dtype == float and "descend" not in modes:
        return result(np.sort(a, axis), x)
    order = np.lexsort(_keys(_ranks(a), "descend" in modes), axis)
    return outputs("sort", nargout, result(np.take_along_axis(a, order, axis), x), result(order + 1, x))


def _row_order(ranks: Array, columns: list[int]) -> Array:
    keys = [key for column in reversed(columns) for key in _keys(ranks[:, abs(column) - 1], column < 0)]
    return np.lexsort(keys) if keys else np.arange(len(ranks))


def sortrows(x: Value, columns: Value = None, *, nargout: int = 1) -> Value:
    """Sort the rows by these columns in turn; a negative one descends."""
    a = two_dimensional("sortrows", matrix(x))
    if isinstance(columns, str):
        raise Unsupported(f"sortrows with the option {columns!r}")
    given = range(1, a.shape[1] + 1) if columns is None else flat(numbers(columns))
    by = [whole(column, "sortrows: a column") for column in given]
    if not all(0 < abs(column) <= a.shape[1] for column in by):
        raise MatlabError(f"sortrows: the columns must be from 1 to {a.shape[1]}")
    order = _row_order(_ranks(a), by)
    return outputs("sortrows", nargout, oriented(a[order], x), oriented(order.reshape(-1, 1) + 1))


def issorted(x: Value) -> bool:
    a = matrix(x)
    if a.size and not is_vector(a):
        raise MatlabError("issorted: needs a vector")
    ranks = flat(_ranks(a))
    return np.array_equal(ranks, np.sort(ranks), equal_nan=True)


def find(x: Value, count: Value = None, direction: str = "first", *, nargout: int = 1) -> Value:
    """The positions of the elements that are not 0; or their rows, columns and values."""
    a = matrix(x)
    a = a if a.dtype == bool else numbers(a)
    positions = np.flatnonzero(flat(a))
    if count is not None:
        limit = whole(count, "find: N")
        if limit < 1:
            raise MatlabError("find: N must be 1 or more")
        from_start = option("find", direction, ("first", "last")) == "first"
        positions = positions[:limit] if from_start else positions[-limit:]
    shape = found_shape(a.shape, positions.size) if a.ndim == 2 else (positions.size, 1)
    shape = (0, 0) if a.shape == (0, 0) else shape
    if nargout <= 1:
        return result(positions.reshape(shape) + 1, x)
    columns, rows = np.divmod(positions, max(len(a), 1))
    parts = (rows + 1, columns + 1, flat(a)[positions])
    return outputs("find", nargout, *(result(part.reshape(shape), x) for part in parts))


def nonzeros(x: Value) -> Value:
    a = flat(numbers(x))
    return result(a[a != 0].reshape(-1, 1), x)


def _groups(a: Array) -> Array:
    """For each row, the number from 0 of its set of equal rows, in sorted order. NaN equals nothing."""
    ranks = _ranks(a)
    order = _row_order(ranks, list(range(1, a.shape[1] + 1)))
    groups = np.zeros(len(a), dtype=np.intp)
    groups[order[1:]] = np.cumsum((ranks[order[1:]] != ranks[order[:-1]]).any(axis=1))
    return groups


def _items(name: str, a: Array, by_rows: bool) -> Array:
    return two_dimensional(name, a) if by_rows else flat(a).reshape(-1, 1)


def unique(x: Value, *options: str, nargout: int = 1) -> Value:
    """The distinct elements or "rows", sorted unless "stable"; where each is; which each element is."""
    chosen = {option("unique", item, ("rows", "stable", "sorted", "first", "last")) for item in options}
    a, by_rows = matrix(x), "rows" in chosen
    if not a.size:
        none = a if by_rows or a.shape == (0, 0) else a.reshape(0, 1)
        return outputs("unique", nargout, result(none, x), np.zeros((0, 0)), np.zeros((0, 0)))
    items = _items("unique", a, by_rows)
    groups = _groups(items)
    if "last" not in chosen:
        where = np.unique(groups, return_index=True)[1]
    else:
        where = len(groups) - 1 - np.unique(groups[::-1], return_index=True)[1]
    if "stable" in chosen:
        groups, where = np.argsort(np.argsort(where))[groups], np.sort(where)
    shape = (1, -1) if a.ndim == 2 and len(a) == 1 else (-1, 1)
    distinct = items[where] if by_rows else items[where].reshape(shape)
    parts = (distinct, where[:, None] + 1, groups[:, None] + 1)
    return outputs("unique", nargout, *(result(part, x) for part in parts))


def _joined(name: str, x: Value, y: Value, options: tuple[str, ...]) -> tuple[Array, int, bool]:
    """The items of both sets one above another, how many are the first's, and whether they are rows."""
    by_rows = any(option(name, item, ("rows",)) for item in options)
    if is_cell(x) or is_cell(y):
        x, y = (cell([item]) if isinstance(item, str) else item for item in (x, y))
    a, b = (_items(name, matrix(item), by_rows) for item in (x, y))
    both = a if not len(b) else b if not len(a) else matrix(vertcat(a, b))
    return both, len(a), by_rows


def ismember(x: Value, s: Value, *options: str, nargout: int = 1) -> Value:
    """Whether each element or row of `x` is in `s`, and where it last is."""
    both, count, by_rows = _joined("ismember", x, s, options)
    groups = _groups(both)
    last = np.zeros(len(both), dtype=np.intp)
    np.maximum.at(last, groups[count:], np.arange(1, len(both) - count + 1))
    is_word = isinstance(x, str) and is_cell(s)
    where = last[groups[:count]].reshape((count, 1) if by_rows or is_word else matrix(x).shape, order="F")
    return outputs("ismember", nargout, result(where > 0, x), result(where, x))


def _combine(name: str, keep: np.ufunc, x: Value, y: Value, options: tuple[str, ...]) -> Value:
    """The sorted items for which `keep(is in x, is in y)` holds."""
    both, count, by_rows = _joined(name, x, y, options)
    groups = _groups(both)
    distinct, where = np.unique(groups, return_index=True)
    kept = both[where[keep(np.isin(distinct, groups[:count]), np.isin(distinct, groups[count:]))]]
    if by_rows:
        return oriented(kept)
    shapes = [matrix(item).shape for item in ((x,) if name == "setdiff" else (x, y))]
    if name in ("intersect", "setdiff") and any(0 in shape for shape in shapes):
        return result(matrix(x) if name == "setdiff" else np.empty((0, 0), kept.dtype), x)
    if name == "intersect" and not kept.size and len(distinct) == 2:
        return result(np.empty((0, 0), kept.dtype))
    if name == "setxor":
        shapes = [shape for shape in shapes if shape != (0, 0)]
        if not shapes:
            return np.zeros((0, 0))
    is_row = all(shape[:-1] == (1,) for shape in shapes)
    return result(kept.T if is_row else kept, x, y)


def union(x: Value, y: Value, *options: str) -> Value:
    return _combine("union", np.logical_or, x, y, options)


def intersect(x: Value, y: Value, *options: str) -> Value:
    return _combine("intersect", np.logical_and, x, y, options)


def setdiff(x: Value, y: Value, *options: str) -> Value:
    return _combine("setdiff", np.greater, x, y, options)


def setxor(x: Value, y: Value, *options: str) -> Value:
    return _combine("setxor", np.logical_xor, x, y, options)
