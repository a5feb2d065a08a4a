"""The logistic model's cost, gradient and predictions. docs/mathematics.md derives the formulas."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import flat, floats, non_negative, real, size_text
from ..values import Array
from .activation import sigmoid
from .blocks import BLOCK_ROWS, BLOCK_SIZE, sum_over_rows

# NumPy converts a Python number on every call, which on small data takes as long as the arithmetic.
_ONE, _MINUS_ONE, _ONES = np.array(1.0), np.array(-1.0), np.ones(BLOCK_ROWS)


def costFunction(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[float, Array]:
    """The mean cross-entropy `J` of logistic regression, and its gradient, shaped like `theta`.

    `X` has a row for each label in `y` and a column for each element of `theta`.
    """
    theta = floats(theta, "theta")
    weights = flat(theta, "theta")
    labels = flat(real(y, "y"), "y")
    X = _examples(X, theta)
    m = len(X)
    if m != len(labels):
        raise InputError(
            f"X is {size_text(X)} but y is {size_text(np.asarray(y))}: y needs one label for each row of X."
        )
    if m == 0:
        raise InputError(f"X is {size_text(X)}: the cost needs at least one row.")
    if m <= BLOCK_ROWS and X.size <= BLOCK_SIZE:
        loss, grad = _sums(weights, X, labels)
    else:
        loss, grad = sum_over_rows(_sums, weights, X, labels)
    grad /= float(m)
    return loss / m, grad if theta.ndim == 1 else grad.reshape(theta.shape)


def costFunctionReg(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float) -> tuple[float, Array]:
    """`costFunction` plus `lambda_ / (2 m)` times the squares of `theta`, the first element left out."""
    lambda_ = non_negative(lambda_, "lambda_")
    theta = floats(theta, "theta")
    J, grad = costFunction(theta, X, y)
    if lambda_ == 0:
        return J, grad
    penalised = theta.reshape(-1)[1:]
    pull = penalised * (lambda_ / np.size(y))
    grad.reshape(-1)[1:] += pull
    return J + float(pull.dot(penalised)) / 2, grad


def predict(theta: ArrayLike, X: ArrayLike) -> Array:
    """1.0 for each row of `X` whose probability is 0.5 or more, else 0.0.

    The result is 1-D, or a column if `theta` has two dimensions.
    """
    theta = floats(theta, "theta")
    weights = flat(theta, "theta")
    labels = (sigmoid(_examples(X, theta) @ weights) >= 0.5).astype(float)
    return labels if theta.ndim < 2 else labels[:, None]


def _examples(X: ArrayLike, theta: Array) -> Array:
    """`X` with one example a row. A 1-D `X` is one example, unless `theta` has only one element."""
    given = X = real(X, "X")
    if X.ndim < 2:
        X = X.reshape((-1, 1) if theta.size == 1 else (1, -1))
    if X.ndim != 2 or X.shape[1] != theta.size:
        hint = " Is the column of ones missing from X?" if X.shape[1] == theta.size - 1 else ""
        raise InputError(
            f"X is {size_text(given)} but theta is {size_text(theta)}: "
            f"X must be a matrix with one column for each element of theta.{hint}"
        )
    return X


def _sums(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """The loss and its gradient, summed over at most `BLOCK_ROWS` rows, with no term that cancels."""
    z = X.dot(theta)
    miss = _ONE - np.signbit(z)  # the label that z points to; the sign bit agrees with copysign at -0
    miss -= y
    odds = np.exp(np.copysign(z, _MINUS_ONE))  # of the less likely label, so at most 1
    loss = miss.dot(z) + np.log1p(odds).dot(_ONES[: len(z)])
    odds /= odds + _ONE
    miss -= np.copysign(odds, z)  # now h - y
    return float(loss), miss.dot(X)
