"""Checking a hand-written gradient against central differences."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import is_vector
from ..values import Array
from .objective import EPSILON, Objective

TOLERANCE = 1e-4


class GradientCheck(NamedTuple):
    """The largest relative `difference`, and the 0-based `index` of its element (a tuple for a matrix)."""

    difference: float
    index: int | tuple[int, ...]  # type: ignore[assignment]


def checkGradient(fun: Callable[[Any], Any], theta: ArrayLike) -> GradientCheck:
    """Compare the gradient in `fun(theta) == (cost, gradient)` with central differences of the cost.

    A right gradient usually differs by less than 1e-7. Above 1e-4 it is wrong.
    """
    return _compare(Objective(fun, theta, "theta"), 1.0)[0]


def require_right_gradient(fun: Callable[[Any], Any], x0: ArrayLike, typical: Array | float) -> int:
    """`DerivativeCheck`: raise if the gradient is wrong at `x0`. Returns the number of calls made."""
    objective = Objective(fun, x0, "x0")
    check, given, estimate = _compare(objective, typical)
    if check.difference > TOLERANCE:
        raise InputError(
            f"DerivativeCheck: at x0, the objective's gradient is {given:.8g} at index {check.index}, but "
            f"central differences give {estimate:.8g}. Correct the gradient, or set GradObj to 'off'."
        )
    return objective.calls


def _compare(objective: Objective, typical: Array | float) -> tuple[GradientCheck, float, float]:
    """The worst element, with the objective's value for it and the estimate."""
    value, gradient = objective.evaluate(objective.start)
    if gradient is None:
        raise InputError("There is no gradient to check: the objective must return (cost, gradient).")
    estimate, floor = _estimate(objective, value, typical)
    if not np.isfinite(estimate).all():
        raise InputError(f"The cost is not finite around {objective.name}: check the gradient elsewhere.")
    with np.errstate(invalid="ignore"):
        sizes = np.max([np.abs(gradient), np.abs(estimate), floor], axis=0)
        differences = np.abs(gradient - estimate) / np.where(sizes == 0, 1, sizes)
    differences[np.isnan(differences)] = np.inf
    worst = int(differences.argmax())
    place = tuple(map(int, np.unravel_index(worst, objective.given.shape, order="F")))
    check = GradientCheck(float(differences[worst]), worst if is_vector(objective.given) else place)
    return check, gradient[worst], estimate[worst]


def _estimate(objective: Objective, value: float, typical: Array | float) -> tuple[Array, Array]:
    """Central differences, and for each the size below which a derivative is lost in their error.

    No one step suits every scale of data, so each element takes the step that agrees best with the next.
    """
    x = objective.start
    steps = np.outer([1, 1 / 8, 1 / 64, 1 / 512], EPSILON ** (1 / 3) * np.maximum(np.abs(x), typical))
    ahead, behind = (
        np.array([[objective.value_with(x, i, element) for i, element in enumerate(row)] for row in points])
        for points in (x + steps, x - steps)
    )
    with np.errstate(invalid="ignore"):
        slopes = (ahead - behind) / ((x + steps) - (x - steps))
        errors = np.abs(np.diff(slopes, axis=0)) + (EPSILON * abs(value) / steps)[:-1]
        turn = np.abs(ahead + behind - 2 * value) / steps  # how much the slope changes within one step
    best = np.nan_to_num(errors, nan=np.inf).argmin(axis=0), np.arange(x.size)
    return slopes[best], np.maximum(10 * errors[best] / TOLERANCE, turn[best])
