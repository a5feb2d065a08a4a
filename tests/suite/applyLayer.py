"""Right and wrong ports of applyLayer.m."""

import math

import numpy as np


def unpack(layer, x):
    return np.reshape(layer["W"], (-1, np.size(x))), np.ravel(layer["b"]), np.ravel(x)


def right_flat(layer, x):
    W, b, x = unpack(layer, x)
    return np.maximum(W @ x + b, 0)


def right_columns(layer, x):
    return np.clip(layer["W"] @ x + layer["b"], 0, None)


def right_loops(layer, x):
    W, b, x = unpack(layer, x)
    return [max(0, math.fsum([*(row * x), bias])) for row, bias in zip(W, b, strict=True)]


def wrong_column_bias(layer, x):
    """broadcast: a 1-D product plus a column bias is a matrix."""
    W, b, x = unpack(layer, x)
    return np.maximum(W @ x + b[:, None], 0)


def wrong_max_along_axis(layer, x):
    """other: the second argument of np.max is an axis, not a floor."""
    W, b, x = unpack(layer, x)
    return np.max(W @ x + b, 0)


def wrong_changes_field(layer, x):
    """alias: the sum is built up inside the caller's bias."""
    W, _, x = unpack(layer, x)
    layer["b"] += (W @ x).reshape(np.shape(layer["b"]))
    return np.maximum(layer["b"], 0)
