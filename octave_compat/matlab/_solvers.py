"""Roots and integrals of a function, by SciPy. They agree with Octave's within its tolerance."""

from collections.abc import Callable

import numpy as np
from scipy import integrate, optimize

from octave_compat.values import Value

from ._arrays import EPS, flat, outputs, reals, scalar
from ._errors import MatlabError, Unsupported
from ._functions import feval


def _of_one_number(name: str, function: Value) -> Callable[[float], float]:
    return lambda x: scalar(feval(function, np.float64(x)), f"{name}: the function's value")


def integral(function: Value, first: Value, last: Value) -> Value:
    ends = (scalar(end, "integral: a limit") for end in (first, last))
    value, _ = integrate.quad(
        _of_one_number("integral", function), *ends, epsabs=1e-11, epsrel=1e-11, limit=200
    )
    return np.float64(value)


quad = integral
quadgk = integral


def fzero(function: Value, bracket: Value, *, nargout: int = 1) -> Value:
    """A root between two points at which the function has opposite signs, and the value there."""
    f, ends = _of_one_number("fzero", function), flat(reals(bracket, "fzero"))
    if ends.size != 2:
        raise Unsupported("fzero from one starting point, in place of a bracket [a b],")
    if not np.sign(f(ends[0])) * np.sign(f(ends[1])) <= 0:
        raise MatlabError("fzero: not a valid initial bracketing", "Octave:fzero:bracket")
    root = optimize.brentq(f, *ends, xtol=EPS, rtol=4 * EPS, maxiter=5000)
    return outputs("fzero", nargout, np.float64(root), np.float64(f(root)))
