"""One run of `fminunc`: the state, counts, stopping tests and reports that every algorithm shares."""

import math
import reprlib
from contextlib import suppress
from typing import Any

import numpy as np

from ..errors import InputError
from ..numeric import real, size_text
from ..values import Array
from .objective import Objective
from .result import MESSAGES, OUT_OF_BUDGET, SMALL_GAIN, SMALL_STEP, Record


class Search:
    """The best point so far, `x`, with its `value`, and Octave's counts of the work done."""

    def __init__(self, objective: Objective, options: dict[str, Any]):
        self.objective = objective
        self.x = objective.start
        if options["MaxFunEvals"] is None:
            options = options | {"MaxFunEvals": 100 * self.x.size}
        self.options = options
        self.max_iterations, self.max_evaluations = options["MaxIter"], options["MaxFunEvals"]
        self.tol_fun, self.tol_x = options["TolFun"], options["TolX"]
        self.central = options["FinDiffType"] == "central"
        self.typical = _typical_sizes(options["TypicalX"], objective)
        self.scale = None if options["TypicalX"] is None else 1 / self.typical
        watchers = options["OutputFcn"] or []
        self.watchers = [watchers] if callable(watchers) else list(watchers)
        if (options["Display"] or "").startswith("iter"):
            self.watchers.insert(0, _print_progress)

        self.iterations, self.successful, self.evaluations = 1, 0, 0
        self.value, self.gradient = objective.evaluate(self.x)
        self.has_gradient = self.gradient is not None
        if not math.isfinite(self.value):
            raise InputError(
                f"The objective is {self.value} at x0 = {objective.given}. "
                "Start where it is finite, and look for missing values in its data."
            )

    def norm(self, vector: Array) -> float:
        """The length of a point or a step, in scaled units."""
        return magnitude(vector if self.scale is None else vector * self.scale)

    def current_gradient(self) -> Array:
        """The gradient at `x`, worked out at most once."""
        if self.gradient is None:
            self.gradient = self.objective.differences(self.x, self.value, self.central, self.typical)
        return self.gradient

    def gradient_price(self) -> int:
        """The evaluations that Octave counts for one gradient."""
        return 1 if self.has_gradient else self.x.size * (2 if self.central else 1)

    def accept(self, x: Array, value: float, gradient: Array | None) -> None:
        self.x, self.value, self.gradient = x, value, gradient
        self.successful += 1

    def small_progress(self, step_norm: float, x_norm: float, gain: float) -> int:
        """The exit flag that an accepted step earns, or 0."""
        if step_norm <= self.tol_x * x_norm:
            return SMALL_STEP
        return SMALL_GAIN if gain < self.tol_fun else 0

    def report(self, state: str, step: Array) -> bool:
        """Call each `OutputFcn`, and say whether any of them asks to stop."""
        stop = False
        for watcher in self.watchers:
            values = Record(iter=self.iterations, iteration=self.iterations, funccount=self.evaluations)
            values.update(fval=self.value, searchdirection=self.objective.shaped(step))
            stop |= _asks_to_stop(watcher(self.objective.shaped(self.x), values, state))
        return stop

    def message(self, flag: int) -> str:
        limit = "MaxIter" if self.iterations >= self.max_iterations else "MaxFunEvals"
        reached = f"{limit} = {self.options[limit]}" if flag == OUT_OF_BUDGET else ""
        text = MESSAGES[flag].format(limit=reached, TolFun=self.tol_fun, TolX=self.tol_x)
        if self.options["GradObj"] == "on" and not self.has_gradient:
            text += " GradObj is on but the objective returned no gradient, so differences were used."
        return text


def magnitude(vector: Array) -> float:
    """The Euclidean norm. For a few elements, Python's is quicker than any call of NumPy's."""
    return math.hypot(*vector.tolist()) if len(vector) < 12 else math.sqrt(vector.dot(vector))


def relative_gain(before: float, after: float) -> float:
    """How much the cost fell, for its size; -1 if it did not, or is NaN."""
    return (before - after) / (abs(before) + abs(after)) if after < before else -1.0


def _typical_sizes(given: Array | None, objective: Objective) -> Any:
    if given is None:
        return 1.0
    if given.size not in (1, objective.start.size):
        raise InputError(
            f"TypicalX is {size_text(given)} but x0 is {size_text(objective.given)}: "
            "it needs one element for each unknown."
        )
    return np.abs(given.ravel("F")) * np.ones(objective.start.size)


def _asks_to_stop(answer: Any) -> bool:
    """Python would take any object for true, so a lambda that returns its plot's lines would end the search."""
    if answer is None:
        return False
    with suppress(InputError):
        flags = real(answer, "The answer")
        if flags.size <= 1:
            return bool(flags.any())
    raise InputError(
        f"OutputFcn must return True to stop, or False or nothing to go on, but returned {reprlib.repr(answer)}."
    )


def _print_progress(x: Array, values: Record, state: str) -> None:
    if state == "init":
        print(f"{'Iteration':>9} {'Func-count':>11} {'f(x)':>16} {'Step-size':>12}")
    step = np.linalg.norm(np.ravel(values.searchdirection))
    print(f"{values.iter:>9} {values.funccount:>11} {values.fval:>16.9g} {step:>12.4g}")
