"""Right and wrong ports of weightedMean.m."""

import math
import statistics

import numpy as np


def right_average(x, w):
    return np.average(x, weights=w) if w.any() else np.nan


def right_columns(x, w):
    return w.T @ x / w.sum()


def right_repeat_ints(x, w):
    values = [value for value, count in zip(x, w, strict=True) for _ in range(count)]
    return statistics.fmean(values) if values else math.nan


def wrong_zero_for_nan(x, w):
    """other: no weight gives 0, not NaN."""
    return np.average(x, weights=w) if w.any() else 0.0


def wrong_column_against_flat(x, w):
    """broadcast: a column of weights times a 1-D x is a matrix."""
    return np.sum(w.reshape(-1, 1) * np.ravel(x)) / np.sum(w)
