"""The library beside SciPy, Octave, scikit-learn and the textbook NumPy lines."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import minimize

from octave_compat import costFunction, costFunctionReg, fminunc, gradientDescent, optimset, sigmoid
from octave_compat.bundled import bundled
from octave_compat.octave import MFunction, Session

from ._timing import Row, command, race

# Octave times itself, so that the bridge's round trip is not held against it.
IN_OCTAVE = """
function [seconds, theta] = timed(job, X, y, rounds)
  fun = @(t) cost(t, X, y);
  options = optimset('GradObj', 'on', 'MaxIter', 400);
  seconds = Inf;
  for attempt = 1:rounds
    theta = zeros(columns(X), 1);
    start = tic;
    if strcmp(job, 'fminunc')
      theta = fminunc(fun, theta, options);
    else
      history = zeros(50000, 1);
      for step = 1:50000
        [history(step), grad] = cost(theta, X, y);
        theta = theta - 0.001 * grad;
      end
    end
    seconds = min(seconds, toc(start));
  end
end

function [J, grad] = cost(theta, X, y)
  m = length(y);
  h = 1 ./ (1 + exp(-X * theta));
  J = sum(-y .* log(h) - (1 - y) .* log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
"""


def textbook(theta, X, y):
    h = 1 / (1 + np.exp(-(X @ theta)))
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), X.T @ (h - y) / len(y)


def synthetic(m, n):
    """Correlated features behind a column of ones, with labels drawn from the model."""
    random = np.random.default_rng(0)
    X = random.standard_normal((m, n))
    X += X[:, :1] / 2
    X[:, 0] = 1
    theta = random.standard_normal(n) / np.sqrt(n)
    return theta, X, 1.0 * (random.random(m) < sigmoid(X @ theta))


def exercise() -> Iterator[Row]:
    data = np.loadtxt(bundled("data") / "admissions.txt", delimiter=",")
    X, y, start = np.c_[np.ones(len(data)), data[:, :2]], data[:, 2], np.zeros(3)

    def plain(theta):
        return textbook(theta, X, y)

    fit = partial(fminunc, plain, start, optimset("GradObj", "on", "MaxIter", 400))
    peers = [partial(minimize, plain, start, jac=True, method=method) for method in ("BFGS", "TNC")]
    with np.errstate(all="ignore"):
        ours, bfgs, tnc = race(fit, *peers, rounds=100, calls=3)
    work = "`fminunc` on the exercise, a plain NumPy objective"
    yield Row(work, "SciPy's BFGS", ours, bfgs, 2)
    yield Row(work, "SciPy's TNC", ours, tnc)

    descend = partial(gradientDescent, lambda t: costFunction(t, X, y), start, 0.001, 50_000)
    with Session() as octave:
        jobs = [("fminunc", X, y, 50), ("descent", X, y, 3)]
        fitted, descended = octave.call(MFunction.from_text(IN_OCTAVE), jobs, nargout=2, timeout=120)
    np.testing.assert_allclose(fit().x, fitted.values[1].ravel(), rtol=1e-8)
    yield Row(work, "Octave's `fminunc`, vectorised cost", ours, fitted.values[0].item(), 5)
    (ours,) = race(descend, rounds=3)
    yield Row(
        "`gradientDescent`, 50,000 steps", "Octave, vectorised cost", ours, descended.values[0].item(), 2
    )


def cost(m, n, calls, target) -> Iterator[Row]:
    """Each turn is several calls, as in a fit: BLAS's idle threads spin on for a while after the peer's."""
    theta, X, y = synthetic(m, n)
    np.testing.assert_allclose(costFunction(theta, X, y)[1], textbook(theta, X, y)[1], atol=1e-12)
    contenders = partial(costFunction, theta, X, y), partial(textbook, theta, X, y), partial(X.dot, theta)
    ours, theirs, one_pass = race(*contenders, rounds=5, calls=calls)
    work = f"`costFunction`, {m:,} by {n}"
    yield Row(work, "the textbook NumPy lines", ours, theirs, target)
    if target > 1:
        yield Row(work, "one bare pass, `X @ theta`", ours, one_pass)


def large_fit() -> Iterator[Row]:
    from sklearn.linear_model import LogisticRegression

    _, X, y = synthetic(10**6, 50)
    features = X[:, 1:].copy()
    fun = partial(costFunctionReg, X=X, y=y, lambda_=1)
    fit = partial(fminunc, fun, np.zeros(50), optimset(GradObj="on", Algorithm="lbfgs"))
    reached = fit().fval
    # The peer gets the loosest tolerance at which it reaches our cost, to 1e-9.
    for tolerance in np.logspace(-3, -8, 11):
        peer = LogisticRegression(C=1, tol=tolerance).fit(features, y)
        if fun(np.r_[peer.intercept_, peer.coef_[0]])[0] <= reached + 1e-9:
            break
    ours, theirs = race(fit, partial(peer.fit, features, y), rounds=5)
    yield Row(
        "a regularised fit with `lbfgs`, 1,000,000 by 50", "scikit-learn, to the same cost", ours, theirs, 2
    )


def imports() -> Iterator[Row]:
    lines = [
        "import octave_compat",
        "from octave_compat import costFunction, fminunc",
        "import scipy.optimize",
    ]
    bare, names, scipy = race(*(command(sys.executable, "-c", line) for line in lines))
    yield Row(f"`{lines[0]}`", f"`{lines[2]}`", bare, scipy, 3)
    yield Row(f"`{lines[1]}`", f"`{lines[2]}`", names, scipy)


def run() -> Iterator[Row]:
    yield from exercise()
    yield from cost(100, 3, calls=2000, target=1)
    yield from cost(10**5, 20, calls=50, target=1)
    yield from cost(10**6, 50, calls=20, target=2)
    yield from large_fit()
    yield from imports()
