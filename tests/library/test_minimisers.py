"""`fminunc`'s algorithms, `gradientDescent` and `checkGradient`. None of this needs Octave."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info

from octave_compat import ConvergenceWarning, checkGradient, costFunction, fminunc, gradientDescent, optimset
from octave_compat.bundled import bundled
from octave_compat.optimize.curvature import Curvature

DATA = np.loadtxt(bundled("data") / "admissions.txt", delimiter=",")
X, y = np.c_[np.ones(len(DATA)), DATA[:, :2]], DATA[:, 2]
START = np.array([-1.2, 1])


def exercise(theta):
    return costFunction(theta, X, y)


def valley(x):
    r = x[1] - x[0] ** 2
    return 10 * r**2 + (1 - x[0]) ** 2 + 1, np.array([-40 * r * x[0] - 2 * (1 - x[0]), 20 * r])


@pytest.fixture(params=["quasi-newton", "bfgs", "lbfgs", "cg"])
def solve(request):
    def run(fun=valley, x0=START, **options):
        return fminunc(fun, x0, optimset(Algorithm=request.param, **{"GradObj": "on"} | options))

    return run


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("gradient", ["on", "off"])
@pytest.mark.parametrize("fun", [valley, lambda x: list(valley(x)), lambda x: valley(x)[0]])
def test_finds_the_minimum_whatever_the_objective_returns(solve, fun, gradient):
    x, fval, exitflag, output, grad, hessian = solve(fun, GradObj=gradient, MaxFunEvals=1000)
    assert_allclose(x, 1, atol=2e-3)
    assert (fval, exitflag > 0) == (valley(x)[0], True)
    assert_allclose(grad, valley(x)[1], atol=1e-5)
    assert_allclose(hessian, [[82, -40], [-40, 20]], rtol=0.25)
    assert output.message == output["message"] and output.message.startswith("Converged")


@pytest.mark.parametrize("gradient", ["on", "off"])
def test_survives_the_nan_of_a_textbook_cost(solve, gradient):
    def textbook(theta):
        with np.errstate(all="ignore"):
            h = 1 / (1 + np.exp(-X @ theta))
            return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), X.T @ (h - y) / len(y)

    best = fminunc(exercise, np.zeros(3), optimset(GradObj="on", TolFun=1e-12))
    result = solve(textbook, np.zeros(3), GradObj=gradient, MaxFunEvals=5000, FinDiffType="central")
    assert result.fval == pytest.approx(best.fval, abs=1e-6)


@pytest.mark.parametrize("shape", [(), (4,), (4, 1), (1, 4), (2, 3), (2, 1, 2)])
@pytest.mark.parametrize("layout", [lambda g: g, lambda g: np.reshape(g, (-1, 1), order="F")])
def test_x_keeps_its_shape_and_integers_are_read_as_real(solve, shape, layout):
    target = 0.5 + np.arange(int(np.prod(shape))).reshape(shape)
    x0 = np.zeros(shape, int)
    result = solve(lambda x: (np.array([[np.sum((x - target) ** 2)]]), layout(2 * (x - target))), x0)
    assert_allclose(result.x, target, atol=1e-5, strict=True)
    assert np.shape(result.grad) == shape
    assert not x0.any()


@pytest.mark.parametrize("minimum", [0, 2])
def test_a_parabola_by_differences(solve, minimum):
    result = solve(lambda x: (x - minimum) ** 2, 2 - minimum, GradObj="off")
    assert result.exitflag > 0
    assert result.x == pytest.approx(minimum, abs=1e-6)


def test_the_objective_may_change_its_point_and_reuse_its_gradient(solve):
    kept = np.empty(2)

    def untidy(x):
        value, kept[:] = valley(x)
        x[:] = np.nan
        return value, kept

    assert_array_equal(solve(untidy).x, solve().x)


@pytest.mark.parametrize(("limit", "field"), [("MaxIter", "iterations"), ("MaxFunEvals", "funcCount")])
def test_a_limit_warns_and_leaves_the_gradient_at_x(solve, limit, field):
    with pytest.warns(ConvergenceWarning, match=f"{limit} = 6.*Raise") as caught:
        result = solve(**{limit: "6"})
    assert (result.exitflag, result.output[field], caught[0].filename) == (0, 6, __file__)
    assert_array_equal(result.grad, valley(result.x)[1])


def test_tolerances_end_the_search_sooner(solve):
    assert solve(x0=[1, 1]).exitflag == 1
    for options, flags in (({"TolX": 0.5}, {2}), ({"TolFun": 0.03}, {1, 3})):
        result = solve(**options)
        assert result.exitflag in flags
        assert result.output.iterations < solve().output.iterations


def test_a_wrong_gradient_stalls_with_advice(solve):
    with pytest.warns(ConvergenceWarning, match="DerivativeCheck"):
        assert solve(lambda x: (x @ x, -2 * x)).exitflag == -3


@pytest.mark.parametrize("options", [{"AutoScaling": "on"}, {"TypicalX": [5, 0.5]}])
def test_scaling_changes_the_path_but_not_the_minimum(solve, options):
    result = solve(**options)
    assert_allclose(result.x, 1, atol=2e-3)
    assert not np.array_equal(result.x, solve().x)


def test_calls_are_counted_and_never_repeated(solve):
    points = []
    result = solve(lambda x: points.append(tuple(x)) or valley(x))
    assert result.output.objectiveCalls == len(points) == len(set(points))
    assert pickle.loads(pickle.dumps(result)).output == result.output


def test_output_functions_see_each_step_and_can_stop(solve):
    seen = []
    watchers = [lambda x, values, state: values["iter"] == 4, lambda *arguments: seen.append(arguments)]
    result = solve(OutputFcn=watchers)
    assert result.exitflag == -1
    assert [(v.iteration, state) for _, v, state in seen] == [
        (1, "init"),
        (2, "iter"),
        (3, "iter"),
        (4, "iter"),
    ]
    assert all(values.fval == valley(x)[0] for x, values, _ in seen)
    stopped = solve(OutputFcn=lambda *_: True)
    assert (stopped.exitflag, stopped.x.tolist()) == (-1, START.tolist())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("display", "limit", "lines"),
    [("off", 3, 0), ("notify", 400, 0), ("notify", 3, 1), ("final", 400, 1), ("iter", 3, 5)],
)
def test_display(solve, capsys, display, limit, lines):
    solve(Display=display, MaxIter=limit)
    assert len(capsys.readouterr().out.splitlines()) == lines


@pytest.mark.parametrize(
    ("fun", "options", "message"),
    [
        (lambda x: x**2, {}, "cost must be a scalar, but is a vector of 2"),
        (lambda x: [1.0, 2.0], {"GradObj": "off"}, "cost must be a scalar"),
        (lambda x: None, {}, "cost must be real numbers, but is None"),
        (lambda x: 1j, {}, "cost must be real numbers, but is 1j"),
        (lambda x: (1, [1, 2, 3]), {}, "gradient is a vector of 3 but x0 is a vector of 2"),
        (lambda x: (1, [1, np.nan]), {}, "gradient at x0 is"),
        (lambda x: np.inf, {}, "objective is inf at x0"),
        (lambda x: (x @ x, x * [2, 1]), {"DerivativeCheck": "on"}, "is 1 at index 1, but central .* give 2"),
        (lambda x: x @ x, {"DerivativeCheck": "on"}, "no gradient to check"),
        (lambda x: x @ x if x[0] < -1 else np.nan, {"FunValCheck": "on"}, "FunValCheck.*nan"),
        (valley, {"TypicalX": [1, 2, 3]}, "TypicalX is a vector of 3 but x0 is a vector of 2"),
        (valley, {"x0": []}, "x0 is empty"),
        (valley, {"x0": [1, np.nan]}, "x0 must be finite"),
        (valley(START), {}, "must be a function.*tuple"),
    ],
)
def test_bad_problems_are_refused(solve, fun, options, message):
    with pytest.raises(ValueError, match=message):
        solve(fun, **options)


def test_a_right_gradient_passes_the_check_and_changes_nothing(solve):
    assert_array_equal(solve(DerivativeCheck="on").x, solve().x)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("x0", [[1], [1, 1], [1, 2], [1, 2, 3]])
def test_underflow_at_the_origin_is_quiet(x0):
    result = fminunc(lambda x: (np.sum(x**2), 2 * x), x0, optimset(GradObj="on", Display="off"))
    assert np.abs(result.x).max() < 1e-100
    assert np.isfinite(result.hessian).all()


def test_a_spoilt_model_is_restarted(monkeypatch):
    updates, update = [], Curvature.update

    def spoil(model, *arguments):
        update(model, *arguments)
        updates.append(model)
        if len(updates) == 3:
            model.K[:] = 0

    monkeypatch.setattr(Curvature, "update", spoil)
    assert_allclose(fminunc(valley, START, optimset(GradObj="on")).x, 1, atol=2e-3)


def test_lbfgs_leaves_blas_as_found_across_threads_nesting_and_errors():
    def fit(fun):
        return fminunc(fun, START, optimset(GradObj="on", Algorithm="lbfgs"))

    def nested(x):
        assert threadpool_info() == blas
        assert_array_equal(fit(valley).x, expected)
        if x[0] > -1:
            raise LookupError
        return valley(x)

    expected, blas = fit(valley).x, threadpool_info()
    with ThreadPoolExecutor(4) as threads:
        assert all(np.array_equal(result.x, expected) for result in threads.map(fit, [valley] * 12))
    with pytest.raises(LookupError):
        fit(nested)
    assert threadpool_info() == blas


def test_lbfgs_keeps_no_hessian_for_many_unknowns():
    weights = np.linspace(1, 3, 2000)
    options = optimset(GradObj="on", Algorithm="lbfgs")
    result = fminunc(lambda x: (weights @ (x - 9) ** 2, 2 * weights * (x - 9)), np.ones(2000), options)
    assert result.hessian is None
    assert_allclose(result.x, 9, atol=2e-5)


@pytest.mark.parametrize("fun", [lambda t: (np.sum(t**2), 2 * t), lambda t: np.sum(t**2)])
def test_gradient_descent_records_the_cost_after_each_step(fun):
    start = np.array([[8.0], [0.0]])
    theta, history = gradientDescent(fun, start, 0.25, 3.0)
    assert_allclose(theta, [[1.0], [0]], strict=True)
    assert_allclose(history, [16.0, 4, 1], strict=True)
    assert start[0, 0] == 8


def test_gradient_descent_warns_when_it_diverges():
    with np.errstate(all="ignore"), pytest.warns(ConvergenceWarning, match="Lower alpha"):
        gradientDescent(lambda t: (t @ t, 2 * t), [1], 1e100, 5)


@pytest.mark.parametrize("size", [1e-12, 1, 1e12])
@pytest.mark.parametrize("stretch", [1e-3, 1, 1e3])
def test_check_gradient_finds_a_one_percent_fault_at_any_scale(size, stretch):
    def scaled(theta, fault=1):
        J, grad = costFunction(theta, X * [1, stretch, stretch], y)
        return size * J, size * grad * [1, 1, fault]

    best = fminunc(exercise, np.zeros(3), optimset(GradObj="on")).x / [1, stretch, stretch]
    assert max(checkGradient(scaled, theta).difference for theta in (0 * best, best / 2, best)) < 1e-4
    difference, index = checkGradient(lambda theta: scaled(theta, 0.99), best / 2)
    assert (difference, index) == (pytest.approx(0.01, rel=0.1), 2)


def test_check_gradient_names_an_element_of_a_matrix():
    assert checkGradient(lambda W: (W.sum(), [[1, 1, np.nan], [1, 1, 1]]), np.ones((2, 3))) == (
        np.inf,
        (0, 2),
    )


def test_an_output_function_that_returns_its_plot_is_not_taken_to_say_stop(solve):
    with pytest.raises(ValueError, match="OutputFcn must return True to stop"):
        solve(OutputFcn=lambda *_: [object()])
    for answer, stops in [([], False), (0, False), (np.array([[True]]), True)]:
        assert (solve(OutputFcn=lambda *_, answer=answer: answer).exitflag == -1) == stops
