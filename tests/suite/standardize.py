"""Right and wrong ports of standardize.m."""

import math

import numpy as np


def right_numpy(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def right_loops(X):
    m, n = X.shape
    Z, mu, sigma = np.zeros((m, n)), np.zeros(n), np.zeros(n)
    for j in range(n):
        mu[j] = sum(X[:, j]) / m
        sigma[j] = math.sqrt(sum((x - mu[j]) ** 2 for x in X[:, j]) / (m - 1))
        Z[:, j] = (X[:, j] - mu[j]) / sigma[j]
    return Z, mu, sigma


def right_norm(X):
    mu = X.mean(axis=0, keepdims=True)
    sigma = np.linalg.norm(X - mu, axis=0, keepdims=True) / np.sqrt(len(X) - 1)
    return (X - mu) * (1 / sigma), mu, sigma


def wrong_population(X):
    """std: NumPy divides by m, not m - 1."""
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


def wrong_guard(X):
    """guard: 1e-6 is added to the divisor."""
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / (sigma + 1e-6), mu, sigma


def wrong_in_place(X):
    """alias: the caller's X is scaled in place."""
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    X -= mu
    X /= sigma
    return X, mu, sigma
