"""What `fminunc` returns, and what its exit flags mean."""

from typing import Any, NamedTuple

from ..values import Array

SMALL_GRADIENT, SMALL_STEP, SMALL_GAIN, OUT_OF_BUDGET, STOPPED, STALLED = 1, 2, 3, 0, -1, -3

MESSAGES = {
    SMALL_GRADIENT: "Converged: the gradient is small, by TolFun = {TolFun:g}.",
    SMALL_STEP: "Converged: the last step was small, by TolX = {TolX:g}.",
    SMALL_GAIN: "Converged: the last step barely lowered the cost, by TolFun = {TolFun:g}.",
    OUT_OF_BUDGET: (
        "Stopped at {limit} before converging. Raise that limit, or put the unknowns on a common scale."
    ),
    STOPPED: "Stopped by OutputFcn.",
    STALLED: (
        "Stalled: no step from here lowers the cost. Check the gradient (DerivativeCheck), and that the cost "
        "is smooth and finite near this point. If it is, TolFun and TolX ask for more than rounding allows, "
        "as they do at a minimum of 0 at x = 0, since both are relative."
    ),
}


class ConvergenceWarning(RuntimeWarning):
    """A minimiser gave up, so its result may be far from a minimum."""


class Record(dict[str, Any]):
    """A struct: its fields are read by key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no field {name!r}. The fields are {', '.join(self)}.")
        return self[name]


class Result(NamedTuple):
    """The outputs of `fminunc`, in Octave's order."""

    x: Array
    fval: float
    exitflag: int
    output: Record
    grad: Array
    hessian: Array | None
