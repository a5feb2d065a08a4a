"""Elementwise functions, reductions and linear algebra that NumPy has."""

import math
from dataclasses import replace

from octave_compat.translate._code import (
    Code,
    as_float,
    call,
    firm,
    infix,
    plus,
)
from octave_compat.translate._operators import broadcast
from octave_compat.translate._rules import Rules
from octave_compat.translate._sizes import ONE, fresh
from octave_compat.translate._types import Kind, Layout, Type, common_kind, integer, scalar, shaped

rules = Rules()

_UFUNCS: dict[str, tuple[float, float]] = {
    "exp": (0, math.inf),
    "sin": (-1, 1),
    "cos": (-1, 1),
    "tanh": (-1, 1),
    "cosh": (1, math.inf),
}
_UFUNCS |= dict.fromkeys(["tan", "sinh", "expm1"], (-math.inf, math.inf))


@rules(*_UFUNCS, "atan", "abs", "real", "imag", "floor", "ceil", "fix", "sign", "isnan", "isinf", "isfinite")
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


@rules("sqrt", "log", "log2", "log10")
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


@rules("mod")
def _mod(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) != 2 or not all(code.type.kind is Kind.INT or code.type.whole for code in arguments):
        return None
    a, b, shape = broadcast(*arguments)
    if b.type.bounds[0] <= 0:
        return None
    kind = Kind.INT if a.type.kind is b.type.kind is Kind.INT else Kind.REAL
    return infix(a, "%", b, shape.holding(kind, whole=True, low=0, python=shape.python))


@rules("sum", "mean", "prod", "any", "all", "cumsum")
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


@rules("max", "min")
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


@rules("dot")
def _dot(_name: str, arguments: list[Code]) -> Code | None:
    if len(arguments) != 2 or not all(
        code.type.is_vector and code.type.kind is Kind.REAL for code in arguments
    ):
        return None
    return infix(arguments[0], "@", arguments[1], scalar(Kind.REAL))


@rules("find")
def _find(_name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not (x.type.is_vector and x.type.is_number):
        return None
    count = fresh(0, x.type.count)
    rows, columns = (count, ONE) if x.type.layout is Layout.COLUMN else (ONE, count)
    known = shaped(Kind.INT, rows, columns, low=0, top=x.type.count - 1)
    return plus(call("np.flatnonzero", x, known=known), 1)


@rules("pinv")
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
