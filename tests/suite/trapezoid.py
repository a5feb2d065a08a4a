"""Right and wrong ports of trapezoid.m."""

import numpy as np


def right_numpy(x, y):
    return np.trapezoid(y, x)


def right_columns(x, y):
    return np.diff(x, axis=0).T @ (y[1:] + y[:-1]) / 2


def right_weights(x, y):
    gaps = np.diff(x)
    return (np.append(gaps, 0) + np.append(0, gaps)) @ y / 2


def wrong_swapped(x, y):
    """other: np.trapezoid takes y first."""
    return np.trapezoid(x, y, axis=0)


def wrong_starts_at_two(x, y):
    """index-base: the loop still starts at 2 and misses the first strip."""
    return sum((x[k] - x[k - 1]) * (y[k] + y[k - 1]) / 2 for k in range(2, len(x)))
