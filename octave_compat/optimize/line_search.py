"""SciPy's BFGS, L-BFGS and conjugate gradients, under `fminunc`'s options, counts and stopping tests."""

import math
from typing import Any

import numpy as np

from ..values import Array
from .curvature import Curvature
from .objective import EPSILON
from .result import OUT_OF_BUDGET, SMALL_GRADIENT, STALLED, STOPPED
from .search import Search, magnitude, relative_gain

_NO_LIMIT = 2**31 - 1
# SciPy's own tests are switched off.
METHODS = {
    "bfgs": ("BFGS", {"gtol": 0, "maxiter": _NO_LIMIT}),
    "lbfgs": ("L-BFGS-B", {"gtol": 0, "ftol": 0, "maxiter": _NO_LIMIT, "maxfun": _NO_LIMIT, "maxls": 50}),
    "cg": ("CG", {"gtol": 0, "maxiter": _NO_LIMIT}),
}
_LARGEST_HESSIAN = 500  # above this many unknowns, a Hessian would undo the point of `lbfgs` and `cg`
# A line search takes tiny steps in a narrow valley, far from the minimum. So it takes a run of small steps
# to end the search: a short run if the model Hessian also sees little left to do, else a long one.
_SHORT_RUN, _LONG_RUN = 3, 15


class _Finished(Exception):
    """Carries the exit flag out through SciPy."""


class LineSearch:
    """SciPy chooses the steps, in the scaled unknowns `x * scale`. We decide when to stop."""

    def __init__(self, search: Search):
        self.search = search
        self.algorithm = search.options["Algorithm"]
        keeps_hessian = self.algorithm == "bfgs" or search.x.size <= _LARGEST_HESSIAN
        self.model = Curvature(search.x.size) if keeps_hessian else None
        self.small_flags: list[int] = []  # of the latest steps, as long as each was small
        self.latest = (search.x, search.value, search.current_gradient())
        self.lowest = self.latest  # of all the points tried
        search.evaluations += search.gradient_price()
        if search.options["AutoScaling"] == "on":
            search.scale = self._curvature_scale()
        self.scale = 1.0 if search.scale is None else search.scale
        # The tests are relative to x, and would never be met on the way to a minimum at 0.
        self.least_norm = min(1.0, search.norm(search.x))

    def run(self) -> tuple[int, Array | None]:
        """Minimise, and return the exit flag and the model Hessian."""
        try:
            flag = self._minimize()
        except _Finished as finished:
            flag = finished.args[0]
        return flag, self.model.hessian() if self.model else None

    def _minimize(self) -> int:
        if self.algorithm == "lbfgs":
            from .quiet_blas import minimize
        else:
            from scipy.optimize import minimize  # type: ignore[no-redef]

        method, options = METHODS[self.algorithm]
        self._stop_if_done()
        # When a line search fails, a fresh start from the lowest point that it tried usually gets further.
        while True:
            successes = self.search.successful
            start = self.search.x * self.scale
            minimize(self._evaluate, start, jac=True, method=method, callback=self._accept, options=options)
            if self.lowest[1] < self.search.value:
                self._move(*self.lowest)
            if self.search.successful == successes:
                break
        if self.model is None and self.small_flags:
            return self.small_flags[-1]
        return self._newton_flag() or STALLED

    def _evaluate(self, scaled: Array) -> tuple[float, Array]:
        search = self.search
        x, value, gradient = self._at(scaled)
        if math.isfinite(value) and np.isfinite(gradient).all():
            if value < self.lowest[1]:
                self.lowest = self.latest
            return value, gradient / self.scale
        # SciPy cannot back away from a NaN, so show it the far side of a valley.
        gradient = search.current_gradient()
        return search.value + abs(gradient.dot(x - search.x)), -gradient / self.scale

    def _at(self, scaled: Array) -> tuple[Array, float, Array]:
        """The point, its value and its gradient. Asking again for the latest point is free."""
        search = self.search
        if not np.array_equal(scaled, self.latest[0] * self.scale):
            if search.evaluations >= search.max_evaluations:
                raise _Finished(OUT_OF_BUDGET)
            x = scaled / self.scale
            value, gradient = search.objective.evaluate(x)
            search.evaluations += 1
            if gradient is None and math.isfinite(value):
                gradient = search.objective.differences(x, value, search.central, search.typical)
                search.evaluations += search.gradient_price()
            self.latest = (x, value, np.zeros_like(x) if gradient is None else gradient)
        return self.latest

    def _accept(self, scaled: Array) -> None:
        x, value, gradient = self._at(scaled)
        if not (-math.inf < value < self.search.value and np.isfinite(gradient).all()):
            raise StopIteration  # ends this start of SciPy's solver
        self._move(x, value, gradient)

    def _move(self, x: Array, value: float, gradient: Array) -> None:
        search = self.search
        step, gain = x - search.x, relative_gain(search.value, value)
        if self.model:
            self.model.along(step)
            self.model.update(search.current_gradient(), gradient)
        search.accept(x, value, gradient)
        search.iterations += 1
        if search.report("iter", step):
            raise _Finished(STOPPED)
        flag = search.small_progress(search.norm(step), self._x_norm(), gain)
        self.small_flags = [*self.small_flags, flag] if flag else []
        self._stop_if_done()

    def _stop_if_done(self) -> None:
        search = self.search
        gradient_norm = magnitude(search.current_gradient())
        if not math.isfinite(gradient_norm):
            raise _Finished(STALLED)
        # Octave's test is looser by a factor of n, which would end a large problem far from its minimum.
        if gradient_norm <= search.tol_fun * self._x_norm():
            raise _Finished(SMALL_GRADIENT)
        run = len(self.small_flags)
        if run >= _LONG_RUN or (run >= _SHORT_RUN and self._newton_flag()):
            raise _Finished(self.small_flags[-1])
        if search.iterations >= search.max_iterations:
            raise _Finished(OUT_OF_BUDGET)

    def _x_norm(self) -> float:
        return max(self.search.norm(self.search.x), self.least_norm)

    def _newton_flag(self) -> int:
        """The exit flag that the model's Newton step from here would earn, or 0."""
        if self.model is None:
            return 0
        search, gradient = self.search, self.search.current_gradient()
        step = self.model.solve(gradient)
        gain = relative_gain(search.value, search.value - gradient.dot(step) / 2)
        return search.small_progress(search.norm(step), self._x_norm(), gain)

    def _curvature_scale(self) -> Any:
        """The root of the Hessian's diagonal at the start, by second differences; 1 where that is flat."""
        search, x = self.search, self.search.x
        steps = EPSILON**0.25 * np.maximum(np.abs(x), search.typical)
        sides = [[search.objective.value_with(x, i, x[i] + h) for h in (s, -s)] for i, s in enumerate(steps)]
        search.evaluations += 2 * x.size
        bends = np.abs(np.sum(sides, axis=1) - 2 * search.value)
        measured = np.isfinite(bends) & (bends > 100 * EPSILON * abs(search.value))
        return np.where(measured, np.sqrt(bends) / steps, 1.0)
