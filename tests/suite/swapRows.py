"""Right and wrong ports of swapRows.m."""

import numpy as np


def right_fancy_ints(A, i, j):
    B = A.copy()
    B[[i - 1, j - 1]] = A[[j - 1, i - 1]]
    return B


def right_permutation(A, i, j):
    order = np.arange(1, len(A) + 1)
    return np.eye(len(A))[np.select([order == i, order == j], [int(j), int(i)], order) - 1] @ A


def right_lists_ints(A, i, j):
    rows = A.tolist()
    rows[i - 1], rows[j - 1] = rows[j - 1], rows[i - 1]
    return rows


def wrong_in_place(A, i, j):
    """alias: the caller's matrix is changed too."""
    A[[i - 1, j - 1]] = A[[j - 1, i - 1]]
    return A


def wrong_saved_view(A, i, j):
    """other: the saved row is a view, so both rows end up as row j."""
    B = A.copy()
    saved = B[i - 1]
    B[i - 1] = B[j - 1]
    B[j - 1] = saved
    return B


def wrong_one_based(A, i, j):
    """index-base: i and j are used as they are."""
    B = A.copy()
    B[[i, j]] = A[[j, i]]
    return B
