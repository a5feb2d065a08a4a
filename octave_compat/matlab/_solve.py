"""Linear systems, with Octave's answers where the matrix is singular."""

import warnings

import numpy as np
from scipy.linalg import LinAlgWarning, get_lapack_funcs

from octave_compat.values import Array

from ._arrays import EPS, quiet


def factor(a: Array) -> tuple[Array, Array, float]:
    """The LU factors of a square matrix, its pivots, and the reciprocal of its condition number."""
    getrf, gecon = get_lapack_funcs(("getrf", "gecon"), (a,))
    factors, pivots, zero_pivot = getrf(a)
    size = np.abs(a).sum(axis=0).max()
    if zero_pivot or not np.isfinite(size):
        return factors, pivots, np.nan if np.isnan(size) else 0.0
    return factors, pivots, gecon(factors, size)[0]


def _warn_singular() -> None:
    warnings.warn("matrix singular to machine precision", LinAlgWarning, stacklevel=4)


@quiet
def solve(a: Array, b: Array) -> Array:
    if not a.size or not b.size:
        return np.zeros((a.shape[1], b.shape[1]))
    if a.shape[0] == a.shape[1]:
        getrs, trtrs = get_lapack_funcs(("getrs", "trtrs"), (a, b))
        is_lower = not np.triu(a, 1).any()
        if a.diagonal().all() and (is_lower or not np.tril(a, -1).any()):
            return trtrs(a, b, lower=is_lower)[0]
        factors, pivots, rcond = factor(a)
        if rcond > EPS / 2:
            return getrs(factors, pivots, b)[0]
        _warn_singular()
    if not np.isfinite(a).all():
        return np.full((a.shape[1], b.shape[1]), np.nan if np.isnan(a).any() else 0.0)
    return np.linalg.lstsq(a, b, rcond=EPS / 2)[0]


@quiet
def inverse(a: Array) -> Array:
    if a.size <= 1:
        return 1 / a
    factors, pivots, rcond = factor(a)
    if rcond <= EPS / 2:
        _warn_singular()
    if rcond == 0:
        return np.full(a.shape, np.inf)
    (getri,) = get_lapack_funcs(("getri",), (a,))
    return getri(factors, pivots)[0]
