"""Functions of each element. Each is complex where Octave's is, and none warns."""

import math
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import EPS, REAL_SCALARS, aligned, matrix, narrowed, numbers, quiet, reals, result
from ._errors import MatlabError, Unsupported

Unary = Callable[[Value], Value]
_complex = complex  # this module hides the builtin


def _each(function: Unary, of_scalar: Callable[[float], float] | None = None) -> Unary:
    """A helper from a function of arrays. `of_scalar` is quicker, and raises wherever it would differ."""

    @quiet
    def of_array(x: Value) -> Value:
        return result(function(narrowed(numbers(x))), x)

    def apply(x: Value) -> Value:
        if of_scalar and type(x) in REAL_SCALARS:
            try:
                return np.float64(of_scalar(x))
            except (ValueError, OverflowError):
                pass
        return of_array(x)

    return apply


def _widened(function: Unary, low: float, high: float = math.inf, side: Unary = np.zeros_like) -> Unary:
    """A function that is complex outside [low, high]. The sign of `side` picks the side of its branch cut."""

    def apply(a: Array) -> Array:
        if a.dtype == _complex or ((a < low) | (a > high)).any():
            a = a.astype(_complex)
            a.imag = np.where(a.imag == 0, np.copysign(0.0, side(a.real)), a.imag)
            return np.where(np.isnan(a.real), a, function(a))
        return function(a)

    return apply


def _by_parts(function: Unary) -> Unary:
    def apply(a: Array) -> Array:
        if a.dtype == float:
            return function(a)
        parts = function(a.real).astype(_complex)
        parts.imag = function(a.imag)
        return parts

    return apply


def _real_only(name: str, function: Unary) -> Unary:
    return _each(lambda a: function(reals(a, name)))


def _round(a: Array) -> Array:
    # Adding a half first would round 0.49999999999999994 up.
    whole = np.trunc(a)
    return np.where(np.abs(a - whole) >= 0.5, whole + np.sign(a), whole)


def _round_scalar(x: float) -> float:
    whole = int(x)
    return math.copysign(math.fabs(whole) + (math.fabs(x - whole) >= 0.5), x)


def _sine_of_degrees(a: Array) -> Array:
    return np.where(a % 180 == 0, 0.0, np.sin(np.fmod(a, 360) / 180 * np.pi))


def _tangent_of_degrees(a: Array) -> Array:
    return np.select([a % 180 == 0, a % 90 == 0], [0.0, np.inf], np.tan(a / 180 * np.pi))


_asin = _widened(np.arcsin, -1, 1, np.negative)
_acos = _widened(np.arccos, -1, 1, np.negative)

abs = _each(np.abs, math.fabs)
sqrt = _each(_widened(np.sqrt, 0), math.sqrt)
exp = _each(np.exp, math.exp)
expm1 = _each(np.expm1, math.expm1)
log = _each(_widened(np.log, 0), math.log)
log2 = _each(_widened(np.log2, 0), math.log2)
log10 = _each(_widened(np.log10, 0), math.log10)
log1p = _each(_widened(np.log1p, -1), math.log1p)
sin = _each(np.sin, math.sin)
cos = _each(np.cos, math.cos)
tan = _each(np.tan, math.tan)
sec = _each(lambda a: 1 / np.cos(a))
csc = _each(lambda a: 1 / np.sin(a))
cot = _each(lambda a: 1 / np.tan(a))
asin = _each(_asin, math.asin)
acos = _each(_acos, math.acos)
atan = _each(np.arctan, math.atan)
sinh = _each(np.sinh, math.sinh)
cosh = _each(np.cosh, math.cosh)
tanh = _each(np.tanh, math.tanh)
sech = _each(lambda a: 1 / np.cosh(a))
asinh = _each(np.arcsinh, math.asinh)
acosh = _each(_widened(np.arccosh, 1), math.acosh)
atanh = _each(_widened(np.arctanh, -1, 1), math.atanh)
sind = _real_only("sind", _sine_of_degrees)
cosd = _real_only("cosd", lambda a: _sine_of_degrees(a + 90))
tand = _real_only("tand", _tangent_of_degrees)
asind = _each(lambda a: _asin(a) * 180 / np.pi)
acosd = _each(lambda a: _acos(a) * 180 / np.pi)
atand = _each(lambda a: np.arctan(a) * 180 / np.pi)
deg2rad = _each(lambda a: a * (np.pi / 180))
rad2deg = _each(lambda a: a * (180 / np.pi))
cbrt = _real_only("cbrt", np.cbrt)
floor = _each(_by_parts(np.floor), math.floor)
ceil = _each(_by_parts(np.ceil), math.ceil)
fix = _each(_by_parts(np.trunc), int)
round = _each(_by_parts(_round), _round_scalar)
sign = _each(np.sign)
real = _each(np.real)
imag = _each(lambda a: a.imag.copy())
conj = _each(np.conj)
angle = _each(np.angle)
arg = angle
double = _each(np.asarray, float)
isnan = _each(np.isnan)
isinf = _each(np.isinf)
isfinite = _each(np.isfinite)


def _pairwise(name: str, function: Callable[[Array, Array], Array], x: Value, y: Value) -> Value:
    with np.errstate(all="ignore"):
        return result(function(*aligned(name, reals(x, name), reals(y, name))), x, y)


def _remainder(a: Array, b: Array, rounding: Unary, sign_of: Array) -> Array:
    quotient = a / b
    nearest = np.rint(quotient)
    # mod(0.3, 0.1) is 0: a fraction that divides within rounding counts as dividing.
    divides = (b != np.rint(b)) & (np.abs((quotient - nearest) / nearest) < EPS)
    left = np.where(divides, 0.0, a - b * rounding(quotient))
    return np.where(a == b, left, np.copysign(left, sign_of))


def _are_small_and_whole(x: Value, y: Value) -> bool:
    return type(x) in REAL_SCALARS and type(y) in REAL_SCALARS and _is_small(x) and _is_small(y)


def _is_small(x: float) -> bool:
    return -(2**52) < x < 2**52 and x == int(x)


def mod(x: Value, y: Value) -> Value:
    """The remainder with the sign of `y`; `mod(x, 0)` is `x`."""
    if _are_small_and_whole(x, y) and y:
        return np.float64(x % y)
    return _pairwise("mod", lambda a, b: np.where(b == 0, a, _remainder(a, b, np.floor, b)), x, y)


def rem(x: Value, y: Value) -> Value:
    """The remainder with the sign of `x`."""
    if _are_small_and_whole(x, y) and y:
        return np.float64(math.fmod(x, y))
    return _pairwise("rem", lambda a, b: _remainder(a, b, np.trunc, a), x, y)


def atan2(y: Value, x: Value) -> Value:
    return _pairwise("atan2", np.arctan2, y, x)


def atan2d(y: Value, x: Value) -> Value:
    return rad2deg(atan2(y, x))


def hypot(x: Value, y: Value) -> Value:
    return _pairwise("hypot", np.hypot, abs(x), abs(y))


def nthroot(x: Value, n: Value) -> Value:
    """The real root, exact where it is a whole number."""
    a, degree = reals(x, "nthroot"), reals(n, "nthroot")
    if degree.size != 1 or degree.item() == 0:
        raise MatlabError("nthroot: N must be a real nonzero scalar")
    if degree.item() % 2 != 1 and (a < 0).any():
        raise MatlabError("nthroot: N must be an odd integer if X contains negative values")
    with np.errstate(all="ignore"):
        root = np.sign(a + (a == 0)) * np.abs(a) ** (1 / degree.item())
        return result(np.where(np.rint(root) ** degree.item() == a, np.rint(root), root), x)


def complex(x: Value, y: Value = 0) -> Value:
    """`x + y*i`, which stays complex even where `y` is 0."""
    a, b = np.broadcast_arrays(*aligned("complex", reals(x, "complex"), reals(y, "complex")))
    joined = np.array(result(a, x, y), dtype=_complex)
    joined.imag = result(b, x, y)
    return joined[()]


def eps(x: Value = 1.0) -> Value:
    """The gap between `abs(x)` and the next larger double."""
    if isinstance(x, str) or matrix(x).dtype.kind == "b":
        raise Unsupported(f"eps of {x!r}")
    with np.errstate(all="ignore"):
        return result(np.spacing(np.abs(reals(x, "eps"))), x)
