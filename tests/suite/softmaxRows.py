"""Right and wrong ports of softmaxRows.m."""

import numpy as np
from scipy import special


def right_textbook(Z, T):
    E = np.exp(Z / T)
    return E / E.sum(axis=1, keepdims=True)


def right_shifted(Z, T):
    E = np.exp((Z - Z.max(axis=1, keepdims=True)) / T)
    return E / E.sum(axis=1, keepdims=True)


def right_scipy(Z, T):
    return special.softmax(Z / T, axis=1)


def right_logarithms(Z, T):
    return np.exp(special.log_softmax(Z / T, axis=1))


def wrong_whole_matrix(Z, T):
    """dimension: the whole matrix is normalised at once."""
    return special.softmax(Z / T)


def wrong_guard(Z, T):
    """guard: 1e-6 is added to the denominator."""
    E = np.exp((Z - Z.max(axis=1, keepdims=True)) / T)
    return E / (E.sum(axis=1, keepdims=True) + 1e-6)


def wrong_flat_sums(Z, T):
    """broadcast: without keepdims the row sums divide the columns."""
    E = np.exp(np.asarray(Z) / T)
    return E / E.sum(axis=1)
