"""Right and wrong ports of postage.m."""

import bisect

import numpy as np


def right_branches(w):
    if w >= 10:
        return 9.5 + w / 4
    return 4 + w / 2 if w >= 2 else 3


def right_select(w):
    return np.select([w < 2, w < 10], [3, 4 + 0.5 * w], 12 + 0.25 * (w - 10))


def right_table(w):
    base, rate = [(3, 0), (4, 0.5), (9.5, 0.25)][bisect.bisect_right([2, 10], w)]
    return base + rate * w


def wrong_closed_band(w):
    """tie: exactly 10 falls in the middle band."""
    return np.select([w < 2, w <= 10], [3, 4 + 0.5 * w], 12 + 0.25 * (w - 10))


def wrong_threshold_high(w):
    """other: the first band ends at 2.001."""
    return np.select([w < 2.001, w < 10], [3, 4 + 0.5 * w], 12 + 0.25 * (w - 10))


def wrong_threshold_low(w):
    """other: the middle band ends at 9.999."""
    return np.select([w < 2, w <= 9.999], [3, 4 + 0.5 * w], 12 + 0.25 * (w - 10))
