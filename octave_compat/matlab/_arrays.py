"""From what callers pass to MATLAB's arrays of two or more dimensions, and back. Used by every helper."""

from collections.abc import Collection, Sequence

import numpy as np

from octave_compat.values import Array, Value, cell

from ._errors import MatlabError, Unsupported

# Exact types, as a set: the quickest test there is for the scalars that loops pass.
REAL_SCALARS = frozenset({int, float, np.float64, np.int64})
EPS = float(np.finfo(float).eps)

quiet = np.errstate(all="ignore")  # MATLAB gives Inf and NaN without a word


def matrix(x: Value) -> Array:
    """Any value as an array of at least two dimensions. It may share memory with `x`."""
    if not isinstance(x, np.ndarray):
        x = _new_array(x)
    if x.ndim == 2:
        return x if type(x) is np.ndarray else np.asarray(x)
    return x.reshape(1, x.size) if x.ndim < 2 else x.reshape(trimmed(x.shape))


def _new_array(x: Value) -> Array:
    if isinstance(x, str):
        return np.array([list(x)], dtype="U1") if x else np.empty((0, 0), dtype="U1")
    if isinstance(x, dict) or callable(x):
        return cell([x])
    if x is None or (isinstance(x, list | tuple) and not x):
        return empty()
    if isinstance(x, list | tuple) and any(isinstance(item, str | dict) for item in x):
        return cell(list(x))
    return np.asarray(float(x) if type(x) is int and abs(x) >= 2**63 else x)


def numbers(x: Value) -> Array:
    """`x` as an array of doubles, real or complex: logicals count as 0 and 1, characters as their codes."""
    a = matrix(x)
    kind = a.dtype.kind
    if kind == "O":
        raise MatlabError("wrong type of argument: numbers are needed, not a cell array, struct or function")
    if kind == "U":
        return np.ascontiguousarray(a).view(np.uint32).astype(float)
    return a.astype(complex if kind == "c" else float, copy=False)


def reals(x: Value, name: str) -> Array:
    a = narrowed(numbers(x))
    if a.dtype.kind == "c":
        raise Unsupported(f"{name} of complex numbers")
    return a


def logicals(x: Value) -> Array:
    a = matrix(x)
    if a.dtype.kind == "b":
        return a
    a = numbers(a)
    if np.isnan(a).any():
        raise MatlabError("invalid conversion from NaN to logical value")
    return a != 0


def characters(a: Array) -> Array:
    if a.dtype.kind == "U":
        return a
    codes = np.floor(reals(a, "text") + 0.5)
    if not ((codes >= 0) & (codes < 0x110000)).all():
        raise Unsupported("text from a number that is no character's code")
    return codes.astype(np.uint32).view("U1")


def empty() -> Array:
    return np.zeros((0, 0))


def narrowed(a: Array) -> Array:
    """Complex numbers with no imaginary part become real, as they do after each of MATLAB's operations."""
    return a.real if a.dtype.kind == "c" and not a.imag.any() else a


def trimmed(shape: Sequence[int]) -> tuple[int, ...]:
    """A shape without the trailing ones that MATLAB drops."""
    count = len(shape)
    while count > 2 and shape[count - 1] == 1:
        count -= 1
    return tuple(shape[:count])


def padded(a: Array, ndim: int) -> Array:
    return a if a.ndim >= ndim else a.reshape(a.shape + (1,) * (ndim - a.ndim))


def flat(a: Array) -> Array:
    return a.ravel(order="F")


def is_vector(a: Array) -> bool:
    return a.ndim == 2 and 1 in a.shape


def is_text(x: Value) -> bool:
    return isinstance(x, str) or (isinstance(x, np.ndarray) and x.dtype.kind == "U")


def is_struct(x: Value) -> bool:
    """A dict, or an object array of dicts with the same keys: a cell of such structs looks the same."""
    if isinstance(x, np.ndarray) and x.dtype.kind == "O" and x.size:
        first = x.flat[0]
        return all(isinstance(item, dict) and item.keys() == first.keys() for item in x.flat)
    return isinstance(x, dict)


def is_cell(x: Value) -> bool:
    return isinstance(x, np.ndarray | list | tuple) and matrix(x).dtype.kind == "O"


def text_rows(a: Array) -> list[str]:
    # NumPy reads the character NUL as an empty string.
    return ["".join([letter or "\0" for letter in row]) for row in a.tolist()]


def text_block(lines: list[str]) -> Array:
    width = max(map(len, lines), default=0)
    return np.array([list(line.ljust(width)) for line in lines], dtype="U1").reshape(len(lines), width)


def size_text(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


def oriented(a: Array, *inputs: Value) -> Value:
    """A result as callers get it, where a column must stay one: only a row made from 1-D inputs is 1-D."""
    if a.ndim != 2:
        a = matrix(a)
    kind = a.dtype.kind
    if kind == "O":
        return a
    if kind == "U":
        if a.ndim == 2 and (a.shape[0] == 1 or a.shape == (0, 0)):
            return "".join(text_rows(a))
        return a
    if kind == "c":
        a = narrowed(a)
    if a.size == 1:
        return a[0, 0]
    for x in inputs:
        # A caller who writes into the result must not change an argument.
        if isinstance(x, np.ndarray) and np.may_share_memory(a, x):
            a = a.copy()
    return a[0] if a.ndim == 2 and a.shape[0] == 1 and _one_dimensional(inputs) else a


def result(a: Array, *inputs: Value) -> Value:
    """A result as callers get it: 1x1 is a scalar, text is `str`, a vector made from 1-D inputs is 1-D."""
    value = oriented(a, *inputs)
    is_column = isinstance(value, np.ndarray) and value.shape[1:] == (1,) and value.dtype.kind not in "OU"
    return value[:, 0] if is_column and _one_dimensional(inputs) else value


def _one_dimensional(inputs: Sequence[Value]) -> bool:
    arrays = [np.asarray(x) if isinstance(x, list | tuple | range) else x for x in inputs]
    return {x.ndim for x in arrays if isinstance(x, np.ndarray) and (x.size != 1 or x.ndim == 1)} == {1}


def outputs(name: str, nargout: int, *values: Value) -> Value:
    """The first `nargout` values: one by itself, several as a tuple."""
    if nargout > len(values):
        raise Unsupported(f"{name} with {nargout} outputs")
    return values[0] if nargout <= 1 else values[:nargout]


def scalar(x: Value, what: str) -> float:
    if type(x) in REAL_SCALARS:
        return float(x)
    a = reals(x, what)
    if a.size != 1 or is_text(x):
        raise MatlabError(f"{what} must be one number, not {x!r}")
    return float(a[0, 0])


def whole(x: Value, what: str) -> int:
    value = scalar(x, what)
    if not value.is_integer():
        raise MatlabError(f"{what} must be a whole number, not {value}")
    return int(value)


def is_omitted(x: Value) -> bool:
    """Whether an optional argument was left out, or given as `[]`."""
    return x is None or matrix(x).size == 0


def option(name: str, given: Value, allowed: Collection[str]) -> str:
    if not isinstance(given, str) or given.lower() not in allowed:
        raise Unsupported(f"{name} with the option {given!r}")
    return given.lower()


def shape_from(name: str, sizes: Sequence[Value]) -> tuple[int, ...]:
    """The shape that `zeros(n)`, `zeros(m, n, ...)` and `zeros([m n ...])` ask for."""
    if any(isinstance(size, str) for size in sizes):
        raise Unsupported(f"{name} with a class name")
    if len(sizes) == 1:
        sizes = list(flat(numbers(sizes[0]))) or [0]
    shape = [max(whole(size, f"{name}: a size"), 0) for size in sizes] or [1]
    return trimmed(shape * 2 if len(shape) == 1 else shape)


def along(name: str, a: Array, dim: Value) -> tuple[Array, int]:
    """The axis that `dim` names, by default the first whose size is not 1, and `a` with that many axes."""
    if dim is None:
        return a, next((axis for axis, size in enumerate(a.shape) if size != 1), 0)
    if isinstance(dim, str):
        raise Unsupported(f"{name} with the option {dim!r}")
    axis = whole(dim, f"{name}: the dimension") - 1
    if axis < 0:
        raise MatlabError(f"{name}: the dimension must be 1 or more, not {axis + 1}")
    return padded(a, axis + 1), axis


def aligned(name: str, a: Array, b: Array) -> tuple[Array, Array]:
    """Two operands ready to broadcast: MATLAB lines up the first axes, NumPy the last."""
    if a.shape != b.shape:
        a, b = padded(a, b.ndim), padded(b, a.ndim)
        if any(m != n and m != 1 and n != 1 for m, n in zip(a.shape, b.shape, strict=True)):
            raise nonconformant(name, a.shape, b.shape)
    return a, b


def nonconformant(name: str, first: Sequence[int], second: Sequence[int]) -> MatlabError:
    return MatlabError(
        f"{name}: nonconformant arguments (op1 is {size_text(first)}, op2 is {size_text(second)})",
        "Octave:nonconformant-args",
    )


def two_dimensional(name: str, a: Array) -> Array:
    if a.ndim > 2:
        raise MatlabError(f"{name}: not defined for a {size_text(a.shape)} array")
    return a


def square(name: str, x: Value) -> Array:
    a = numbers(x)
    if a.ndim > 2 or a.shape[0] != a.shape[1]:
        raise MatlabError(f"{name}: argument must be a square matrix, not {size_text(a.shape)}")
    return a
