"""Right and wrong ports of describe.m."""

import statistics

import numpy as np


def right_numpy(x):
    return {"count": x.size, "mean": x.mean(), "std": x.std(ddof=1), "limits": np.array([x.min(), x.max()])}


def right_other_field_order(x):
    x = x.tolist()
    return {"limits": [min(x), max(x)], "std": statistics.stdev(x), "mean": sum(x) / len(x), "count": len(x)}


def right_sorted(x):
    x = np.sort(x, axis=None)
    return {"count": len(x), "mean": np.mean(x), "std": np.sqrt(np.cov(x)), "limits": x[[0, -1]]}


def wrong_population(x):
    """std: NumPy divides by n, not n - 1."""
    return right_numpy(x) | {"std": x.std()}


def wrong_missing_field(x):
    """other: there is no count field."""
    return {name: value for name, value in right_numpy(x).items() if name != "count"}
