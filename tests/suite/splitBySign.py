"""Right and wrong ports of splitBySign.m."""

import numpy as np


def pair(first, second):
    parts = np.empty(2, dtype=object)
    parts[0], parts[1] = first, second
    return parts


def right_list_of_arrays(x):
    return [x[x < 0], x[x >= 0]]


def right_object_array(x):
    negative = x < 0
    return pair(x[negative], x[~negative])


def right_columns(x):
    return pair(x[x[:, 0] < 0], x[x[:, 0] >= 0]).reshape(1, 2)


def wrong_loses_zeros(x):
    """tie: a zero is in neither part."""
    return pair(x[x < 0], x[x > 0])


def wrong_sorted(x):
    """other: the parts are sorted."""
    return pair(np.sort(x[x < 0]), np.sort(x[x >= 0]))
