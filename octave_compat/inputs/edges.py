"""The kinds of case: how their sizes and numbers are drawn, and what is then done to them."""

from collections.abc import Callable
from itertools import permutations
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from octave_compat.inputs import numbers
from octave_compat.inputs.declaration import Declaration, Item, Reals
from octave_compat.inputs.sizes import SizeEdge, size_edges
from octave_compat.values import Array


class Drawn(NamedTuple):
    """An item's array in one case, which an edit may change within the item's domain."""

    array: Array
    item: Item
    low: float
    high: float

    def allows(self, values: Array | float) -> bool:
        if isinstance(values, float) and self.is_real:
            return self.low <= values <= self.high
        return bool((self.item.nearest(values, self.low, self.high) == values).all())

    @property
    def is_real(self) -> bool:
        return isinstance(self.item.domain, Reals)


Edit: TypeAlias = Callable[[list[Drawn], Random], bool]  # says whether it found anything to do


class Edge(NamedTuple):
    """`style` draws the numbers of the item at position `only`, or of all. The rest are ordinary."""

    label: str = ""
    style: numbers.Style = numbers.ordinary
    edit: Edit | None = None
    only: int | None = None
    sizes: SizeEdge | None = None


def _each(change: Callable[[Drawn, Random], bool]) -> Edit:
    """An edit that changes one of the arrays that it can, and each of the others more often than not."""

    def edit(drawn: list[Drawn], random: Random) -> bool:
        done, start = False, int(random.random() * len(drawn))
        for one in drawn[start:] + drawn[:start]:
            if one.array.size > 1 and (not done or random.random() < 0.6):
                done |= change(one, random)
        return done

    return edit


def _ties(drawn: Drawn, random: Random) -> bool:
    flat = drawn.array.reshape(-1)
    if len(flat) > 2 and random.random() < 0.5:
        flat[:] = np.where(flat > flat[0], flat.max(), flat.min())
    else:
        first, second = random.sample(range(len(flat)), 2)
        flat[first] = flat[second] = random.choice((flat.max, flat.min))()
    return drawn.is_real


def _duplicate_rows(drawn: Drawn, random: Random) -> bool:
    if len(drawn.array) < 2:
        return False
    first, second = random.sample(range(len(drawn.array)), 2)
    drawn.array[first] = drawn.array[second]
    return drawn.array.shape[1] > 1


def _constant_column(drawn: Drawn, random: Random) -> bool:
    if len(drawn.array) < 2 or drawn.array.shape[1] < 2:
        return False
    column = random.randrange(drawn.array.shape[1])
    drawn.array[:, column] = drawn.array[0, column]
    return True


def _zero_line(drawn: Drawn, random: Random) -> bool:
    if min(drawn.array.shape) < 2 or not drawn.allows(0.0):
        return False
    lines = drawn.array if random.random() < 0.5 else drawn.array.swapaxes(0, 1)
    lines[random.randrange(len(lines))] = 0
    return True


def _all_equal(drawn: Drawn, random: Random) -> bool:
    if drawn.is_real:
        drawn.array.fill(drawn.array.flat[0])
    return drawn.is_real


def _labels_alike(drawn: Drawn, random: Random) -> bool:
    if not drawn.is_real:
        drawn.array.fill(drawn.array.flat[0])
    return not drawn.is_real


def _sorted(drawn: Drawn, random: Random) -> bool:
    drawn.array.reshape(-1).sort()
    return True


def _reversed(drawn: Drawn, random: Random) -> bool:
    drawn.array.reshape(-1)[::-1].sort()
    return True


def _pairs(drawn: list[Drawn], random: Random) -> list[tuple[Drawn, Drawn]]:
    pairs = list(permutations([one for one in drawn if one.array.size][:8], 2))
    start = int(random.random() * len(pairs))
    return pairs[start:] + pairs[:start]


def _equal_arguments(drawn: list[Drawn], random: Random) -> bool:
    for source, target in _pairs(drawn, random):
        if source.array.shape == target.array.shape and target.allows(source.array):
            target.array[...] = source.array
            return True
    return False


def _shared_values(drawn: list[Drawn], random: Random) -> bool:
    """A row, or else an element, of one argument turns up in another: a threshold is met exactly."""
    for source, target in _pairs(drawn, random):
        axes = 1 if source.array.shape[1:] == target.array.shape[1:] else source.array.ndim
        values = source.array[tuple(map(random.randrange, source.array.shape[:axes]))]
        if target.allows(values):
            place = target.array.shape[: target.array.ndim - np.ndim(values)]
            target.array[tuple(map(random.randrange, place))] = values
            return True
    return False


def _zero_product(drawn: list[Drawn], random: Random) -> bool:
    """Make a row of one array, perhaps with a 1 put before it, orthogonal to a vector."""
    for matrix, vector in _pairs(drawn, random):
        if not (matrix.is_real and vector.is_real) or matrix.array.ndim > 2:
            continue
        weights = vector.array.reshape(-1)
        rows = matrix.array.T if matrix.array.shape == (len(weights), 1) else matrix.array
        intercepts = len(weights) - rows.shape[1]
        if len(weights) not in vector.array.shape or intercepts not in (0, 1) or not vector.allows(1.0):
            continue
        row, column = rows[random.randrange(len(rows))], random.randrange(rows.shape[1])
        weights[column + intercepts] = 1
        needed = float(row[column] - row @ weights[intercepts:] - intercepts * weights[0])
        if matrix.allows(needed):
            row[column] = needed
            return True
    return False


_TIES = Edge("ties", numbers.short, _each(_ties))
_ZEROS = Edge("some zeros", numbers.some_zeros)
_WHOLES = Edge("small whole numbers", numbers.small_wholes)
_LARGE = Edge("large values", numbers.large)
_ENDS = Edge("the ends of ranges", numbers.ends)
_CONSTANTS = Edge("the reference's constants", numbers.constants)


def edges_of(declaration: Declaration, has_constants: bool) -> list[Edge]:
    """Every edge that can apply to the declaration. One that finds many faults is listed more than once."""
    sizes = size_edges(declaration)
    edges = [Edge(sizes=size) for size in sizes]
    free = {
        position: item
        for position, item in enumerate(declaration.items)
        if item.is_numeric and position not in declaration.sizes.values()
    }
    if not free:
        return edges or [Edge()]
    edges += _value_edges(list(free.values())) + [_CONSTANTS] * 3 * has_constants
    for position in free:
        edges += [Edge("zeros", numbers.zeros, only=position), _LARGE._replace(only=position)]
    mixed = [_TIES, _WHOLES, _ZEROS, _LARGE]
    edges += [edge._replace(sizes=size) for edge in mixed for size in sizes if size.targets == (1,)]
    return edges + [_WHOLES._replace(sizes=size) for size in sizes if size.shared]


def _value_edges(items: list[Item]) -> list[Edge]:
    reals = [item for item in items if isinstance(item.domain, Reals)]
    arrays = [item for item in items if item.shape]
    edges = [_WHOLES, _ZEROS, _ENDS, _LARGE, Edge("zeros", numbers.zeros), _WHOLES]
    if reals:
        edges += [Edge("exact halves", numbers.halves), Edge("small values", numbers.small)]
        edges += [Edge("halfway values", numbers.halfway)] * 2
    if arrays:
        edges += [_TIES, Edge("values of one sign", numbers.one_sign), _TIES]
        edges += [Edge("sorted values", edit=_each(_sorted)), Edge("reversed values", edit=_each(_reversed))]
    if any(item in reals for item in arrays):
        edges.append(Edge("all elements equal", numbers.short, _each(_all_equal)))
    if any(item not in reals for item in arrays):
        edges.append(Edge("all labels alike", edit=_each(_labels_alike)))
    if any(all(size.text != "1" for size in item.shape[:2]) for item in arrays):
        edges.append(Edge("duplicate rows", numbers.short, _each(_duplicate_rows)))
        edges.append(Edge("a constant column", numbers.short, _each(_constant_column)))
        edges.append(Edge("a row or column of zeros", numbers.short, _each(_zero_line)))
    if len(items) > 1:
        edges.append(Edge("equal arguments", numbers.short, _equal_arguments))
        edges.append(Edge("a value shared by two arguments", numbers.short, _shared_values))
    if len(reals) > 1 and arrays:
        edges += [Edge("a product that is exactly 0", numbers.short, _zero_product)] * 2
    return edges
