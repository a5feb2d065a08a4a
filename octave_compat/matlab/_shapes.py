"""Sizes, and rearranging arrays. Elements are counted column by column."""

import math

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    along,
    flat,
    is_omitted,
    is_vector,
    matrix,
    numbers,
    oriented,
    outputs,
    padded,
    result,
    shape_from,
    size_text,
    two_dimensional,
    whole,
)
from ._errors import MatlabError
from ._subscripts import check_bounds, extents, resolve


def _shape(x: Value) -> tuple[int, ...]:
    if isinstance(x, str):
        return (1, len(x)) if x else (0, 0)
    return matrix(x).shape


def _wholes(x: Value, what: str) -> list[int]:
    return [whole(item, what) for item in flat(numbers(x))]


def size(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """The sizes as a row, the size of one dimension, or with `nargout` one size an output."""
    shape = _shape(x)
    if dim is None:
        return extents(shape, nargout) if nargout > 1 else np.array([shape])
    dims = [dim] if type(dim) is int else _wholes(dim, "size: the dimension")
    if min(dims, default=1) < 1:
        raise MatlabError(f"size: requested dimension DIM (= {min(dims)}) out of range")
    sizes = [shape[n - 1] if n <= len(shape) else 1 for n in dims]
    return outputs("size", nargout, *sizes) if nargout > 1 or len(sizes) == 1 else np.array([sizes])


def numel(x: Value) -> int:
    return x.size if isinstance(x, np.ndarray) else math.prod(_shape(x))


def length(x: Value) -> int:
    """The largest dimension, or 0 for an empty array."""
    shape = _shape(x)
    return 0 if 0 in shape else max(shape)


def ndims(x: Value) -> int:
    return len(_shape(x))


def rows(x: Value) -> int:
    return _shape(x)[0]


def columns(x: Value) -> int:
    return _shape(x)[1]


def _rearranged(a: Array, x: Value) -> Value:
    return x if isinstance(x, dict) and a.size == 1 else oriented(a, x)


def reshape(x: Value, *sizes: Value) -> Value:
    """Refill column by column. One size may be `[]`."""
    a = matrix(x)
    if len(sizes) == 1:
        sizes = tuple(flat(numbers(sizes[0])))
    shape = [None if is_omitted(size) else whole(size, "reshape: a size") for size in sizes]
    known = [size for size in shape if size is not None]
    if len(shape) < 2 or len(shape) - len(known) > 1 or min(known) < 0:
        raise MatlabError("reshape: give two or more sizes, none negative and at most one []")
    full = [a.size // max(math.prod(known), 1) if size is None else size for size in shape]
    if math.prod(full) != a.size:
        raise MatlabError(f"reshape: can't reshape {size_text(a.shape)} array to {size_text(full)} array")
    return _rearranged(a.reshape(full, order="F"), x)


def repmat(x: Value, *counts: Value) -> Value:
    if not counts:
        raise MatlabError("repmat: the number of copies is missing")
    a, times = matrix(x), shape_from("repmat", [np.hstack([flat(numbers(count)) for count in counts])])
    return _rearranged(np.tile(padded(a, len(times)), extents(times, max(a.ndim, len(times)))), x)


def repelem(x: Value, *counts: Value) -> Value:
    a = matrix(x)
    if len(counts) == 1:
        if not is_vector(a):
            raise MatlabError("repelem: with one count, X must be a vector")
        counts = (1, counts[0]) if len(a) == 1 else (counts[0], 1)
    for axis, count in enumerate(counts):
        a = np.repeat(padded(a, axis + 1), _wholes(count, "repelem: a count"), axis)
    return oriented(a, x)


def permute(x: Value, order: Value) -> Value:
    a, axes = matrix(x), [n - 1 for n in _wholes(order, "permute: a dimension")]
    if sorted(axes) != list(range(max(len(axes), a.ndim))):
        raise MatlabError("permute: PERM is not a valid permutation vector")
    return oriented(padded(a, len(axes)).transpose(axes), x)


def squeeze(x: Value) -> Value:
    a = matrix(x)
    return oriented(a if a.ndim == 2 else padded(a.squeeze(), 2), x)


def flip(x: Value, dim: Value = None) -> Value:
    return oriented(np.flip(*along("flip", matrix(x), dim)), x)


def fliplr(x: Value) -> Value:
    return flip(x, 2)


def flipud(x: Value) -> Value:
    return flip(x, 1)


def rot90(x: Value, turns: Value = 1) -> Value:
    return oriented(np.rot90(matrix(x), whole(turns, "rot90: K")), x)


def circshift(x: Value, shift: Value, dim: Value = None) -> Value:
    a, shifts = matrix(x), _wholes(shift, "circshift: the shift")
    if len(shifts) == 1:
        a, axis = along("circshift", a, dim)
        return oriented(np.roll(a, shifts[0], axis), x)
    if dim is not None or len(shifts) > a.ndim:
        raise MatlabError("circshift: give one shift with DIM, or at most one for each dimension")
    return oriented(np.roll(a, shifts, tuple(range(len(shifts)))), x)


def diag(x: Value, offset: Value = 0) -> Value:
    """A matrix with this vector on a diagonal, or a matrix's diagonal as a column."""
    a, k = two_dimensional("diag", matrix(x)), whole(offset, "diag: K")
    if is_vector(a):
        return oriented(np.diag(flat(a), k))
    return oriented(a if a.shape == (0, 0) else np.diag(a, k).reshape(-1, 1), x)


def tril(x: Value, offset: Value = 0) -> Value:
    return oriented(np.tril(two_dimensional("tril", matrix(x)), whole(offset, "tril: K")), x)


def triu(x: Value, offset: Value = 0) -> Value:
    return oriented(np.triu(two_dimensional("triu", matrix(x)), whole(offset, "triu: K")), x)


def sub2ind(shape: Value, *subscripts: Value) -> Value:
    if len({_shape(item) for item in subscripts}) != 1:
        raise MatlabError("sub2ind: all subscripts must be of the same size")
    sizes = extents(tuple(_wholes(shape, "sub2ind: a size")), len(subscripts))
    resolved = resolve([numbers(item) for item in subscripts], sizes)
    check_bounds(resolved, sizes)
    positions = np.ravel_multi_index([item.positions for item in resolved], sizes, order="F")
    return result(positions.reshape(resolved[0].shape, order="F") + 1, *subscripts)


def ind2sub(shape: Value, positions: Value, *, nargout: int = 1) -> Value:
    sizes = extents(tuple(_wholes(shape, "ind2sub: a size")), max(nargout, 1))
    (resolved,) = resolve([numbers(positions)], [math.prod(sizes)])
    check_bounds([resolved], [math.prod(sizes)])
    axes = np.unravel_index(resolved.positions, sizes, order="F")
    parts = (result(axis.reshape(resolved.shape, order="F") + 1, positions) for axis in axes)
    return outputs("ind2sub", nargout, *parts)
