"""Text: comparing, searching, splitting and converting. Most functions also take a cell array of text."""

import re
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value, cell

from ._arrays import (
    aligned,
    characters,
    flat,
    is_cell,
    is_text,
    matrix,
    numbers,
    oriented,
    outputs,
    reals,
    result,
    text_block,
    text_rows,
    whole,
)
from ._errors import MatlabError, Unsupported
from ._printf import _unescaped

_BLANKS = " \t\n\v\f\r"


def _string(name: str, x: Value) -> str:
    if isinstance(x, str):
        return x
    if is_text(x):
        raise Unsupported(f"{name} of a character matrix")
    raise MatlabError(f"{name}: the argument must be a string")


def _over_cells(name: str, function: Callable[[str], Value], x: Value) -> Value:
    if is_cell(x):
        return cell([function(_string(name, item)) for item in flat(matrix(x))], matrix(x).shape)
    return function(_string(name, x))


def _compare(name: str, x: Value, y: Value, ignore_case: bool, count: Value = None) -> Value:
    n = None if count is None else whole(count, f"{name}: N")
    if n is not None and n < 1:
        raise MatlabError(f"{name}: N must be greater than 0")

    def same(first: Value, second: Value) -> bool:
        if not (is_text(first) and is_text(second)):
            return False
        first, second = _string(name, first)[:n], _string(name, second)[:n]
        return first.lower() == second.lower() if ignore_case else first == second

    if not (is_cell(x) or is_cell(y)) or not all(is_cell(item) or is_text(item) for item in (x, y)):
        return np.bool_(same(x, y))
    a, b = (matrix(item) if is_cell(item) else cell([item]) for item in (x, y))
    if a.shape != b.shape and 1 not in (a.size, b.size):
        raise MatlabError(f"{name}: the cell arrays must have the same size")
    return result(np.vectorize(same, otypes=[bool])(*aligned(name, a, b)))


def strcmp(x: Value, y: Value) -> Value:
    return _compare("strcmp", x, y, False)


def strcmpi(x: Value, y: Value) -> Value:
    return _compare("strcmpi", x, y, True)


def strncmp(x: Value, y: Value, count: Value) -> Value:
    return _compare("strncmp", x, y, False, count)


def strncmpi(x: Value, y: Value, count: Value) -> Value:
    return _compare("strncmpi", x, y, True, count)


def lower(x: Value) -> Value:
    return _over_cells("lower", str.lower, x) if is_text(x) or is_cell(x) else x


def upper(x: Value) -> Value:
    return _over_cells("upper", str.upper, x) if is_text(x) or is_cell(x) else x


def strtrim(x: Value) -> Value:
    return _over_cells("strtrim", lambda text: text.strip(_BLANKS), x)


def deblank(x: Value) -> Value:
    return _over_cells("deblank", lambda text: text.rstrip(_BLANKS + "\0"), x)


def blanks(count: Value) -> str:
    return " " * whole(count, "blanks: N")


def newline() -> str:
    return "\n"


def _starts(text: str, pattern: str) -> list[int]:
    """Where `pattern` starts, from 0. Matches may overlap."""
    return [match.start() for match in re.finditer(f"(?={re.escape(pattern)})", text)] if pattern else []


def strfind(x: Value, pattern: str) -> Value:
    def find(text: str) -> Value:
        starts = _starts(text, _string("strfind", pattern))
        return oriented(np.array([starts], dtype=int) + 1) if starts else np.zeros((0, 0))

    return _over_cells("strfind", find, x)


def strrep(x: Value, old: str, new: str) -> Value:
    def replace(text: str) -> str:
        pieces, done = [], 0
        for start in _starts(text, _string("strrep", old)):
            pieces += [text[done:start], _string("strrep", new)]
            done = start + len(old)
        return "".join(pieces) + text[done:]

    return _over_cells("strrep", replace, x)


def strtok(x: str, delimiters: str = _BLANKS + "\0", *, nargout: int = 1) -> Value:
    """The first run of characters that are not delimiters, and the rest."""
    text = _string("strtok", x).lstrip(_string("strtok", delimiters))
    end = next((k for k, letter in enumerate(text) if letter in delimiters), len(text))
    return outputs("strtok", nargout, text[:end], text[end:])


def strsplit(x: str, delimiters: Value = " ") -> Array:
    """Split at a delimiter, or at any of a cell array of them. A run of them counts as one."""
    given = list(matrix(delimiters).flat) if is_cell(delimiters) else [delimiters]
    choices = sorted((_unescaped(_string("strsplit", item)) for item in given), key=len, reverse=True)
    if not all(choices):
        raise Unsupported("strsplit with an empty delimiter")
    return cell(re.split(f"(?:{'|'.join(map(re.escape, choices))})+", _string("strsplit", x)))


def strjoin(c: Value, delimiter: str = " ") -> str:
    if not is_cell(c):
        raise MatlabError("strjoin: CSTR must be a cell array of strings")
    return _unescaped(_string("strjoin", delimiter)).join(
        _string("strjoin", item) for item in flat(matrix(c))
    )


def strcat(*parts: Value) -> Value:
    """Join texts, dropping the blanks at the end of each that is not in a cell array."""
    if len(parts) > 1:
        parts = tuple(part if is_cell(part) else _string("strcat", part).rstrip(" ") for part in parts)
    if not any(map(is_cell, parts)):
        return "".join(parts)
    cells = np.broadcast_arrays(*(matrix(part) if is_cell(part) else cell([part]) for part in parts))
    joined = [
        "".join(_string("strcat", item) for item in items) for items in zip(*map(flat, cells), strict=True)
    ]
    return cell([*joined], cells[0].shape)


def char(first: Value, *others: Value) -> Value:
    """Characters from codes, or a padded character matrix from several texts or a cell array."""
    if not others and not is_cell(first):
        return oriented(characters(matrix(first)))
    items = [item for x in (first, *others) for item in (flat(matrix(x)) if is_cell(x) else [x])]
    return oriented(
        text_block([row for item in items for row in text_rows(characters(matrix(item))) or [""]])
    )


def cellstr(x: Value) -> Array:
    if is_cell(x):
        return _over_cells("cellstr", str, x)
    if not is_text(x):
        raise MatlabError("cellstr: argument STRING must be a 2-D character array")
    return cell([row.rstrip(" \0") for row in text_rows(matrix(x)) or [""]]).T


def _character_test(name: str, pattern: str) -> Callable[[Value], Value]:
    def test(x: Value) -> Value:
        if is_cell(x):
            return _over_cells(name, test, x)
        a = matrix(x)
        found = [is_text(a) and bool(re.fullmatch(pattern, letter)) for letter in a.flat]
        return result(np.array(found, dtype=bool).reshape(a.shape))

    return test


isspace = _character_test("isspace", f"[{_BLANKS}]")
isletter = _character_test("isletter", r"[^\W\d_]")
isalpha = isletter
isdigit = _character_test("isdigit", "[0-9]")
isupper = _character_test("isupper", "[A-Z]")
islower = _character_test("islower", "[a-z]")

_NUMBER = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?)|NaN)"


def _parsed(x: Value) -> float:
    text = _string("str2double", x).replace(",", "").strip() if is_text(x) else ""
    if match := re.fullmatch(rf"((?:[-+]\s*){{0,2}})({_NUMBER})", text):
        return (-1) ** match[1].count("-") * float(match[2])
    if re.fullmatch(rf"(?:{_NUMBER}|[-+*\sij])+", text) and re.search("[ij](?!nf)", text):
        raise Unsupported("str2double of a complex number")
    return np.nan


def str2double(x: Value) -> Value:
    """The number that a text spells, or NaN."""
    if not is_cell(x):
        if not is_text(x):
            raise Unsupported("str2double of anything but text")
        return np.float64(_parsed(x))
    a = matrix(x)
    return result(np.array([_parsed(item) for item in a.flat], dtype=float).reshape(a.shape))


def dec2bin(x: Value, width: Value = 0) -> Value:
    values = [whole(item, "dec2bin: a number") for item in flat(reals(x, "dec2bin"))]
    if not values or min(values) < 0:
        raise Unsupported("dec2bin of a negative number or an empty array")
    places = max(whole(width, "dec2bin: LEN"), max(values).bit_length())
    return oriented(text_block([f"{value:0{places}b}" for value in values]))


def bin2dec(x: Value) -> Value:
    rows = [row.replace(" ", "") for row in cellstr(x).flat]
    return result(numbers([int(row, 2) if re.fullmatch("[01]+", row) else np.nan for row in rows]).T)
