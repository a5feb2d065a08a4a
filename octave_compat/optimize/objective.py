"""The user's function as the solvers see it: flat points in, a float and a flat gradient out."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..numeric import FLOAT, floats, is_vector, number, size_text
from ..values import Array

EPSILON = 2.0**-52


class Objective:
    """Calls `fun` on points shaped like `start`, and checks what it returns.

    Points are flattened column by column, as in Octave. `fun` gets a copy of each point and its gradient is
    copied, so it may change the one and reuse the other.
    """

    def __init__(self, fun: Callable[[Any], Any], start: ArrayLike, name: str, *, use_gradient: bool = True):
        if not callable(fun):
            raise InputError(
                f"The objective must be a function, such as `lambda t: costFunction(t, X, y)`, "
                f"but is a {type(fun).__name__}."
            )
        self.given = floats(start, name)
        self.start = self.given.flatten("F")
        if self.start.size == 0:
            raise InputError(f"{name} is empty: it needs one element for each unknown.")
        if not all(map(math.isfinite, self.start.tolist())):
            raise InputError(f"{name} must be finite, but is {self.given}.")
        self.fun, self.name, self.use_gradient = fun, name, use_gradient
        self.shape, self.is_flat = self.given.shape, self.given.ndim == 1
        self.must_be_finite = False
        self.calls = 0

    def shaped(self, x: Array) -> Any:
        """A copy of the flat `x` in the shape of the starting point."""
        return x.reshape(self.shape, order="F").copy()[()]

    def evaluate(self, x: Array) -> tuple[float, Array | None]:
        """The value at `x`, and the gradient if `fun` gives one and it is wanted."""
        self.calls += 1
        value, gradient = self.fun(x.copy() if self.is_flat else self.shaped(x)), None
        if isinstance(value, tuple) or self._is_list_of_outputs(value):
            if self.use_gradient and len(value) > 1 and value[1] is not None:
                gradient = self._flat_gradient(value[1])
            value = value[0] if value else value
        value = float(value) if isinstance(value, float) else number(value, "The objective's cost")
        if self.must_be_finite and not math.isfinite(value):
            raise InputError(f"FunValCheck: the objective returned {value} at {self.shaped(x)}.")
        return value, gradient

    def value_with(self, x: Array, index: int, element: float) -> float:
        """The value at `x` with one element replaced."""
        moved = x.copy()
        moved[index] = element
        return self.evaluate(moved)[0]

    def differences(self, x: Array, value: float, central: bool, typical: Array | float = 1.0) -> Array:
        """The gradient at `x` by finite differences, with Octave's steps."""
        size = np.maximum(np.abs(x), typical)
        if central:
            step = EPSILON ** (1 / 3) * size
            ahead, behind = x + step, x - step
        else:
            ahead, behind = x + math.sqrt(EPSILON) * np.where(x < 0, -size, size), x
        rises = [
            self.value_with(x, i, ahead[i]) - (self.value_with(x, i, behind[i]) if central else value)
            for i in range(x.size)
        ]
        return np.array(rises) / (ahead - behind)  # the points as stored, not the nominal step

    def _is_list_of_outputs(self, returned: Any) -> bool:
        """Whether this is `[f, g]`, as MATLAB writes it, and not a list of costs."""
        if not isinstance(returned, list) or len(returned) < 2:
            return False
        return np.ndim(returned[1]) > 0 or (len(returned) == 2 and self.start.size == 1)

    def _flat_gradient(self, gradient: Any) -> Array:
        if type(gradient) is not np.ndarray or gradient.dtype is not FLOAT:
            gradient = floats(gradient, "The objective's gradient")
        if gradient.shape != self.shape and not (gradient.size == self.start.size and is_vector(gradient)):
            raise InputError(
                f"The objective's gradient is {size_text(gradient)} but {self.name} is "
                f"{size_text(self.given)}: it needs one element for each of the {self.start.size} unknowns."
            )
        return gradient.copy() if gradient.ndim == 1 else gradient.flatten("F")
