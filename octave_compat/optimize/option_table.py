"""Every option of `fminunc`: its names, its default, and how its value is read."""

import difflib
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..numeric import floats, number
from ..values import Array


def _amount(value: Any, name: str) -> float:
    """A limit or a tolerance. Text is read as the number that it spells, not as its character codes."""
    try:
        result = float(value) if isinstance(value, str) else number(value, name)
    except ValueError:
        result = math.nan
    if not result >= 0:
        raise InputError(f"{name} must be a number, 0 or more, but is {value!r}.")
    return int(result) if result.is_integer() else result


def _choice(*choices: str) -> Callable[[Any, str], str]:
    def read(value: Any, name: str) -> str:
        if not isinstance(value, str) or value.lower() not in choices:
            raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, but is {value!r}.")
        return value.lower()

    return read


def _switch(value: Any, name: str) -> str:
    if not isinstance(value, str) and np.size(value) == 1 and value in (0, 1):
        return "on" if value else "off"
    return _choice("on", "off")(value, name)


def _typical(value: Any, name: str) -> Array:
    sizes = floats(_amount(value, name) if isinstance(value, str) else value, name).copy()
    if not (np.isfinite(sizes).all() and sizes.all()):
        raise InputError(f"{name} must be finite and not 0, but is {value!r}.")
    return sizes


def _functions(value: Any, name: str) -> Any:
    functions = [value] if callable(value) else np.ravel(value).tolist()
    if not all(map(callable, functions)):
        raise InputError(f"{name} must be a function of (x, optimValues, state), but is {value!r}.")
    return value if callable(value) else functions


class Option(NamedTuple):
    read: Callable[[Any, str], Any]
    default: Any = None
    aliases: tuple[str, ...] = ()  # what `optimoptions` calls it


_DISPLAYS = ("off", "none", "iter", "final", "notify", "iter-detailed", "final-detailed", "notify-detailed")

OPTIONS = {
    "Algorithm": Option(_choice("quasi-newton", "trust-region", "bfgs", "lbfgs", "cg"), "quasi-newton"),
    "AutoScaling": Option(_switch, "off"),
    "DerivativeCheck": Option(_switch, "off", ("CheckGradients",)),
    "Display": Option(_choice(*_DISPLAYS)),
    "FinDiffType": Option(_choice("forward", "central"), "forward", ("FiniteDifferenceType",)),
    "FunValCheck": Option(_switch, "off"),
    "GradObj": Option(_switch, "off", ("SpecifyObjectiveGradient",)),
    "MaxFunEvals": Option(_amount, None, ("MaxFunctionEvaluations",)),
    "MaxIter": Option(_amount, 400, ("MaxIterations",)),
    "OutputFcn": Option(_functions),
    "TolFun": Option(_amount, 1e-7, ("OptimalityTolerance", "FunctionTolerance")),
    "TolX": Option(_amount, 1e-7, ("StepTolerance",)),
    "TypicalX": Option(_typical),
}
DEFAULTS = {name: option.default for name, option in OPTIONS.items()}

_ALIASES = {alias: name for name, option in OPTIONS.items() for alias in option.aliases}
_UNSUPPORTED = """
    ComplexEqn ConstraintTolerance Diagnostics DiffMaxChange DiffMinChange FinDiffRelStep
    FiniteDifferenceStepSize GradConstr HessFcn Hessian HessianApproximation HessianFcn HessianMultiplyFcn
    HessMult HessPattern HessUpdate InitialHessMatrix InitialHessType Jacobian JacobMult JacobPattern
    LargeScale LineSearchType MaxPCGIter MaxSQPIter MaxTime ObjectiveLimit PlotFcn PlotFcns
    PrecondBandWidth ScaleProblem SpecifyConstraintGradient SubproblemAlgorithm TolCon TolPCG Updating
    UseParallel
"""


@lru_cache(maxsize=256)
def full_name(given: str) -> str:
    """The `optimset` name that `given` stands for, in any case, and perhaps cut short."""
    spellings = {**{name: name for name in OPTIONS}, **_ALIASES}
    # Octave's names come first, so that a prefix which is unique in Octave is unique here.
    for names in (OPTIONS, _ALIASES):
        matches = [name for name in names if name.lower().startswith(given.lower())]
        if len(matches) == 1:
            return spellings[matches[0]]
        if matches:
            raise InputError(f"The option {given!r} is ambiguous: write {' or '.join(matches)}.")
    supported = f"The options are {', '.join(OPTIONS)}."
    for name in _UNSUPPORTED.split():
        if name.lower().startswith(given.lower()):
            raise InputError(f"The option {name} is not supported by this fminunc: remove it. {supported}")
    lowered = {name.lower(): name for name in spellings}
    nearest = difflib.get_close_matches(given.lower(), lowered, n=1, cutoff=0.5)
    hint = f"Did you mean {lowered[nearest[0]]!r}?" if nearest else supported
    raise InputError(f"There is no option {given!r}. {hint}")
