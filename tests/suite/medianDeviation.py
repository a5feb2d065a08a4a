"""Right and wrong ports of medianDeviation.m."""

import statistics

import numpy as np
from scipy import stats


def right_numpy(x):
    return np.median(np.abs(x - np.median(x)))


def right_scipy(x):
    return stats.median_abs_deviation(x)


def right_statistics(x):
    centre = statistics.median(x)
    return statistics.median(abs(value - centre) for value in x)


def wrong_upper_middle(x):
    """other: an even count takes the upper middle value, not the mean of the two."""
    centre = statistics.median_high(x)
    return statistics.median_high(abs(value - centre) for value in x)


def wrong_normal_scale(x):
    """factor: the result is scaled by 1.4826 to estimate a standard deviation."""
    return stats.median_abs_deviation(x, scale="normal")


def wrong_sorts_argument(x):
    """alias: x is sorted in place."""
    x.sort(axis=0)
    return np.median(np.abs(x - np.median(x)))
