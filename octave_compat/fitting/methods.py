"""The ways of minimising a problem's cost from zeros: ours, and real Octave's."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from octave_compat.bundled import bundled
from octave_compat.errors import OctaveError
from octave_compat.fitting.problem import Problem
from octave_compat.optimize.descent import gradientDescent
from octave_compat.optimize.unconstrained import fminunc
from octave_compat.values import Array, Stopped

MAX_ITER = 400
RATE, STEPS = 0.001, 50_000
_DESCENT_WORK = 10**9  # elements of X over all steps: a second or so
_OCTAVE_SECONDS = 120
_IN_OCTAVE = f"""function [theta, flag, iterations, evaluations, seconds] = fitInOctave(X, y, lambda)
  options = optimset('GradObj', 'on', 'MaxIter', {MAX_ITER});
  started = tic;
  [theta, ~, flag, output] = fminunc(@(t) costFunctionReg(t, X, y, lambda), zeros(columns(X), 1), options);
  seconds = toc(started);
  iterations = output.iterations;
  evaluations = output.funcCount;
end
"""


@dataclass(frozen=True)
class Run:
    """Where one method ended. `history` is the cost at the start and after each step, where known."""

    method: str
    theta: Array
    iterations: int
    evaluations: int
    seconds: float
    exitflag: int | None = None
    message: str = ""
    history: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class NotRun:
    method: str
    reason: str


def minimise(problem: Problem, algorithm: str | None = None) -> Run:
    """`fminunc` as the exercise calls it: by Octave's method, unless `algorithm` names another."""
    history = []

    def record(theta: Array, values: Any, state: str) -> bool:
        history.append(float(values["fval"]))
        return False

    options = {"GradObj": "on", "MaxIter": MAX_ITER, "Display": "off", "OutputFcn": record}
    started = time.perf_counter()
    result = fminunc(problem.cost, np.zeros(len(problem.terms)), {**options, "Algorithm": algorithm})
    seconds = time.perf_counter() - started
    output = result.output
    method = f"fminunc, {algorithm}" if algorithm else "fminunc"
    return Run(
        method,
        result.x,
        output.iterations,
        output.funcCount,
        seconds,
        result.exitflag,
        output.message,
        history,
    )


def descend(problem: Problem) -> Run:
    """The exercise's gradient descent, with fewer steps on large data."""
    steps = min(STEPS, max(100, _DESCENT_WORK // problem.X.size))
    start = np.zeros(len(problem.terms))
    started = time.perf_counter()
    with np.errstate(all="ignore"):
        theta, history = gradientDescent(problem.cost, start, RATE, steps)
    seconds = time.perf_counter() - started
    return Run(
        "gradient descent", theta, steps, steps + 1, seconds, history=[problem.cost(start)[0], *history]
    )


def in_octave(problem: Problem) -> Run | NotRun:
    """Octave's own `fminunc` on the textbook cost in `reference_m`."""
    from octave_compat.octave import MFunction, Session

    neighbours = {path.name: path.read_text("utf-8") for path in bundled("reference_m").glob("*.m")}
    function = MFunction.from_text(_IN_OCTAVE, neighbours=neighbours)
    try:
        with Session() as octave:
            arguments = (problem.X, problem.y, problem.lambda_)
            (outcome,) = octave.call(function, [arguments], nargout=5, timeout=_OCTAVE_SECONDS)
            method = f"Octave {octave.version}"
    except (OctaveError, Stopped) as error:
        return NotRun("Octave", str(error))
    if outcome.error:
        return NotRun(method, outcome.error.message)
    theta, *figures = outcome.values
    flag, iterations, evaluations, seconds = (figure.item() for figure in figures)
    return Run(method, theta.ravel(), int(iterations), int(evaluations), seconds, int(flag))


def compare(problem: Problem, fitted: Run) -> list[Run | NotRun]:
    import scipy.optimize  # noqa: F401  (so that its import is not charged to the first method that needs it)

    others = [minimise(problem, algorithm) for algorithm in ("bfgs", "lbfgs", "cg")]
    return [descend(problem), fitted, *others, in_octave(problem)]
