"""Draws a batch of cases with NumPy."""

from random import Random
from typing import TYPE_CHECKING

import numpy as np

from octave_compat.inputs import numbers
from octave_compat.inputs.case import Case
from octave_compat.inputs.declaration import Choice, Declaration
from octave_compat.inputs.edges import Drawn, Edge
from octave_compat.inputs.sheet import Room, Sheet
from octave_compat.inputs.sizes import AT_AN_END, draw_sizes
from octave_compat.values import Array, Value

if TYPE_CHECKING:
    from octave_compat.octave import Session


class Drawing:
    """One case for each of `edges`, less those that the declaration does not allow."""

    def __init__(
        self,
        declaration: Declaration,
        session: "Session",
        rng: np.random.Generator,
        edges: list[Edge],
        special: numbers.Special,
    ):
        self.sheet = Sheet(declaration, session, rng.integers(2**31, size=len(edges)).tolist())
        self._rng = rng
        self._edges = edges
        self._special = special
        self._edited = [False] * len(edges)
        rows: dict[Edge, list[int]] = {}
        for row, edge in enumerate(edges):
            rows.setdefault(edge, []).append(row)
        self._groups = {edge: np.array(group) for edge, group in rows.items()}

    def cases(self) -> list[Case]:
        sheet, declaration = self.sheet, self.sheet.declaration
        plain = np.array([edge == Edge() for edge in self._edges])
        groups = [(edge.sizes, rows) for edge, rows in self._groups.items()]
        sizes, missed = draw_sizes(declaration, self._rng, groups, plain)
        for stage in sheet.stages():
            rooms = {}
            for position in stage:
                room = sheet.room(position)
                if room.item.name in sizes:
                    sheet.put(position, list(sizes[room.item.name].reshape(-1, 1, 1)))
                    continue
                sheet.put(position, self._values(position, room))
                if room.item.is_numeric and room.item.name not in declaration.bounds:
                    rooms[position] = room
            self._edit(rooms)
        labels = list(map(_label, self._edges, missed.tolist(), self._edited))
        return [case for case in sheet.cases(labels) if case]

    def _values(self, position: int, room: Room) -> list[Value]:
        item = room.item
        if isinstance(item.domain, Choice) and item.domain.has_text:
            members = item.domain.values
            chosen = [members[k] for k in self._rng.integers(len(members), size=self.sheet.count)]
            return [value if isinstance(value, str) else np.array([[value]]) for value in chosen]
        styles: dict[numbers.Style, list[Array]] = {}
        for edge, rows in self._groups.items():
            styles.setdefault(edge.style if edge.only in (None, position) else numbers.ordinary, []).append(
                rows
            )
        values: list[Value] = [None] * self.sheet.count
        for style, groups in styles.items():
            rows = np.concatenate(groups)
            lengths = room.shapes[rows].prod(axis=1)
            low, high = np.repeat(room.low[rows], lengths), np.repeat(room.high[rows], lengths)
            flat = style(numbers.Request(item, self._rng, lengths, low, high, self._special))
            flat, start = item.nearest(flat, low, high), 0
            for row, shape, end in zip(
                rows.tolist(), room.shapes[rows].tolist(), np.cumsum(lengths).tolist(), strict=True
            ):
                values[row] = flat[start:end].reshape(shape)
                start = end
        return values

    def _edit(self, rooms: dict[int, Room]) -> None:
        random = Random(int(self._rng.integers(2**62)))
        columns = [
            (self.sheet.columns[position], room.item, room.low.tolist(), room.high.tolist())
            for position, room in rooms.items()
        ]
        for row, edge in enumerate(self._edges):
            if edge.edit and columns:
                drawn = [Drawn(values[row], item, low[row], high[row]) for values, item, low, high in columns]
                self._edited[row] |= edge.edit(drawn, random)


def _label(edge: Edge, missed_size: bool, edited: bool) -> str:
    """What was really done to a case, which may be less than its edge asked for."""
    label = edge.label if edited or not edge.edit else "round numbers"
    if edge.sizes is None:
        return label
    size = AT_AN_END if missed_size else edge.sizes.label
    return f"{size} and {label}" if label else size
