"""Many cases in the making: a row for each case, filled in one item at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from octave_compat.errors import InputError
from octave_compat.inputs.case import Case
from octave_compat.inputs.declaration import ELEMENT_LIMIT, Computed, Declaration, Item
from octave_compat.inputs.expression import error_at
from octave_compat.inputs.linking import too_large
from octave_compat.values import Array, Outcome, Stopped, Value

if TYPE_CHECKING:
    from octave_compat.octave import Session

_GENERATORS = ("rand", "randn", "rande", "randg", "randp")
_INCURABLE = ("parse", "Octave:undefined-function")  # no other draw would fare better


class Origin(NamedTuple):
    """What a declared case was made of: a value for every item, and the seed of those that are computed."""

    values: tuple[Value, ...]
    seed: int


class Room(NamedTuple):
    """What an item may be in each case: its shape (a row for each case), and the ends of its range."""

    item: Item
    shapes: Array
    low: Array
    high: Array


class Sheet:
    """A case that cannot be finished, since a size is negative or Octave raised, is left out at the end."""

    def __init__(self, declaration: Declaration, session: "Session", seeds: list[int]):
        self.declaration = declaration
        self.count = len(seeds)
        self.columns: list[list[Value]] = [[] for _ in declaration.items]
        self.usable = np.ones(self.count, dtype=bool)
        self.problem: InputError | None = None  # why the first case was left out
        self._session = session
        self._seeds = seeds
        self._numbers: dict[str, Array] = {}
        self._latest: dict[str, list[Value]] = {}

    def stages(self) -> Iterator[list[int]]:
        """The positions of each run of drawn items, for the caller to `put`. Octave computes the rest."""
        items = self.declaration.items
        for computed, run in groupby(range(len(items)), lambda position: items[position].is_computed):
            if computed:
                self._compute(list(run))
            else:
                yield list(run)

    def room(self, position: int) -> Room:
        item = self.declaration.items[position]
        shapes = np.ones((self.count, max(2, len(item.shape))))
        for axis, size in enumerate(item.shape):
            shapes[:, axis] = size.evaluate(self._numbers)
        low, high = (np.full(self.count, end) for end in item.ends(self._numbers))
        self._drop(~np.asarray(is_size(shapes).all(axis=1)), item, "has a size that is negative or not whole")
        self._drop(~is_range(low, high), item, "has an empty range")
        shapes[~self.usable] = 1
        if np.maximum(shapes, 1).prod(axis=1).max(initial=0) > ELEMENT_LIMIT:
            raise too_large(self.declaration, item)
        return Room(item, shapes.astype(int), np.where(self.usable, low, 0), np.where(self.usable, high, 0))

    def put(self, position: int, values: list[Value]) -> None:
        item = self.declaration.items[position]
        self.columns[position] = self._latest[item.name] = values
        if item.name in self.declaration.bounds:
            numbers = [_number(value) for value in values] if item.is_computed else values
            self._numbers[item.name] = np.array(numbers, dtype=float).reshape(self.count)

    def cases(self, edges: list[str]) -> list[Case | None]:
        given = [self._latest[name] for name in self.declaration.parameters]
        nothing = [()] * self.count
        arguments = zip(*given, strict=True) if given else nothing
        values = zip(*self.columns, strict=True) if self.columns else nothing
        rows = zip(self.usable.tolist(), arguments, edges, values, self._seeds, strict=True)
        return [Case(a, edge, Origin(v, seed)) if usable else None for usable, a, edge, v, seed in rows]

    def _drop(self, rows: Array, item: Item, reason: str) -> None:
        if self.problem is None and (rows & self.usable).any():
            self.problem = self._error(item, reason)
        self.usable &= ~rows

    def _error(self, item: Item, reason: str) -> InputError:
        message = f"In the inputs, {item.name} {reason}. Correct it, or narrow what it is made from."
        return error_at(self.declaration.text, item.place, message)

    def _compute(self, positions: list[int]) -> None:
        items = [self.declaration.items[position] for position in positions]
        rows = np.flatnonzero(self.usable).tolist()
        columns: list[list[Value]] = [[None] * self.count for _ in items]
        for row, outcome in zip(rows, self._call(items, rows), strict=True):
            if outcome.error:
                self.problem = self.problem or self._blame(items, row)
                self.usable[row] = False
                if self.problem and outcome.error.identifier in _INCURABLE:
                    raise self.problem
            for column, value in zip(columns, outcome.values, strict=False):
                column[row] = value
        for position, column in zip(positions, columns, strict=True):
            self.put(position, column)

    def _blame(self, items: list[Item], row: int) -> InputError | None:
        """The error of the first item that Octave cannot compute. A syntax error spoils them all at once."""
        for count, item in enumerate(items, 1):
            if error := self._call(items[:count], [row])[0].error:
                message = " ".join(error.message.split())
                message = "a syntax error" if "parse error" in message else message[:200]
                return self._error(item, f"cannot be computed ({message})")
        return None

    def _call(self, items: list[Item], rows: list[int]) -> list[Outcome]:
        from octave_compat.octave import MFunction

        names = list(dict.fromkeys(name for item in items for name in item.needs if name in self._latest))
        calls = [(self._seeds[row], *(self._latest[name][row] for name in names)) for row in rows]
        function = MFunction.from_text(_source(items, names))
        try:
            return self._session.call(function, calls, nargout=len(items)) if calls else []
        except Stopped as stop:
            raise self._error(items[0], f"or a value after it cannot be computed ({stop})") from None


def _source(items: list[Item], names: list[str]) -> str:
    outputs = [f"value{count}__" for count in range(len(items))]
    body = [
        f"{item.name} = {item.domain.source};\n{output} = {item.name};"
        for item, output in zip(items, outputs, strict=True)
        if isinstance(item.domain, Computed)
    ]
    if any("rand" in line for line in body):
        # The name is part of the state, so that two stages do not draw the same numbers.
        salt = sum(items[0].name.encode())
        body[:0] = [f"builtin('{name}', 'state', [seed__ {salt} {k}]);" for k, name in enumerate(_GENERATORS)]
    header = f"function [{', '.join(outputs)}] = declared_inputs({', '.join(['seed__', *names])})"
    return "\n".join([header, *body, "end\n"])


def _number(value: Value) -> float:
    is_number = isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "biuf"
    return float(value.item()) if is_number else np.nan


def is_size(values: Array) -> Array:
    return (values >= 0) & (values == np.floor(values))


def is_range(low: Array, high: Array) -> Array:
    return (low <= high) & np.isfinite(low) & np.isfinite(high)
