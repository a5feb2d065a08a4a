"""Gradient descent with a fixed learning rate."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import count, non_negative
from ..values import Array
from .objective import Objective
from .result import ConvergenceWarning


def gradientDescent(
    fun: Callable[[Any], Any], theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Array, Array]:
    """Take `num_iters` steps of `theta -= alpha * gradient`, and return `theta, J_history`.

    `fun` returns `(cost, gradient)`; if only the cost, the gradient comes from central differences.
    `J_history` is 1-D and holds the cost after each step, so it ends with the cost of the `theta` returned.
    """
    objective = Objective(fun, theta, "theta")
    rate = np.array(non_negative(alpha, "alpha"))
    history = np.empty(count(num_iters, "num_iters"))
    x = objective.start
    value, gradient = objective.evaluate(x)
    for step in range(len(history)):
        if gradient is None:
            gradient = objective.differences(x, value, central=True)
        gradient *= rate
        x -= gradient
        value, gradient = objective.evaluate(x)
        history[step] = value
    if not math.isfinite(value):
        message = f"gradientDescent: the cost became {value}. Lower alpha, or normalise the features."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return objective.shaped(x), history
