"""Right and wrong ports of gramSchmidt.m."""

import numpy as np
from scipy import linalg


def orthogonalise(Q, first=0):
    n = Q.shape[1]
    R = np.zeros((n, n))
    for j in range(n):
        for i in range(first, j):
            R[i, j] = Q[:, i] @ Q[:, j]
            Q[:, j] -= R[i, j] * Q[:, i]
        R[j, j] = np.linalg.norm(Q[:, j])
        Q[:, j] /= R[j, j]
    return Q, R


def right_modified(A):
    return orthogonalise(A.copy())


def right_householder(A):
    Q, R = np.linalg.qr(A)
    signs = np.sign(np.diag(R))
    return Q * signs, signs[:, None] * R


def right_cholesky(A):
    R = linalg.cholesky(A.T @ A)
    return A @ np.linalg.inv(R), R


def wrong_householder_signs(A):
    """sign: the library's QR leaves negative numbers on the diagonal of R."""
    return tuple(np.linalg.qr(A))


def wrong_slice_as_copy(A):
    """alias: A[:] is a view, so the argument becomes Q."""
    return orthogonalise(A[:])


def wrong_starts_at_one(A):
    """index-base: the inner loop starts at 1 and skips the first column."""
    return orthogonalise(A.copy(), first=1)
