"""Right and wrong ports of huberLoss.m."""

import numpy as np
from scipy import special


def right_scipy(r, delta):
    return special.huber(delta, r)


def right_strict_at_the_join(r, delta):
    return np.where(np.abs(r) < delta, 0.5 * r**2, delta * np.abs(r) - 0.5 * delta**2)


def right_clipped(r, delta):
    inner = np.minimum(np.abs(r), delta)
    return 0.5 * inner**2 + delta * (np.abs(r) - inner)


def wrong_doubled(r, delta):
    """factor: the halves were dropped, so the loss is doubled."""
    return np.where(np.abs(r) <= delta, r**2, 2 * delta * np.abs(r) - delta**2)


def wrong_no_absolute(r, delta):
    """other: large negative residuals are taken as small."""
    return np.where(r <= delta, 0.5 * r**2, delta * (np.abs(r) - delta / 2))
