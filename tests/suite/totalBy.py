"""Right and wrong ports of totalBy.m."""

import math

import numpy as np


def right_axis(A, mode):
    return A.sum(axis={"row": 1, "col": 0, "all": None}[mode])


def right_einsum(A, mode):
    return np.einsum({"row": "ij->i", "col": "ij->j", "all": "ij->"}[mode], A)


def right_fsum(A, mode):
    if mode == "all":
        return math.fsum(A.flat)
    return [math.fsum(line) for line in (A if mode == "row" else A.T)]


def wrong_swapped_axes(A, mode):
    """dimension: rows and columns are exchanged."""
    return A.sum(axis={"row": 0, "col": 1, "all": None}[mode])


def wrong_builtin_sum(A, mode):
    """dimension: for 'all', the builtin sum adds only the rows together."""
    return sum(A) if mode == "all" else A.sum(axis=int(mode == "row"))
