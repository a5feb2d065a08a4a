"""Preparing features: polynomial terms, and a common scale."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import count, flat, floats, is_vector, power_of_two, size_text
from ..values import Array


def mapFeature(X1: ArrayLike, X2: ArrayLike, degree: int = 6) -> Array:
    """A row for each pair of values: 1, x1, x2, x1², x1 x2, x2², ... up to x2 to the power `degree`."""
    X1, X2 = floats(X1, "X1"), floats(X2, "X2")
    first, second = flat(X1, "X1"), flat(X2, "X2")
    degree = count(degree, "degree")
    if first.size != second.size:
        raise InputError(f"X1 is {size_text(X1)} but X2 is {size_text(X2)}: they need the same length.")
    terms = np.empty((first.size, (degree + 1) * (degree + 2) // 2))
    falling, rising = np.vander(first, degree + 1), np.vander(second, degree + 1, increasing=True)
    for total in range(degree + 1):
        start = total * (total + 1) // 2
        np.multiply(falling[:, degree - total :], rising[:, : total + 1], terms[:, start : start + total + 1])
    return terms


def featureNormalize(X: ArrayLike) -> tuple[Array, Array, Array]:
    """`X_norm, mu, sigma`, where `X_norm = (X - mu) / sigma` for each column. `sigma` divides by m - 1.

    A vector in any layout is one feature. A constant feature has `sigma` 1, and so becomes zeros.
    `mu` and `sigma` are 1-D, or scalars if `X` is 1-D.
    """
    X = floats(X, "X")
    if X.ndim > 2 or X.size == 0:
        raise InputError(f"X must be a vector or a matrix with at least one row, but is {size_text(X)}.")
    columns = X.reshape(-1, 1) if is_vector(X) else X
    low, high = columns.min(axis=0), columns.max(axis=0)
    constant = low == high
    unit = power_of_two(np.maximum(-low, high))  # keeps the squares of huge or tiny values in range
    centred = columns / unit
    mean = np.where(constant, low / unit, centred.mean(axis=0))
    centred -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / max(len(columns) - 1, 1))
    centred /= np.where(constant, 1, spread)
    mu, sigma = mean * unit, np.where(constant, 1, spread * unit)
    return (
        (centred.reshape(X.shape), mu, sigma) if X.ndim == 2 else (centred.reshape(X.shape), mu[0], sigma[0])
    )
