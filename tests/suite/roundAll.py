"""Right and wrong ports of roundAll.m."""

import decimal

import numpy as np


def right_fraction(x):
    whole = np.trunc(x)
    return whole + np.sign(x) * (np.abs(x - whole) >= 0.5)


def right_decimal(x):
    return [int(decimal.Decimal(float(v)).to_integral_value(decimal.ROUND_HALF_UP)) for v in x]


def right_halves_apart(x):
    return np.where(np.abs(np.fmod(x, 1)) == 0.5, x + np.copysign(0.5, x), np.round(x))


def wrong_half_even(x):
    """rounding: NumPy takes halves to the even neighbour."""
    return np.round(x)


def wrong_half_up(x):
    """rounding: negative halves go towards zero."""
    return np.floor(x + 0.5)
