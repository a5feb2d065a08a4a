"""Octave's values as plain Python data, and the outcome of one call.

| Octave | Python |
|---|---|
| numbers and logicals | an `ndarray` of two or more dimensions, with the matching dtype |
| a row of characters | `str` |
| a character matrix | a 2-D `ndarray` of dtype `U1` |
| a cell array | an `ndarray` of dtype `object` |
| a struct | `dict` |
| a struct array | an `ndarray` of dtype `object` that holds dicts |
| a function handle | `Handle` |
| anything else | `Opaque` |

A Python port may also return arrays of no or one dimension.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Value: TypeAlias = Any
Arguments: TypeAlias = tuple[Value, ...]
Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Handle:
    """A function handle: its Octave source, such as `@(x) a*x.^2`, and the variables it captured."""

    source: str
    captured: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Opaque:
    """A value that cannot be compared, such as `None` or a `containers.Map`."""

    kind: str


class Raised(NamedTuple):
    """An error raised by the code under test, with the innermost place in the user's own files."""

    message: str
    identifier: str = ""
    file: str = ""
    line: int = 0


class Outcome(NamedTuple):
    """What one call did: it returned `values`, or it raised `error`."""

    values: tuple[Value, ...] = ()
    error: Raised | None = None
    changed: tuple[int, Value] | None = None  # an argument that the call changed: its position, its new value
    singular: bool = False  # Octave warned of a singular matrix
    printed: str = ""  # only where the caller asked for it
    saturated: bool = False  # in a shaken run: something overflowed, underflowed or was lost in a sum


class Stopped(Exception):
    """The code under test ended its batch, and its process, while working on case number `index`."""

    def __init__(self, kind: Literal["timeout", "crash", "flood", "memory"], index: int, message: str):
        super().__init__(message)
        self.kind = kind
        self.index = index


def cell(items: list[Value], shape: tuple[int, ...] | None = None) -> Array:
    """Make a cell array, filled column by column; a row unless `shape` is given."""
    result = np.empty(len(items), dtype=object)
    for position, item in enumerate(items):
        result[position] = item
    return result.reshape(shape or (1, len(items)), order="F")
