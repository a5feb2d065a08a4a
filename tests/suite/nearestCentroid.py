"""Right and wrong ports of nearestCentroid.m."""

import numpy as np
from scipy import spatial


def right_broadcast(X, C):
    return ((X[:, None, :] - C[None, :, :]) ** 2).sum(axis=2).argmin(axis=1) + 1


def right_cdist(X, C):
    return spatial.distance.cdist(X, C).argmin(axis=1) + 1


def right_norm_loops(X, C):
    return [1 + min(range(len(C)), key=lambda k: np.linalg.norm(x - C[k])) for x in X]


def wrong_last_on_tie(X, C):
    """tie: the last of equally near centroids wins."""
    return len(C) - spatial.distance.cdist(X, C[::-1], "sqeuclidean").argmin(axis=1)


def wrong_from_zero(X, C):
    """index-base: the centroids count from 0."""
    return spatial.distance.cdist(X, C).argmin(axis=1)


def wrong_city_block(X, C):
    """other: distances are sums of absolute differences."""
    return spatial.distance.cdist(X, C, "cityblock").argmin(axis=1) + 1
