"""`fminunc` beside Octave's own, on generated problems and options."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from octave_compat import fminunc, optimset
from octave_compat.octave import MFunction
from octave_compat.optimize import dogleg

OBJECTIVE = """
function [f, g] = objective(kind, A, b, x)
  x = x(:);
  switch kind
    case 'logistic'
      h = 1 ./ (1 + exp(-A * x));
      f = sum(-(b > 0) .* log(h) - (b <= 0) .* log(1 - h)) / numel(b) + 0.01 * (x' * x);
      g = A' * (h - (b > 0)) / numel(b) + 0.02 * x;
    case 'squares'
      r = A * x - b;  f = r' * r;  g = 2 * A' * r;
    case 'robust'
      r = A * x - b;  f = sum(log(1 + r .^ 2));  g = A' * (2 * r ./ (1 + r .^ 2));
    case 'valley'
      r = x(2:end) - x(1:end-1) .^ 2;
      f = 10 * sum(r .^ 2) + sum((1 - x) .^ 2) + 1;
      g = 2 * (x - 1) + [0; 20 * r] - [40 * r .* x(1:end-1); 0];
  end
end
"""
SOLVE = """
function [x, fval, flag, counts, hessian, trace] = solve(kind, A, b, x0, options, stop_at)
  global seen; seen = zeros(0, 3);
  options.OutputFcn = @(x, values, state) watch(values, stop_at);
  [x, fval, flag, output, ~, hessian] = fminunc(@(x) objective(kind, A, b, x), x0, options);
  counts = [output.iterations, output.successful, output.funcCount];
  trace = seen;
end

function stop = watch(values, stop_at)
  global seen; seen(end + 1, :) = [values.iter, values.funccount, values.fval];
  stop = values.iter >= stop_at;
end
"""


def objective(kind, A, b, x):
    x = x.ravel("F")
    if kind == "logistic":
        h = 1 / (1 + np.exp(-A @ x))
        f = np.mean(-1.0 * (b > 0) * np.log(h) - (b <= 0) * np.log(1 - h))
        return f + 0.01 * x @ x, A.T @ (h - (b > 0)) / len(b) + 0.02 * x
    if kind == "valley":
        r = x[1:] - x[:-1] ** 2
        return 10 * r @ r + (1 - x) @ (1 - x) + 1, 2 * (x - 1) + np.r_[0, 20 * r] - np.r_[40 * r * x[:-1], 0]
    r = A @ x - b
    return (r @ r, 2 * A.T @ r) if kind == "squares" else (np.log(1 + r**2).sum(), A.T @ (2 * r / (1 + r**2)))


class Problem(NamedTuple):
    kind: str
    A: np.ndarray
    b: np.ndarray
    x0: np.ndarray
    options: dict
    stop_at: float


def problem(seed, gradient):
    random = np.random.default_rng(seed)
    n = int(random.integers(2, 9))
    m = int(random.integers(2 * n, 40))
    choices = {
        "MaxIter": int(random.integers(2, 40)),
        "MaxFunEvals": int(random.integers(2, 150)),
        "TolFun": 10 ** random.uniform(-10, -2),
        "TolX": 10 ** random.uniform(-10, -2),
        "FinDiffType": "central",
        "AutoScaling": "on",
        "FunValCheck": "on",
        "TypicalX": 10 ** random.uniform(-1, 1, n),
    }
    options = {name: value for name, value in choices.items() if random.random() < 0.3}
    options["GradObj"] = "on" if gradient else "off"
    kind = str(random.choice(["logistic", "squares", "robust", "valley"]))
    A, b = random.normal(size=(m, n)) * 10 ** random.uniform(-1, 0.3, n), random.normal(size=m)
    x0 = random.normal(size=(n, 1)) * random.choice([0, 1, 2])
    return Problem(kind, A, b, x0, options, random.integers(2, 12) if random.random() < 0.1 else np.inf)


def ours(case):
    trace = []

    def watch(x, values, state):
        trace.append([values.iter, values.funccount, values.fval])
        return values.iter >= case.stop_at

    options = optimset(case.options, OutputFcn=watch, Display="off")
    return fminunc(lambda x: objective(case.kind, case.A, case.b, x), case.x0, options), np.array(trace)


def theirs(octave, cases):
    solve = MFunction.from_text(SOLVE, neighbours={"objective.m": OBJECTIVE})
    outcomes = octave.call(solve, [tuple(case) for case in cases], nargout=6, timeout=60)
    assert [outcome.error for outcome in outcomes if outcome.error] == []
    return [outcome.values for outcome in outcomes]


def agrees(case, expected, tolerance=1e-9):
    """The same flag and counts, and the same `x` to within `tolerance`."""
    x, _, flag, counts, *_ = expected
    result, _ = ours(case)
    output = result.output
    return (
        result.exitflag == flag.item()
        and [output.iterations, output.successful, output.funcCount] == counts.ravel().tolist()
        and result.x.shape == x.shape
        and np.abs(result.x - x).max() <= tolerance * max(1, np.abs(x).max())
    )


@pytest.fixture(scope="module")
def solved(octave):
    cases = [problem(seed, gradient=True) for seed in range(100)]
    return list(zip(cases, theirs(octave, cases), strict=True))


def test_agrees_with_a_gradient(solved):
    assert sum(agrees(*pair) for pair in solved) >= 99
    assert {expected[2].item() for _, expected in solved} >= {-1, 0, 1, 2, 3}


def test_agrees_by_differences(octave):
    cases = [problem(seed, gradient=False) for seed in range(100, 160)]
    # Differences magnify the cost's last digit, which varies with the machine's BLAS: hence 1e-3 for x.
    pairs = zip(cases, theirs(octave, cases), strict=True)
    assert np.mean([agrees(*pair, tolerance=1e-3) for pair in pairs]) >= 0.95


def test_hessian_and_progress_are_octaves(solved):
    for case, (_, fval, _, _, hessian, trace) in solved[:50]:
        result, our_trace = ours(case)
        assert_allclose(result.fval, fval.item(), rtol=1e-9)
        assert_allclose(our_trace, trace, rtol=1e-4)
        assert_allclose(result.hessian, hessian, atol=1e-3 * np.abs(hessian).max())


@settings(max_examples=25)
@given(
    x0=st.lists(st.integers(-24, 24).map(lambda k: k / 8), min_size=2, max_size=5),
    limits=st.fixed_dictionaries(
        {}, optional={"MaxIter": st.integers(2, 9), "MaxFunEvals": st.integers(1, 20)}
    ),
    scaling=st.sampled_from(["on", "off"]),
)
def test_agrees_from_any_start_under_any_limit(octave, x0, limits, scaling):
    options = {"GradObj": "on", "AutoScaling": scaling, **limits}
    case = Problem("valley", np.ones((1, 1)), np.ones(1), np.array([x0]), options, np.inf)
    assert agrees(case, theirs(octave, [case])[0])


def test_stalls_where_octave_does(octave):
    function = MFunction.from_text("""
function counts = stall(x0)
  [~, ~, flag, output] = fminunc(@uphill, x0, optimset('GradObj', 'on'));
  counts = [flag, output.iterations, output.funcCount];
end
function [f, g] = uphill(x)
  f = x' * x;  g = -2 * x;
end
""")
    (outcome,) = octave.call(function, [(np.array([1.0, 2.0]),)], nargout=1)
    result = fminunc(lambda x: (x @ x, -2 * x), [1, 2], optimset(GradObj="on", Display="off"))
    assert result.exitflag == -3
    assert [[-3, result.output.iterations, result.output.funcCount]] == outcome.values[0].tolist()


def test_a_planted_fault_is_found(solved, monkeypatch):
    monkeypatch.setattr(dogleg, "_GROWTH", 2**0.5)
    assert sum(agrees(*pair) for pair in solved[:30]) < 20
