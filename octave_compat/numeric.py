"""How the library's functions take their arguments: any real numbers, in any of a vector's layouts."""

import math
import reprlib
from decimal import Decimal
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .values import Array

FLOAT = np.dtype(float)
_REAL_KINDS = "fiub"


def size_text(array: Array) -> str:
    """A size as messages give it: `100x3`, or `a vector of 3`."""
    if array.ndim < 2:
        return f"a vector of {array.size}" if array.ndim else "a scalar"
    return "x".join(map(str, array.shape))


def real(value: ArrayLike, name: str) -> Array:
    """`value` as an array of its own real or logical type. It may be the caller's: never write to it."""
    if type(value) is np.ndarray and value.dtype.kind in _REAL_KINDS:
        return value
    if hasattr(value, "toarray"):
        raise InputError(f"{name} is a sparse matrix. Make it full with `.toarray()`.")
    if isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise InputError(f"{name} has masked values. Fill them in, or remove their rows.")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be real numbers, in rows of equal length, but is {reprlib.repr(value)}."
        ) from None
    return array if array.dtype.kind in _REAL_KINDS else _from_objects(array, name)


def _from_objects(array: Array, name: str) -> Array:
    """A table of mixed columns, fractions or huge integers. `astype` alone would also take text and `None`."""
    items = array.ravel().tolist()
    odd = {kind for kind in set(map(type, items)) if not issubclass(kind, (Real, Decimal, np.bool_))}
    if odd or array.dtype != object:
        shown = reprlib.repr(next((item for item in items if type(item) in odd), array))
        raise InputError(f"{name} must be real numbers, but {'holds' if array.ndim else 'is'} {shown}.")
    try:
        return array.astype(float)
    except OverflowError:
        raise InputError(f"{name} holds a number too large for a double. Rescale it.") from None


def floats(value: ArrayLike, name: str) -> Array:
    """As `real`, in double precision."""
    if type(value) is np.ndarray and value.dtype is FLOAT:
        return value
    return real(value, name).astype(float, copy=False)


def is_vector(array: Array) -> bool:
    return array.ndim < 2 or array.size == max(array.shape)


def flat(array: Array, name: str) -> Array:
    """A row, a column or a scalar as a 1-D array, so that it cannot broadcast into a matrix."""
    if array.ndim == 1:
        return array
    if not is_vector(array):
        raise InputError(f"{name} must be a vector, but is {size_text(array)}.")
    return array.reshape(-1)


def number(value: ArrayLike, name: str) -> float:
    """One real number, which may come in an array of one element."""
    if isinstance(value, float):
        return float(value)
    array = real(value, name)
    if array.size != 1:
        raise InputError(
            f"{name} must be a scalar, but is {size_text(array)}: {reprlib.repr(array.tolist())}."
        )
    return float(array.item())


def non_negative(value: ArrayLike, name: str) -> float:
    result = number(value, name)
    if not 0 <= result < math.inf:
        raise InputError(f"{name} must be a finite number, 0 or more, but is {result:g}.")
    return result


def count(value: ArrayLike, name: str) -> int:
    result = non_negative(value, name)
    if not result.is_integer():
        raise InputError(f"{name} must be a whole number, but is {result:g}.")
    return int(result)


def power_of_two(sizes: Array) -> Array:
    """A power of two near each size: a unit by which dividing is exact. It is never 0."""
    return np.ldexp(0.5, np.frexp(sizes)[1])
