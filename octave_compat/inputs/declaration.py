"""A declaration, once read: its items, each with a shape and a domain."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from octave_compat.inputs.expression import Expression
from octave_compat.values import Array

ELEMENT_LIMIT = 5_000_000
IGNORED = re.compile(r"unused\d+")  # the name that a parameter written as `~` is given


@dataclass(frozen=True)
class Reals:
    """`in [low,high]`."""

    low: Expression
    high: Expression


@dataclass(frozen=True)
class Wholes:
    """`in low:high`."""

    low: Expression
    high: Expression


@dataclass(frozen=True)
class Choice:
    """`in {...}`: numbers, or text."""

    values: tuple[float | str, ...]

    @cached_property
    def numbers(self) -> Array:
        return np.sort([value for value in self.values if not isinstance(value, str)])

    @property
    def has_text(self) -> bool:
        return len(self.numbers) < len(self.values)


@dataclass(frozen=True)
class Computed:
    """`= source`, an Octave expression. `names` are the other items that it uses."""

    source: str
    names: tuple[str, ...] = ()


DEFAULT_REACH = 10
ANY_REAL = Reals(Expression.of(-DEFAULT_REACH), Expression.of(DEFAULT_REACH))
ANY_SIZE = Wholes(Expression.of(1), Expression.of(8))


@dataclass(frozen=True)
class Item:
    """One name. `shape` is empty for a scalar and for a computed value, else it has two or more sizes."""

    name: str
    shape: tuple[Expression, ...]
    domain: Reals | Wholes | Choice | Computed
    place: int = 0  # where it starts in the text

    @property
    def is_computed(self) -> bool:
        return isinstance(self.domain, Computed)

    @property
    def is_numeric(self) -> bool:
        """Whether it is drawn, and holds only numbers."""
        return not (self.is_computed or (isinstance(self.domain, Choice) and self.domain.has_text))

    @cached_property
    def needs(self) -> tuple[str, ...]:
        """The names that must have values before this one can."""
        if isinstance(self.domain, Computed):
            return self.domain.names
        ends = () if isinstance(self.domain, Choice) else (self.domain.low, self.domain.high)
        return tuple(dict.fromkeys(name for part in self.shape + ends for name in part.names))

    def ends(self, numbers: Mapping[str, Any]) -> tuple[Any, Any]:
        """The least and the greatest number that it may hold."""
        if isinstance(self.domain, Reals | Wholes):
            low, high = self.domain.low.evaluate(numbers), self.domain.high.evaluate(numbers)
            return (np.ceil(low), np.floor(high)) if isinstance(self.domain, Wholes) else (low, high)
        finite = [v for v in self.domain.numbers if np.isfinite(v)] if isinstance(self.domain, Choice) else []
        return (finite[0], finite[-1]) if finite else (0.0, 0.0)

    def nearest(self, values: Any, low: Any, high: Any) -> Array:
        """The numbers of its domain that are nearest to `values`."""
        if isinstance(self.domain, Choice):
            members = self.domain.numbers
            above = np.minimum(np.searchsorted(members, values), len(members) - 1)
            below = members[np.maximum(above - 1, 0)]
            with np.errstate(invalid="ignore"):
                return np.where(
                    np.abs(values - below) < np.abs(members[above] - values), below, members[above]
                )
        values = np.rint(values) if isinstance(self.domain, Wholes) else values
        return np.minimum(np.maximum(values, low), high) + 0.0  # adding 0 turns -0 into 0


@dataclass(frozen=True)
class Declaration:
    """What a function takes. `declaration[name]` is the item that gives a parameter its value."""

    text: str
    parameters: tuple[str, ...]  # those that get a value, in order
    items: tuple[Item, ...]  # sizes and helpers too; each comes after all that it needs

    def __getitem__(self, name: str) -> Item:
        return self.items[self.positions[name]]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where in `items` each name gets its last value."""
        return {item.name: position for position, item in enumerate(self.items)}

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The positions of the whole numbers that other items depend on, and that can be drawn first."""
        needed = {name for item in self.items for name in item.needs}
        sizes: dict[str, int] = {}
        for position, item in enumerate(self.items):
            whole = isinstance(item.domain, Wholes) or (
                isinstance(item.domain, Choice)
                and all(v in range(10**7) for v in map(_int, item.domain.values))
            )
            if whole and not item.shape and item.name in needed and sizes.keys() >= set(item.needs):
                sizes[item.name] = position
        return sizes

    @cached_property
    def bounds(self) -> frozenset[str]:
        """The names that sizes and ranges use."""
        return frozenset(name for item in self.items if not item.is_computed for name in item.needs)

    @cached_property
    def unranged(self) -> list[int]:
        """The positions of the reals that were given no range."""
        return [position for position, item in enumerate(self.items) if item.domain is ANY_REAL]

    def widened(self, reach: float) -> "Declaration":
        """The same, but that the reals with no range of their own lie in `[-reach,reach]`."""
        wide = Reals(Expression.of(-reach), Expression.of(reach))
        items = (replace(item, domain=wide) if item.domain is ANY_REAL else item for item in self.items)
        return replace(self, items=tuple(items))

    def __str__(self) -> str:
        return self.text


def _int(value: float | str) -> int:
    """The value as an `int`, or -1 if it is not a whole number."""
    return int(value) if isinstance(value, float) and value.is_integer() else -1
