"""What a function's parameters can be, worked out from sample arguments and from the calls of it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from octave_compat.syntax import ParseError, parse
from octave_compat.syntax import nodes as n
from octave_compat.translate._code import Code, Refused, call
from octave_compat.translate._sizes import ONE, Size, Symbol, fresh
from octave_compat.translate._types import Kind, Layout, Type, join, shaped
from octave_compat.translate._usage import bare
from octave_compat.values import Handle, Value

Signature = list[Type]


@dataclass(frozen=True, eq=False)
class Closure:
    """A function that a handle can be, with the kinds of the scalars and arrays that it captured."""

    node: n.Lambda | n.Handle
    captured: tuple[tuple[str, Type], ...] = ()
    is_python: bool = False  # the caller supplies it, as a Python function that takes 1-D arrays

    @cached_property
    def _outline(self) -> Hashable:
        return (
            self.is_python,
            repr(self.node),
            tuple((name, known.kind, known.layout) for name, known in self.captured),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Closure) and self._outline == other._outline

    def __hash__(self) -> int:
        return hash(self._outline)


def handle_node(source: str) -> n.Lambda | n.Handle:
    match parse(source if source.lstrip().startswith("@") else f"@{source}").body:
        case [n.Evaluate(expression=expression)] if isinstance(
            found := bare(expression), n.Lambda | n.Handle
        ):
            return found
    raise ParseError(f"`{source}` is not a function handle. Write one like `@(x) x.^2`.")


def type_of(value: Value) -> Type:
    """The exact type of a sample value."""
    if isinstance(value, str):
        return Type(Kind.TEXT)
    if isinstance(value, dict):
        return Type(Kind.STRUCT, parts=frozenset(_parts(value)))
    if isinstance(value, Handle):
        captured = tuple(
            (name, generalise([[type_of(item)]], set())[0]) for name, item in value.captured.items()
        )
        return Type(Kind.HANDLE, closures=(Closure(handle_node(value.source), captured, is_python=True),))
    array = np.asarray(value)
    if array.dtype.kind in "iufc" and array.dtype not in (np.float64, np.complex128, np.int64):
        raise Refused(f"numbers of class {array.dtype.name.replace('float32', 'single')} are not supported")
    if array.ndim > 2 or array.dtype.kind not in "bifc":
        return Type(parts=frozenset(_parts(value) if array.dtype == object else ()))
    kind = {"b": Kind.BOOL, "c": Kind.COMPLEX}.get(array.dtype.kind, Kind.REAL)
    rows, columns = (*array.shape, 1, 1)[:2]
    known = shaped(kind, Size.of(rows), Size.of(columns))
    if known.is_scalar and kind is Kind.REAL and float(array.item()).is_integer():
        return replace(known, kind=Kind.INT, value=Size.of(int(array.item())))
    return known


def _parts(value: Value, place: str = "") -> Iterator[tuple[str, str]]:
    """What a caller's lists and 1-D arrays leave open. Places are written as for `ml.as_value`."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _parts(item, f"{place}.{name}")
    elif isinstance(value, np.ndarray) and value.dtype.kind != "U":
        yield place, "cell" if value.dtype == object else "numbers"
        if value.size > 1:
            yield place, "row" if value.shape == (1, value.size) else "tall"
        for item in value.flat if value.dtype == object else ():
            yield from _parts(item, f"{place}{{}}")


def generalise(calls: Sequence[Sequence[Type]], integers: set[int]) -> Signature:
    """The types that cover all these calls. Sizes that agree in every call get one symbol.

    Only the parameters at the positions in `integers` may be held as integers.
    """
    symbols: dict[Hashable, Size] = {}
    return [
        _parameter([call[position] for call in calls if position < len(call)], position in integers, symbols)
        for position in range(max(map(len, calls)))
    ]


def _parameter(given: list[Type], may_be_integer: bool, symbols: dict[Hashable, Size]) -> Type:
    def common(sizes: list[Size], most: int) -> Size:
        floors = [size.floor for size in sizes if size.floor is not None]
        return fresh(min(most, *floors) if len(floors) == len(sizes) else None, vague=False)

    def dimension(sizes: list[Size]) -> Size:
        return ONE if set(sizes) == {ONE} else symbols.setdefault(tuple(sizes), common(sizes, 2))

    joined = reduce(join, given)
    if not joined.is_number:
        parts = frozenset().union(*(item.parts for item in given))
        return Type(joined.kind, closures=joined.closures, parts=parts)
    known = shaped(
        joined.kind, dimension([item.rows for item in given]), dimension([item.columns for item in given])
    )
    # Samples have numbers for sizes. Calls in the code that pass now a scalar, now a vector, pass no matrix.
    from_code = any(item.count.constant is None for item in given)
    if (
        known.layout is Layout.MATRIX
        and from_code
        and all(item.layout is not Layout.MATRIX for item in given)
    ):
        known = replace(known, layout=Layout.ANY)
    if known.kind is not Kind.INT:
        return known
    if not (may_be_integer and known.is_scalar):
        return replace(known, kind=Kind.REAL)
    values = [item.value or fresh(None) for item in given]
    value = common(values, 1)
    if len(set(values)) > 1:  # one number that happens to equal a size says nothing of other calls
        value = symbols.setdefault(tuple(values), value)
    return replace(known, value=value, python=True)


def fits(argument: Type, parameter: Type, *, checked: bool) -> bool:
    """Whether a call needs no wider signature. A function whose arguments are `checked` settles any doubt."""
    if parameter.kind is Kind.HANDLE and argument.kind is Kind.HANDLE:
        return not parameter.closures or (
            bool(argument.closures) and set(argument.closures) <= set(parameter.closures)
        )
    if not (argument.is_number and parameter.is_number):
        is_doubtful = checked and argument.kind is Kind.UNKNOWN and parameter.is_number
        return is_doubtful or parameter.kind in (Kind.UNKNOWN, argument.kind)
    if not _converts(argument, parameter.kind, checked):
        return False
    pairs = [(argument.rows, parameter.rows), (argument.columns, parameter.columns)]
    if any(wanted == ONE and size != ONE and not (checked and size.vague) for size, wanted in pairs):
        return False
    if checked:
        pairs = [(size, wanted) for size, wanted in pairs if size.constant is not None]
    elif parameter.value:
        pairs.append((argument.value or fresh(None), parameter.value))
    return all(wanted.floor is None or size.at_least(wanted.floor) for size, wanted in pairs)


def _converts(argument: Type, wanted: Kind, checked: bool) -> bool:
    if argument.kind is wanted or wanted is Kind.BOOL:
        return argument.kind is wanted
    if argument.kind is Kind.COMPLEX:  # of no known shape, it is an anonymous function's parameter
        return checked and argument.rows.vague
    return checked or (argument.kind is not Kind.BOOL and wanted is not Kind.INT)


def bind(signature: Signature, arguments: Sequence[Type]) -> tuple[dict[Symbol, Size], bool]:
    """What each symbol of the signature is in this call, and whether the sizes that should agree provably do."""
    bound: dict[Symbol, Size] = {}
    agree = True
    for parameter, argument in zip(signature, arguments, strict=False):
        pairs = [(parameter.rows, argument.rows), (parameter.columns, argument.columns)]
        for wanted, size in [*pairs, (parameter.value, argument.value)] if parameter.is_number else []:
            if wanted and wanted.symbol and size and argument.is_number:
                agree &= bound.setdefault(wanted.symbol, size) == size
    return bound, agree


def instantiate(result: Type, bound: dict[Symbol, Size]) -> Type:
    """A function's result in the caller's terms. `bound` gains a new symbol for each of the function's own."""

    def local(size: Size) -> Size:
        for symbol in size.symbols - bound.keys():
            bound[symbol] = fresh(symbol.low.floor if symbol.low else None)
        return size.substitute(bound)

    value = result.value and local(result.value)
    return replace(
        result,
        rows=local(result.rows),
        columns=local(result.columns),
        value=value,
        top=None,
        unsure=False,
        closures=(),
    )


def data_type(value: Value) -> Type:
    """The type of a variable in a data file, which may be replaced by one with more or fewer rows."""
    return generalise([[type_of(value)]], set())[0]


_CONVERTERS = {Layout.SCALAR: "scalar", Layout.COLUMN: "column", Layout.ROW: "row", Layout.MATRIX: "matrix"}


def _always(known: Type, held: str, other: str) -> list[str]:
    return sorted(place for place, what in known.parts if what == held and (place, other) not in known.parts)


def converted(text: str, known: Type) -> Code:
    """A value from outside, checked and brought into its layout."""
    if known.kind in (Kind.TEXT, Kind.HANDLE):
        return Code(text, known)
    if not known.is_number:
        places = {"rows": _always(known, "row", "tall"), "cells": _always(known, "cell", "numbers")}
        options = [f"{name}={[text + place for place in found]}" for name, found in places.items() if found]
        return call("ml.as_value", text, *options, known=replace(known, parts=frozenset()))
    if known.kind is Kind.INT:
        return call("ml.as_int", text, known=known)
    kind = {Kind.BOOL: ["bool"], Kind.COMPLEX: ["complex"]}.get(known.kind, [])
    if known.layout is Layout.ANY:
        return call("ml.as_value", call("ml.as_array", text, *kind, known=known), known=known)
    return call(f"ml.as_{_CONVERTERS[known.layout]}", text, *kind, known=known)
