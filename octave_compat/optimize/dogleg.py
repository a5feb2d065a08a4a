"""Octave's method: Powell's dogleg trust region on a damped BFGS model.

The constants, and the order of the tests, decide the result's digits and counts. They are Octave's.
"""

import math

import numpy as np

from ..values import Array
from .curvature import Curvature
from .objective import EPSILON
from .result import SMALL_GAIN, SMALL_GRADIENT, SMALL_STEP, STALLED, STOPPED
from .search import Search, magnitude, relative_gain

_GROWTH = 1.4142  # not quite the square root of 2


class Dogleg:
    """Each round takes the gradient, updates the model, and tries steps until one is accepted."""

    def __init__(self, search: Search):
        self.search = search
        self.model = Curvature(search.x.size)
        self.auto_scaling = search.options["AutoScaling"] == "on"
        if self.auto_scaling:
            search.scale = np.ones(search.x.size)
        self.x_norm = search.norm(search.x)
        self.radius = 0.1 * max(self.x_norm, 1)
        self.good_ratio = 0.0  # of the last step that did not shrink the radius

    def run(self) -> tuple[int, Array | None]:
        """Minimise, and return the exit flag and the model Hessian."""
        search, model = self.search, self.model
        flag, previous, price = 0, None, search.gradient_price()
        while not flag and search.iterations < search.max_iterations and self._can_evaluate():
            gradient = search.current_gradient()
            search.evaluations += price
            gradient_norm = magnitude(gradient)
            if not math.isfinite(gradient_norm):
                return STALLED, model.hessian()
            if previous is not None:
                model.update(previous, gradient)
                if self.auto_scaling:
                    self._rescale()
            previous = gradient
            stationary = gradient_norm <= search.tol_fun * gradient.size * self.x_norm
            flag = SMALL_GRADIENT if stationary else self._try_steps(gradient)
        if flag in (SMALL_STEP, SMALL_GAIN, STOPPED) and previous is not None:
            model.update(previous, search.current_gradient())
        return flag, model.hessian()

    def _can_evaluate(self) -> bool:
        return self.search.evaluations < self.search.max_evaluations

    def _rescale(self) -> None:
        """Follow the root of the Hessian's diagonal."""
        assert self.search.scale is not None
        self.search.scale = np.maximum(np.linalg.norm(self.model.J, axis=1), 0.1 * self.search.scale)

    def _try_steps(self, gradient: Array) -> int:
        """Shrink the radius until a step is accepted or the run ends. Returns the exit flag, or 0."""
        search = self.search
        shrink = 0.5
        while search.iterations <= search.max_iterations and self._can_evaluate():
            step, length, slope = self._step(gradient) or self._restart(gradient)
            if search.iterations == 1:
                self.radius = min(self.radius, length)
            x = search.x + step
            value, new_gradient = search.objective.evaluate(x)
            search.evaluations += 1
            gain = relative_gain(search.value, value)
            expected = slope + self.model.along(step) / 2
            predicted = -expected / (abs(search.value) + abs(search.value + expected)) if expected < 0 else 0
            ratio = gain / predicted if predicted > 0 else 0.0

            if ratio < 0.1 or (ratio < 0.9 and ratio < 0.8 * self.good_ratio):
                self.radius *= shrink
                shrink **= _GROWTH
                if self.radius <= 10 * EPSILON * self.x_norm:
                    return STALLED
            else:
                self.good_ratio, shrink = ratio, 0.5
                if abs(1 - ratio) <= 0.1 or (ratio >= 0.5 and self.radius < _GROWTH * length):
                    self.radius = _GROWTH * length

            accepted = ratio >= 1e-4
            if accepted:
                search.accept(x, value, new_gradient)
                self.x_norm = search.norm(x)
            search.iterations += 1
            if search.watchers and search.report("iter", step):
                return STOPPED
            if accepted:
                return search.small_progress(length, self.x_norm, gain)
        return 0

    def _restart(self, gradient: Array) -> tuple[Array, float, float]:
        """The step from a fresh model; none at all if even that underflows."""
        self.model.reset()
        return self._step(gradient) or (np.zeros_like(gradient), 0.0, 0.0)

    def _step(self, gradient: Array) -> tuple[Array, float, float] | None:
        """The dogleg step, its length and its slope `g's`; or None if rounding has spoilt the model."""
        radius, scale = self.radius, self.search.scale
        newton = self.model.solve(gradient)  # this and `steepest` point uphill
        newton_length, newton_slope = self.search.norm(newton), float(gradient.dot(newton))
        if not 0 < newton_slope < math.inf:
            return None
        if newton_length <= radius:
            return -newton, newton_length, -newton_slope

        steepest = gradient if scale is None else gradient / scale**2
        slope = float(gradient.dot(steepest))  # also the square of its length
        bend = self.model.along(steepest)
        if not (bend > 0 and slope > 0):
            return None
        to_cauchy, to_edge = slope / bend, radius / math.sqrt(slope)
        if to_cauchy >= to_edge:
            return steepest * -to_edge, radius, -to_edge * slope

        # Solve |c + t (p - c)| = radius, for the Cauchy point c and the Newton point p.
        cc, cp = to_cauchy * to_cauchy * slope, to_cauchy * newton_slope
        room, lean = radius * radius - cc, cp - cc
        leg_squared = newton_length * newton_length - cp - lean
        divisor = lean + math.sqrt(max(lean * lean + leg_squared * room, 0))
        t = room / divisor if divisor > 0 else 0.0
        part = (t - 1) * to_cauchy
        return steepest * part - newton * t, radius, part * slope - t * newton_slope
