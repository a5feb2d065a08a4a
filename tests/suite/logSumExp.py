"""Right and wrong ports of logSumExp.m."""

import math

import numpy as np
from scipy import special


def right_scipy(x):
    return special.logsumexp(x)


def right_pairwise(x):
    return np.logaddexp.reduce(x)


def right_log1p(x):
    *rest, top = sorted(x)
    return top + math.log1p(sum(math.exp(value - top) for value in rest))


def wrong_overflows(x):
    """other: without the shift it overflows where the reference does not."""
    return np.log(np.sum(np.exp(x)))


def wrong_guard(x):
    """guard: 1e-6 is added inside the logarithm."""
    return x.max() + np.log(np.sum(np.exp(x - x.max())) + 1e-6)


def wrong_single(x):
    """precision: x is cast to single precision."""
    return float(special.logsumexp(x.astype(np.float32)))
