"""Right and wrong ports of logisticCost.m."""

import numpy as np
from scipy import special


def zeroed(theta, position=0):
    t = theta.copy()
    t[position] = 0
    return t


def textbook(theta, X, y, lambda_, t, guard=0.0):
    h = 1 / (1 + np.exp(-X @ theta))
    losses = -y * np.log(h + guard) - (1 - y) * np.log(1 - h + guard)
    return (np.sum(losses) + lambda_ / 2 * np.sum(t**2)) / len(y), (X.T @ (h - y) + lambda_ * t) / len(y)


def right_textbook(theta, X, y, lambda_):
    return textbook(theta, X, y, lambda_, zeroed(theta))


def right_logaddexp(theta, X, y, lambda_):
    z, t = X @ theta, zeroed(theta)
    J = np.mean(np.logaddexp(0, (1 - 2 * y) * z)) + lambda_ * np.sum(t**2) / (2 * len(y))
    return J, (X.T @ (special.expit(z) - y) + lambda_ * t) / len(y)


def right_softplus(theta, X, y, lambda_):
    z, t = X @ theta, zeroed(theta)
    J = np.mean(np.logaddexp(0, z) - y * z) + lambda_ * (t @ t) / (2 * len(y))
    return J, ((special.expit(z) - y) @ X + lambda_ * t) / len(y)


def right_matrix(theta, X, y, lambda_):
    h, t, m = 1 / (1 + np.exp(-X * theta)), zeroed(theta), len(y)
    J = (-y.T * np.log(h) - (1 - y).T * np.log(1 - h) + lambda_ / 2 * t.T * t) / m
    return J, (X.T * (h - y) + lambda_ * t) / m


def wrong_guard(theta, X, y, lambda_):
    """guard: 1e-6 is added inside each logarithm."""
    return textbook(theta, X, y, lambda_, zeroed(theta), guard=1e-6)


def wrong_penalised_intercept(theta, X, y, lambda_):
    """intercept: the first element is penalised like the rest."""
    return textbook(theta, X, y, lambda_, theta)


def wrong_second_is_free(theta, X, y, lambda_):
    """index-base: the second element is unpenalised, not the first."""
    return textbook(theta, X, y, lambda_, zeroed(theta, 1))


def wrong_zeroes_argument(theta, X, y, lambda_):
    """alias: the values are right, but the caller's intercept is set to 0."""
    original, t = theta.copy(), theta
    t[0] = 0
    return textbook(original, X, y, lambda_, t)


def wrong_column_labels(theta, X, y, lambda_):
    """broadcast: a column of labels against 1-D probabilities makes the losses a matrix."""
    theta, y = np.ravel(theta), np.ravel(y)
    J, _ = textbook(theta, np.asarray(X), y[:, None], lambda_, zeroed(theta)[:, None])
    return J, right_textbook(theta, np.asarray(X), y, lambda_)[1]


def wrong_not_averaged(theta, X, y, lambda_):
    """factor: the gradient is not divided by m."""
    J, grad = right_textbook(theta, X, y, lambda_)
    return J, grad * len(y)
