"""What may stand inside an index: numbers, masks, `":"`, and `END`."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import REAL_SCALARS, flat, matrix, reals
from ._errors import MatlabError, Unsupported


def at_end(subscript: Value, end: int) -> Value:
    """A subscript's value once `end` is known. Any function of one argument is given it."""
    return subscript(end) if callable(subscript) else subscript


def _deferred(operation: Callable[[Value, Value], Value]) -> tuple[Value, Value]:
    def forward(self: "End", other: Value) -> "End":
        return End(lambda end: operation(self(end), at_end(other, end)))

    def reflected(self: "End", other: Value) -> "End":
        return End(lambda end: operation(other, self(end)))

    return forward, reflected


class End:
    """Arithmetic on `end`, put off until the array is known."""

    __array_ufunc__ = None  # so that `np.float64(1) + END` comes here

    def __init__(self, compute: Callable[[int], Value]):
        self._compute = compute

    def __call__(self, end: int) -> Value:
        return self._compute(end)

    __add__, __radd__ = _deferred(operator.add)
    __sub__, __rsub__ = _deferred(operator.sub)
    __mul__, __rmul__ = _deferred(operator.mul)
    __truediv__, __rtruediv__ = _deferred(operator.truediv)


END = End(lambda end: end)


class Subscript(NamedTuple):
    positions: Array  # from 0, in one dimension
    shape: tuple[int, ...]
    is_colon: bool = False

    @property
    def reach(self) -> int:
        """The size that an axis needs for these positions to be in it."""
        return int(self.positions.max()) + 1 if self.positions.size else 0


def extents(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """A shape as `count` subscripts see it: the last takes in all the axes that remain."""
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def resolve(subscripts: Sequence[Value], sizes: Sequence[int]) -> list[Subscript]:
    return [_resolve(at_end(item, size), size) for item, size in zip(subscripts, sizes, strict=True)]


def _resolve(subscript: Value, size: int) -> Subscript:
    if isinstance(subscript, slice) and subscript != slice(None):
        raise Unsupported("a slice with bounds as an index, in place of colon(first, last),")
    if isinstance(subscript, slice) or (isinstance(subscript, str) and subscript == ":"):
        return Subscript(np.arange(size), (size, 1), is_colon=True)
    if type(subscript) in REAL_SCALARS and 1 <= subscript < 2**62 and subscript == int(subscript):
        return Subscript(np.array([int(subscript) - 1]), (1, 1))
    a = matrix(subscript)
    if a.dtype.kind == "b":
        positions = np.flatnonzero(flat(a))
        return Subscript(positions, found_shape(a.shape, positions.size))
    values = flat(a if a.dtype.kind == "i" else reals(a, "an index"))
    valid = (values >= 1) & (values < 2**62) & (values == np.floor(values))
    if not valid.all():
        raise MatlabError(
            f"index ({values[~valid][0]:g}): subscripts must be whole numbers from 1, or logicals",
            "Octave:bad-index",
        )
    return Subscript(values.astype(np.intp) - 1, a.shape)


def found_shape(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """The shape of the `count` positions that a mask picks."""
    if shape == (1, 1):
        return (count, count)
    return vector_shape(shape, count) or (count, 1)


def vector_shape(shape: tuple[int, ...], count: int) -> tuple[int, ...] | None:
    """`count` elements laid out as a vector of this shape is, or None if it is no vector."""
    if shape.count(1) != len(shape) - 1:
        return None
    return tuple(1 if size == 1 else count for size in shape)


def check_bounds(subscripts: Sequence[Subscript], sizes: Sequence[int]) -> None:
    for axis, (subscript, size) in enumerate(zip(subscripts, sizes, strict=True)):
        if subscript.reach > size:
            place = ",".join(str(subscript.reach) if other == axis else "_" for other in range(len(sizes)))
            raise MatlabError(f"index ({place}): out of bound {size}", "Octave:index-out-of-bounds")
