"""Builtins that NumPy does as MATLAB does for the types at hand. A rule returns None to leave it to the library."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from octave_compat.translate._code import (
    Code,
    as_float,
    as_int,
    boolean,
    call,
    constant,
    firm,
    infix,
    plus,
    string,
)
from octave_compat.translate._operators import NAMES, binary, broadcast, negation, transposed
from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._subscripts import extent
from octave_compat.translate._types import Kind, Layout, Type, common_kind, integer, scalar, shaped

Rule = Callable[[str, list[Code]], Code | None]
_RULES: dict[str, Rule] = {}
OPERATORS = {name.rstrip("_"): symbol for symbol, name in NAMES.items()}


def _named_number(text: str, value: float) -> Code:
    return Code(text, scalar(Kind.REAL, low=value, high=value, python=True))


CONSTANTS = {
    "pi": _named_number("np.pi", math.pi),
    "e": _named_number("np.e", math.e),
    "eps": _named_number("np.finfo(float).eps", float(np.finfo(float).eps)),
    "true": boolean(True),
    "false": boolean(False),
    **dict.fromkeys(["Inf", "inf"], constant(math.inf)),
    **dict.fromkeys(["NaN", "nan", "NA"], Code("np.nan", scalar(Kind.REAL, python=True))),
    **dict.fromkeys("ijIJ", constant(1j)),
    "stdout": constant(1),
    "stderr": constant(2),
}


def native(name: str, arguments: list[Code]) -> Code | None:
    if not arguments:
        return CONSTANTS.get(name)
    rule = _RULES.get(name)
    return rule(name, arguments) if rule and not any(code.origin == "spread" for code in arguments) else None


def _rule(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


@_rule(*OPERATORS)
def _operator(name: str, arguments: list[Code]) -> Code | None:
    return binary(OPERATORS[name], *arguments) if len(arguments) == 2 else None


@_rule("not", "transpose", "double")
def _unary(name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not x.type.is_number:
        return None
    return negation(x) if name == "not" else transposed(x, False) if name == "transpose" else as_float(x)


@_rule("size", "numel", "length", "rows", "columns", "isempty")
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


@_rule("zeros", "ones", "true", "false", "NaN", "nan", "Inf", "inf")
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


@_rule("eye")
def _eye(_name: str, arguments: list[Code]) -> Code | None:
    if not (sizes := _sizes(arguments)):
        return None
    known = replace(_shape(sizes)[1], layout=Layout.MATRIX, low=0, high=1, whole=True)
    return call("np.eye", *(sizes[:1] if sizes[0] is sizes[1] else sizes), known=known)


@_rule("reshape")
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


@_rule("linspace")
def _linspace(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) not in (2, 3) or not all(
        code.type.is_scalar and code.type.is_real for code in arguments
    ):
        return None
    count = as_int(arguments[2]) if len(arguments) == 3 else constant(100)
    if not (count.type.value and count.type.value.at_least(2)):  # one point is the last, not the first
        return None
    return call("np.linspace", *arguments[:2], count, known=shaped(Kind.REAL, ONE, count.type.value))


_UFUNCS = {"exp": (0, math.inf), "sin": (-1, 1), "cos": (-1, 1), "tanh": (-1, 1), "cosh": (1, math.inf)}
_UFUNCS |= dict.fromkeys(["tan", "sinh", "expm1"], (-math.inf, math.inf))


@_rule(*_UFUNCS, "atan", "abs", "real", "imag", "floor", "ceil", "fix", "sign", "isnan", "isinf", "isfinite")
def _ufunc(name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not x.type.is_number:
        return None
    x = as_float(x) if x.type.kind is Kind.BOOL else x
    known, (low, high) = x.type, x.type.bounds
    if name.startswith("is"):
        return call(f"np.{name}", x, known=known.holding(Kind.BOOL))
    if name == "abs":
        kind = Kind.INT if known.kind is Kind.INT else Kind.REAL
        result = known.holding(kind, low=0, whole=known.whole, python=known.python)
        return call("abs" if known.is_scalar else "np.abs", x, known=result)
    if name in ("real", "imag"):
        return x if known.is_real and name == "real" else _part(name, x)
    if name in _UFUNCS:
        low, high = _UFUNCS[name] if known.is_real else (-math.inf, math.inf)
        return call(f"np.{name}", x, known=known.holding(common_kind(known.kind), low=low, high=high))
    if not known.is_real:
        return None
    if name == "atan":
        return call("np.arctan", x, known=known.holding(Kind.REAL))
    if name != "sign" and known.is_whole:
        return x
    if name == "floor" and x.origin == "/" and known.is_scalar and (quotient := _quotient(*x.parts)):
        return quotient
    result = known.holding(Kind.REAL, whole=True, low=next(b for b in (1, 0, -math.inf) if b <= low))
    return call("np.trunc" if name == "fix" else f"np.{name}", as_float(x), known=result)


def _quotient(a: Code, b: Code) -> Code | None:
    if not (a.type.kind is b.type.kind is Kind.INT and b.type.bounds[0] >= 1):
        return None
    low, divisor = a.type.bounds[0], b.type.bounds[1]
    return infix(a, "//", b, integer(fresh(int(low // divisor), a.type.value) if low >= 0 else fresh(None)))


def _part(name: str, x: Code) -> Code:
    return x.view(f"np.{name}({as_float(x)})", x.type.holding(Kind.REAL, python=x.type.python))


@_rule("sqrt", "log", "log2", "log10")
def _root(name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not x.type.is_real:
        return None
    x = as_float(x) if x.type.kind is Kind.BOOL else x
    low = x.type.bounds[0]
    if low >= 0:
        least = min(low, 1) if name == "sqrt" else 0 if low >= 1 else -math.inf
        return call(f"np.{name}", x, known=x.type.holding(Kind.REAL, low=least))
    return call(f"np.emath.{name}", x, known=x.type.holding(Kind.COMPLEX)) if x.type.is_array else None


@_rule("mod")
def _mod(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) != 2 or not all(code.type.kind is Kind.INT or code.type.whole for code in arguments):
        return None
    a, b, shape = broadcast(*arguments)
    if b.type.bounds[0] <= 0:
        return None
    kind = Kind.INT if a.type.kind is b.type.kind is Kind.INT else Kind.REAL
    return infix(a, "%", b, shape.holding(kind, whole=True, low=0, python=shape.python))


@_rule("sum", "mean", "prod", "any", "all", "cumsum")
def _reduction(name: str, arguments: list[Code]) -> Code | None:
    x, *rest = arguments
    if (
        not rest
        and (x.origin == "flat" or x.origin == name)
        and name != "cumsum"
        and (name != "mean" or x.origin == "flat")
    ):
        return _reduced(name, x.parts[0], None)
    x = firm(x) if x.type.is_array else x
    if not x.type.is_array or len(rest) > 1 or (rest and rest[0].literal not in (1, 2)):
        return None
    if name in ("any", "all") and x.type.kind is not Kind.BOOL:
        return None
    axis = int(rest[0].literal) - 1 if rest else None
    if x.type.is_vector:
        return _reduced(name, x, None) if axis in (None, int(x.type.layout is Layout.ROW)) else None
    if axis is None and (x.type.rows.constant or 0) < 2:
        if name != "sum":
            return None
        columns = x.type.columns if x.type.rows.at_least(2) else fresh()
        known = Type(
            common_kind(x.type.kind), rows=ONE, columns=columns, low=0 if x.type.bounds[0] >= 0 else -math.inf
        )
        return replace(call("ml.sum", x, known=known), origin="sum", parts=(x,))
    return _reduced(name, x, axis or 0)


def _reduced(name: str, x: Code, axis: int | None) -> Code:
    x = as_float(x) if name == "prod" else x
    kind = common_kind(x.type.kind)
    if name in ("any", "all"):
        kind = Kind.BOOL
    elif name in ("sum", "cumsum") and x.type.kind in (Kind.BOOL, Kind.INT):
        kind = Kind.INT
    known = x.type.holding(kind, low=0 if x.type.bounds[0] >= 0 else -math.inf)
    if name != "cumsum":
        known = known.resized(known.rows if axis == 1 else ONE, known.columns if axis == 0 else ONE)
        if axis is not None:
            known = replace(known, layout=(Layout.ROW, Layout.COLUMN)[axis])
    return call(f"np.{name}", x, *([] if axis is None else [f"axis={axis}"]), known=known)


@_rule("max", "min")
def _extreme(name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) != 2 or not all(code.type.kind in (Kind.INT, Kind.REAL) for code in arguments):
        return None
    a, b, shape = broadcast(*arguments)
    if a.type.kind is b.type.kind is Kind.INT and shape.is_scalar:
        low = (max if name == "max" else min)(a.type.bounds[0], b.type.bounds[0])
        value = fresh(int(low) if math.isfinite(low) else None, b.type.value if name == "min" else None)
        return call(name, a, b, known=integer(value))
    # `fmax` passes over NaN, so only a bound that cannot be NaN holds.
    lows = [code.literal for code in (a, b) if code.literal is not None and name == "max"]
    low = max(lows, default=min(a.type.bounds[0], b.type.bounds[0]))
    a = as_float(a) if Kind.REAL not in (a.type.kind, b.type.kind) else a
    return call(
        f"np.f{name}",
        a,
        b,
        known=shape.holding(Kind.REAL, low=low, whole=a.type.is_whole and b.type.is_whole),
    )


@_rule("dot")
def _dot(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) != 2 or not all(
        code.type.is_vector and code.type.kind is Kind.REAL for code in arguments
    ):
        return None
    return infix(arguments[0], "@", arguments[1], scalar(Kind.REAL))


@_rule("find")
def _find(_name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not (x.type.is_vector and x.type.is_number):
        return None
    count = fresh(0, x.type.count)
    rows, columns = (count, ONE) if x.type.layout is Layout.COLUMN else (ONE, count)
    known = shaped(Kind.INT, rows, columns, low=0, top=x.type.count - 1)
    return plus(call("np.flatnonzero", x, known=known), 1)


@_rule("pinv")
def _pinv(_name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if (
        len(arguments) > 1
        or x.type.layout is not Layout.MATRIX
        or not x.type.is_number
        or not x.type.count.at_least(1)
    ):
        return None
    known = Type(common_kind(x.type.kind), Layout.MATRIX, x.type.columns, x.type.rows)
    return call("np.linalg.pinv", x, "rtol=None", known=known)  # None asks for MATLAB's tolerance


@_rule("strcmp")
def _strcmp(_name: str, arguments: list[Code]) -> Code | None:
    if [code.type.kind for code in arguments] != [Kind.TEXT] * 2:
        return None
    return infix(arguments[0], "==", arguments[1], scalar(Kind.BOOL, python=True))


def plain_format(code: Code) -> Code:
    """A format whose `\\n` and `\\t` are Python's escapes, where that means the same."""
    if not isinstance(code.literal, str):
        return code
    text = code.literal.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r")
    return code if "\\" in text or "\\\\" in code.literal else string(text)
