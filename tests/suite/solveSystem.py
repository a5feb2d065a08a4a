"""Right and wrong ports of solveSystem.m."""

import numpy as np
from scipy import linalg


def eliminate(A, b):
    n = len(b)
    for k in range(n):
        for i in range(k + 1, n):
            factor = A[i, k] / A[k, k]
            A[i] -= factor * A[k]
            b[i] -= factor * b[k]
    return linalg.solve_triangular(A, b)


def right_solve(A, b):
    return np.linalg.solve(A, b)


def right_inverse_matrix(A, b):
    return A.I * b


def right_elimination(A, b):
    return eliminate(A.astype(float), b.astype(float))


def right_cramer(A, b):
    columns = np.arange(len(b))
    return [np.linalg.det(np.where(columns == j, b, A)) / np.linalg.det(A) for j in columns]


def wrong_in_place(A, b):
    """alias: the elimination overwrites the caller's A and b."""
    return eliminate(A, b)


def wrong_transposed(A, b):
    """transposition: it solves with the transpose of A."""
    return np.linalg.solve(A.T, b)


def wrong_assumes_symmetry(A, b):
    """other: only one triangle of A is read."""
    return linalg.solve(A, b, assume_a="sym")
