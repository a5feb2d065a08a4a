"""Linear regression in closed form."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import flat, floats, non_negative, power_of_two, size_text
from ..values import Array


def normalEqn(X: ArrayLike, y: ArrayLike, lambda_: float = 0) -> Array:
    """The `theta` that minimises `|X theta - y|² + lambda_ |theta[1:]|²`; the shortest, if several do.

    The result is 1-D, or a column if `y` has two dimensions.
    """
    given, y = floats(X, "X"), floats(y, "y")
    targets = flat(y, "y")
    lambda_ = non_negative(lambda_, "lambda_")
    X = given if given.ndim > 1 else given.reshape((1, -1) if y.size == 1 else (-1, 1))
    if X.ndim != 2 or len(X) != y.size:
        raise InputError(
            f"X is {size_text(given)} but y is {size_text(y)}: X must be a matrix with a row for each y."
        )
    for name, values in (("X", X), ("y", targets)):
        if not np.isfinite(values).all():
            row = np.argwhere(~np.isfinite(values))[0, 0]
            raise InputError(f"{name} has NaN or Inf at row index {row}. Fill in or remove that row.")
    # Least squares on X itself, with the penalty as extra rows: forming X'X would square its condition.
    if lambda_ > 0:
        penalty = np.sqrt(lambda_) * np.eye(X.shape[1])[1:]
        X, targets = np.vstack([X, penalty]), np.concatenate([targets, np.zeros(len(penalty))])
    theta = _least_squares(X, targets)
    return theta if y.ndim < 2 else theta[:, None]


def _least_squares(X: Array, targets: Array) -> Array:
    """On columns of one size, or `lstsq` would take a column far smaller than another for rounding."""
    unit = power_of_two(np.abs(X).max(axis=0, initial=0))
    theta, _, rank, _ = np.linalg.lstsq(X / unit, targets)
    if rank == X.shape[1]:
        return theta / unit
    return np.linalg.lstsq(X, targets)[0]  # scaling changes which of many answers is the shortest
