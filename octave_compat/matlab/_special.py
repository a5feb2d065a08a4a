"""Special functions, and arithmetic on whole numbers."""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import aligned, flat, is_vector, oriented, quiet, reals, result, scalar, whole
from ._errors import MatlabError, Unsupported


def _special(name: str, x: Value) -> Array:
    from scipy import special

    return getattr(special, name)(reals(x, name))


def erf(x: Value) -> Value:
    return result(_special("erf", x), x)


def erfc(x: Value) -> Value:
    return result(_special("erfc", x), x)


def erfinv(x: Value) -> Value:
    return result(_special("erfinv", x), x)


def gamma(x: Value) -> Value:
    a = reals(x, "gamma")
    return result(np.where((a < 0) & (a == np.floor(a)), np.inf, _special("gamma", a)), x)


def gammaln(x: Value) -> Value:
    if (reals(x, "gammaln") < 0).any():
        raise Unsupported("gammaln of a negative number")
    return result(_special("gammaln", x), x)


def _integers(name: str, x: Value, least: float = -(2.0**53)) -> Array:
    a = reals(x, name)
    if not ((a == np.floor(a)) & (a >= least) & (a <= 2**53)).all():
        raise MatlabError(f"{name}: all values must be whole numbers from {least:g} to 2^53")
    return a.astype(np.int64)


def factorial(n: Value) -> Value:
    return result(_factorials()[np.minimum(_integers("factorial", n, 0), 171)], n)


@functools.cache
def _factorials() -> Array:
    return np.array([*(float(math.factorial(n)) for n in range(171)), np.inf])


def nchoosek(n: Value, k: Value) -> Value:
    """The binomial coefficient, or for a vector all the ways to choose `k` of its elements."""
    a, count = reals(n, "nchoosek"), whole(k, "nchoosek: K")
    if not is_vector(a) or count < 0:
        raise MatlabError("nchoosek: N must be a number or a vector, and K at least 0")
    if a.size != 1:
        ways = list(itertools.combinations(flat(a), count))
        return oriented(np.array(ways).reshape(len(ways), count))
    total = whole(n, "nchoosek: N")
    if total < count:
        raise MatlabError("nchoosek: N must be a non-negative integer >= K")
    exact = math.comb(total, count)
    return np.float64(exact if exact.bit_length() < 1024 else math.inf)


def _of_integers(name: str, function: Callable[[Array, Array], Array], least: float) -> Callable[..., Value]:
    @quiet
    def apply(first: Value, second: Value, *others: Value) -> Value:
        a = function(*aligned(name, _integers(name, first, least), _integers(name, second, least)))
        value = result(a.astype(float), first, second)
        return apply(value, *others) if others else value

    return apply


gcd = _of_integers("gcd", np.gcd, -(2.0**53))
lcm = _of_integers("lcm", lambda a, b: np.abs(a / np.maximum(np.gcd(a, b), 1) * b), -(2.0**53))
bitand = _of_integers("bitand", np.bitwise_and, 0)
bitor = _of_integers("bitor", np.bitwise_or, 0)
bitxor = _of_integers("bitxor", np.bitwise_xor, 0)


def _primes(limit: float) -> Array:
    sieve = np.ones(max(int(limit) + 1, 2), dtype=bool)
    sieve[:2] = False
    for n in range(2, math.isqrt(len(sieve)) + 1):
        if sieve[n]:
            sieve[n * n :: n] = False
    return np.flatnonzero(sieve)


def primes(n: Value) -> Value:
    return result(_primes(scalar(n, "primes: N")).astype(float))


def isprime(x: Value) -> Value:
    a = _integers("isprime", x, 0)
    found = a > 1
    for prime in _primes(math.sqrt(a.max(initial=0))):
        found &= (a % prime != 0) | (a == prime)
    return result(found, x)


def factor(n: Value) -> Value:
    left = int(_integers("factor", scalar(n, "factor: N"), 0).item())
    factors = []
    for prime in _primes(math.sqrt(left)).tolist():
        while left % prime == 0:
            factors.append(prime)
            left //= prime
    return result(np.array(factors + [left] * (left != 1 or not factors), dtype=float))
