"""A second opinion on a fit: how low the cost can go, and whether any finite theta gets there.

Octave's method can report convergence well short of the minimum when features differ in scale, and it does
not notice separable data. Newton's method on standardised features shows both.
"""

from typing import Literal, NamedTuple

import numpy as np

from octave_compat.fitting.problem import Problem
from octave_compat.logistic.activation import sigmoidGradient
from octave_compat.logistic.features import featureNormalize
from octave_compat.logistic.model import costFunction
from octave_compat.values import Array

_STEPS = 100
_SMALL_GAIN = 1e-11


class Optimum(NamedTuple):
    cost: float  # a cost that was reached, so the minimum is no higher
    separable: Literal["no", "partly", "completely"]


def find_optimum(problem: Problem) -> Optimum:
    columns, _, sigma = featureNormalize(problem.X[:, 1:])
    X, y = np.column_stack([np.ones(len(columns)), columns]), problem.y
    penalty = np.append(0, problem.lambda_ / len(y) / np.maximum(sigma, 1e-100) ** 2)
    signs = 2 * y - 1

    def objective(w: Array) -> tuple[float, Array]:
        cost, gradient = costFunction(w, X, y)
        return cost + penalty @ w**2 / 2, gradient + penalty * w

    w = np.zeros(X.shape[1])
    for _ in range(_STEPS):
        if not problem.lambda_ and (signs * (X @ w) > 0).all():
            return Optimum(0.0, "completely")
        cost, gradient = objective(w)
        step = _solve((X.T * sigmoidGradient(X @ w)) @ X / len(y) + np.diag(penalty), -gradient)
        lengths = (0.5**halvings for halvings in range(30))
        length = next((length for length in lengths if objective(w + length * step)[0] < cost), 0)
        if not length or -gradient @ step < _SMALL_GAIN:
            break
        w += length * step

    # At a finite minimum the steps vanish. Here they go on: some rows grow surer, and none less sure.
    gains = signs * (X @ step)
    endless = not problem.lambda_ and gains.max() > 0.5 and gains.min() > -1e-6 * gains.max()
    return Optimum(float(cost), "partly" if endless else "no")


def _solve(hessian: Array, vector: Array) -> Array:
    """Least squares, since features may repeat one another; scaled, since penalties may be huge."""
    scale = np.sqrt(np.maximum(np.diag(hessian), 1e-300))
    return np.linalg.lstsq(hessian / np.outer(scale, scale), vector / scale, rcond=1e-14)[0] / scale
