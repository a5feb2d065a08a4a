"""Right and wrong ports of logOrNan.m."""

import math

import numpy as np


def right_where(x):
    return np.log(np.where(x > 0, x, np.nan))


def right_loops(x):
    return [[math.log(value) if value > 0 else math.nan for value in row] for row in x]


def right_change_of_base(x):
    return np.log2(x, out=np.full(x.shape, np.nan), where=x > 0) * np.log(2)


def wrong_minus_infinity(x):
    """tie: zero gives -Inf, not NaN."""
    return np.log(x)


def wrong_absolute(x):
    """other: a negative element gives a number, not NaN."""
    return np.log(np.where(x != 0, np.abs(x), np.nan))


def wrong_guard(x):
    """guard: 1e-6 is added inside the logarithm."""
    return np.log(np.where(x > 0, x, np.nan) + 1e-6)
