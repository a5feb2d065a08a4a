"""Right and wrong ports of ridgeFit.m."""

import numpy as np
from scipy import linalg


def penalty(X, free=0):
    L = np.eye(X.shape[1])
    L[free, free] = 0
    return L


def right_solve(X, y, lambda_):
    return np.linalg.solve(X.T @ X + lambda_ * penalty(X), X.T @ y)


def right_cholesky(X, y, lambda_):
    return linalg.cho_solve(linalg.cho_factor(X.T @ X + lambda_ * penalty(X)), X.T @ y)


def right_augmented_columns(X, y, lambda_):
    rows = np.vstack([X, np.sqrt(lambda_) * penalty(X)])
    return np.linalg.lstsq(rows, np.vstack([y, np.zeros((X.shape[1], 1))]))[0]


def right_matrix(X, y, lambda_):
    return (X.T * X + lambda_ * penalty(X)).I * X.T * y


def wrong_penalised_intercept(X, y, lambda_):
    """intercept: the first coefficient is penalised like the rest."""
    return np.linalg.solve(X.T @ X + lambda_ * np.eye(X.shape[1]), X.T @ y)


def wrong_second_is_free(X, y, lambda_):
    """index-base: L(1, 1) was copied as L[1, 1]."""
    return np.linalg.pinv(X.T @ X + lambda_ * penalty(X, 1)) @ X.T @ y


def wrong_single(X, y, lambda_):
    """precision: the system is solved in single precision."""
    system = X.T @ X + lambda_ * penalty(X)
    return np.linalg.solve(system.astype(np.float32), (X.T @ y).astype(np.float32)).astype(float)
