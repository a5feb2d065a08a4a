"""Right and wrong ports of commonest.m."""

import collections

import numpy as np


def right_unique(x):
    values, counts = np.unique(x, return_counts=True)
    return values[counts.argmax()], counts.max()


def right_bincount_ints(x):
    counts = np.bincount(x)
    return counts.argmax(), counts.max()


def right_counter(x):
    return min(collections.Counter(x).items(), key=lambda item: (-item[1], item[0]))


def wrong_first_seen(x):
    """tie: the value seen first wins a tie."""
    return collections.Counter(x).most_common(1)[0]


def wrong_position(x):
    """other: it returns the place among the distinct values, not the value."""
    _, counts = np.unique(x, return_counts=True)
    return counts.argmax() + 1, counts.max()
