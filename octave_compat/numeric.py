"""How the library's functions take their arguments: any real numbers, in any of a vector's layouts."""

import math
import reprlib

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .values import Array

FLOAT = np.dtype(float)


def size_text(array: Array) -> str:
    """A size as messages give it: `100x3`, or `a vector of 3`."""
    if array.ndim < 2:
        return f"a vector of {array.size}" if array.ndim else "a scalar"
    return "x".join(map(str, array.shape))


def real(value: ArrayLike, name: str) -> Array:
    """`value` as an array of its own real or logical type. It may be the caller's: never write to it."""
    try:
        array = np.asarray(value)
        if array.dtype == object and None not in array:  # a table of mixed columns, or huge integers
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must be real numbers, in rows of equal length, but is {reprlib.repr(value)}."
        ) from None
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name} must be real numbers, but is {reprlib.repr(value)}.")
    return array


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
