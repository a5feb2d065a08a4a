"""Each library function beside its textbook `.m` file in real Octave, on generated shapes and values."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import octave_compat as library
from octave_compat.bundled import bundled
from octave_compat.octave import MFunction
from octave_compat.values import Handle

SIZES = st.integers(1, 6)
LAMBDAS = st.floats(0, 100)


def reals(shape, limit):
    """Multiples of `limit / 64`. They keep the textbook forms far from saturation and from singularity."""
    return arrays(float, shape, elements=st.integers(-64, 64).map(lambda k: k * limit / 64))


@st.composite
def logistic(draw):
    m, n = draw(SIZES), draw(SIZES)
    labels = arrays(float, (m, 1), elements=st.sampled_from([0.0, 1.0]))
    return draw(reals((n, 1), 1)), draw(reals((m, n), 2)), draw(labels)


@st.composite
def linear(draw):
    m, n = draw(SIZES), draw(st.integers(1, 3))
    lambda_ = draw(st.sampled_from([0, 0.5, 30]))
    return np.c_[np.ones(m), draw(reals((m, n), 64)) // 16], draw(reals((m, 1), 10)), lambda_


MATRICES = st.tuples(SIZES, SIZES).flatmap(lambda shape: st.tuples(reals(shape, 12)))
CASES = {
    "sigmoid": MATRICES,
    "sigmoidGradient": MATRICES,
    "costFunction": logistic(),
    "costFunctionLoop": logistic(),
    "costFunctionReg": st.builds(lambda case, lambda_: (*case, lambda_), logistic(), LAMBDAS),
    "predict": logistic().map(lambda case: case[:2]),
    "mapFeature": SIZES.flatmap(lambda m: st.tuples(reals((m, 1), 3), reals((m, 1), 3), st.integers(0, 7))),
    "featureNormalize": MATRICES.filter(lambda case: case[0].size > 1),
    "normalEqn": linear(),
}


def reference(name):
    return MFunction.read(str(bundled("reference_m") / f"{name}.m"))


def assert_same(actual, outcome):
    assert outcome.error is None
    for ours, theirs in zip(actual if isinstance(actual, tuple) else (actual,), outcome.values, strict=True):
        assert np.shape(ours) == theirs.shape or (np.ndim(ours) < 2 and np.size(ours) == max(theirs.shape))
        assert_allclose(np.reshape(ours, theirs.shape), theirs, rtol=1e-9, atol=1e-10)


def cross_check(octave, name, port):
    function = reference(name)

    @settings(max_examples=8, phases=[Phase.generate])
    @given(st.lists(CASES[name], min_size=5, max_size=5))
    def check(cases):
        for case, outcome in zip(cases, octave.call(function, cases, len(function.outputs)), strict=True):
            assert_same(port(*case), outcome)

    check()


@pytest.mark.parametrize("name", CASES)
def test_function_matches_its_reference(octave, name):
    cross_check(octave, name, getattr(library, name.removesuffix("Loop")))


def penalises_the_intercept(theta, X, y, lambda_):
    J, grad = library.costFunction(theta, X, y)
    return J + lambda_ / 2 / len(y) * np.sum(theta**2), grad + lambda_ / len(y) * theta


def divides_by_m(X):
    X_norm, mu, sigma = library.featureNormalize(X)
    return X_norm, mu, sigma * np.sqrt(1 - 1 / max(X.shape))


@pytest.mark.parametrize(
    ("name", "faulty"),
    [
        ("sigmoid", lambda z: library.sigmoid(z) + 1e-8),
        ("costFunction", lambda theta, X, y: library.costFunction(theta, X, y[::-1])),
        ("costFunctionReg", penalises_the_intercept),
        ("predict", lambda theta, X: 1.0 * (X @ theta > 0)),
        ("mapFeature", lambda X1, X2, degree: library.mapFeature(X2, X1, degree)),
        ("featureNormalize", divides_by_m),
        ("normalEqn", lambda X, y, lambda_: library.normalEqn(X, y)),
    ],
)
def test_a_planted_fault_is_found(octave, name, faulty):
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        cross_check(octave, name, faulty)


@settings(max_examples=15)
@given(logistic(), st.floats(0, 0.1), st.integers(1, 20))
def test_gradient_descent_matches_its_reference(octave, case, alpha, steps):
    theta, X, y = case
    fun = Handle("@(t) deal(sumsq(X * t - y) / 2, X' * (X * t - y))", {"X": X, "y": y})
    (outcome,) = octave.call(reference("gradientDescent"), [(fun, theta, alpha, steps)], nargout=2)
    assert_same(
        library.gradientDescent(
            lambda t: (np.sum((X @ t - y) ** 2) / 2, X.T @ (X @ t - y)), theta, alpha, steps
        ),
        outcome,
    )


def test_the_whole_exercise(octave):
    path = bundled("data") / "admissions.txt"
    (outcome,) = octave.call(reference("exercise"), [(str(path), 10)], nargout=4, timeout=60)
    data = np.loadtxt(path, delimiter=",")

    def cost(theta):
        return library.costFunction(theta, np.c_[np.ones(len(data)), data[:, :2]], data[:, 2])

    start = np.zeros((3, 1))
    fitted = library.fminunc(cost, start, library.optimset("GradObj", "on", "MaxIter", 400))
    assert_same((fitted.x, fitted.fval, *library.gradientDescent(cost, start, 0.001, 10)), outcome)
