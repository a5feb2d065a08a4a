"""From a declaration's text to its items."""

import re
from collections.abc import Sequence

import numpy as np

from octave_compat.errors import InputError
from octave_compat.inputs.declaration import ANY_REAL, Choice, Computed, Declaration, Item, Reals, Wholes
from octave_compat.inputs.expression import NESTING_LIMIT, Expression, Reader
from octave_compat.inputs.linking import link

TEXT_LIMIT = 10_000
DIMENSION_LIMIT = 8
STEP_LIMIT = 10_000

# A quote that follows a value is a transpose, not the start of text.
_OCTAVE_PIECE = re.compile(r"""(?<![\w)\]}.'])'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.)*"|[A-Za-z_]\w*|.""", re.S)
_INTERVAL = re.compile(r"([(\[])([^()\[\],;]+),([^()\[\],;]+)([)\]])")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def parse_declaration(text: str, parameters: Sequence[str]) -> Declaration:
    """Read the declaration of a function that has these parameters."""
    if len(text) > TEXT_LIMIT:
        raise InputError(f"The inputs are longer than {TEXT_LIMIT:,} characters, the limit. Shorten them.")
    text = text.strip()
    reader = Reader(text, frozenset(parameters))
    items = []
    while reader.token:
        if reader.accept(";"):
            continue
        items.append(_item(reader))
        if reader.token not in (";", ""):
            reader.expected("';' between items, as in X(m,n); y(m,1) in {0,1}")
    return link(text, items, tuple(parameters))


def _item(reader: Reader) -> Item:
    place = reader.place
    name = reader.name()
    if reader.token == "=":
        return Item(name, (), _computed(reader), place)
    shape = _shape(reader, name) if reader.accept("(") else ()
    if reader.token == "=":
        reader.fail(f"a computed value takes its size from its expression. Write {name} = ...")
    item = Item(name, shape, _domain(reader) if reader.accept("in") else ANY_REAL, place)
    if shape and not item.is_numeric:
        reader.fail(
            f"only a scalar can be drawn from a set that holds text. Remove the size of {name}.", place
        )
    return item


def _shape(reader: Reader, name: str) -> tuple[Expression, ...]:
    sizes: list[Expression] = []
    while not sizes or reader.accept(","):
        place = reader.place
        sizes.append(reader.expression())
        size = sizes[-1].constant
        if size is not None and not (size >= 0 and size.is_integer()):
            reader.fail(f"a size must be a whole number, 0 or more, and this is {size:g}.", place)
        if len(sizes) > DIMENSION_LIMIT:
            reader.fail(f"an array can have at most {DIMENSION_LIMIT} dimensions.", place)
    if len(sizes) == 1 and reader.token == ")":
        only = sizes[0]
        reader.fail(f"an array needs two sizes: {name}({only},1) is a column, and {name}(1,{only}) a row.")
    reader.expect(")", "X(m,n)")
    return tuple(sizes)


def _domain(reader: Reader) -> Reals | Wholes | Choice:
    place = reader.place
    if (interval := _INTERVAL.match(reader.text, place)) and interval[1] + interval[4] != "[]":
        reader.fail(f"a range includes its ends. Write [{interval[2].strip()},{interval[3].strip()}].")
    if reader.accept("{"):
        return _choice(reader)
    if reader.accept("["):
        low = reader.expression()
        reader.expect(",", "[0,1]")
        high = reader.expression()
        reader.expect("]", "[0,1]")
        _check_ends(reader, place, low, high, whole=False)
        return Reals(low, high)
    low = reader.expression()
    if not reader.accept(":"):
        reader.fail("after 'in' comes [a,b] for reals, a:b for whole numbers, or {a,b} for a set.", place)
    high = reader.expression()
    if reader.accept(":"):
        return _steps(reader, place, low, high, reader.expression())
    _check_ends(reader, place, low, high, whole=True)
    return Wholes(low, high)


def _check_ends(reader: Reader, place: int, low: Expression, high: Expression, whole: bool) -> None:
    ends = [end for end in (low.constant, high.constant) if end is not None]
    limit = 2.0**53 if whole else 1e300
    if not all(abs(end) <= limit for end in ends):
        reader.fail(f"the ends of this range must be finite, and at most {limit:.4g} in size.", place)
    if whole and not all(end.is_integer() for end in ends):
        reader.fail(f"{low}:{high} needs whole ends. For reals, write [{low},{high}].", place)
    if len(ends) == 2 and ends[0] > ends[1]:
        reader.fail("this range is empty. Put its lower end first.", place)


def _steps(reader: Reader, place: int, *parts: Expression) -> Choice:
    first, step, last = (part.constant for part in parts)
    if first is None or last is None or not step or not 0 <= (last - first) / step < STEP_LIMIT:
        reader.fail(
            f"a range with a step must be made of numbers, and hold 1 to {STEP_LIMIT:,} values.", place
        )
    return Choice(tuple((first + step * np.arange(int((last - first) / step + 1e-9) + 1)).tolist()))


def _choice(reader: Reader) -> Choice:
    values: list[float | str] = []
    while not values or reader.accept(","):
        place = reader.place
        if reader.kind == "text":
            quoted = reader.take()
            values.append(quoted[1:-1].replace("''", "'") if quoted[0] == "'" else quoted[1:-1])
        elif (number := reader.expression().constant) is not None:
            values.append(number)
        else:
            reader.fail("a set holds numbers, or text in quotes, as in {0,1} or {'row','col'}.", place)
    if not reader.accept("}"):
        reader.expected("',' or '}', as in {0,1}")
    return Choice(tuple(dict.fromkeys(values)))


def _computed(reader: Reader) -> Computed:
    """Take Octave source up to the next `;` outside brackets. Octave itself judges the rest."""
    start, end = reader.place + 1, len(reader.text)
    opened: list[re.Match[str]] = []
    pieces = []
    for match in _OCTAVE_PIECE.finditer(reader.text, start):
        piece = match.group()
        if piece == ";" and not opened:
            end = match.start()
            break
        if piece in _CLOSERS:
            opened.append(match)
        elif piece in _CLOSERS.values() and not (opened and _CLOSERS[opened.pop().group()] == piece):
            reader.fail(f"this '{piece}' closes no matching bracket.", match.start())
        elif piece == "," and not opened:
            reader.fail("items are separated by ';', not by ','.", match.start())
        if len(opened) > NESTING_LIMIT:
            reader.fail(f"brackets are nested more than {NESTING_LIMIT} deep. Use a helper.", match.start())
        pieces.append(reader.spelling(piece))
    if opened:
        reader.fail("this bracket is never closed.", opened[-1].start())
    reader.move_to(end)
    if not (source := "".join(pieces).strip()):
        reader.expected("an expression, as in X = [ones(m,1) A]")
    return Computed(source, tuple(dict.fromkeys(piece for piece in pieces if piece.isidentifier())))
