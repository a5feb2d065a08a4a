"""Right and wrong ports of thinSvd.m."""

import numpy as np
from scipy import linalg

OPTIONS = {"up_to_sign": True}


def right_numpy(A):
    U, s, Vh = np.linalg.svd(A, full_matrices=False)
    return U, np.diag(s), Vh.T


def right_transposed_problem(A):
    V, s, Uh = linalg.svd(A.T, full_matrices=False, lapack_driver="gesvd")
    return Uh.T, np.diag(s), V


def right_eigh(A):
    d, V = np.linalg.eigh(A.T @ A)
    s, V = np.sqrt(d[::-1]), V[:, ::-1]
    return A @ V / s, np.diag(s), V


def wrong_vh(A):
    """transposition: NumPy's third output is V transposed."""
    U, s, Vh = np.linalg.svd(A, full_matrices=False)
    return U, np.diag(s), Vh


def wrong_vector_of_values(A):
    """other: S is a vector, not a diagonal matrix."""
    U, s, Vh = np.linalg.svd(A, full_matrices=False)
    return U, s, Vh.T
