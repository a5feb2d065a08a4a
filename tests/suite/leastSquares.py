"""Right and wrong ports of leastSquares.m."""

import numpy as np
from scipy import linalg


def right_pinv(X, y):
    return linalg.pinv(X) @ y


def right_lstsq(X, y):
    return np.linalg.lstsq(X, y)[0]


def right_svd(X, y):
    U, s, Vh = np.linalg.svd(X, full_matrices=False)
    keep = s > max(X.shape) * s[0] * np.finfo(float).eps
    return Vh[keep].T @ (U[:, keep].T @ y / s[keep])


def wrong_normal_equations(X, y):
    """other: the normal equations are singular when there are fewer rows than columns."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def wrong_small_ridge(X, y):
    """guard: 1e-6 is added to the diagonal to keep it invertible."""
    return np.linalg.solve(X.T @ X + 1e-6 * np.eye(X.shape[1]), X.T @ y)
