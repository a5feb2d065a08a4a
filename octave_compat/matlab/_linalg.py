"""Norms, inverses and other measures of a matrix."""

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import (
    EPS,
    along,
    flat,
    is_omitted,
    is_vector,
    numbers,
    option,
    oriented,
    outputs,
    quiet,
    result,
    scalar,
    square,
    two_dimensional,
)
from ._errors import MatlabError, Unsupported


def _finite(name: str, x: Value) -> Array:
    a = two_dimensional(name, numbers(x))
    if not np.isfinite(a).all():
        raise MatlabError(f"{name}: the matrix must not contain Inf or NaN values")
    return a


def _order(name: str, p: Value) -> float:
    if isinstance(p, str):
        return {"inf": np.inf, "-inf": -np.inf, "fro": 2.0}[option(name, p, ("inf", "-inf", "fro"))]
    return scalar(p, f"{name}: P")


def _vector_norms(a: Array, p: float, axis: int) -> Array:
    sizes = np.abs(a)
    if p <= 0 or p in (1, np.inf):
        return np.linalg.norm(sizes, p, axis, keepdims=True)
    # Scaled, so that the powers neither overflow nor underflow.
    largest = sizes.max(axis, keepdims=True, initial=0)
    scale = np.ldexp(1.0, np.frexp(largest)[1] - 1)
    return scale * np.linalg.norm(sizes / scale, p, axis, keepdims=True)


@quiet
def norm(x: Value, p: Value = 2) -> Value:
    """A vector's p-norm; a matrix's 1, 2, Inf or "fro" norm."""
    a, order = two_dimensional("norm", numbers(x)), _order("norm", p)
    if not a.size:
        return np.float64(0)
    if is_vector(a) or (isinstance(p, str) and order == 2):
        if order == 2 and 1e-200 < (squares := np.vdot(a, a).real) < np.inf:
            return np.sqrt(squares)
        return _vector_norms(flat(a), order, 0)[0]
    if order not in (1, 2, np.inf):
        raise Unsupported(f"the {order:g}-norm of a matrix")
    return (
        np.linalg.norm(a, order) if np.isfinite(a).all() else np.abs(a).sum() * (np.nan if order == 2 else 1)
    )


@quiet
def vecnorm(x: Value, p: Value = None, dim: Value = None) -> Value:
    a, axis = along("vecnorm", numbers(x), dim)
    order = 2 if is_omitted(p) else scalar(p, "vecnorm: P")
    if a.shape in ((0, 1), (1, 0)) and order > 0 and dim is None:
        return np.float64(0) if a.shape == (0, 1) else np.zeros((1, 0))
    if order <= 0 or not a.size:
        raise Unsupported("vecnorm of an empty matrix, or with P below 0,")
    return result(_vector_norms(a, order, axis), x)


@quiet
def trace(x: Value) -> Value:
    return result(np.asarray(square("trace", x).trace()))


@quiet
def det(x: Value) -> Value:
    from ._solve import factor

    a = square("det", x)
    if not a.size:
        return np.float64(1)
    # The product of the pivots is exact for small whole numbers; NumPy's sum of logarithms is not.
    factors, pivots, _ = factor(a)
    swaps = np.count_nonzero(pivots != np.arange(len(a)))
    return result(np.asarray((-1) ** swaps * factors.diagonal().prod() + 0.0))


def inv(x: Value) -> Value:
    """The inverse. A singular matrix gives a warning and Inf."""
    from ._solve import inverse

    return oriented(inverse(square("inv", x)))


def rcond(x: Value) -> Value:
    from ._solve import factor

    a = square("rcond", x)
    return np.float64(factor(a)[2] if a.size else np.inf)


def _significant(a: Array, values: Array, tolerance: Value) -> int:
    """How many singular values are not rounding errors."""
    default = max(a.shape) * values.max(initial=0) * EPS
    return int((values > (default if tolerance is None else scalar(tolerance, "the tolerance"))).sum())


def pinv(x: Value, tolerance: Value = None) -> Value:
    a = _finite("pinv", x)
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    kept = _significant(a, s, tolerance or None)
    return oriented((vh[:kept].conj().T / s[:kept]) @ u[:, :kept].conj().T)


def rank(x: Value, tolerance: Value = None) -> int:
    a = _finite("rank", x)
    return _significant(a, np.linalg.svd(a, compute_uv=False), tolerance)


@quiet
def cond(x: Value, p: Value = 2) -> Value:
    a = _finite("cond", x)
    if not a.size:
        return np.float64(0)
    if isinstance(p, str) or p != 2:
        return norm(a, p) * norm(inv(a), p) if a.any() else np.float64(np.inf)
    s = np.linalg.svd(a, compute_uv=False)
    return s[0] / s[-1] if s[-1] else np.float64(np.inf)


def null(x: Value) -> Value:
    a = _finite("null", x)
    _, s, vh = _svd(a, full=True)
    basis = vh[_significant(a, s, None) :].conj().T
    return oriented(np.where(np.abs(basis) < EPS, 0, basis))


def _svd(a: Array, full: bool) -> tuple[Array, Array, Array]:
    from scipy import linalg

    # Octave's driver, which decides the signs of the singular vectors.
    return linalg.svd(a, full_matrices=full, lapack_driver="gesvd")


@quiet
def kron(first: Value, *others: Value) -> Value:
    a = two_dimensional("kron", numbers(first))
    for other in others:
        a = np.kron(a, two_dimensional("kron", numbers(other)))
    return result(a, first, *others)


def expm(x: Value) -> Value:
    from scipy import linalg

    return oriented(linalg.expm(_finite("expm", square("expm", x))))


def sqrtm(x: Value) -> Value:
    from scipy import linalg

    return oriented(linalg.sqrtm(_finite("sqrtm", square("sqrtm", x))))


def rref(x: Value, tolerance: Value = None, *, nargout: int = 1) -> Value:
    """The reduced row echelon form, by partial pivoting, and the pivot columns."""
    a = _finite("rref", x).copy()
    limit = EPS * max(a.shape) * norm(a, np.inf) if tolerance is None else scalar(tolerance, "rref: TOL")
    pivots: list[int] = []
    for column in range(a.shape[1]):
        row = len(pivots)
        if row == len(a):
            break
        best = row + int(np.abs(a[row:, column]).argmax())
        if abs(a[best, column]) <= limit:
            a[row:, column] = 0
            continue
        a[[row, best]] = a[[best, row]]
        pivot_row = a[row] / a[row, column]
        a -= np.outer(a[:, column], pivot_row)
        a[row] = pivot_row
        pivots.append(column + 1)
    return outputs("rref", nargout, oriented(a, x), oriented(np.array(pivots or np.zeros((0, 0)), dtype=int)))
