"""The logistic model's cost, gradient and predictions."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import flat, floats, non_negative, real, size_text
from ..values import Array
from .activation import sigmoid
from .blocks import loss_and_gradient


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
    loss, grad = loss_and_gradient(weights, X, labels)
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
