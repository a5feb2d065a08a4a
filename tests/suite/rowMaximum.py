"""Right and wrong ports of rowMaximum.m."""

import numpy as np


def right_numpy(A):
    return A.max(axis=1), A.argmax(axis=1) + 1


def right_lists(A):
    rows = A.tolist()
    return [max(row) for row in rows], [row.index(max(row)) + 1 for row in rows]


def right_take(A):
    where = np.argsort(-A, axis=1, kind="stable")[:, :1]
    return np.take_along_axis(A, where, axis=1), where + 1


def wrong_last_on_tie(A):
    """tie: the last of equal maxima is named."""
    return A.max(axis=1), A.shape[1] - A[:, ::-1].argmax(axis=1)


def wrong_columns(A):
    """dimension: it reduces the columns, not the rows."""
    return A.max(axis=0), A.argmax(axis=0) + 1


def wrong_starts_from_zero(A):
    """other: the running maximum starts at 0, so a negative row gives 0."""
    return np.asarray(A).max(axis=1, initial=0), A.argmax(axis=1) + 1
