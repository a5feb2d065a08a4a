"""Right and wrong ports of findAbove.m."""

import numpy as np


def right_flatnonzero(x, t):
    return np.flatnonzero(x > t) + 1


def right_list(x, t):
    return [i for i, value in enumerate(x, start=1) if value > t]


def right_argwhere_columns(x, t):
    return np.argwhere(x[:, 0] > t) + 1.0


def wrong_from_zero(x, t):
    """index-base: the positions count from 0."""
    return np.flatnonzero(x > t)


def wrong_includes_equal(x, t):
    """tie: an element equal to t is included."""
    return np.flatnonzero(x >= t) + 1


def wrong_zero_for_none(x, t):
    """other: it returns 0 where nothing is found."""
    idx = np.flatnonzero(x > t) + 1
    return idx if idx.size else 0
