"""Ranges, and arrays written in brackets."""

import math
from dataclasses import replace

from octave_compat.translate._code import (
    EMPTY,
    Code,
    as_any,
    as_float,
    as_int,
    call,
    firm,
    helper,
    infix,
    plus,
    string,
    without_integers,
)
from octave_compat.translate._sizes import ONE, ZERO, Size, fresh
from octave_compat.translate._types import Kind, Layout, Type, common_kind, integer, shaped


def range_(first: Code, step: Code, last: Code) -> Code:
    """`first:step:last`. A range of integers keeps its parts, for loops and slices to use."""
    bounds = (first, step, last)
    given = bounds if step.literal != 1 else (first, last)
    if not all(code.type.is_real for code in bounds):
        is_numbers = first.type.is_number or last.type.is_number  # and not a range of letters
        return helper("colon", *given, known=Type(Kind.REAL if is_numbers else Kind.UNKNOWN, rows=ONE))
    rising = step.type.bounds[0] > 0
    integers = first.type.is_whole and step.type.is_whole and step.type.never_zero
    integers &= all(code.type.is_scalar for code in bounds) and last.literal != math.inf
    if integers and not last.type.is_whole and first.literal == step.literal == 1:
        last = call("ml.range_end", last, known=integer(fresh(None)))
    if not (integers and last.type.is_whole):
        low = first.type.bounds[0] if rising else -math.inf
        return firm(helper("colon", *given, known=Type(Kind.REAL, rows=ONE, low=low)))
    first, step, last = (_valued(as_int(code)) for code in (first, step, last))
    least, most = (first, last) if rising else (last, first)
    known = shaped(Kind.INT, ONE, _length(least, step, most), low=least.type.bounds[0], top=most.type.value)
    if known.is_scalar:
        return first
    code = call("np.arange", *range_arguments(first, step, last), known=known)
    return replace(code, origin="range", parts=(first, step, last))


def _valued(code: Code) -> Code:
    return code if code.type.value else code.typed(value=fresh(None))


def _length(least: Code, step: Code, most: Code) -> Size:
    assert least.type.value and most.type.value
    span = most.type.value - least.type.value + 1
    if step.literal in (1, -1) and span.at_least(0):
        return span
    return fresh(1 if span.at_least(1) else 0)


def range_arguments(first: Code, step: Code, last: Code, shift: int = 0) -> list[Code]:
    """The arguments of Python's `range` for these integers, each less `shift`."""
    start, stop = plus(first, -shift), plus(last, (1 if step.type.bounds[0] > 0 else -1) - shift)
    if step.literal != 1:
        return [start, stop, step]
    return [stop] if start.literal == 0 else [start, stop]


def brackets(rows: list[list[Code]]) -> Code:
    """`[a, b; c, d]`."""
    items = [code for row in rows for code in row]
    if not items:
        return EMPTY
    if len(items) == 1 and items[0].origin != "spread":
        return items[0]
    if len(rows) == 1 and all(code.type.kind is Kind.TEXT for code in items):
        return _joined_text(items)
    if all(code.type.is_scalar and code.type.is_number for code in items) and len(set(map(len, rows))) == 1:
        return _of_scalars(rows)
    return _stack([_stack(row, vertical=False) for row in rows], vertical=True)


def _joined_text(items: list[Code]) -> Code:
    if all(code.literal is not None for code in items):
        return string("".join(code.literal for code in items))
    total = items[0]
    for code in items[1:]:
        total = infix(total, "+", code, Type(Kind.TEXT))
    return total


def _element_type(items: list[Code]) -> Type:
    kinds = {code.type.kind for code in items}
    kind = common_kind(*kinds)
    if kinds <= {Kind.BOOL, Kind.INT}:
        kind = Kind.INT if Kind.INT in kinds else Kind.BOOL
    low, high = min(code.type.bounds[0] for code in items), max(code.type.bounds[1] for code in items)
    tops = [code.type.value or code.type.top for code in items]
    top = max(tops, key=lambda size: size.constant or 0) if all(tops) else None  # type: ignore[union-attr]
    if top and not all(size and top.at_least(size) for size in tops):
        top = None
    return Type(kind, low=low, high=high, top=top, whole=all(code.type.is_whole for code in items))


def _of_scalars(rows: list[list[Code]]) -> Code:
    items = [code for row in rows for code in row]
    known = _element_type(items).resized(Size.of(len(rows)), Size.of(len(rows[0])))
    lists = [items] if known.is_vector else rows
    texts = ["[" + ", ".join(map(str, row)) + "]" for row in lists]
    text = texts[0] if known.is_vector else "[" + ", ".join(texts) + "]"
    code = replace(call("np.array", text, known=known), origin="list", parts=tuple(items))
    return (
        code
        if _has_doubles(items, known)
        else replace(code, text=f"np.array({text}, dtype=float)", origin="")
    )


def _has_doubles(items: list[Code], known: Type) -> bool:
    """Whether NumPy will choose the right dtype: a real scalar may be held as a Python int."""
    if known.kind is not Kind.REAL:
        return True
    return any(c.type.kind is Kind.REAL and (not c.type.python or c.literal is not None) for c in items)


def _stack(items: list[Code], vertical: bool) -> Code:
    if len(items) == 1 and items[0].origin != "spread":
        return items[0]
    name = "vertcat" if vertical else "horzcat"
    if not all(code.type.is_number for code in items):
        return helper(name, *items, known=Type())
    element = _element_type(items)
    widths = [code.type.columns if vertical else code.type.rows for code in items]
    lengths = [code.type.rows if vertical else code.type.columns for code in items]
    # MATLAB passes over empty blocks that do not fit.
    if len(set(widths)) > 1 and not all(code.type.count.at_least(1) for code in items):
        return helper(
            name, *map(without_integers, items), known=replace(element, kind=_library_kind(element))
        )
    width, length = ONE if ONE in widths else widths[0], sum(lengths, ZERO)
    known = element.resized(*((length, width) if vertical else (width, length)))
    blocks = [firm(code) for code in items]
    if width == ONE and set(widths) == {ONE}:
        function = "np.hstack" if any(code.type.is_scalar for code in blocks) else "np.concatenate"
    elif vertical:
        function = "np.vstack"
        blocks = [code if code.type.layout is Layout.ROW else as_any(code) for code in blocks]
        known = replace(known, layout=Layout.MATRIX)
    else:
        function = "np.column_stack"
        blocks = [code if code.type.layout is Layout.COLUMN else as_any(code) for code in blocks]
        known = replace(known, layout=Layout.MATRIX)
    if known.is_scalar:
        return helper(name, *map(without_integers, items), known=replace(known, kind=_library_kind(element)))
    code = call(function, "[" + ", ".join(map(str, blocks)) + "]", known=known)
    return (
        code if _has_doubles(items, known) else as_float(code.typed(kind=Kind.INT)).typed(whole=known.whole)
    )


def _library_kind(element: Type) -> Kind:
    return Kind.UNKNOWN if element.kind is Kind.INT else element.kind


def cell_array(rows: list[list[Code]]) -> Code:
    lists = ["[" + ", ".join(as_any(without_integers(code)).text for code in row) + "]" for row in rows]
    return call("ml.cell_array", *lists, known=Type())
