"""Right and wrong ports of slowDft.m."""

import cmath
import math

import numpy as np
from scipy import linalg


def right_fft(x):
    return np.fft.fft(x, axis=0)


def right_scipy_matrix(x):
    return linalg.dft(len(x)) @ x


def right_loops(x):
    n = len(x)
    return [sum(x[j] * cmath.exp(-2j * math.pi * j * k / n) for j in range(n)) for k in range(n)]


def wrong_positive_exponent(x):
    """conjugate: the exponent has the wrong sign."""
    return np.fft.ifft(x, axis=0) * len(x)


def wrong_last_axis(x):
    """dimension: fft runs along the last axis, which for a column has one element."""
    return np.fft.fft(x.reshape(-1, 1))


def wrong_single(x):
    """precision: the transform is taken in single precision."""
    return np.fft.fft(x.astype(np.complex64), axis=0)
