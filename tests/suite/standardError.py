"""Right and wrong ports of standardError.m."""

import math

import numpy as np
from scipy import stats


def right_numpy(x):
    return np.std(x, ddof=1) / np.sqrt(x.size) if x.size > 1 else 0.0


def right_scipy(x):
    return stats.sem(x) if len(x) > 1 else 0


def right_welford(x):
    mean = squares = 0.0
    for count, value in enumerate(x, start=1):
        step = value - mean
        mean += step / count
        squares += step * (value - mean)
    return math.sqrt(squares / max(len(x) - 1, 1) / len(x))


def wrong_population(x):
    """std: NumPy divides by n, not n - 1."""
    return np.std(x) / np.sqrt(x.size)


def wrong_single_value(x):
    """other: one value gives NaN, not 0."""
    return np.std(x, ddof=1) / np.sqrt(x.size)
