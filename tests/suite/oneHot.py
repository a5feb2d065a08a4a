"""Right and wrong ports of oneHot.m."""

import numpy as np


def right_eye_ints(y, K):
    return np.eye(K)[y - 1]


def right_logical_columns(y, K):
    return y == np.arange(1, K + 1)


def right_loops(y, K):
    Y = np.zeros((len(y), int(K)), dtype=int)
    for i, label in enumerate(y):
        Y[i, int(label) - 1] = 1
    return Y


def wrong_from_zero(y, K):
    """index-base: the columns stand for the labels 0 to K - 1."""
    return (y.reshape(-1, 1) == np.arange(K)).astype(float)


def wrong_width_from_data(y, K):
    """other: the width is the largest label seen, not K."""
    return (y.reshape(-1, 1) == np.arange(1, y.max() + 1)).astype(float)


def wrong_shifts_labels(y, K):
    """alias: the caller's labels are lowered by 1."""
    y -= 1
    return np.eye(int(K))[np.ravel(y).astype(int)]
