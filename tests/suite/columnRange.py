"""Right and wrong ports of columnRange.m."""

import numpy as np


def right_ptp(X):
    return np.ptp(X, axis=0 if X.shape[0] > 1 else 1)


def right_loops(X):
    return [max(line) - min(line) for line in (X if len(X) == 1 else X.T)]


def right_sorted(X):
    ordered = np.sort(X.T if len(X) == 1 else X, axis=0)
    return ordered[-1] - ordered[0]


def wrong_always_columns(X):
    """dimension: with one row, max and min run along that row."""
    return X.max(axis=0) - X.min(axis=0)


def wrong_whole_matrix(X):
    """dimension: with no axis, NumPy reduces the whole matrix."""
    return X.max() - X.min()
