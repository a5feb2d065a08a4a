"""Right and wrong ports of newtonSqrt.m."""

import math

from scipy import optimize

OPTIONS = {"rtol": 1e-6}


def right_exact(a):
    return math.sqrt(a)


def right_brent(a):
    return optimize.brentq(lambda x: x * x - a, 0, a + 1, xtol=1e-10)


def right_step_size(a):
    x, step = 1.0, 1.0
    while abs(step) > 1e-9 * x:
        step = (x * x - a) / (2 * x)
        x -= step
    return x


def wrong_loose(a):
    """other: it stops at about three digits."""
    x = max(a, 1)
    while abs(x**2 - a) > 1e-3 * a:
        x = (x + a / x) / 2
    return x


def wrong_no_absolute(a):
    """other: starting from a, with no abs in the test, it never moves when a is below 1."""
    x = a
    while x**2 - a > 1e-8 * a:
        x = (x + a / x) / 2
    return x
