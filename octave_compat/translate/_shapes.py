"""Builtins that measure, make and reshape arrays."""

from dataclasses import replace

from octave_compat.translate._code import (
    Code,
    as_int,
    call,
    constant,
)
from octave_compat.translate._operators import binary
from octave_compat.translate._rules import CONSTANTS, Rules
from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._subscripts import extent
from octave_compat.translate._types import Kind, Layout, Type, integer, shaped

rules = Rules()


@rules("size", "numel", "length", "rows", "columns", "isempty")
def _size(name: str, arguments: list[Code]) -> Code | None:
    x, *rest = arguments
    known = x.type
    if not (known.is_number or (known.kind is Kind.TEXT and name in ("numel", "length", "isempty"))):
        return None
    if rest:
        return (
            extent(x, rest[0].literal - 1)
            if name == "size"
            and len(rest) == 1
            and rest[0].literal in (1, 2)
            and rest[0].type.kind is Kind.INT
            else None
        )
    if name == "size":
        parts = (extent(x, 0), extent(x, 1))
        code = Code(f"np.array([{parts[0]}, {parts[1]}])", shaped(Kind.INT, ONE, Size.of(2), low=0))
        return replace(code, origin="size", parts=(*parts, x))
    if name in ("rows", "columns"):
        return extent(x, int(name == "columns"))
    if name == "isempty":
        return (
            binary("==", extent(x, None), constant(0)) if known.is_array or known.kind is Kind.TEXT else None
        )
    if name == "numel" or known.kind is Kind.TEXT or ONE in (known.rows, known.columns):
        return extent(x, None)
    if known.layout is Layout.MATRIX and known.rows == known.columns:
        return call("len", x, known=integer(known.rows))
    return None


def _sizes(arguments: list[Code]) -> list[Code] | None:
    """The two sizes that `zeros(n)`, `zeros(m, n)` or `zeros(size(x))` ask for."""
    if len(arguments) == 1:
        (only,) = arguments
        arguments = (
            list(only.parts[:2])
            if only.origin == "size"
            else list(only.parts)
            if only.origin == "list"
            else [only] * 2
        )
    if len(arguments) != 2 or not all(code.type.is_scalar and code.type.is_real for code in arguments):
        return None
    first = _natural(arguments[0])
    return [first, first if arguments[0] is arguments[1] else _natural(arguments[1])]


def _natural(code: Code) -> Code:
    is_variable = code.text.isidentifier()
    code = as_int(code)
    value = code.type.value or fresh(None)
    if value.at_least(0) or (value.symbol and is_variable):  # else MATLAB takes a negative size for 0
        return code.typed(value=value)
    return call("max", code, 0, known=integer(fresh()))


def _shape(sizes: list[Code]) -> tuple[str, Type]:
    rows, columns = (code.type.value or fresh() for code in sizes)
    known = shaped(Kind.REAL, rows, columns)
    if known.is_vector:
        return sizes[known.layout is Layout.ROW].text, known
    return f"({sizes[0]}, {sizes[1]})", known


@rules("zeros", "ones", "true", "false", "NaN", "nan", "Inf", "inf")
def _filled(name: str, arguments: list[Code]) -> Code | None:
    if not (sizes := _sizes(arguments)):
        return None
    fill = CONSTANTS.get(name) or constant(float(name == "ones"))
    shape, known = _shape(sizes)
    known = fill.type.resized(known.rows, known.columns)
    if known.is_scalar:
        return fill

    def made(shape: str, known: Type) -> Code:
        is_full = name not in ("zeros", "ones")
        return (
            call("np.full", shape, fill, known=known) if is_full else call(f"np.{name}", shape, known=known)
        )

    like = arguments[0].parts[2] if arguments[0].origin == "size" else None
    if like and like.type.layout is known.layout and like.text.isidentifier():
        shape = f"{like}.shape"
    if not known.is_vector:
        return made(shape, known)
    whole = made(f"({sizes[0]}, {sizes[1]})", replace(known, layout=Layout.MATRIX))
    return replace(made(shape, known), origin="ravel", parts=(whole,))


@rules("eye")
def _eye(_name: str, arguments: list[Code]) -> Code | None:
    if not (sizes := _sizes(arguments)):
        return None
    known = replace(_shape(sizes)[1], layout=Layout.MATRIX, low=0, high=1, whole=True)
    return call("np.eye", *(sizes[:1] if sizes[0] is sizes[1] else sizes), known=known)


@rules("reshape")
def _reshape(_name: str, arguments: list[Code]) -> Code | None:
    x, *rest = arguments
    if len(rest) == 2 and [code.origin for code in rest].count("empty") == 1:
        rest = [Code("-1", integer(fresh())) if code.origin == "empty" else code for code in rest]
    sizes = _sizes(rest) if rest and (len(rest) > 1 or not rest[0].type.is_scalar) else None
    if not sizes or not x.type.is_number or x.type.is_scalar:
        return None
    text, known = _shape(sizes)
    if known.is_scalar:
        return None
    known = x.type.resized(known.rows, known.columns)
    if x.type.is_array:
        return x.view(f'{x.atom}.reshape({text}, order="F")', known)
    return x.view(f'np.reshape({x}, {text}, order="F")', known)


@rules("linspace")
def _linspace(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) not in (2, 3) or not all(
        code.type.is_scalar and code.type.is_real for code in arguments
    ):
        return None
    count = as_int(arguments[2]) if len(arguments) == 3 else constant(100)
    if not (count.type.value and count.type.value.at_least(2)):  # one point is the last, not the first
        return None
    return call("np.linspace", *arguments[:2], count, known=shaped(Kind.REAL, ONE, count.type.value))
