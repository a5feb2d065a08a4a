"""Right and wrong ports of divideWhole.m."""

import math

import numpy as np


def right_numpy(a, b):
    return np.trunc(a / b), np.fmod(a, b), np.mod(a, b)


def right_builtins(a, b):
    q = int(a / b)
    return q, a - q * b, a % b


def right_divmod(a, b):
    q, m = divmod(a, b)
    return (q + 1, m - b, m) if m and q < 0 else (q, m, m)


def wrong_floor_division(a, b):
    """rounding: // rounds down, not towards zero."""
    return a // b, math.fmod(a, b), a % b


def wrong_remainder(a, b):
    """other: np.remainder is Octave's mod, not its rem."""
    return np.trunc(a / b), np.remainder(a, b), np.mod(a, b)
