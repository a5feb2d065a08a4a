"""Each library function beside its textbook `.m` file in real Octave, through the engine that users get."""

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import octave_compat as library
from octave_compat import assert_equivalent
from octave_compat.bundled import bundled
from octave_compat.octave import MFunction

ORIGINALS = bundled("reference_m")
NAMES = ["sigmoid", "sigmoidGradient", "costFunction", "costFunctionLoop", "costFunctionReg", "predict"]
NAMES += ["mapFeature", "featureNormalize", "normalEqn", "gradientDescent"]


@pytest.mark.parametrize("name", NAMES)
def test_function_matches_its_reference(name):
    """On the inputs that the `.m` file declares: some cases are drawn by NumPy, and some by Hypothesis."""
    assert_equivalent(ORIGINALS / f"{name}.m", getattr(library, name.removesuffix("Loop")), cases=500)


@st.composite
def logistic(draw):
    m, n = draw(st.integers(1, 12)), draw(st.integers(1, 5))
    theta, X = (
        draw(arrays(float, shape, elements=st.floats(-4, 4), fill=st.nothing())) for shape in (n, (m, n))
    )
    return theta, X, draw(arrays(float, m, elements=st.sampled_from([0.0, 1.0]))), draw(st.floats(0, 100))


def test_the_cost_matches_on_any_floats():
    assert_equivalent(ORIGINALS / "costFunctionReg.m", library.costFunctionReg, logistic(), cases=100)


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
def test_a_planted_fault_is_found(name, faulty):
    with pytest.raises(AssertionError, match="and should be"):
        assert_equivalent(ORIGINALS / f"{name}.m", faulty, cases=60)


def test_the_whole_exercise(octave):
    path = bundled("data") / "admissions.txt"
    (outcome,) = octave.call(
        MFunction.read(ORIGINALS / "exercise.m"), [(str(path), 10)], nargout=4, timeout=60
    )
    data = np.loadtxt(path, delimiter=",")

    def cost(theta):
        return library.costFunction(theta, np.c_[np.ones(len(data)), data[:, :2]], data[:, 2])

    start = np.zeros((3, 1))
    fitted = library.fminunc(cost, start, library.optimset("GradObj", "on", "MaxIter", 400))
    ours = (fitted.x, fitted.fval, *library.gradientDescent(cost, start, 0.001, 10))
    for value, expected in zip(ours, outcome.values, strict=True):
        assert_allclose(np.ravel(value), expected.ravel(), rtol=1e-9)
