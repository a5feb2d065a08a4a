"""Right and wrong ports of innerProduct.m."""

import numpy as np


def right_vdot(a, b):
    return np.vdot(a, b)


def right_loops(a, b):
    return sum(x.conjugate() * y for x, y in zip(a, b, strict=True))


def right_matrix(a, b):
    return a.H * b


def wrong_no_conjugate(a, b):
    """conjugate: .T does not conjugate as the quote does."""
    return a.T @ b


def wrong_other_side(a, b):
    """conjugate: b is conjugated in place of a, which conjugates the result."""
    return np.vdot(b, a)


def wrong_real_part(a, b):
    """other: the imaginary part is dropped."""
    return np.vdot(a, b).real
