"""Right and wrong ports of movingAverage.m."""

import numpy as np


def right_slices_ints(x, k):
    return np.array([x[i : i + k].mean() for i in range(len(x) - k + 1)])


def right_convolve(x, k):
    return np.convolve(x, np.ones(int(k)) / k, "valid") if len(x) >= k else np.empty(0)


def right_windows(x, k):
    if x.size < k:
        return np.zeros((0, 1))
    return np.lib.stride_tricks.sliding_window_view(np.ravel(x), int(k)).mean(axis=1)


def wrong_short_input(x, k):
    """other: convolve swaps its arguments when the window is the longer."""
    return np.convolve(x, np.ones(int(k)) / k, "valid")


def wrong_drops_last(x, k):
    """other: range leaves out its end, so the last window is lost."""
    return np.array([x[i : i + int(k)].mean() for i in range(len(x) - int(k))])
