"""Numbers as text: `sprintf` and its relatives."""

import functools
import math
import re
from collections import deque
from typing import NamedTuple

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import flat, is_text, matrix, numbers, oriented, text_block, text_rows, two_dimensional, whole
from ._elementwise import round
from ._errors import MatlabError, Unsupported

_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", re.DOTALL)
_CONVERSION = re.compile(r"%([-+ #0]*)(\*|\d*)(\.\*|\.\d*)?[lhL]?(.?)", re.DOTALL)
_Item = str | float | deque[float]


class _Conversion(NamedTuple):
    flags: str
    width: str
    precision: str
    letter: str


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        octal, hexadecimal, letter = match.groups()
        return _ESCAPES.get(letter, letter) or chr(int(octal, 8) if octal else int(hexadecimal, 16))

    return _ESCAPE.sub(character, text)


@functools.lru_cache(maxsize=256)
def _parse(template: str) -> tuple[str | _Conversion, ...]:
    template = _unescaped(template)
    parts: list[str | _Conversion] = []
    done = 0
    for match in _CONVERSION.finditer(template):
        conversion = _Conversion(*match.groups(""))
        if conversion.letter not in set("%diuxXofeEgGcs"):
            raise MatlabError(f"sprintf: invalid format specified: {match[0]!r}")
        parts += [template[done : match.start()], "%" if conversion.letter == "%" else conversion]
        done = match.end()
    return (*parts, template[done:])


def _items(arguments: tuple[Value, ...]) -> deque[_Item]:
    """What there is to print, one item an argument. An empty array is empty text."""
    items: deque[_Item] = deque()
    for argument in arguments:
        if isinstance(argument, str | float):
            items.append(argument)
        elif is_text(argument):
            items.extend(text_rows(matrix(flat(argument))))
        elif np.iscomplexobj(argument):
            raise Unsupported("printing a complex number with a format, in place of its two parts,")
        else:
            items.append(deque(flat(numbers(argument)).tolist()) or "")
    return items


def _take(items: deque[_Item], letter: str) -> str | float:
    """The next element; for %s, all that is left of the next argument."""
    item = items.popleft()
    if isinstance(item, deque):
        if letter == "s" and len(item) > 1:
            if not all(map(_is_code, item)):
                raise Unsupported("%s of an array of numbers that are no characters")
            return "".join(chr(int(code)) for code in item)
        first = item.popleft()
        items.extendleft([item] if item else [])
        return first
    if not isinstance(item, str) or letter == "s" or not item:
        return item
    items.extendleft([item[1:]] if item[1:] else [])
    return item[0] if letter == "c" else float(ord(item[0]))


def _is_code(value: float) -> bool:
    return value.is_integer() and 0 <= value < 0x110000


def _spelled(value: float) -> str:
    return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def _convert(conversion: _Conversion, item: str | float) -> str:
    flags, width, precision, letter = conversion
    pad = f"%{'-' * ('-' in flags)}{width}"
    if isinstance(item, str):
        return f"{pad}{precision}s" % item if letter in "cs" else ""
    if not math.isfinite(item):
        return f"{pad}s" % ("+" * ("+" in flags and not item < 0) + _spelled(item))
    if letter in "cs" and _is_code(item):
        return f"{pad}{precision}s" % chr(int(item))
    if letter == "s" or (letter == "c" and item.is_integer()):
        return ""  # Octave prints nothing for a number that is no character
    if letter in "cdiuxXo":
        if item.is_integer() and (-(2**63) if letter in "di" else 0) <= item < 2**63:
            return f"%{flags}{width}{precision}{letter}" % int(item)
        letter = "g"
    return f"%{flags}{width}{precision}{letter}" % item


def sprintf(template: Value, *arguments: Value) -> str:
    """Format the elements of the arguments, using the template again while any are left."""
    if not isinstance(template, str):
        raise MatlabError("sprintf: format TEMPLATE must be a string")
    parts, items = _parse(template), _items(arguments)
    pieces: list[str] = []
    while True:
        for part in parts:
            if isinstance(part, str):
                pieces.append(part)
                continue
            if part.width == "*" and items:
                part = part._replace(width=str(whole(_take(items, "d"), "sprintf: a width")))
            if part.precision == ".*" and items:
                part = part._replace(precision=f".{whole(_take(items, 'd'), 'sprintf: a precision')}")
            if not items:
                return "".join(pieces)
            pieces.append(_convert(part, _take(items, part.letter)))
        if not items or not any(isinstance(part, _Conversion) for part in parts):
            return "".join(pieces)


def _leading_power(a: Array) -> int:
    largest = np.abs(a[np.isfinite(a)]).max(initial=0)
    return math.floor(math.log10(largest)) if largest else 0


def _default_format(a: Array) -> str:
    power, finite = _leading_power(a), a[np.isfinite(a)]
    if (finite == np.floor(finite)).all() and power < 15:
        return f"%{max(power + 3, 5 if finite.size < a.size else 0)}.0f"
    digits = min(max(power + 5, 5), 16)
    return f"%{digits + 7}.{digits}g"


def num2str(x: Value, style: Value = None) -> Value:
    """A number or matrix as text. `style` is a count of digits or a format."""
    if is_text(x):
        return x
    a = two_dimensional("num2str", numbers(x))
    if not a.size:
        return ""
    digits = None if style is None or isinstance(style, str) else whole(style, "num2str: the precision")
    if a.dtype == complex:
        if a.size > 1 or isinstance(style, str):
            raise Unsupported("num2str of a complex matrix, or of a complex number with a format,")
        parts = np.array([a.real.item(), a.imag.item()])
        digits = digits or min(max(_leading_power(parts) + 5, 5), 16)
        return sprintf(f"%.{digits}g%+.{digits}gi", parts)
    template = (
        style if isinstance(style, str) else f"%{digits + 7}.{digits}g" if digits else _default_format(a)
    )
    lines = sprintf(template * a.shape[1] + "\n", a.T).split("\n")
    block = text_block([line for line in lines if line])
    used = np.flatnonzero((block != " ").any(axis=0))
    return oriented(block[:, used[0] : used[-1] + 1]) if used.size else ""


def int2str(x: Value) -> Value:
    return num2str(round(x))


def mat2str(x: Value, digits: Value = 15) -> str:
    """Source text for a matrix."""
    a = two_dimensional("mat2str", matrix(x))
    if is_text(x):
        raise Unsupported("mat2str of text")
    if not a.size:
        return "[]"
    n = whole(digits, "mat2str: the precision")

    def element(value: Value) -> str:
        if a.dtype == bool:
            return "true" if value else "false"
        if a.dtype.kind == "c":
            return sprintf(f"%.{n}g%+.{n}gi", value.real, value.imag)
        return sprintf(f"%.{n}g", value)

    text = ";".join(" ".join(map(element, row)) for row in a)
    return text if a.size == 1 else f"[{text}]"
