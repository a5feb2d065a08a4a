"""Draws the sizes of many cases: unequal and above 1, unless an edge asks for something else."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from octave_compat.inputs.declaration import Choice, Declaration, Item, Wholes
from octave_compat.inputs.sheet import is_range, is_size
from octave_compat.values import Array

AT_AN_END = "the ends of size ranges"
_FAR = 1e9  # beyond either end of any size's range


class SizeEdge(NamedTuple):
    """Aims each of `names` at one of `targets`, to which a random size is added if they are `shared`."""

    label: str
    names: tuple[str, ...]
    targets: tuple[float, ...]
    shared: bool = False


def size_edges(declaration: Declaration) -> list[SizeEdge]:
    """The edges that this declaration's sizes have."""
    names = tuple(declaration.sizes)
    if not names:
        return []
    edges = [SizeEdge(_label_of_one(declaration, name), (name,), (1,)) for name in names]
    if len(names) > 1:
        edges.append(SizeEdge("all sizes 1", names, (1,)))
        pairs = dict.fromkeys(_axes(item) for item in declaration.items)
        square = [pair for pair in pairs if len(set(pair)) == 2 and set(pair) <= set(names)]
        edges += [SizeEdge("square", pair, (0,), shared=True) for pair in square]
        if len(names) > 2 or not square:
            edges.append(SizeEdge("equal sizes", names, (0,), shared=True))
        edges.append(SizeEdge("sizes at most one apart", names, (0, 1), shared=True))
    return [*edges, SizeEdge(AT_AN_END, names, (-_FAR, _FAR))]


def _axes(item: Item) -> tuple[str, ...]:
    return tuple(name for size in item.shape[:2] for name in size.names)


def _label_of_one(declaration: Declaration, name: str) -> str:
    arrays = [item for item in declaration.items if name in [size.text for size in item.shape]]
    for item in arrays:
        sizes = [size.text for size in item.shape]
        if "1" not in sizes[:2] and sizes[0] != sizes[1] and name in sizes[:2]:
            return "one row" if sizes[0] == name else "one column"
    return "one element" if arrays else f"{name} = 1"


def draw_sizes(
    declaration: Declaration,
    rng: np.random.Generator,
    groups: list[tuple[SizeEdge | None, Array]],
    plain: Array,
) -> tuple[dict[str, Array], Array]:
    """Each size in each case, and which cases missed their target. `plain` marks the ordinary cases.

    Sizes constrain each other in any way that arithmetic can, so each case takes the best of several tries.
    """
    count, tries = len(plain), 12 if len(declaration.sizes) < 3 else 64
    targets = _targets(declaration, rng, groups, count)
    numbers: dict[str, Array] = {}
    cost = np.zeros((count, tries))
    for name, position in declaration.sizes.items():
        item = declaration.items[position]
        low, high = item.ends(numbers)
        free = _free(item, rng.random((count, tries)), low, high)
        target = targets[name][:, None]
        aimed = np.where(np.isnan(target), free, item.nearest(np.nan_to_num(target), low, high))
        numbers[name] = np.where(np.arange(tries) < tries // 2, aimed, free)
        cost += 1000 * np.abs(numbers[name] - aimed)
    cost += _oddness(declaration, numbers, plain[:, None])
    best = (np.arange(count), np.nan_to_num(cost, nan=np.inf).argmin(axis=1))
    chosen = {name: values[best] for name, values in numbers.items()}
    missed = np.zeros(count, dtype=bool)
    for name, values in chosen.items():
        missed |= np.abs(values - targets[name]) > 0
    return chosen, missed


def _targets(
    declaration: Declaration,
    rng: np.random.Generator,
    groups: list[tuple[SizeEdge | None, Array]],
    count: int,
) -> dict[str, Array]:
    targets = {name: np.full(count, np.nan) for name in declaration.sizes}
    for edge, rows in groups:
        if edge is None:
            continue
        base: Array | int = 0
        if edge.shared:
            items = [declaration.items[declaration.sizes[name]] for name in edge.names]
            ends = [item.ends({}) for item in items if not item.needs] or [(2, 8)]
            low, high = max(2, *(end[0] for end in ends)), min(end[1] for end in ends)
            base = rng.integers(min(low, high), high + 1, len(rows))
        for name in edge.names:
            targets[name][rows] = base + np.take(
                edge.targets, rng.integers(len(edge.targets), size=len(rows))
            )
    return targets


def _free(item: Item, uniform: Array, low: Array, high: Array) -> Array:
    if isinstance(item.domain, Choice):
        return item.domain.numbers[(uniform * len(item.domain.numbers)).astype(int)]
    low = np.where((low >= 0) & (high >= 2), np.maximum(low, 2), low)
    return low + np.floor(uniform * (high - low + 1))


def _oddness(declaration: Declaration, numbers: dict[str, Array], plain: Array) -> Array:
    """A cost for each try: endless if it is impossible, and otherwise a count of its coincidences."""
    cost: Array = np.zeros(())
    lengths = dict(numbers)
    fixed = set()
    for item in declaration.items:
        if item.is_computed or not numbers.keys() >= set(item.needs):
            continue
        shape = [size.evaluate(numbers) for size in item.shape]
        low, high = item.ends(numbers)
        possible = is_range(low, high)
        for size, length in zip(item.shape, shape, strict=True):
            possible = possible & is_size(length)
            if size.names:
                lengths[size.text] = length
            elif length > 1:
                fixed.add(length)
        cost = cost + np.where(possible, 0, np.inf)
        if item.shape and isinstance(item.domain, Wholes) and item.domain.high.names:
            # Labels in 1:K should have room for every class: a class with no member is an edge.
            cost = cost + 0.5 * (plain & (np.prod(np.broadcast_arrays(*shape), axis=0) <= high - low))
    for length in lengths.values():
        cost = cost + 20 * (length < 2) + sum(length == size for size in fixed)
    for one, other in combinations(lengths.values(), 2):
        cost = cost + (one == other)
    return cost
