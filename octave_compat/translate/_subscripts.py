"""One subscript, from MATLAB's 1-based form to NumPy's."""

from dataclasses import dataclass
from typing import Literal

from octave_compat.translate._code import (
    Code,
    as_any,
    as_int,
    call,
    constant,
    firm,
    plus,
    split_offset,
)
from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._types import Kind, Layout, Type, integer


@dataclass(frozen=True)
class Subscript:
    form: Literal["one", "slice", "list", "mask"]
    text: str
    count: Size
    reach: Size | None  # no index is larger
    code: Code


def extent(target: Code, axis: int | None) -> Code:
    """The size of `target` along an axis counted from 0, or its number of elements."""
    known = target.type
    size = known.count if axis is None else (known.rows, known.columns)[axis]
    if known.kind is Kind.TEXT and axis is None:
        return call("len", target, known=integer(size if target.literal else fresh()))
    if not known.is_array:
        name, arguments = ("ml.numel", []) if axis is None else ("ml.size", [axis + 1])
        return (
            constant(1)
            if known.is_scalar
            else call(name, target, *arguments, known=integer(size if known.is_number else fresh()))
        )
    if known.layout is Layout.MATRIX:
        return Code(f"{target.atom}.size" if axis is None else f"{target.atom}.shape[{axis}]", integer(size))
    across = 1 if known.layout is Layout.COLUMN else 0
    return constant(1) if axis == across else call("len", target, known=integer(size))


def from_end(code: Code) -> int | None:
    """`k`, if `code` is `end + k`."""
    base, offset = split_offset(code)
    return offset if base.origin == "end" else None


def subscript(code: Code, size: Size) -> Subscript | None:
    """The NumPy form of an index into an axis of `size` elements, if it has one."""
    if code.origin == "colon":
        return Subscript("slice", ":", size, size, code)
    code = firm(code)
    known = code.type
    if known.kind is Kind.BOOL:
        fits = known.is_vector and known.count == size
        return Subscript("mask", code.text, fresh(), size, code) if fits else None
    if not known.is_real or not (known.is_scalar or known.is_vector):
        return None
    if known.is_scalar:
        code, offset = as_int(code), from_end(code)
        text = str(offset - 1) if offset is not None and offset <= 0 else plus(code, -1).text
        return Subscript("one", text, ONE, code.type.value, code)
    if code.origin == "range" and (text := _slice(*code.parts)):
        return Subscript("slice", text, known.count, known.top, code)
    if code.origin == "list":
        text = "[" + ", ".join(plus(as_int(item), -1).text for item in code.parts) + "]"
    else:
        text = plus(as_int(code), -1).text
    return Subscript("list", text, known.count, known.top, code)


def _slice(first: Code, step: Code, last: Code) -> str:
    if step.type.bounds[0] <= 0:
        if last.literal != 1 or (from_end(first) != 0 and first.type.bounds[0] < 1):
            return ""
        return f"{'' if from_end(first) == 0 else plus(first, -1)}::{step}"
    back = from_end(first)
    start = (
        ""
        if first.literal == 1
        else str(back - 1)
        if back is not None and back <= 0
        else plus(first, -1).text
    )
    if (back := from_end(last)) is not None and back <= 0:
        stop = str(back or "")
    else:
        # A negative stop would count from the end.
        stop = last.text if last.type.bounds[0] >= 0 else f"max({last}, 0)"
    return f"{start}:{stop}" + ("" if step.literal == 1 else f":{step}")


def for_helper(code: Code) -> Code:
    """A subscript as `ml.index` and `ml.assign` take it."""
    if (offset := from_end(code)) is not None:
        return plus(Code("ml.END", code.type), offset)
    if code.origin != "range":
        return as_any(code)
    first, step, last = map(for_helper, code.parts)
    if code.type.layout is Layout.COLUMN:
        return as_any(code)
    return call("ml.colon", *([first, last] if step.literal == 1 else [first, step, last]), known=Type())
