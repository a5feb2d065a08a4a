"""Right and wrong ports of primesUpTo.m."""

import math

import numpy as np


def right_trial_division_ints(n):
    return [k for k in range(2, n + 1) if all(k % d for d in range(2, k))]


def right_sieve_ints(n):
    candidate = np.arange(n + 1) >= 2
    for k in range(2, math.isqrt(n) + 1):
        candidate[k * k :: k] = False
    return np.flatnonzero(candidate)


def right_set_difference(n):
    k = np.arange(2, n + 1)
    return np.setdiff1d(k, np.outer(k, k))


def wrong_excludes_end(n):
    """other: n itself is never tried."""
    return [k for k in range(2, int(n)) if all(k % d for d in range(2, k))]


def wrong_stops_before_root(n):
    """other: the sieve stops short of the square root, so a last square of a prime stays."""
    candidate = np.arange(n + 1) >= 2
    for k in range(2, math.ceil(math.sqrt(n))):
        candidate[k * k :: k] = False
    return np.flatnonzero(candidate)
