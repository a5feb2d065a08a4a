"""One line of a table: its separator, its fields, and whether they are numbers."""

import csv
import re
from collections.abc import Iterable

SPACES = " "  # as a separator, any run of spaces and tabs

_NUMBER = re.compile(
    r"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|inf|infinity|nan|na)", re.IGNORECASE | re.ASCII
)
_GAP = re.compile(r"[ \t]+")
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_THOUSANDS = re.compile(r"[-+]?\d{1,3}( \d{3})+([.,]\d*)?")
_SPREADSHEET_ERROR = r"#(N/?[ADBV]|[A-Z¡/0_]+[!?])"
_MISSING = re.compile(rf"{_SPREADSHEET_ERROR}|#+|[-?.]|(?i:n/a|null|none|missing)")
_ERROR_FIRST = re.compile(rf"({_SPREADSHEET_ERROR}(\s*[,;\t]|\s+[-\d]|$)|###+[,;\t][-\d])")
_DATE_OR_WORDS = re.compile(r"\d+([-/.])\d+\1\d{4}|\d{4}-\d+-\d+|\s[^\W\d]{2}|^\d+(st|nd|rd|th)")
_MISTYPED = re.compile(r"[-+.,$€£'(<>~– ]*\d|\w?[.,]\d|[Ol]\d+[.,]\d")
# A percent sign that ends a field, as in "50 %;3", is part of that field.
_TRAILING_COMMENT = re.compile(rf"[\s;](%(?!\s*([,;\t]|$))|(?!{_SPREADSHEET_ERROR})#)")


def without_comment(line: str) -> str:
    start = line.lstrip(" \t")
    if start.startswith(("%", "#")) and not _ERROR_FIRST.match(start):
        return ""
    comment = _TRAILING_COMMENT.search(line) if "%" in line or "#" in line else None
    return line[: comment.start()] if comment else line


def guess_separator(line: str) -> str:
    """The separator of a row of numbers. A comma comes last, since beside another it is a decimal mark."""
    bare = _QUOTED.sub("0", line).strip().rstrip(";")
    for separator in ";|":
        if separator in bare:
            return separator
    if "," in bare and (not _GAP.search(bare) or re.search(r",(\s|$)|\s,", bare)):
        return ","
    if "\t" in bare:
        cells = [cell.strip() for cell in bare.split("\t")]
        if all(cell and (" " not in cell or _SPACED_THOUSANDS.fullmatch(cell)) for cell in cells):
            return "\t"
    return SPACES


def split(line: str, separator: str) -> tuple[int, list[str]]:
    """How many empty fields come first, and the fields from there to the last that is not empty."""
    line = line.rstrip().rstrip(";")
    if separator == SPACES:
        fields = _GAP.split(line.strip().replace('"', " ").strip())
    elif '"' in line:
        fields = _quoted_fields(line, separator)
    else:
        fields = line.split(separator)
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    indent = next((position for position, field in enumerate(fields) if field), 0)
    return indent, fields[indent:]


def _quoted_fields(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def to_float(field: str) -> float:
    """The value of a field that `is_number`. Octave writes NA for a missing value, which is a NaN."""
    return float("nan") if field[-1] in "Aa" else float(field.replace(",", "."))


def is_missing(field: str) -> bool:
    return not field or _MISSING.fullmatch(field) is not None


def count_meant_as_numbers(fields: Iterable[str]) -> int:
    """How many fields are numbers, mistyped numbers or marks for a missing one, rather than words."""
    return sum(
        is_number(field)
        or _MISSING.fullmatch(field) is not None
        or (_MISTYPED.match(field) is not None and not _DATE_OR_WORDS.search(field[:100]))
        for field in fields
    )
