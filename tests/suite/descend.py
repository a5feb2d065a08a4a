"""Right and wrong ports of descend.m."""

import numpy as np


def cost(X, y, theta):
    return np.mean(np.square(X @ theta - y)) / 2


def right_vectorised_ints(X, y, theta, alpha, steps):
    history = []
    for _ in range(steps):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(cost(X, y, theta))
    return theta, history


def right_gram_matrix(X, y, theta, alpha, steps):
    G, c = X.T @ X / len(y), X.T @ y / len(y)
    history = np.zeros((int(steps), 1))
    for k in range(len(history)):
        theta = theta - alpha * (G @ theta - c)
        history[k] = cost(X, y, theta)
    return theta, history


def right_loops_ints(X, y, theta, alpha, steps):
    history = []
    for _ in range(steps):
        errors = X @ theta - y
        theta = np.array([theta[j] - alpha * np.mean(errors * X[:, j]) for j in range(len(theta))])
        history.append(cost(X, y, theta))
    return theta, np.array(history)


def wrong_in_place(X, y, theta, alpha, steps):
    """alias: -= moves the caller's starting point."""
    history = []
    for _ in range(int(steps)):
        theta -= alpha * X.T @ (X @ theta - y) / len(y)
        history.append(cost(X, y, theta))
    return theta, history


def wrong_one_at_a_time(X, y, theta, alpha, steps):
    """other: each element is updated from those already moved."""
    theta, history = theta.copy(), []
    for _ in range(int(steps)):
        for j in range(len(theta)):
            theta[j] -= alpha * X[:, j].T @ (X @ theta - y) / len(y)
        history.append(cost(X, y, theta))
    return theta, history


def wrong_cost_not_halved(X, y, theta, alpha, steps):
    """factor: the recorded cost lacks its half."""
    theta, history = right_gram_matrix(X, y, theta, alpha, steps)
    return theta, 2 * history
