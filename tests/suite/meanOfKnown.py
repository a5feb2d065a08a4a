"""Right and wrong ports of meanOfKnown.m."""

import math
import statistics

import numpy as np


def right_nansum(x):
    count = np.sum(~np.isnan(x))
    return np.nansum(x) / count, count


def right_list(x):
    known = [value for value in x if not math.isnan(value)]
    return (statistics.fmean(known) if known else math.nan), len(known)


def right_masked(x):
    masked = np.ma.masked_invalid(x)
    return (masked.mean() if masked.count() else np.nan), masked.count()


def wrong_spreads_nan(x):
    """other: one missing value makes the mean NaN."""
    return np.mean(x), np.sum(~np.isnan(x))


def wrong_zero_for_none(x):
    """guard: the divisor is at least 1, so no data gives 0, not NaN."""
    count = np.sum(~np.isnan(x))
    return np.nansum(x) / max(count, 1), count
