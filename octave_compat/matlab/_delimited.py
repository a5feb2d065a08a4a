"""Tables of numbers in delimited text."""

import re
from pathlib import Path

import numpy as np

from octave_compat.text import read_text
from octave_compat.values import Array, Value

from ._arrays import whole
from ._errors import Unsupported
from ._printf import _unescaped

_NUMBER = re.compile(r"\s*([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf\b|nan?\b))(.*)", re.IGNORECASE)


def csvread(path: str, row: Value = 0, column: Value = 0) -> Array:
    """`dlmread` with commas."""
    return dlmread(path, ",", row, column)


def dlmread(path: str, separator: str = "", row: Value = 0, column: Value = 0) -> Array:
    """A matrix, less the first `row` lines and `column` columns. Text and missing fields give 0."""
    skipped, first = whole(row, "a row to start at"), whole(column, "a column to start at")
    lines = [line for line in read_text(Path(path)).splitlines()[skipped:] if line.strip()]
    marks = _unescaped(separator) if isinstance(separator, str) else ""
    if not marks and lines and (found := re.search(r"[,:;\s]", lines[0].strip())):
        marks = found[0].strip()
    rows = [[_number(field) for field in _fields(line, marks)[first:]] for line in lines]
    width = max(map(len, rows), default=0)
    table = np.zeros((len(rows) if width else 0, width))
    for at, numbers in enumerate(rows[: len(table)]):
        table[at, : len(numbers)] = numbers
    return table


def _fields(line: str, marks: str) -> list[str]:
    if not marks:
        return line.split()
    fields = re.split(f"[{re.escape(marks)}]", line)
    return fields if fields[-1] else fields[:-1]


def _number(field: str) -> float:
    if not (found := _NUMBER.match(field)):
        return 0
    # Octave takes a second number in a field for an imaginary part.
    if found[2].strip() in ("i", "j") or _NUMBER.match(found[2]):
        raise Unsupported(f"reading the field {field!r}, which is not one real number,")
    return np.nan if found[1].lower().endswith("na") else float(found[1])
