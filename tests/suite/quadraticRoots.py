"""Right and wrong ports of quadraticRoots.m."""

import cmath
import math

import numpy as np


def right_cmath(a, b, c):
    d = cmath.sqrt(b * b - 4 * a * c)
    return (-b + d) / (2 * a), (-b - d) / (2 * a)


def right_completed_square(a, b, c):
    centre = -b / (2 * a)
    d = np.emath.sqrt(centre**2 - c / a)
    return centre + d, centre - d


def right_branches(a, b, c):
    square = b * b - 4 * a * c
    d = math.sqrt(square) if square >= 0 else 1j * math.sqrt(-square)
    return (d - b) / a / 2, -(d + b) / a / 2


def wrong_real_sqrt(a, b, c):
    """other: np.sqrt of a negative number is NaN."""
    d = np.sqrt(b * b - 4 * a * c)
    return (-b + d) / (2 * a), (-b - d) / (2 * a)


def wrong_lower_root_first(a, b, c):
    """conjugate: a complex pair comes in the other order."""
    d = cmath.sqrt(b * b - 4 * a * c).conjugate()
    return (-b + d) / (2 * a), (-b - d) / (2 * a)
