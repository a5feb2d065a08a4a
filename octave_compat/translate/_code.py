"""A Python expression with what is known of its value, and conversions between layouts and kinds."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._types import Kind, Layout, Type, integer, layout_for, scalar


class Refused(Exception):
    """Something that is not translated. The statement that holds it supplies the line."""

    def __init__(self, reason: str, line: int = 0):
        super().__init__(reason)
        self.reason, self.line = reason, line


class Binding(IntEnum):
    """Python's precedence."""

    LAMBDA = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARE = 4
    BIT_OR = 5
    BIT_AND = 6
    SUM = 7
    PRODUCT = 8
    SIGN = 9
    POWER = 10
    ATOM = 11


@dataclass(frozen=True)
class Code:
    text: str
    type: Type
    binding: Binding = Binding.ATOM
    shares: frozenset[str] = frozenset()  # variables whose memory it may share
    literal: Any = None  # the number or text, if it is written out
    origin: str = ""  # the operation that made it, where a later one can do better by knowing
    parts: tuple["Code", ...] = ()  # that operation's operands
    offset: int = 0  # with origin "offset": this is `parts[0] + offset`

    def __str__(self) -> str:
        return self.text

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        """The text, ready for `.name` or `[index]` to follow."""
        return f"({self.text})" if self.text[0].isdigit() else self.within(Binding.ATOM)

    def view(self, text: str, known: Type) -> "Code":
        return Code(text, known, shares=self.shares)

    def typed(self, **changes: Any) -> "Code":
        return replace(self, type=replace(self.type, **changes))


@dataclass(frozen=True)
class Outputs:
    """A Python expression that gives a tuple. `whole` is False if the tuple goes on past these types."""

    text: str
    types: list[Type]
    shares: frozenset[str] = frozenset()
    whole: bool = True
    may_coincide: bool = False  # two of the values may be one array


COLON = Code('":"', Type(), origin="colon")
EMPTY = Code("np.zeros((0, 0))", Type(Kind.REAL, Layout.MATRIX, Size.of(0), Size.of(0)), origin="empty")

_BINDINGS = {"or": Binding.OR, "and": Binding.AND, "|": Binding.BIT_OR, "&": Binding.BIT_AND}
_BINDINGS |= dict.fromkeys("+-", Binding.SUM) | dict.fromkeys(["*", "/", "//", "@", "%"], Binding.PRODUCT)


def infix(left: Code, symbol: str, right: Code, known: Type) -> Code:
    if symbol == "**":
        return Code(f"{left.within(Binding.ATOM)} ** {right.within(Binding.SIGN)}", known, Binding.POWER)
    binding = _BINDINGS.get(symbol, Binding.COMPARE)
    # Comparisons would chain, and `and` inside `or` reads better in parentheses.
    first = binding + (binding is Binding.COMPARE or (symbol == "or" and left.binding is Binding.AND))
    second = Binding.NOT if symbol == "or" else binding + 1
    text = f"{left.within(first)} {symbol} {right.within(second)}"
    return Code(text, known, binding, origin=symbol, parts=(left, right))


def assignment(place: str, value: Code, *, in_place: bool) -> str:
    """`place = value`, written with `+=` or its like if changing `place` in place is safe."""
    if in_place and value.parts and value.parts[0].text == place:
        if value.origin == "offset":
            return f"{place} {'+' if value.offset > 0 else '-'}= {abs(value.offset)}"
        if value.origin in ("+", "-", "*", "/"):
            return f"{place} {value.origin}= {value.parts[1]}"
    return f"{place} = {value}"


def call(function: str, *arguments: object, known: Type) -> Code:
    return Code(f"{function}({', '.join(map(str, arguments))})", known)


def constant(value: complex) -> Code:
    if isinstance(value, complex):
        return Code(repr(value), scalar(Kind.COMPLEX, python=True), literal=value)
    binding = Binding.SIGN if math.copysign(1, value) < 0 else Binding.ATOM
    if isinstance(value, int):
        known = replace(integer(Size.of(value)), low=value, high=value)
    else:
        known = scalar(Kind.REAL, low=value, high=value, whole=value.is_integer(), python=True)
    return Code(repr(value).replace("inf", "np.inf").replace("e-0", "e-"), known, binding, literal=value)


def boolean(value: bool) -> Code:
    return Code(str(value), scalar(Kind.BOOL, python=True), literal=value)


def string(value: str) -> Code:
    rows = Size.of(1 if value else 0)
    return Code(repr(value), Type(Kind.TEXT, Layout.ANY, rows, Size.of(len(value))), literal=value)


def split_offset(code: Code) -> tuple[Code, int]:
    return (code.parts[0], code.offset) if code.origin == "offset" else (code, 0)


def plus(code: Code, amount: int) -> Code:
    """An integer plus a constant, folded so that `x(i + 1)` becomes `x[i]`."""
    if code.literal is not None:
        return constant(int(code.literal) + amount)
    base, offset = split_offset(code)
    offset += amount
    low, high = code.type.low + amount, code.type.high + amount
    value, top = (size and size + amount for size in (code.type.value, code.type.top))
    known = replace(code.type, value=value, top=top, low=low, high=high)
    if offset == 0:
        return replace(base, type=known)
    total = infix(base, "+" if offset > 0 else "-", constant(abs(offset)), known)
    return replace(total, origin="offset", parts=(base,), offset=offset)


def as_float(code: Code) -> Code:
    """Logicals and integers as doubles; anything else as it is."""
    if code.type.kind not in (Kind.BOOL, Kind.INT):
        return code
    low, high = code.type.bounds
    known = replace(code.type, kind=Kind.REAL, value=None, whole=True, low=low, high=high)
    if code.literal is not None:
        return constant(float(code.literal))
    if known.is_scalar:
        return call("float", code, known=replace(known, python=True))
    if code.text.startswith(("np.arange(", "np.array(")) and code.origin in ("range", "list"):
        return replace(code, text=f"{code.text[:-1]}, dtype=float)", type=known, origin="")
    if known.layout is Layout.ANY:
        return call("ml.double", code, known=known)
    return Code(f"{code.atom}.astype(float)", known)


def without_integers(code: Code) -> Code:
    """An array of integers as doubles, before it goes where it could be assigned into or overflow."""
    return as_float(code) if code.type.kind is Kind.INT and not code.type.is_scalar else code


def as_int(code: Code) -> Code:
    """A real scalar or array that is about to be a size or an index, where MATLAB wants whole numbers too."""
    if code.type.kind is Kind.INT:
        return code
    if code.literal is not None and math.isfinite(code.literal):
        return constant(int(code.literal))
    if not code.type.is_scalar:
        return Code(f"{code.atom}.astype(int)", replace(code.type, kind=Kind.INT))
    low = code.type.bounds[0]
    value = fresh(math.floor(low) if abs(low) < 2**53 else None, code.type.top)
    return call("int", code, known=integer(value))


def as_any(code: Code) -> Code:
    """A value for code that does not know its shape: a vector gets its second dimension."""
    if not code.type.is_vector:
        return code
    if code.origin == "ravel":
        return code.parts[0]
    index = ":, None" if code.type.layout is Layout.COLUMN else "None, :"
    return code.view(f"{code.atom}[{index}]", replace(code.type, layout=Layout.MATRIX))


def firm(code: Code) -> Code:
    """Numbers whose shape is partly known, in the layout that suits the shape."""
    known = code.type
    layout = layout_for(known.rows, known.columns)
    if not known.is_number or layout is known.layout:
        return code
    if layout is Layout.MATRIX and not known.never_scalar and (known.rows.vague or known.columns.vague):
        return code
    return in_layout(code, layout)


def in_layout(code: Code, layout: Layout) -> Code:
    """`code` held in another way, which its shape must allow."""
    before = code.type.layout
    if layout is before:
        return code
    if layout is Layout.ANY or (layout is Layout.MATRIX and code.type.is_vector):
        return as_any(code)
    known = replace(code.type, layout=layout, value=None, python=False)
    if layout is Layout.SCALAR:
        return Code(f"np.ravel({code})[0]", replace(known, rows=ONE, columns=ONE))
    if layout is Layout.MATRIX:
        is_2d = before is Layout.ANY and known.never_scalar
        return code.view(code.within(Binding.ATOM) if is_2d else f"np.atleast_2d({code})", known)
    if code.type.is_vector:
        return replace(code, type=known)
    return replace(code.view(f"np.ravel({code})", known), origin="ravel", parts=(code,))


def helper(name: str, *arguments: Code, known: Type, keywords: str = "") -> Code:
    """A call of `octave_compat.matlab`, which returns new arrays, and scalars for 1x1."""
    is_scalar = known.rows == known.columns == ONE and known.is_number
    known = replace(known, layout=Layout.SCALAR if is_scalar else Layout.ANY)
    texts = ["[]" if code.origin == "empty" else as_any(code).text for code in arguments]
    return call(f"ml.{name}", *texts, *filter(None, [keywords]), known=known)


def copied(code: Code) -> Code:
    """A value that nothing else can change."""
    known = code.type
    if not code.shares or known.is_scalar or known.kind in (Kind.TEXT, Kind.HANDLE):
        return code
    is_object = known.layout is not Layout.ANY or known.kind is Kind.STRUCT
    return Code(f"{code.atom}.copy()" if is_object else f"copy({code})", known)
