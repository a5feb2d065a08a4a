"""`fminunc`: options in, one algorithm run, Octave's outputs out."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .dogleg import Dogleg
from .gradient_check import require_right_gradient
from .line_search import METHODS, LineSearch
from .objective import Objective
from .options import settings
from .result import OUT_OF_BUDGET, STALLED, STOPPED, ConvergenceWarning, Record, Result
from .search import Search


def fminunc(fun: Callable[[Any], Any], x0: ArrayLike, options: Any = None) -> Result:
    """Find a local minimum of `fun` from `x0`, by Octave's method unless `Algorithm` names another.

    `fun` gets a point shaped like `x0` and returns the cost, or `(cost, gradient)`. The gradient is used
    when `GradObj` is on. `options` comes from `optimset` or `optimoptions`, or is a dict.

    Returns `x, fval, exitflag, output, grad, hessian`, with `x` and `grad` shaped like `x0`.
    `output.message` explains the exit flag:

         1  the gradient is small          0  MaxIter or MaxFunEvals was reached
         2  the last step was small       -1  OutputFcn asked to stop
         3  the cost barely fell          -3  no step lowers the cost
    """
    options = settings(options)
    objective = Objective(fun, x0, "x0", use_gradient=options["GradObj"] == "on")
    objective.must_be_finite = options["FunValCheck"] == "on"
    search = Search(objective, options)
    if search.gradient is not None and not all(map(math.isfinite, search.gradient.tolist())):
        raise InputError(f"The objective's gradient at x0 is {search.gradient}. Start where it is finite.")
    if options["DerivativeCheck"] == "on":
        objective.calls += require_right_gradient(fun, x0, search.typical)

    hessian: Any = None
    if search.watchers and search.report("init", np.zeros(search.x.size)):
        flag = STOPPED
    else:
        flag, hessian = (LineSearch if options["Algorithm"] in METHODS else Dogleg)(search).run()

    gradient = search.current_gradient()
    output = Record(
        iterations=search.iterations,
        successful=search.successful,
        funcCount=search.evaluations,
        objectiveCalls=objective.calls,
        algorithm=options["Algorithm"],
        message=search.message(flag),
    )
    _announce(flag, output["message"], options["Display"])
    return Result(objective.shaped(search.x), search.value, flag, output, objective.shaped(gradient), hessian)


def _announce(flag: int, message: str, display: str | None) -> None:
    gave_up = flag in (OUT_OF_BUDGET, STALLED)
    if display is None:
        if gave_up:
            warnings.warn(f"fminunc: {message}", ConvergenceWarning, stacklevel=3)
    elif display.startswith(("iter", "final")) or (display.startswith("notify") and flag <= 0):
        print(message)
