"""Right and wrong ports of sortDescending.m."""

import numpy as np


def right_negated(x):
    order = np.argsort(-x, kind="stable")
    return x[order], order + 1


def right_builtin(x):
    order = sorted(range(len(x)), key=lambda i: x[i], reverse=True)
    return [x[i] for i in order], [i + 1 for i in order]


def right_lexsort_columns(x):
    order = np.lexsort((np.arange(len(x)), -x[:, 0]))
    return x[order], order[:, None] + 1


def wrong_reversed(x):
    """tie: reversing an ascending sort also reverses equal values."""
    order = np.argsort(x, kind="stable")[::-1]
    return x[order], order + 1


def wrong_from_zero(x):
    """index-base: the positions count from 0."""
    order = np.argsort(-x, kind="stable")
    return x[order], order
