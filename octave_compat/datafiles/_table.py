"""A table of numbers in text, read line by line. No data row is dropped or read as something else."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octave_compat.datafiles import _fields
from octave_compat.datafiles._limits import LINE_CHARACTERS, Budget
from octave_compat.errors import InputError
from octave_compat.values import Array

_TITLE_LINES = 200
_LINE = re.compile(r"[^\n]+")
_EMPTY_ROW = re.compile(r'[\s,;|"\x1a]*')
_NOT_PLAIN = re.compile(r"[^-+.\deE \t,;|]", re.ASCII)
_DECIMAL_OR_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_IF_TITLE = " If this line is a title or a header, start it with # or %."


class Line(NamedTuple):
    number: int
    text: str


class Layout(NamedTuple):
    """What the first row of numbers shows, and every other row must share."""

    line: int
    separator: str
    indent: int  # empty columns on the left, as when a sheet starts at B2
    width: int


class Table(NamedTuple):
    values: Array
    layout: Layout
    decimal_mark: str


def read_table(text: str, path: Path) -> Table:
    lines = _lines(text, path)
    above, first = _find_first_row(lines, path)
    separator = _fields.guess_separator(first.text)
    indent, fields = _fields.split(first.text, separator)
    reader = _Rows(Layout(first.number, separator, indent, len(fields)), path)
    _check_titles(above, reader)
    for line in chain([first], lines):
        reader.add(line)
    return reader.finish()


def _lines(text: str, path: Path) -> Iterator[Line]:
    """The lines that hold something, without their comments."""
    number, counted = 1, 0
    for match in _LINE.finditer(text):
        number += text.count("\n", counted, match.start())
        counted = match.end()
        if match.end() - match.start() > LINE_CHARACTERS:
            raise Budget(path).exceeded(f"{LINE_CHARACTERS:,} characters on line {number}")
        line = _fields.without_comment(match[0].replace("\u2212", "-"))
        if not _EMPTY_ROW.fullmatch(line):
            yield Line(number, line)


def _own_fields(line: Line) -> list[str]:
    return _fields.split(line.text, _fields.guess_separator(line.text))[1]


def _find_first_row(lines: Iterator[Line], path: Path) -> tuple[list[Line], Line]:
    """Take lines up to the first that holds only numbers. Return those above it, and it."""
    above: list[Line] = []
    for line in islice(lines, _TITLE_LINES + 1):
        if all(map(_fields.is_number, _own_fields(line))):
            return above, line
        above.append(line)
    if not above:
        raise InputError(f"{path} holds no numbers. Check that it is the right file, and that it was saved.")
    likeliest = max(above, key=lambda line: _fields.count_meant_as_numbers(_own_fields(line)))
    if not _fields.count_meant_as_numbers(_own_fields(likeliest)):
        raise InputError(f"{path} does not start with a table of numbers. Check that it is the right file.")
    raise _bad_field(likeliest, _fields.guess_separator(likeliest.text), path)


def _check_titles(above: list[Line], reader: "_Rows") -> None:
    """Refuse a line above the numbers that could be a row of data with a slip in it."""
    layout = reader.layout
    below_header = True
    for line in reversed(above):
        fields = _fields.split(line.text, layout.separator)[1]
        numbers = _fields.count_meant_as_numbers(fields)
        fits = len(fields) == layout.width
        if 2 * numbers > len(fields) or (numbers and fits and below_header):
            raise _bad_field(line, layout.separator, reader.path, _IF_TITLE)
        below_header = below_header and not fits


def _bad_field(line: Line, separator: str, path: Path, advice: str = "") -> InputError:
    indent, fields = _fields.split(line.text, separator)
    column, field = next((c, f) for c, f in enumerate(fields, indent + 1) if not _fields.is_number(f))
    shown = repr(field if len(field) <= 40 else f"{field[:40]}...")
    if _fields.is_missing(field):
        cause = f"a value is missing{f' ({shown})' if field else ''}. Fill it in, or delete the row."
    elif re.fullmatch(r"[-+]?\d{1,3}([.,'\s]\d{3})+([.,]\d*)?", field):
        cause = f"{shown} has thousands separators. Save the numbers without them."
    else:
        cause = f"{shown} is not a number. Correct it, or delete its row or column."
    return InputError(f"{path}, line {line.number}, column {column}: {cause}{advice}")


def _missing_at(line: int, column: int) -> str:
    return f"line {line}, column {column}: a value is missing. Fill it in, or delete the row."


class _Rows:
    """Collects rows, checking each against the layout, and the file's use of points and commas."""

    def __init__(self, layout: Layout, path: Path):
        self.layout = layout
        self.path = path
        self._numbers = array("d")
        self._marks: dict[str, int] = {}  # the first line with each decimal mark
        self._unsure: tuple[int, str] | None = None  # a comma that may mark thousands
        self._sure = layout.separator == ";"
        self._lined_up = layout.separator != _fields.SPACES  # so that no gap can hide an empty cell
        self._first_filled: list[bool] = []
        self._empty_cell: tuple[int, int] | None = None

    def add(self, line: Line) -> None:
        indent, fields = _fields.split(line.text, self.layout.separator)
        if (indent, len(fields)) != (self.layout.indent, self.layout.width):
            raise self._ragged(line, indent, fields)
        if not self._lined_up:
            self._note_tabs(line)
        self._numbers.extend(self._convert(line, fields))
        if "." in line.text:
            self._marks.setdefault(".", line.number)
        if self.layout.separator != "," or '"' in line.text:
            self._note_commas(line, fields)

    def _note_tabs(self, line: Line) -> None:
        """Runs of tabs may only line columns up. They mark empty cells if every row has as many tabs."""
        filled = [bool(cell.strip(' "')) for cell in line.text.split("\t")]
        first = self._first_filled = self._first_filled or filled
        if len(filled) != len(first) or sum(filled) != self.layout.width:
            self._lined_up = True
        elif filled != first and not self._empty_cell:
            self._empty_cell = (
                line.number,
                [now < was for now, was in zip(filled, first, strict=True)].index(True) + 1,
            )

    def _convert(self, line: Line, fields: list[str]) -> list[float]:
        # `float` also takes forms such as 1_000, so it is trusted alone only with plain characters.
        try:
            if not _NOT_PLAIN.search(line.text):
                return [float(field.replace(",", ".")) for field in fields]
        except ValueError:
            pass
        if not all(map(_fields.is_number, fields)):
            raise self._not_numbers(line)
        return [_fields.to_float(field) for field in fields]

    def _note_commas(self, line: Line, fields: list[str]) -> None:
        if "," not in line.text or (self._sure and "," in self._marks):
            return
        for field in (field for field in fields if "," in field):
            if self.layout.width == 1 and '"' not in line.text:
                raise self._ragged(line, 0, field.split(","))
            self._marks.setdefault(",", line.number)
            if _DECIMAL_OR_THOUSANDS.fullmatch(field):
                self._unsure = self._unsure or (line.number, field)
            else:
                self._sure = True

    def _not_numbers(self, line: Line) -> InputError:
        layout, own = self.layout, _own_fields(line)
        separated = layout.separator != _fields.SPACES and layout.separator in line.text
        if separated or not all(map(_fields.is_number, own)):
            return _bad_field(line, layout.separator, self.path)
        if layout.width == 1:
            return self._ragged(line, layout.indent, own)
        return InputError(
            f"{self.path}, line {line.number} does not separate its numbers as line {layout.line} does. "
            "Use one separator throughout, and no thousands separators."
        )

    def _ragged(self, line: Line, indent: int, fields: list[str]) -> InputError:
        layout = self.layout
        if not all(map(_fields.is_number, fields)):
            return self._not_numbers(line)
        if indent != layout.indent:
            number = line.number if indent > layout.indent else layout.line
            cause = _missing_at(number, min(indent, layout.indent) + 1)
        else:
            cause = (
                f"line {line.number} has {len(fields)} value{'s' * (len(fields) != 1)}, but line "
                f"{layout.line} has {layout.width}. Fill in what is missing, or delete the row at fault."
            )
        return InputError(f"{self.path}, {cause}")

    def finish(self) -> Table:
        if self._empty_cell and not self._lined_up:
            raise InputError(f"{self.path}, {_missing_at(*self._empty_cell)}")
        if len(self._marks) == 2:
            raise InputError(
                f"{self.path} has a number with a point on line {self._marks['.']} and one with a comma on "
                f"line {self._marks[',']}. Use one decimal mark, and no thousands separators."
            )
        if self._unsure and not self._sure:
            number, field = self._unsure
            raise InputError(
                f"{self.path}, line {number}: the comma in {field!r} may mark decimals or thousands. "
                "Save the numbers with decimal points, and no thousands separators."
            )
        values = np.frombuffer(self._numbers).reshape(-1, self.layout.width)
        return Table(values, self.layout, "," if "," in self._marks else ".")
