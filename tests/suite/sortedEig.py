"""Right and wrong ports of sortedEig.m."""

import numpy as np
from scipy import linalg

OPTIONS = {"up_to_sign": True}


def right_eigh(A):
    d, V = np.linalg.eigh(A)
    return V[:, ::-1], d[::-1]


def right_general(A):
    d, V = np.linalg.eig(A)
    order = np.argsort(-d)
    return V[:, order], d[order]


def right_svd(A):
    U, s, _ = linalg.svd(A)
    return U, s


def wrong_rows_reversed(A):
    """other: the rows of V are reversed, not its columns."""
    d, V = np.linalg.eigh(A)
    return V[::-1], d[::-1]


def wrong_vectors_in_rows(A):
    """transposition: the eigenvectors are in the rows."""
    _, s, Vh = np.linalg.svd(A)
    return Vh, s


def wrong_absolute(A):
    """other: every element is made positive, which is more than a sign for each column."""
    d, V = np.linalg.eigh(A)
    return np.abs(V[:, ::-1]), d[::-1]
