"""The default solver's fast algebra, step by step beside the textbook's. None of this needs Octave."""

from itertools import islice

import numpy as np
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose, assert_array_equal

from octave_compat import fminunc, optimset
from octave_compat.optimize.curvature import Curvature


def damped_bfgs(B, s, y):
    Bs = B @ s
    share = 0.8 / max(1 - s @ y / (s @ Bs), 0.8)
    r = share * y + (1 - share) * Bs
    return B + np.outer(r, r) / (s @ r) - np.outer(Bs, Bs) / (s @ Bs)


def dogleg(B, g, scale, radius):
    B, g = B / np.outer(scale, scale), g / scale
    newton, cauchy = -np.linalg.solve(B, g), -g * (g @ g) / (g @ B @ g)
    if norm(newton) <= radius:
        return newton / scale
    if norm(cauchy) >= radius:
        return -g * radius / norm(g) / scale
    leg = newton - cauchy
    t = np.roots([leg @ leg, 2 * cauchy @ leg, cauchy @ cauchy - radius**2]).max()
    return (cauchy + t * leg) / scale


def textbook_points(fun, x, scale, rescales):
    """Each point that the method tries, until a plain `B` has too few digits to judge by."""
    (f, g), B = fun(x), np.eye(len(x))
    radius, good, shrink, is_first = 0.1 * max(norm(scale * x), 1), 0, 0.5, True
    while np.linalg.cond(B) < 1e7:
        s = dogleg(B, g, scale, radius)
        length = norm(scale * s)
        radius, is_first = min(radius, length) if is_first else radius, False
        yield x + s
        new_f, new_g = fun(x + s)
        change = g @ s + s @ B @ s / 2
        ratio = (f - new_f) / (abs(f) + abs(new_f)) * (abs(f) + abs(f + change)) / -change
        if ratio < min(max(0.1, 0.8 * good), 0.9):
            radius, shrink = radius * shrink, shrink**1.4142
        else:
            good, shrink = ratio, 0.5
            if ratio >= 0.5:
                radius = 1.4142 * length if abs(1 - ratio) <= 0.1 else max(radius, 1.4142 * length)
        if ratio >= 1e-4:
            x, f, g, B, shrink = x + s, new_f, new_g, damped_bfgs(B, s, new_g - g), 0.5
            scale = np.maximum(np.sqrt(np.diag(B)), 0.1 * scale) if rescales else scale


def solve(fun, x0, **options):
    """The result, and the points tried after `x0`."""
    points = []
    options = optimset(GradObj="on", Display="off", **options)
    return fminunc(lambda x: points.append(x.copy()) or fun(x), x0, options), points[1:]


@pytest.mark.parametrize("options", [{}, {"AutoScaling": "on"}, {"TypicalX": [5, 1, 0.5]}])
def test_every_point_tried_is_the_textbooks(options):
    random, compared = np.random.default_rng(0), 0
    for _ in range(25):
        A, size = random.normal(size=(5, 3)) * [0.3, 1, 3], 10 ** random.uniform(-3, 1)
        x0 = random.normal(size=3) * 10 ** random.uniform(-1, 1.5)

        def ripples(x, A=A, size=size):
            return size * (np.sin(A @ x).sum() + 0.05 * x @ x), size * (np.cos(A @ x) @ A + 0.1 * x)

        _, points = solve(ripples, x0, MaxIter=12, **options)
        scale = 1 / np.array(options.get("TypicalX", [1, 1, 1]))
        expected = list(islice(textbook_points(ripples, x0, scale, "AutoScaling" in options), len(points)))
        assert len(points) > 2
        compared += len(expected)
        assert_allclose(points[: len(expected)], expected, rtol=1e-6, atol=1e-9)
    assert compared > 200


@pytest.mark.parametrize(("slope", "is_stationary"), [(9.9, True), (10, True), (10.1, False)])
def test_a_gradient_is_small_beside_the_number_and_size_of_the_unknowns(slope, is_stationary):
    result, points = solve(lambda x: (slope * x[0], [slope, 0]), [12, 16], TolFun=0.25, MaxIter=2)
    assert (result.exitflag == 1, not points) == (is_stationary, is_stationary)


@pytest.mark.parametrize(("limit", "tries"), [({"MaxIter": 4}, 4), ({"MaxFunEvals": 4}, 3)])
def test_either_limit_ends_a_run_of_rejected_steps(limit, tries):
    result, points = solve(lambda x: (x @ x, -2 * x), [1, 2], **limit)
    assert (result.exitflag, len(points), result.x.tolist()) == (0, tries, [1, 2])


@pytest.mark.parametrize(("ratio", "successful"), [(1.1e-4, 1), (0.9e-4, 0)])
def test_a_step_is_taken_for_a_ten_thousandth_of_the_predicted_gain(ratio, successful):
    # The first step is -0.1, for which the model predicts a fall of 0.095.
    result, _ = solve(lambda x: (1e3 + 0.95 * ratio * x[0], [1]), [0], MaxFunEvals=2)
    assert result.output.successful == successful


def test_the_hessian_includes_the_last_step():
    result, points = solve(lambda x: (1.5 * x @ x, 3 * x), [1], TolX=0.5)
    assert (result.exitflag, len(points)) == (2, 1)
    assert_allclose(result.hessian, 3)


@pytest.mark.parametrize("bend", [3, 0.21, 0.19, 0, -2])
def test_the_model_and_its_inverse_follow_damped_bfgs(bend):
    random = np.random.default_rng(1)
    model, B = Curvature(4), np.eye(4)
    for s, before, across in random.normal(size=(3, 3, 4)):
        y = bend * B @ s + across - s * (s @ across) / (s @ s)
        assert model.along(s) == pytest.approx(s @ B @ s)
        model.update(before, before + y)
        B = damped_bfgs(B, s, y)
        assert_allclose(model.hessian(), B, atol=1e-9)
        assert_allclose(model.solve(B @ s), s, atol=1e-7)


@pytest.mark.parametrize(
    ("step", "change"), [(0, 1), (1e-160, 1e-160), (1e-160, 1), (1, np.inf), (1, np.nan)]
)
def test_a_step_that_teaches_nothing_resets_the_model(step, change):
    model = Curvature(1)
    for s, y in [(1, 5), (step, change)]:
        model.along(np.array([s], float))
        model.update(np.zeros(1), np.array([y], float))
    assert_array_equal([model.hessian()[0], model.solve(np.ones(1))], 1)
