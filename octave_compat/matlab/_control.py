"""Ranges, and what `if`, `for` and `switch` do with a value."""

import math
from collections.abc import Iterator

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    EPS,
    REAL_SCALARS,
    characters,
    flat,
    is_cell,
    is_text,
    logicals,
    matrix,
    numbers,
    oriented,
)
from ._errors import MatlabError
from ._indexing import index
from ._subscripts import End, at_end


def colon(first: Value, second: Value, third: Value = None) -> Value:
    """`first:last` or `first:step:last`, as a row."""
    bounds = (first, 1, second) if third is None else (first, second, third)
    if any(isinstance(bound, End) for bound in bounds):
        return End(lambda end: colon(*(at_end(bound, end) for bound in bounds)))
    given = [[bound] if type(bound) in REAL_SCALARS else flat(numbers(bound)).real for bound in bounds]
    if not all(map(len, given)):
        return np.zeros((1, 0))
    row = _range(*(float(bound[0]) for bound in given)).reshape(1, -1)
    return oriented(characters(row) if is_text(first) and is_text(bounds[2]) else row)


def _range(first: float, step: float, last: float) -> Array:
    if math.isnan(first) or math.isnan(step) or math.isnan(last):
        return np.array([math.nan])
    if step == 0 or (last < first if step > 0 else last > first):
        return np.zeros(0)
    if math.isinf(first) or math.isinf(last):
        raise MatlabError("a range with an infinite number of elements cannot be stored")
    if first + step > last if step > 0 else first + step < last:
        return np.array([first])
    # An element that misses `last` by rounding alone is kept, and is `last`: 0:0.1:0.3 has four.
    steps = math.floor((last - first) / step * (1 + EPS))
    beyond = first + (steps + 1) * step
    if not _close(first + steps * step, last) and _close(beyond, last):
        steps += 1
    elements = first + step * np.arange(steps + 1)
    if not (first.is_integer() and step.is_integer()):  # whole numbers stay whole
        elements[-1] = min(elements[-1], last) if step > 0 else max(elements[-1], last)
    return elements


def _close(a: float, b: float) -> bool:
    return abs(a - b) < 3 * EPS * max(abs(a), abs(b))


def truth(x: Value) -> bool:
    """Whether `if x` is taken: `x` is not empty and has no zero."""
    if x is True or x is np.True_:
        return True
    if x is False or x is np.False_:
        return False
    if type(x) in REAL_SCALARS and x == x:
        return bool(x)
    a = logicals(x)
    return bool(a.size and a.all())


def iterate(x: Value) -> Iterator[Value]:
    """The values of `k` in `for k = x`: the columns of `x`, which for a row are scalars."""
    a = matrix(x)
    if a.size == 0:
        return iter(())
    if len(a) == 1 and a.dtype.kind in "fib":
        return iter(a.flatten(order="F"))
    a = a.reshape(len(a), -1, order="F").copy()
    return (index(a, ":", k + 1) for k in range(a.shape[1]))


def matches(value: Value, label: Value) -> bool:
    """Whether `switch value` takes `case label`. A cell array or list matches if one of its items does."""
    if type(value) in REAL_SCALARS and type(label) in REAL_SCALARS:
        return bool(value == label)
    if isinstance(label, list | tuple):
        return any(matches(value, item) for item in label)
    if is_cell(label):
        return any(matches(value, item) for item in label.flat)
    a, b = numbers(value), numbers(label)
    return a.size == b.size == 0 or np.array_equal(a, b)
