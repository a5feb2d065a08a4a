"""Right and wrong ports of classify.m."""

import numpy as np
from scipy import special


def right_expit(theta, X):
    return (special.expit(X @ theta) >= 0.5).astype(int)


def right_sign_of_score(theta, X):
    return X @ theta >= 0


def right_loops(theta, X):
    return [int(sum(a * b for a, b in zip(row, theta, strict=True)) >= 0) for row in X]


def right_matrix(theta, X):
    return np.where(1 / (1 + np.exp(-X * theta)) < 0.5, 0.0, 1.0)


def wrong_strict(theta, X):
    """tie: a probability of exactly a half gives 0."""
    return special.expit(X @ theta) > 0.5


def wrong_half_even(theta, X):
    """tie: np.round takes a half down to 0."""
    return np.round(special.expit(X @ theta))


def wrong_threshold_low(theta, X):
    """other: the threshold is 0.499."""
    return special.expit(X @ theta) >= 0.499
