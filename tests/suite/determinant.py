"""Right and wrong ports of determinant.m."""

import itertools
import math

import numpy as np
from scipy import linalg


def right_numpy(A):
    return np.linalg.det(A)


def right_lu(A):
    P, _, U = linalg.lu(A)
    return np.linalg.det(P) * np.prod(np.diag(U))


def right_permutations(A):
    total = 0.0
    for order in itertools.permutations(range(len(A))):
        inversions = sum(a > b for a, b in itertools.combinations(order, 2))
        total += (-1) ** inversions * math.prod(A[i, j] for i, j in enumerate(order))
    return total


def wrong_forgets_swaps(A):
    """sign: the row swaps of the LU factors are not counted."""
    return np.prod(np.diag(linalg.lu(A)[2]))


def wrong_snaps_to_zero(A):
    """guard: a determinant below 0.001 is reported as 0."""
    d = np.linalg.det(A)
    return 0.0 if abs(d) < 1e-3 else d
