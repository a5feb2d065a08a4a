"""Right and wrong ports of hornerEval.m."""

import math

import numpy as np


def right_polyval(p, x):
    return np.polyval(p, x)


def right_vandermonde(p, x):
    return np.vander(x, len(p)) @ p


def right_powers(p, x):
    return [math.fsum(c * t**k for k, c in enumerate(reversed(p))) for t in x]


def right_columns(p, x):
    return x ** np.arange(p.shape[1] - 1, -1, -1) @ p.T


def wrong_lowest_first(p, x):
    """other: numpy.polynomial takes the lowest power first."""
    return np.polynomial.polynomial.polyval(x, p)


def wrong_single(p, x):
    """precision: the Vandermonde matrix is held in single precision."""
    return np.vander(x, len(p)).astype(np.float32) @ p
