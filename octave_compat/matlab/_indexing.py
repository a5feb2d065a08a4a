"""`x(i, j)`, `x(i, j) = v` and `x(i, :) = []`."""

import math

import numpy as np

from octave_compat.values import Array, Value, cell

from ._arrays import (
    REAL_SCALARS,
    characters,
    empty,
    flat,
    is_struct,
    is_vector,
    logicals,
    matrix,
    nonconformant,
    numbers,
    oriented,
    size_text,
)
from ._errors import MatlabError, Unsupported
from ._subscripts import Subscript, at_end, check_bounds, extents, resolve, vector_shape


def index(x: Value, *subscripts: Value) -> Value:
    """`x(i, j, ...)`. If `x` is a function, it is called."""
    if type(x) is np.ndarray and x.dtype.kind in "fib":
        place = _one_place(x, subscripts)
        if place is not None:
            return x[place]
        line = _one_line(x, subscripts)
        if line is not None:
            return x[line].copy()
    elif callable(x):
        returned = x(*subscripts)
        return returned[0] if isinstance(returned, tuple) else returned
    if not subscripts:
        return x if isinstance(x, dict) else oriented(matrix(x), x)
    picked = _pick(matrix(x), subscripts)
    return _unwrapped(picked, x, *subscripts[: len(subscripts) == 1])


def _one_place(x: Array, subscripts: tuple[Value, ...]) -> tuple[int, ...] | None:
    """The NumPy index of one element inside a vector or matrix: the case that loops need to be quick."""
    if len(subscripts) == 1:
        (i,) = subscripts
        if type(i) in REAL_SCALARS and 1 <= i <= x.size and i == (k := int(i)):
            if x.ndim == 1:
                return (k - 1,)
            if x.ndim == 2:
                return divmod(k - 1, len(x))[::-1]
    elif len(subscripts) == 2 == x.ndim:
        i, j = subscripts
        if type(i) in REAL_SCALARS and type(j) in REAL_SCALARS:
            rows, columns = x.shape
            if 1 <= i <= rows and 1 <= j <= columns and i == int(i) and j == int(j):
                return int(i) - 1, int(j) - 1
    return None


def _one_line(x: Array, subscripts: tuple[Value, ...]) -> tuple[slice, slice] | None:
    """The same for `x(i, :)` and `x(:, j)`, where they hold more than one element."""
    if len(subscripts) == 2 == x.ndim:
        for axis in (0, 1):
            k, other = subscripts[axis], subscripts[1 - axis]
            if type(k) in REAL_SCALARS and type(other) is str and other == ":" and x.shape[1 - axis] > 1:
                if not (1 <= k <= x.shape[axis] and k == int(k)):
                    return None
                line = slice(int(k) - 1, int(k))
                return (slice(None), line) if axis else (line, slice(None))
    return None


def _pick(a: Array, given: tuple[Value, ...]) -> Array:
    sizes = extents(a.shape, len(given))
    subscripts = resolve(given, sizes)
    check_bounds(subscripts, sizes)
    if len(subscripts) > 1:
        return a.reshape(sizes, order="F")[np.ix_(*(item.positions for item in subscripts))]
    positions, shape, is_colon = subscripts[0]
    if not is_colon and vector_shape(shape, 0):
        shape = vector_shape(a.shape, positions.size) or shape
    return flat(a)[positions].reshape(shape, order="F")


def _unwrapped(a: Array, *inputs: Value) -> Value:
    if a.dtype.kind == "O" and a.size == 1 and isinstance(a.flat[0], dict):
        return a.flat[0]
    return oriented(a, inputs[0], *(x for x in inputs[1:] if isinstance(x, np.ndarray) and x.ndim > 1))


def assign(x: Value, *subscripts_and_value: Value) -> Value:
    """`x(i, j, ...) = value`, as a new array that has grown if need be. An undefined `x` is None."""
    subscripts, value = subscripts_and_value[:-1], subscripts_and_value[-1]
    if type(x) is np.ndarray and type(value) in REAL_SCALARS and x.dtype == float and x.size > 1:
        place = _one_place(x, subscripts)
        if place is not None:
            x = x.copy()
            x[place] = value
            return x
        if len(subscripts) == 1 and x.ndim == 2 and 1 in x.shape and _is_next(subscripts[0], x.size):
            return np.concatenate([x, [[value]]], axis=int(len(x) == 1))
    if not subscripts:
        raise MatlabError("invalid empty index in an assignment")
    a, new = _same_type(x, value)
    filler = _filler(a, value)
    store = _store_linear if len(subscripts) == 1 else _store_block
    stored = store(a, subscripts, new, filler)
    if isinstance(value, dict):
        return _unwrapped(_same_fields(stored), x)
    return oriented(stored, x)


def _is_next(subscript: Value, size: int) -> bool:
    position = at_end(subscript, size)
    return type(position) in REAL_SCALARS and position == size + 1


def _same_type(x: Value, value: Value) -> tuple[Array, Array]:
    a, new = matrix(x), matrix(value)
    if x is None or (a.shape == (0, 0) and a.dtype == float and new.dtype.kind == "O"):
        a = np.empty((0, 0), new.dtype)
    if a.dtype.kind == "O":
        if isinstance(x, dict) and not is_struct(value):
            raise MatlabError("invalid assignment to an element of a struct array")
        return a, new if new.dtype.kind == "O" else cell([value])
    if a.dtype.kind == new.dtype.kind and a.dtype.kind in "bU":
        return a, new
    if a.dtype.kind == "U" and new.dtype.kind != "c":
        return a, characters(new)
    if a.dtype.kind == "b" and new.dtype.kind != "c":
        if new.dtype.kind == "U":
            raise MatlabError("text cannot be assigned into a logical array")
        return a, logicals(new)
    a, new = numbers(a), numbers(new)
    return a.astype(np.result_type(a, new), copy=False), new


def _filler(a: Array, value: Value) -> Array:
    """What the gaps are filled with when `a` grows."""
    if a.dtype.kind != "O":
        return np.zeros((), a.dtype)
    return cell([{} if isinstance(value, dict) else empty()]).reshape(())


def _same_fields(a: Array) -> Array:
    """Give every element of a struct array each field that one of them has."""
    if not all(isinstance(item, dict) for item in a.flat):
        return a
    blank = {name: empty() for item in flat(a) for name in item}
    return cell([blank | item for item in flat(a)], a.shape)


def _grown(a: Array, shape: tuple[int, ...], filler: Array) -> Array:
    grown = np.full(shape, filler, dtype=a.dtype, order="F")
    grown[tuple(slice(size) for size in a.shape)] = a
    return grown


def _store_linear(a: Array, given: tuple[Value, ...], new: Array, filler: Array) -> Array:
    (subscript,) = resolve(given, [a.size])
    count, reach = subscript.positions.size, subscript.reach
    if new.size not in (1, count):
        raise nonconformant("=", (count, 1), new.shape)
    if reach <= a.size:
        stored = a.copy(order="F")
    elif a.ndim == 2 and a.shape[0] <= 1:
        stored = _grown(a.reshape(1, a.size), (1, reach), filler)
    elif a.shape[1:] == (1,):
        stored = _grown(a, (reach, 1), filler)
    else:
        raise MatlabError(f"A(I) = X: one index cannot grow a {size_text(a.shape)} array")
    flat(stored)[subscript.positions] = flat(new)
    return stored


def _store_block(a: Array, given: tuple[Value, ...], new: Array, filler: Array) -> Array:
    sizes = extents(a.shape, len(given))
    subscripts = resolve(given, sizes)
    if not any(a.shape):
        subscripts = _colons_from(subscripts, new.shape)
        a = a.reshape(sizes := (0,) * len(given))
    counts = [item.positions.size for item in subscripts]
    if new.size != 1 and [n for n in counts if n != 1] != [n for n in new.shape if n != 1]:
        if new.size == 0 and 0 in counts:
            return a
        raise nonconformant("=", counts, new.shape)
    shape = tuple(max(size, item.reach) for size, item in zip(sizes, subscripts, strict=True))
    if len(given) < a.ndim and shape != sizes:
        raise MatlabError(f"A(I,J) = X: {len(given)} indices cannot grow a {size_text(a.shape)} array")
    stored = _grown(a.reshape(sizes, order="F"), shape, filler)
    block = new.reshape([1] * len(counts) if new.size == 1 else counts, order="F")
    stored[np.ix_(*(item.positions for item in subscripts))] = block
    return stored.reshape(a.shape, order="F") if len(given) < a.ndim else stored


def _colons_from(subscripts: list[Subscript], shape: tuple[int, ...]) -> list[Subscript]:
    """In an assignment to `[]`, each `:` takes its length from the value."""
    open_axes = [axis for axis, item in enumerate(subscripts) if item.is_colon or item.positions.size != 1]
    sizes = shape if len(open_axes) >= len(shape) else [size for size in shape if size != 1]
    lengths = dict(zip(open_axes, sizes, strict=False))
    return [
        item._replace(positions=np.arange(lengths.get(axis, 1))) if item.is_colon else item
        for axis, item in enumerate(subscripts)
    ]


def delete(x: Value, *subscripts: Value) -> Value:
    """`x(i, j, ...) = []`, as a new array."""
    a = matrix(x)
    if len(subscripts) not in (1, a.ndim):
        raise Unsupported(f"deleting from a {size_text(a.shape)} array with {len(subscripts)} indices")
    sizes = extents(a.shape, len(subscripts))
    resolved = resolve(subscripts, sizes)
    if len(resolved) == 1:
        return oriented(_without_elements(a, resolved[0]), x)
    return oriented(_without_slices(a, resolved), x)


def _without_elements(a: Array, subscript: Subscript) -> Array:
    check_bounds([subscript], [a.size])
    if subscript.is_colon:
        return np.empty((0, 0), a.dtype)
    if not subscript.positions.size:
        return a
    if not is_vector(a):  # Octave gives a row or a column, by how the index is stored
        raise Unsupported(
            f"deleting from a {size_text(a.shape)} array with one index, in place of from x(:),"
        )
    return np.delete(a, subscript.positions, axis=1 if len(a) == 1 else 0)


def _without_slices(a: Array, subscripts: list[Subscript]) -> Array:
    named = [axis for axis, item in enumerate(subscripts) if not item.is_colon] or [0]
    if len(named) > 1:
        if math.prod(item.positions.size for item in subscripts) == 0:
            return a
        raise MatlabError("a null assignment can only have one non-colon index")
    check_bounds(subscripts, a.shape)
    (axis,) = named
    return np.delete(a, subscripts[axis].positions, axis)
