"""Polynomials, as rows of coefficients from the highest power down, and convolution."""

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    along,
    flat,
    is_vector,
    matrix,
    numbers,
    option,
    oriented,
    outputs,
    quiet,
    result,
    scalar,
    two_dimensional,
    whole,
)
from ._errors import MatlabError, Unsupported


def _coefficients(name: str, p: Value) -> Array:
    a = numbers(p)
    if a.size and not is_vector(a):
        raise MatlabError(f"{name}: the argument must be a vector")
    return flat(a)


@quiet
def polyval(p: Value, x: Value) -> Value:
    a, coefficients = numbers(x), _coefficients("polyval", p)
    total = np.full(a.shape, coefficients[0] if coefficients.size else 0.0)
    for coefficient in coefficients[1:]:
        total = total * a + coefficient
    return result(total, x)


def polyfit(x: Value, y: Value, degree: Value) -> Value:
    from ._solve import solve

    a, b, n = numbers(x), numbers(y), whole(degree, "polyfit: N")
    if n < 0 or (a.shape != b.shape and not (is_vector(a) and is_vector(b) and a.size == b.size)):
        raise MatlabError("polyfit: X and Y must have the same number of points, and N be 0 or more")
    if a.size <= n:
        raise Unsupported("polyfit with fewer points than coefficients")
    q, r = np.linalg.qr(np.vander(flat(a), n + 1))
    return oriented(solve(r, q.conj().T @ flat(b).reshape(-1, 1)).T, x, y)


def roots(p: Value) -> Value:
    coefficients = _coefficients("roots", p)
    if not np.isfinite(coefficients).all():
        raise MatlabError("roots: inputs must not contain Inf or NaN")
    found = np.roots(coefficients)
    return result(found.reshape(-1, 1), p) if coefficients.any() else np.zeros((0, 0))


def poly(x: Value) -> Value:
    """The polynomial with these roots, or a square matrix's characteristic polynomial."""
    a = two_dimensional("poly", numbers(x))
    if a.size and not is_vector(a) and len(a) != a.shape[1]:
        raise MatlabError("poly: the argument must be a vector or a square matrix")
    return oriented(matrix(np.poly(flat(a) if is_vector(a) or not a.size else a)), x)


def polyder(p: Value) -> Value:
    coefficients = _coefficients("polyder", p)
    return oriented(matrix(np.polyder(coefficients) if coefficients.size > 1 else 0.0), p)


def polyint(p: Value, constant: Value = 0) -> Value:
    return oriented(matrix(np.polyint(_coefficients("polyint", p), k=scalar(constant, "polyint: K"))), p)


def _part(full: Array, shape: str, first: tuple[int, ...], second: tuple[int, ...]) -> Array:
    """The "same" or "valid" part of a full convolution of arrays with these shapes."""
    if shape == "full":
        return full
    pairs = zip(first, second, strict=True)
    return full[tuple(slice(n // 2, n // 2 + m) if shape == "same" else slice(n - 1, m) for m, n in pairs)]


def conv(x: Value, y: Value, shape: str = "full") -> Value:
    a, b = numbers(x), numbers(y)
    if not (is_vector(a) and is_vector(b) and a.size and b.size):
        raise MatlabError("conv: both arguments A and B must be vectors")
    shape = option("conv", shape, ("full", "same", "valid"))
    part = _part(np.convolve(flat(a), flat(b)), shape, (a.size,), (b.size,))
    leader = b if shape == "full" and b.size >= a.size else a
    return result(part.reshape((1, -1) if len(leader) == 1 else (-1, 1)), x, y)


def conv2(x: Value, y: Value, shape: str = "full") -> Value:
    from scipy.signal import convolve2d

    a, b = (two_dimensional("conv2", numbers(item)) for item in (x, y))
    if not a.size or not b.size:
        raise Unsupported("conv2 of an empty array")
    shape = option("conv2", shape, ("full", "same", "valid"))
    return result(_part(convolve2d(a, b), shape, a.shape, b.shape), x, y)


def deconv(y: Value, divisor: Value, *, nargout: int = 1) -> Value:
    """The quotient and the remainder of dividing one polynomial by another."""
    a, b = _coefficients("deconv", y), _coefficients("deconv", divisor)
    if not b.size or b[0] == 0:
        raise MatlabError("deconv: the divisor's first coefficient must not be 0")
    quotient = np.polydiv(a, b)[0] if a.size >= b.size else np.zeros(1)
    remainder = a - np.convolve(quotient, b) if a.size >= b.size else a
    shape = (1, -1) if len(matrix(y)) == 1 else (-1, 1)
    return outputs("deconv", nargout, *(result(part.reshape(shape), y) for part in (quotient, remainder)))


def filter(b: Value, a: Value, x: Value) -> Value:
    from scipy.signal import lfilter

    top, bottom = _coefficients("filter", b), _coefficients("filter", a)
    if not top.size or not bottom.size or bottom[0] == 0:
        raise MatlabError("filter: the first element of A must be nonzero")
    signal, axis = along("filter", numbers(x), None)
    return result(lfilter(top, bottom, signal, axis) if signal.size else signal, x)
