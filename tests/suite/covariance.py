"""Right and wrong ports of covariance.m."""

import numpy as np


def right_numpy(X):
    return np.cov(X, rowvar=False)


def right_outer_products(X):
    return sum(np.outer(row, row) for row in X - X.mean(axis=0)) / (len(X) - 1)


def right_matrix(X):
    D = np.asmatrix(X) - X.mean(0)
    return D.T * D / (len(X) - 1)


def wrong_rows_as_variables(X):
    """transposition: np.cov takes each row as a variable."""
    return np.cov(X)


def wrong_biased(X):
    """std: it divides by m, not m - 1."""
    return np.cov(X, rowvar=False, bias=True)


def wrong_grand_mean(X):
    """dimension: the mean of the whole matrix is subtracted."""
    D = X - X.mean()
    return D.T @ D / (len(X) - 1)
