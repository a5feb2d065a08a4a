"""The logistic function and its derivative, to full relative accuracy in both tails."""

import numpy as np
from numpy.typing import ArrayLike

from ..numeric import floats
from ..values import Array


def sigmoid(z: ArrayLike) -> Array:
    """`1 ./ (1 + exp(-z))`, shaped like `z`. It never overflows."""
    z = floats(z, "sigmoid: z")
    odds = np.exp(-np.abs(z))
    return np.maximum(odds, z >= 0) / (1 + odds)


def sigmoidGradient(z: ArrayLike) -> Array:
    """`sigmoid(z) .* (1 - sigmoid(z))`, shaped like `z`, without the cancellation at large `z`."""
    odds = np.exp(-np.abs(floats(z, "sigmoidGradient: z")))
    return odds / (1 + odds) ** 2
