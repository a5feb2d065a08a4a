"""Makes a failing case smaller, then simpler. Each round tries many candidates in one call."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from octave_compat.inputs.case import Case, Fails, size_in_bytes
from octave_compat.inputs.declaration import Choice, Declaration
from octave_compat.inputs.sheet import Origin
from octave_compat.inputs.variation import SIMPLEST, Variation
from octave_compat.values import Array, Value

_ROUND = 300
_ROUND_BYTES = 8 * 2**20
_FEW_ELEMENTS = 12
_SIMPLE = 9.0  # the cost of a one-digit whole number is below this

_ROUNDINGS: list[Callable[[Array], Array]] = [
    np.zeros_like,
    np.ones_like,
    np.sign,
    np.abs,
    np.rint,
    np.trunc,
    lambda x: np.sign(x) * np.ceil(np.abs(x)),
    lambda x: np.trunc(x / 2),
    lambda x: np.trunc(x / 10),
    lambda x: np.rint(x - np.sign(x)),
    lambda x: np.rint(2 * x) / 2,
    lambda x: np.full_like(x, 2),
    lambda x: np.full_like(x, 0.5),
    lambda x: _to_digits(x, 1),
    lambda x: _to_digits(x, 2),
    lambda x: _to_digits(x, 4),
]


class _Change(NamedTuple):
    """New numbers for a run of one item's elements."""

    position: int
    start: int
    numbers: Array


class Shrinker:
    """`best` is replaced only by a case that is simpler and that has been seen to fail."""

    def __init__(
        self,
        declaration: Declaration,
        make: Callable[[list[Variation]], list[Case | None]],
        fails: Fails,
        seconds: float,
        case: Case,
    ):
        self.best = case
        self._declaration = declaration
        self._make = make
        self._fails = fails
        self._deadline = time.monotonic() + seconds
        self._drawn = [position for position, item in enumerate(declaration.items) if item.is_numeric]
        self._free = [position for position in self._drawn if position not in declaration.sizes.values()]

    def run(self) -> Case:
        self._descend()
        if self._ask_hypothesis():
            self._descend()
        return self.best

    def _descend(self) -> None:
        while self._try(self._smaller()) or self._try(self._rounder()) or self._simplify_elements():
            pass

    @property
    def _values(self) -> tuple[Value, ...]:
        return self.best.origin.values

    def _with(self, changed: dict[int, Value], tail: int = 0) -> Variation:
        values = tuple(changed.get(position, value) for position, value in enumerate(self._values))
        return Variation(Origin(values, self.best.origin.seed), tail)

    def _cost(self, case: Case) -> tuple[float, ...]:
        values, items = case.origin.values, self._declaration.items
        numbers = np.concatenate([np.zeros(0), *(values[position].ravel() for position in self._free)])
        sizes = sum(abs(values[position].item()) for position in self._declaration.sizes.values())
        options = sum(
            item.domain.values.index(value)
            for item, value in zip(items, values, strict=True)
            if isinstance(item.domain, Choice) and isinstance(value, str)
        )
        return len(numbers), sizes, float(_costs(numbers).sum()), options

    def _failing(self, variations: list[Variation]) -> list[int]:
        """Which of the variations are simpler and still fail. The simplest of them becomes the best."""
        if not variations or time.monotonic() > self._deadline:
            return []
        limit = self._cost(self.best)
        made = [(self._cost(case), k, case) for k, case in enumerate(self._make(variations)) if case]
        simpler = [entry for entry in made if entry[0] < limit]
        verdicts = self._fails([case for _, _, case in simpler]) if simpler else []
        failing = sorted(entry for entry, failed in zip(simpler, verdicts, strict=True) if failed)
        if failing:
            self.best = failing[0][2]
        return [k for _, k, _ in failing]

    @property
    def _round_size(self) -> int:
        return max(2, min(_ROUND, _ROUND_BYTES // (size_in_bytes(self._values) + 1)))

    def _try(self, variations: Iterable[Variation]) -> bool:
        remaining = iter(variations)
        while time.monotonic() < self._deadline and (some := list(islice(remaining, self._round_size))):
            if self._failing(some):
                return True
        return False

    def _smaller(self) -> Iterator[Variation]:
        """Lower each size, and all together, dropping every run of that many rows or columns."""
        sizes = {
            position: int(self._values[position].item()) for position in self._declaration.sizes.values()
        }
        groups = [(position,) for position in sizes] + [tuple(sizes)]
        groups += [tuple(p for p in sizes if sizes[p] == size) for size in sizes.values()]
        largest = max(sizes.values(), default=0)
        drops = {*range(1, 9), *(largest >> k for k in range(24)), *(size - 1 for size in sizes.values())}
        for drop in sorted((drop for drop in drops if 0 < drop <= largest), reverse=True):
            for group in dict.fromkeys(groups):
                most = max(sizes[position] for position in group)
                if drop <= most:
                    lowered = {
                        p: np.array([[max(sizes[p] - drop, min(1, most - drop))]], float) for p in group
                    }
                    tails = {*range(0, most - drop + 2, max(1, (most - drop) // 8)), most - drop}
                    yield from (self._with(lowered, tail) for tail in sorted(tails))

    def _rounder(self) -> Iterator[Variation]:
        """Round every argument at once, or every copy of one number, which keeps ties tied."""
        arrays = {position: self._values[position] for position in self._free}
        numbers = np.unique(np.concatenate([np.zeros(0), *(array.ravel() for array in arrays.values())]))
        for rounding in _ROUNDINGS:
            yield self._with({position: rounding(array) for position, array in arrays.items()})
            for position, array in arrays.items():
                yield self._with({position: rounding(array)})
        if len(numbers) <= _FEW_ELEMENTS:
            for old in numbers:
                for new in SIMPLEST[:5]:
                    yield self._with({p: np.where(array == old, new, array) for p, array in arrays.items()})
        for position, item in enumerate(self._declaration.items):
            if isinstance(item.domain, Choice) and isinstance(self._values[position], str):
                yield from (self._with({position: v}) for v in item.domain.values if isinstance(v, str))

    def _changes(self) -> Iterator[_Change]:
        for position in self._free:
            flat = self._values[position].ravel()
            run = max(1, len(flat) // 64)
            for rounding in _ROUNDINGS:
                rounded = rounding(flat)
                gains = _costs(flat) - _costs(rounded)
                for start in range(0, len(flat), run):
                    if gains[start : start + run].sum() > 0:
                        yield _Change(position, start, rounded[start : start + run])

    def _simplify_elements(self) -> bool:
        """Try changes one by one, then as many together as will go."""
        remaining = self._changes()
        while time.monotonic() < self._deadline and (changes := list(islice(remaining, self._round_size))):
            origin = self.best.origin
            good = self._failing([Variation(_changed(origin, change)) for change in changes])
            if good:
                best_for_place = {changes[k][:2]: changes[k] for k in reversed(good)}
                together = accumulate(best_for_place.values(), _changed, initial=origin)
                self._failing([Variation(combined) for combined in together])
                return True
        return False

    def _ask_hypothesis(self) -> bool:
        """Where awkward numbers remain, let Hypothesis look for a failure of this size among simple ones."""
        arrays = {position: self._values[position] for position in self._free}
        flat = np.concatenate([np.zeros(0), *(array.ravel() for array in arrays.values())])
        if len(flat) > _FEW_ELEMENTS or (_costs(flat) < _SIMPLE).all() or time.monotonic() > self._deadline:
            return False
        from octave_compat.inputs import searching

        start, ends = self.best, np.cumsum([array.size for array in arrays.values()])

        def variation(numbers: tuple[float, ...]) -> Variation:
            parts = zip(arrays.items(), np.split(np.array(numbers, float), ends[:-1]), strict=True)
            return self._with({position: part.reshape(array.shape) for (position, array), part in parts})

        strategy = searching.tuples_of(SIMPLEST, len(flat))
        examples = searching.generate(strategy, 0, 60)
        if failing := self._failing([variation(example) for example in examples]):
            verdicts = {example: number in failing for number, example in enumerate(examples)}

            def is_failure(example: tuple[float, ...]) -> bool:
                return verdicts[example] if example in verdicts else bool(self._failing([variation(example)]))

            searching.run(strategy, 0, 60, is_failure, self._deadline)
        return self.best is not start


def _changed(origin: Origin, change: _Change) -> Origin:
    values = list(origin.values)
    array = values[change.position] = values[change.position].copy()
    array.reshape(-1)[change.start : change.start + len(change.numbers)] = change.numbers
    return Origin(tuple(values), origin.seed)


def _to_digits(numbers: Array, digits: int) -> Array:
    if numbers.size > 1000:
        return np.round(numbers, digits)
    return np.array([float(f"{number:.{digits}g}") for number in numbers.flat]).reshape(numbers.shape)


def _costs(numbers: Array) -> Array:
    """How hard each number is to read: by its decimal places, then its size, then its sign."""
    size = np.minimum(np.abs(np.nan_to_num(numbers, nan=1e9)), 1e200)
    places = (np.rint(size[:, None] * _SCALES) / _SCALES != size[:, None]).sum(axis=1)
    return 10 * places + 2 * np.log2(1 + size) + 0.5 * (numbers < 0) - 3 * (size % 1 == 0.5)


_SCALES = 10.0 ** np.array([0, 1, 2, 3, 4, 6, 9, 12])
