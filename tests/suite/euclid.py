"""Right and wrong ports of euclid.m."""

import math

import numpy as np


def right_math_ints(a, b):
    return math.gcd(a, b)


def right_recursive(a, b):
    return right_recursive(b, a % b) if b else abs(a)


def right_numpy(a, b):
    return np.gcd(int(a), int(b))


def wrong_keeps_sign(a, b):
    """sign: the result is negative when b is."""
    while b:
        a, b = b, a % b
    return a


def wrong_trial_division(a, b):
    """other: a zero argument gives 1, not the other argument."""
    divisors = range(1, int(min(abs(a), abs(b))) + 1)
    return max((d for d in divisors if a % d == 0 and b % d == 0), default=1)
