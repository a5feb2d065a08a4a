"""Right and wrong ports of unroll.m."""

import numpy as np


def right_fortran(A, B):
    return np.concatenate([A.ravel(order="F"), B.ravel(order="F")])


def right_columns(A, B):
    return np.vstack([A.T.reshape(-1, 1), B.T.reshape(-1, 1)])


def right_loops(A, B):
    return [value for M in (A, B) for column in M.T for value in column]


def wrong_row_order(A, B):
    """reshape-order: both matrices are read row by row."""
    return np.concatenate([np.ravel(A), np.ravel(B)])


def wrong_second_only(A, B):
    """reshape-order: B alone is read row by row."""
    return np.concatenate([np.ravel(A, order="F"), np.ravel(B)])
