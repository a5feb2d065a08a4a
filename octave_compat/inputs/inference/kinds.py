"""Finds kinds for the parameters, and one set of sizes, on which the reference runs."""

import heapq
from collections.abc import Iterator
from itertools import combinations, islice, product

import numpy as np

from octave_compat.inputs.inference.hints import axis_name
from octave_compat.inputs.inference.priors import Kind, is_scalar, kinds_of
from octave_compat.inputs.inference.probing import Kinds, Probe, Sizes

BASE = 4
_KINDS_LIMIT = 200
_ROUND = 256
_TRIAL_LIMIT = 12_000
_SIZES_COST = 0.7  # of the least likely sizes: less than that of a scalar for an array
_TURNED = {"column": "row", "row": "column"}


def working_guesses(probe: Probe) -> Iterator[tuple[Kinds, Sizes]]:
    """Kinds that run, the likeliest first, each once."""
    trials = islice(heapq.merge(*_trials(probe), key=lambda trial: trial[0]), _TRIAL_LIMIT)
    found: set[Kinds] = set()
    count = 1
    while not probe.is_exhausted and (some := [trial[1:] for trial in islice(trials, count)]):
        outcomes = probe.run([probe.arguments(kinds, sizes) for kinds, sizes in some])
        for (kinds, sizes), outcome in zip(some, outcomes, strict=True):
            if not outcome.error and kinds not in found:
                found.add(kinds)
                yield _widened(probe, *_oriented(probe, kinds, sizes))
        if count == _ROUND and probe.fatal_error:
            return
        count = min(4 * count, _ROUND)


def _trials(probe: Probe) -> list[Iterator[tuple[float, Kinds, Sizes]]]:
    combined: list[tuple[float, Kinds]] = [(0.0, ())]
    for name in probe.names:
        options = kinds_of(name, probe.hints[name], probe.called, probe.function.help)
        longer = [(cost + more, (*kinds, kind)) for cost, kinds in combined for more, kind in options]
        combined = sorted(longer, key=lambda entry: entry[0])[:_KINDS_LIMIT]
    largest = max((max(hints.subscripts, default=0) for hints in probe.hints.values()), default=0)
    literals = {option for hints in probe.hints.values() for option in hints.lengths} | {largest}
    others = [2, 3, *sorted(int(length) for length in literals if BASE < length <= 1000)[:3]]

    def of(cost: float, kinds: Kinds) -> Iterator[tuple[float, Kinds, Sizes]]:
        axes = probe.axes(kinds)
        for rank, lengths in enumerate(islice(_lengths(len(axes), others), 600)):
            yield cost + _SIZES_COST * rank / (rank + 60), kinds, dict(zip(axes, lengths, strict=True))

    return [of(cost, kinds) for cost, kinds in combined]


def _lengths(count: int, others: list[int]) -> Iterator[tuple[int, ...]]:
    """All equal, which satisfies most functions; then with some one longer; then other fixed sizes."""
    yield (BASE,) * count
    if not count:
        return
    yield from ((length,) * count for length in others)
    for longer in range(1, min(count, 4)):
        for chosen in combinations(range(count), longer):
            yield tuple(BASE + (axis in chosen) for axis in range(count))
    yield from product([*others, BASE, BASE + 2], repeat=count)
    yield from ((length,) * count for length in range(BASE + 1, 13))


def _oriented(probe: Probe, kinds: Kinds, sizes: Sizes) -> tuple[Kinds, Sizes]:
    """A column where a row is meant often runs, by broadcasting. Turn vectors if that broadcasts less."""
    vectors = [position for position, kind in enumerate(kinds) if kind.form in _TURNED][:4]
    if not vectors or not 0 < probe.broadcasts([probe.arguments(kinds, sizes)])[0] < np.inf:
        return kinds, sizes
    guesses = [
        _reformed(probe, kinds, sizes, {position: _TURNED[kinds[position].form] for position in chosen})
        for count in range(len(vectors) + 1)
        for chosen in combinations(vectors, count)
    ]
    return guesses[int(np.argmin(probe.broadcasts([probe.arguments(*guess) for guess in guesses])))]


def _reformed(probe: Probe, kinds: Kinds, sizes: Sizes, forms: dict[int, str]) -> tuple[Kinds, Sizes]:
    changed = tuple(Kind(forms[k], kind.whole) if k in forms else kind for k, kind in enumerate(kinds))
    lengths = dict(sizes)
    for position in forms:
        rows, columns = (axis_name(probe.names[position], axis) for axis in (0, 1))
        lengths[rows] = lengths[columns] = sizes.get(rows, sizes.get(columns, BASE))
    return changed, {axis: lengths[axis] for axis in probe.axes(changed)}


def _widened(probe: Probe, kinds: Kinds, sizes: Sizes) -> tuple[Kinds, Sizes]:
    """Arguments that the function treats element by element may as well be matrices."""
    narrow = [
        position
        for position, (name, kind) in enumerate(zip(probe.names, kinds, strict=True))
        if kind.form in ("scalar", *_TURNED) and not is_scalar(name, probe.hints[name])
        if probe.hints[name].uses
    ]
    is_indexing = any("index" in probe.hints[probe.names[position]].tags for position in narrow)
    if probe.called & {"if", "while", "^", "recursion"}:  # written for one number at a time
        narrow = [position for position in narrow if kinds[position].form != "scalar"]
    if not narrow or any(kind.form == "matrix" for kind in kinds) or is_indexing:
        return kinds, sizes
    alone = sorted(narrow, key=lambda position: probe.names[position] not in "xzt")
    choices = list(dict.fromkeys([tuple(narrow), *((position,) for position in alone)]))
    guesses = [_reformed(probe, kinds, sizes, dict.fromkeys(chosen, "matrix")) for chosen in choices]
    calls = []
    for chosen, guess in zip(choices, guesses, strict=True):
        wide = probe.arguments(*guess)
        calls += [wide, tuple(a.reshape(-1, 1) if k in chosen else a for k, a in enumerate(wide))]
    outcomes = probe.run(calls)
    for number, (chosen, guess) in enumerate(zip(choices, guesses, strict=True)):
        wide_results, flat_results = (outcome.values for outcome in outcomes[2 * number : 2 * number + 2])
        shape = calls[2 * number][chosen[0]].shape
        pairs = list(zip(wide_results, flat_results, strict=False))
        if pairs and all(_is_rearranged(wide, flat, shape) for wide, flat in pairs):
            return guess
    return kinds, sizes


def _is_rearranged(wide: object, flat: object, shape: tuple[int, ...]) -> bool:
    if not (isinstance(wide, np.ndarray) and isinstance(flat, np.ndarray) and wide.dtype.kind in "biufc"):
        return False
    fits = wide.shape == shape and flat.shape == (wide.size, 1)
    return fits and np.allclose(wide.ravel(), flat.ravel(), equal_nan=True)
