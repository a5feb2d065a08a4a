"""Questions about a value's type and shape."""

import numpy as np

from octave_compat.values import Value

from ._arrays import is_cell, is_struct, is_text, is_vector, matrix, numbers
from ._errors import MatlabError


def class_(x: Value) -> str:
    """MATLAB's `class`. Python's and NumPy's default integers count as doubles."""
    if callable(x):
        return "function_handle"
    if is_struct(x):
        return "struct"
    dtype = matrix(x).dtype
    if dtype.name in ("float32", "complex64"):
        return "single"
    if dtype.kind in "iu" and dtype.name != "int64":
        return dtype.name
    return {"b": "logical", "U": "char", "O": "cell"}.get(dtype.kind, "double")


def isa(x: Value, name: str) -> Value:
    groups = {"numeric": isnumeric, "float": isfloat, "integer": isinteger}
    return groups[name](x) if name in groups else np.bool_(class_(x) == name)


def isnumeric(x: Value) -> Value:
    return np.bool_(matrix(x).dtype.kind in "fciu")


def isfloat(x: Value) -> Value:
    return np.bool_(class_(x) in ("double", "single"))


def isinteger(x: Value) -> Value:
    return np.bool_("int" in class_(x))


def islogical(x: Value) -> Value:
    return np.bool_(matrix(x).dtype == bool)


def isreal(x: Value) -> Value:
    return np.bool_(matrix(x).dtype.kind not in "cO")


def iscomplex(x: Value) -> Value:
    return np.bool_(matrix(x).dtype.kind == "c")


def ischar(x: Value) -> Value:
    return np.bool_(is_text(x))


def iscell(x: Value) -> Value:
    return np.bool_(is_cell(x) and not is_struct(x))


def iscellstr(x: Value) -> Value:
    return np.bool_(is_cell(x) and all(map(is_text, matrix(x).flat)))


def isstruct(x: Value) -> Value:
    return np.bool_(is_struct(x))


def is_function_handle(x: Value) -> Value:
    return np.bool_(callable(x))


def isempty(x: Value) -> Value:
    return np.bool_(matrix(x).size == 0)


def isscalar(x: Value) -> Value:
    return np.bool_(matrix(x).size == 1)


def isvector(x: Value) -> Value:
    return np.bool_(is_vector(matrix(x)))


def isrow(x: Value) -> Value:
    return np.bool_(matrix(x).shape[:-1] == (1,))


def iscolumn(x: Value) -> Value:
    return np.bool_(matrix(x).shape[1:] == (1,))


def ismatrix(x: Value) -> Value:
    return np.bool_(matrix(x).ndim == 2)


def issquare(x: Value) -> Value:
    a = matrix(x)
    return np.bool_(a.shape == (len(a), len(a)))


def issymmetric(x: Value) -> Value:
    a = numbers(x)
    return np.bool_(a.ndim == 2 and np.array_equal(a, a.T))


def isequal(first: Value, *others: Value) -> Value:
    """Whether the values have one size and equal elements, whatever their types. NaN equals nothing."""
    if not others:
        raise MatlabError("isequal: give two or more values")
    return np.bool_(all(_equal(first, other) for other in others))


def _equal(x: Value, y: Value) -> bool:
    if callable(x) or callable(y):
        return x is y
    if isinstance(x, dict) or isinstance(y, dict):
        both = isinstance(x, dict) and isinstance(y, dict)
        return both and x.keys() == y.keys() and all(_equal(x[name], y[name]) for name in x)
    a, b = matrix(x), matrix(y)
    if a.dtype.kind == "O" or b.dtype.kind == "O":
        return a.dtype == b.dtype and a.shape == b.shape and all(map(_equal, a.flat, b.flat))
    return np.array_equal(numbers(a), numbers(b))
