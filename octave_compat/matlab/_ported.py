"""What translated code needs where it meets its callers, who may pass lists, ints and 1-D arrays.

Each `as_` function passes None through, for a parameter that was left out.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import EPS, REAL_SCALARS, empty, matrix, narrowed, size_text, whole
from ._errors import MatlabError, Unsupported
from ._functions import feval, str2func
from ._operators import mldivide

_FLOAT = np.dtype(float)


def as_array(x: Value, kind: type = float) -> Value:
    """Doubles in the shape given; a scalar stays one. `kind` may also be `bool`, or `complex` to allow them."""
    if x is None:
        return None
    a = np.asarray(x)
    if a.dtype.kind not in "biufc":
        raise MatlabError(f"this function was ported for numbers, and was given {x!r:.60}")
    if a.dtype.kind == "c" and (a := narrowed(a)).dtype.kind == "c":
        if kind is not complex:
            raise MatlabError("this function was ported for real numbers, and was given complex ones")
        return a[()]
    return a.astype(bool if kind is bool else float, copy=False)[()]


def as_scalar(x: Value, kind: type = float) -> Value:
    """One number, as a NumPy scalar: dividing it by zero gives `inf`, as in MATLAB."""
    if type(x) in REAL_SCALARS and kind is float:
        return np.float64(x)
    a = as_array(x, kind)
    if a is not None and a.size != 1:
        raise _misshapen("a scalar", a)
    return a if a is None else a.flat[0]


def as_int(x: Value) -> Value:
    """A whole number, as an int."""
    return x if x is None or type(x) is int else whole(x, "a size or an index")


def as_column(x: Value, kind: type = float) -> Value:
    """A column, a list or a 1-D array, as a 1-D array."""
    return x if _is_ready(x, 1, kind) else _vector(as_array(x, kind), 1, "a column")


def as_row(x: Value, kind: type = float) -> Value:
    """A row, a list or a 1-D array, as a 1-D array."""
    return x if _is_ready(x, 1, kind) else _vector(as_array(x, kind), 0, "a row")


def as_matrix(x: Value, kind: type = float) -> Value:
    """A 2-D array. A 1-D array is taken for a column."""
    if x is None or _is_ready(x, 2, kind):
        return x
    a = as_array(x, kind)
    if a.ndim > 2:
        raise _misshapen("a matrix", a)
    return a if a.ndim == 2 else np.reshape(a, (a.size, 1) if a.size else (0, 0))


def as_value(x: Value, *, rows: Collection[str] = (), cells: Collection[str] = ()) -> Value:
    """Anything, as the rest of this package returns it, and likewise what a struct or cell array holds.

    A 1-D array is taken for a column, except at the places in `rows`. A list is a cell array at the places
    in `cells`, or if it holds more than numbers. For a variable `s`, the places are `"s"` itself,
    `"s.b"` for a field and `"s{}"` for each cell.
    """
    return _value(x, re.split("[.{]", [*rows, *cells][0])[0] if rows or cells else "", rows, cells)


def _value(x: Value, place: str, rows: Collection[str], cells: Collection[str]) -> Value:
    if isinstance(x, dict):
        return {name: _value(item, f"{place}.{name}", rows, cells) for name, item in x.items()}
    if not isinstance(x, np.ndarray | list | int):
        return x
    if isinstance(x, list) and (place in cells or not _is_table(x)):
        x = _cells(x, place in cells and place not in rows and f"{place}{{}}" not in cells and _is_grid(x))
    a = np.asarray(x)
    if a.dtype.kind == "O":
        items = np.empty(a.shape, object)
        for at, item in np.ndenumerate(a):
            items[at] = _value(item, f"{place}{{}}", rows, cells)
        is_column = a.ndim == 1 and place in cells and place not in rows
        return items[:, None] if is_column else matrix(items)
    if a.dtype.kind == "U":
        return a
    a = a.astype(float) if a.dtype.kind in "iu" else a
    if a.size == 1:
        return a.flat[0]
    if a.ndim > 1:
        return a
    return a.reshape((0, 0) if not a.size else (1, -1) if place in rows else (-1, 1))


def _is_table(items: list[Value]) -> bool:
    try:
        return np.asarray(items).dtype.kind in "biufc"
    except ValueError:  # of unequal sizes
        return False


def _is_grid(items: list[Value]) -> bool:
    return bool(items) and all(isinstance(row, list) and len(row) == len(items[0]) for row in items)


def _cells(items: list[Value], is_grid: bool) -> Array:
    flat = [item for row in items for item in row] if is_grid else items
    return np.fromiter(flat, object, len(flat)).reshape((len(items), len(items[0])) if is_grid else len(flat))


def _is_ready(x: Value, ndim: int, kind: type) -> bool:
    return type(x) is np.ndarray and x.ndim == ndim and x.dtype is _FLOAT and kind is not bool


def _vector(a: Value, across: int, wanted: str) -> Value:
    if a is None:
        return None
    if a.size and (a.ndim > 2 or (a.ndim == 2 and a.shape[across] != 1)):
        raise _misshapen(wanted, a)
    return np.ravel(a)


def _misshapen(wanted: str, a: Array) -> MatlabError:
    return MatlabError(
        f"this function was ported for {wanted}, and was given a {size_text(a.shape)} array. "
        "To allow it, port the function again with that shape among its inputs."
    )


def given(*parameters: Value) -> int:
    """`nargin`: how many of these parameters are not None."""
    return sum(parameter is not None for parameter in parameters)


def grow(x: Array, *sizes: Value) -> Array:
    """`x`, or if an axis is shorter than its size, a copy padded with zeros: room for `x(i, j) = v`."""
    if all(size <= length for size, length in zip(sizes, x.shape, strict=True)):
        return x
    grown = np.zeros([max(int(size), length) for size, length in zip(sizes, x.shape, strict=True)], x.dtype)
    grown[tuple(map(slice, x.shape))] = x
    return grown


def shaped(outputs: Value, rows: Collection[int] = ()) -> Value:
    """A ported function's outputs with 1-D arrays as columns, or as rows at the positions in `rows`."""
    if not isinstance(outputs, tuple):
        return shaped((outputs,), rows)[0]
    return tuple(as_value(matrix(x) if position in rows else x) for position, x in enumerate(outputs))


def call(function: Value, *arguments: Value, nargout: int = 1) -> Value:
    """`feval` of a function that may return lists, ints or 1-D arrays."""
    return shaped(feval(function, *arguments, nargout=nargout))


def named(function: Callable[..., Value], source: str) -> Callable[..., Value]:
    """An anonymous function, of which `func2str` gives `source`."""
    function.__name__ = source
    return function


_CALL = re.compile(r"\s*(\w+)\s*\(([^()]*)\)[\s;]*")


def evaluate(text: str, variables: Mapping[str, Value], *, nargout: int = 1) -> Value:
    """`eval` of one call whose arguments are variables or numbers, such as `feval(f, X, P1)`."""

    def variable(word: str) -> Value:
        return variables.get(f"{word}_", variables.get(word))

    def argument(word: str) -> Value:
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word):
            return float(word)
        if variable(word) is None:
            raise Unsupported(f"eval({text!r}), where {word!r} is neither a variable nor a number,")
        return variable(word)

    found = _CALL.fullmatch(text)
    if not found:
        raise Unsupported(f"eval({text!r}), which is not one plain call,")
    arguments = [argument(word.strip()) for word in found[2].split(",") if found[2].strip()]
    function = arguments.pop(0) if found[1] == "feval" else variable(found[1])
    if function is not None and not (callable(function) or isinstance(function, str)):
        raise Unsupported(f"eval({text!r}), which is an index and not a call,")
    return call(str2func(found[1]) if function is None else function, *arguments, nargout=nargout)


def range_end(last: Value) -> int:
    """The last element of `1:last`, or less than 1 if it has none. `0.3 / 0.1`, just short of 3, gives 3."""
    nearest = round(last)
    return nearest if abs(nearest - last) < 3 * EPS * abs(nearest) else math.floor(last)


def solve(a: Array, b: Array) -> Array:
    r"""`a \ b` in NumPy's shapes: a 1-D `b` is a column, and gives a 1-D result."""
    x = matrix(mldivide(a, b[:, None] if b.ndim == 1 else b))
    return x[:, 0] if b.ndim == 1 else x


class _Shared:
    """The `global` variables of ported code. Each starts as `[]`."""

    def __getattr__(self, name: str) -> Array:
        if name.startswith("__"):
            raise AttributeError(name)
        return empty()


shared = _Shared()
