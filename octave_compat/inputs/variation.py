"""Cases made by changing another one, and then pulled back inside the declaration."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from octave_compat.inputs.case import Case
from octave_compat.inputs.declaration import Declaration, Item
from octave_compat.inputs.sheet import Origin, Sheet
from octave_compat.values import Array, Value

if TYPE_CHECKING:
    from octave_compat.octave import Session

SIMPLEST = (0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 4, 5, 1.5, -1.5, 2.5, -2.5, 0.25, 0.75, 6, 7, 8, -4, -8)


class Variation(NamedTuple):
    """Values that may no longer fit. An axis that is too long keeps its last `tail` entries and its first."""

    origin: Origin
    tail: int = 0


def palette(item: Item, constants: Sequence[float] = ()) -> list[float]:
    """Special numbers for an item, simplest first."""
    ends = () if item.needs else item.ends({})
    return [
        *SIMPLEST,
        *ends,
        *(sign * c for c in constants[:30] if 1e-100 < abs(c) < 1e100 for sign in (1, -1)),
    ]


def realise(
    declaration: Declaration, session: "Session", variations: list[Variation], edge: str
) -> list[Case | None]:
    """The nearest case that the declaration allows to each variation, or `None` where there is none."""
    sheet = Sheet(declaration, session, [variation.origin.seed for variation in variations])
    for stage in sheet.stages():
        for position in stage:
            item, shapes, lows, highs = sheet.room(position)
            values: list[Value] = [variation.origin.values[position] for variation in variations]
            if item.is_numeric:
                rows = zip(values, variations, shapes.tolist(), lows.tolist(), highs.tolist(), strict=True)
                values = [
                    item.nearest(_resized(value, shape, variation.tail), low, high)
                    for value, variation, shape, low, high in rows
                ]
            sheet.put(position, values)
    return sheet.cases([edge] * len(variations))


def _resized(array: Array, shape: list[int], tail: int) -> Array:
    if not array.size:
        return np.zeros(shape)
    for axis, (old, new) in enumerate(zip(array.shape, shape, strict=True)):
        if new != old:
            # Counting from the end keeps theta(n+1,1) in step with the columns of A(m,n).
            kept = np.arange(new)
            kept[max(0, new - tail) :] += max(0, old - new)
            array = array.take(kept, axis, mode="wrap")
    return array
