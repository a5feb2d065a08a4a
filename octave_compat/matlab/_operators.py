"""MATLAB's operators under their function names. Logicals and text count as numbers."""

import math
import operator
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    REAL_SCALARS,
    aligned,
    logicals,
    matrix,
    narrowed,
    nonconformant,
    numbers,
    oriented,
    quiet,
    result,
    square,
    two_dimensional,
)
from ._errors import Unsupported

Binary = Callable[[Value, Value], Value]


def _arithmetic(symbol: str, operation: Binary) -> Binary:
    @quiet
    def on_arrays(x: Value, y: Value) -> Value:
        return result(operation(*aligned(f"operator {symbol}", numbers(x), numbers(y))), x, y)

    def apply(x: Value, y: Value) -> Value:
        # Python's floats are quickest, and agree with MATLAB's except in dividing by zero.
        if type(x) in REAL_SCALARS and type(y) in REAL_SCALARS and y:
            return np.float64(operation(float(x), float(y)))
        return on_arrays(x, y)

    apply.__doc__ = f"`x {symbol} y`."
    return apply


def _polar(a: Array) -> tuple[Array, Array]:
    """The keys by which Octave orders complex numbers: size, then angle in (-pi, pi]."""
    angle = np.angle(a)
    return np.hypot(a.real, a.imag), np.where(angle == -np.pi, np.pi, angle)


def _comparison(symbol: str, operation: Binary) -> Binary:
    def apply(x: Value, y: Value) -> Value:
        if type(x) in REAL_SCALARS and type(y) in REAL_SCALARS:
            return np.True_ if operation(x, y) else np.False_
        a, b = aligned(f"operator {symbol}", narrowed(numbers(x)), narrowed(numbers(y)))
        if symbol not in ("==", "!=") and "c" in (a.dtype.kind, b.dtype.kind):
            (a, a_angle), (b, b_angle) = _polar(a), _polar(b)
            return result(np.asarray(np.where(a == b, operation(a_angle, b_angle), operation(a, b))), x, y)
        return result(operation(a, b), x, y)

    apply.__doc__ = f"`x {symbol} y`."
    return apply


def _logical(symbol: str, operation: Binary) -> Binary:
    def apply(x: Value, y: Value) -> Value:
        if type(x) is type(y) is np.bool_:
            return operation(x, y)
        return result(operation(*aligned(f"operator {symbol}", logicals(x), logicals(y))), x, y)

    return apply


plus = _arithmetic("+", operator.add)
minus = _arithmetic("-", operator.sub)
times = _arithmetic(".*", operator.mul)
rdivide = _arithmetic("./", operator.truediv)
eq = _comparison("==", operator.eq)
ne = _comparison("!=", operator.ne)
lt = _comparison("<", operator.lt)
le = _comparison("<=", operator.le)
gt = _comparison(">", operator.gt)
ge = _comparison(">=", operator.ge)
and_ = _logical("&", operator.and_)
or_ = _logical("|", operator.or_)
xor = _logical("xor", operator.xor)


def ldivide(x: Value, y: Value) -> Value:
    return rdivide(y, x)


def not_(x: Value) -> Value:
    return ~x if type(x) is np.bool_ else result(~logicals(x), x)


def uminus(x: Value) -> Value:
    return np.float64(-float(x)) if type(x) in REAL_SCALARS else result(-numbers(x), x)


def uplus(x: Value) -> Value:
    return result(numbers(x), x)


def power(x: Value, y: Value) -> Value:
    """`x .^ y`: complex where a negative number meets a fractional power."""
    if type(x) in REAL_SCALARS and type(y) in REAL_SCALARS:
        try:
            return np.float64(math.pow(x, y))
        except (ValueError, OverflowError):
            pass  # complex or infinite
    return _array_power(x, y)


@quiet
def _array_power(x: Value, y: Value) -> Value:
    a, b = aligned("operator .^", numbers(x), numbers(y))
    if b.dtype == float and (fractional := b != np.floor(b)).any() and ((a.real < 0) & fractional).any():
        a = a.astype(complex)
    return result(a ** (b.item() if b.size == 1 else b), x, y)


def transpose(x: Value) -> Value:
    """`x.'`. A 1-D array becomes a column."""
    if type(x) in REAL_SCALARS or isinstance(x, dict):
        return x
    return oriented(two_dimensional("transpose", matrix(x)).T.copy(order="K"))


def ctranspose(x: Value) -> Value:
    """`x'`, which also conjugates."""
    return transpose(np.conj(x) if np.iscomplexobj(x) else x)


def mtimes(x: Value, y: Value) -> Value:
    """`x * y`."""
    if type(x) in REAL_SCALARS or type(y) in REAL_SCALARS:
        return times(x, y)
    a, b = numbers(x), numbers(y)
    if a.size == 1 or b.size == 1:
        return times(x, y)
    if a.ndim > 2 or b.ndim > 2 or a.shape[1] != len(b):
        raise nonconformant("operator *", a.shape, b.shape)
    with np.errstate(all="ignore"):
        return result(a @ b, x, y)


def mldivide(x: Value, y: Value) -> Value:
    r"""`x \ y`: the least-squares solution of least norm if `x` is singular or not square."""
    a, b = numbers(x), numbers(y)
    if a.size == 1:
        return rdivide(y, x)
    if a.ndim > 2 or b.ndim > 2 or len(a) != len(b):
        raise nonconformant("operator \\", a.shape, b.shape)
    from ._solve import solve

    return result(solve(a, b), x, y)


def mrdivide(x: Value, y: Value) -> Value:
    """`x / y`."""
    if type(y) in REAL_SCALARS or matrix(y).size == 1:
        return rdivide(x, y)
    a, b = numbers(x), numbers(y)
    if a.ndim > 2 or b.ndim > 2 or a.shape[1] != b.shape[1]:
        raise nonconformant("operator /", a.shape, b.shape)
    from ._solve import solve

    return result(solve(b.T, a.T).T, x, y)


def mpower(x: Value, y: Value) -> Value:
    """`x ^ y`."""
    if (type(x) in REAL_SCALARS and type(y) in REAL_SCALARS) or matrix(x).size == matrix(y).size == 1:
        return power(x, y)
    if 0 in (matrix(x).size, matrix(y).size):
        return np.zeros((0, 0))
    a, b = square("operator ^", x), square("operator ^", y)
    if a.size != 1 and b.size != 1:
        raise nonconformant("operator ^", a.shape, b.shape)
    if b.size != 1 or b.dtype != float or not b.item().is_integer():
        raise Unsupported("a matrix power whose exponent is not a whole number")
    if b.item() < 0:
        from ._solve import inverse

        a = inverse(a)
    with np.errstate(all="ignore"):
        return result(np.linalg.matrix_power(a, abs(int(b.item()))), x)
