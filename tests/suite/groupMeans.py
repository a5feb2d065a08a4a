"""Right and wrong ports of groupMeans.m."""

import statistics

import numpy as np


def right_list(groups):
    return [np.mean(group) for group in groups.flat]


def right_sums(groups):
    return np.array([np.sum(g) for g in groups.flat]) / [np.size(g) for g in groups.flat]


def right_statistics(groups):
    return np.array([statistics.fmean(np.ravel(group)) for group in groups.flat])


def wrong_first_length(groups):
    """other: every sum is divided by the length of the first group."""
    return [np.sum(group) / np.size(groups.flat[0]) for group in groups.flat]


def wrong_skips_first(groups):
    """index-base: the loop starts at 1 and leaves the first mean at 0."""
    mu = np.zeros(groups.size)
    for k in range(1, groups.size):
        mu[k] = np.mean(groups.flat[k])
    return mu
