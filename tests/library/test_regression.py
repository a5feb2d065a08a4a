"""The regression functions' own properties, layouts and refusals. None of this needs Octave."""

import multiprocessing
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from threadpoolctl import threadpool_info

from octave_compat import (
    checkGradient,
    costFunction,
    costFunctionReg,
    featureNormalize,
    mapFeature,
    normalEqn,
    predict,
    sigmoid,
    sigmoidGradient,
)
from octave_compat.errors import InputError
from octave_compat.logistic import blocks

SEEDS = st.integers(0, 2**32)


def sample(seed, m=12, n=3):
    random = np.random.default_rng(seed)
    return random.normal(size=n), random.normal(size=(m, n)), 1.0 * (random.random(m) < 0.5)


@given(st.floats(-800, 800))
def test_sigmoid_is_symmetric_and_has_its_derivative(z):
    assert sigmoid(-z) == pytest.approx(1 - sigmoid(z), abs=3e-16)
    assert sigmoidGradient(z) == pytest.approx(sigmoid(z) * sigmoid(-z), rel=1e-14, abs=1e-320)


@given(st.floats(-700, 700), st.sampled_from([0, 1]))
def test_every_digit_is_right_in_both_tails(z, y):
    with localcontext(prec=340):
        h = 1 / (1 + Decimal(-z).exp())
        exact = [h, h * (1 - h), -(h if y else 1 - h).ln(), h - y]
    J, grad = costFunction(z, 1, y)
    assert_allclose([sigmoid(z), sigmoidGradient(z), J, grad], [float(v) for v in exact], rtol=1e-15)


@pytest.mark.filterwarnings("error")
def test_extreme_scores_are_finite_and_quiet():
    assert_array_equal(sigmoid([-np.inf, -1e300, 0, 1e300, np.inf, np.nan]), [0, 0, 0.5, 1, 1, np.nan])
    assert_array_equal(sigmoidGradient([-np.inf, 1e300]), [0, 0])
    assert costFunction([1e300], [[1], [1]], [0, 1]) == (5e299, 0.5)


@pytest.mark.parametrize("m", [1, 8192])
def test_saturation_and_no_guard_inside_the_logarithm(m):
    J, grad = costFunction(37, np.ones((m, 1)), np.ones(m))
    assert_allclose([J, -grad], 8.533047625744066e-17, rtol=1e-13)


@settings(max_examples=30)
@given(SEEDS, st.floats(0, 100), st.floats(0, 1))
def test_cost_is_convex_and_its_gradient_matches_differences(seed, lambda_, t):
    a, X, y = sample(seed)
    b = 30 * sample(seed + 1)[0]

    def cost(theta):
        return costFunctionReg(theta, X, y, lambda_)

    assert cost(t * a + (1 - t) * b)[0] <= (t * cost(a)[0] + (1 - t) * cost(b)[0]) * (1 + 1e-14)
    assert_allclose(
        cost(a)[1], [(cost(a + h)[0] - cost(a - h)[0]) / 2e-6 for h in 1e-6 * np.eye(3)], atol=1e-7
    )
    assert checkGradient(cost, b).difference < 1e-5


@pytest.mark.parametrize("theta", [[1], 1, np.ones((1, 1)), np.ones(1, np.uint8)])
@pytest.mark.parametrize("y", [[1, 0], [[1], [0]], [[1, 0]], np.array([1, 2]) == 1, np.uint8([1, 0])])
@pytest.mark.parametrize("X", [[[1], [-1]], np.array([1, -1], np.float32)])
def test_vectors_never_broadcast(theta, X, y):
    J, grad = costFunction(theta, X, y)
    assert pytest.approx(0.31326168751822286, rel=1e-15) == J
    assert grad.shape == np.shape(theta)
    assert_allclose(grad, -0.2689414213699951)


@pytest.mark.parametrize("shape", [(2,), (2, 1), (1, 2)])
def test_the_intercept_is_not_penalised_and_no_argument_changes(shape):
    theta, X, y = np.ones(shape), np.zeros((1, 2)), np.ones(1)
    J, grad = costFunctionReg(theta, X, y, 1)
    assert np.log(2) + 0.5 == J
    assert_array_equal(grad, np.reshape([0.0, 1], shape), strict=True)
    assert_array_equal(theta, 1)


def test_read_only_arguments_are_enough():
    theta, X, y = sample(0)
    for array in (theta, X, y):
        array.flags.writeable = False
    results = [sigmoid(X), sigmoidGradient(X), costFunctionReg(theta, X, y, 1)[1], predict(theta, X)]
    results += [mapFeature(y, y), *featureNormalize(X), normalEqn(X, y, 1)]
    assert all(result.flags.writeable for result in results)


def test_predict_gives_one_at_a_half_in_the_layout_of_theta():
    X = [[1, 1], [1, 2], [1, 0]]
    assert_array_equal(predict([-1, 1], X), [1.0, 1, 0], strict=True)
    assert_array_equal(predict([[-1], [1]], X), [[1.0], [1], [0]], strict=True)
    assert_array_equal(predict([-1, 1], [1, 5]), [1.0], strict=True)


def test_map_feature_orders_its_terms_and_does_not_wrap_integers():
    assert_array_equal(mapFeature(2, 3, 2), [[1, 2, 3, 4, 6, 9]])
    assert mapFeature(np.int8([100, 1]), [[1], [1]])[0, 21] == 1e12


@pytest.mark.parametrize("X", [[0, 1], [[0, 1]], [[0], [1]], [False, True]])
def test_sigma_divides_by_m_minus_one(X):
    X_norm, mu, sigma = featureNormalize(X)
    assert (mu, sigma) == (0.5, np.sqrt(0.5))
    assert_allclose(X_norm, np.reshape([-(0.5**0.5), 0.5**0.5], np.shape(X)), strict=True)


@pytest.mark.filterwarnings("error")
def test_constant_huge_and_tiny_features_normalise():
    X_norm, mu, sigma = featureNormalize(np.outer([1, 2, 3], [0, 1e300, 1e-300]) + [0.1, 0, 0])
    assert_allclose(X_norm, np.outer([-1, 0, 1], [0, 1, 1]), atol=1e-15)
    assert_allclose([mu, sigma], [[0.1, 2e300, 2e-300], [1, 1e300, 1e-300]])


def test_normal_equations_keep_the_digits_that_squaring_loses():
    x = 1e5 + np.arange(10)
    assert_allclose(normalEqn(np.c_[np.ones(10), x], 3 + 2 * x), [3, 2], rtol=1e-5)
    assert_allclose(normalEqn([[1, -1], [1, 1]], [4, 6], 1e12), [5, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (costFunction, ([0] * 3, np.ones((5, 2)), [0] * 5), "X is 5x2 but theta is a vector of 3.*ones"),
        (costFunction, ([0] * 2, np.ones((5, 2)), np.ones((4, 1))), "X is 5x2 but y is 4x1"),
        (costFunction, ([0] * 2, np.ones((5, 2)), 1), "X is 5x2 but y is a scalar"),
        (costFunction, (np.ones((2, 2)), np.ones((5, 4)), [0] * 5), "theta must be a vector, but is 2x2"),
        (costFunction, ([0], np.ones((0, 1)), []), "at least one row"),
        (costFunction, ([0], [[1], [2, 3]], [0, 1]), "rows of equal length"),
        (costFunction, ([0], [[1], [2]], [0, None]), "y must be real numbers"),
        (costFunctionReg, (0, 1, 1, -1), "lambda_ must be .* but is -1"),
        (predict, (np.ones((3, 1)), np.ones((3, 5))), "X is 3x5 but theta is 3x1"),
        (sigmoid, ("1",), "z must be real numbers"),
        (sigmoid, (1j,), "z must be real numbers"),
        (mapFeature, ([1, 2], [1, 2, 3]), "vector of 2 but X2 is a vector of 3"),
        (mapFeature, (1, 2, 2.5), "degree must be a whole number"),
        (featureNormalize, ([],), "at least one row"),
        (normalEqn, (np.ones((3, 2)), [1, 2]), "X is 3x2 but y is a vector of 2"),
        (normalEqn, (np.ones((2, 2)), [1, np.nan]), "y has NaN or Inf at row index 1"),
    ],
)
def test_bad_arguments_are_refused(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 20_000)
    monkeypatch.setattr(blocks, "WHOLE_SIZE", 200_000)


@pytest.mark.parametrize("shape", [(20_001, 7), (70_001, 7), (300, 10_001)])
@pytest.mark.parametrize(
    "layout", [np.asarray, np.asfortranarray, np.float32, np.int16, lambda X: np.c_[X, X][:, ::2]]
)
def test_large_data_in_any_layout(small_blocks, shape, layout):
    theta, X, y = sample(0, *shape)
    X = layout(X)
    z = X @ theta
    J, grad = costFunction(theta, X, y == 1)
    assert pytest.approx(np.mean(np.logaddexp(0, z) - y * z), rel=1e-13) == J
    assert_allclose(grad, (sigmoid(z) - y) @ X / len(y), atol=1e-13)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_large_cost_needs_little_memory(dtype, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    X, y = np.zeros((500_000, 50), dtype), np.zeros(500_000, bool)
    tracemalloc.start()
    J, _ = costFunctionReg(np.zeros(50), X, y, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert pytest.approx(np.log(2), rel=1e-14) == J
    assert peak < X.nbytes / 10


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_get_the_same_bits_and_blas_is_left_alone(small_blocks, monkeypatch):
    case, blas = sample(1, 70_001, 7), threadpool_info()
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: costFunction(*case), range(8)))
    with multiprocessing.get_context("fork").Pool(1) as child:
        results.append(child.apply_async(costFunction, case).get(timeout=60))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    J, grad = costFunction(*case)
    assert all(other == J and np.array_equal(slope, grad) for other, slope in results)
    assert threadpool_info() == blas


def test_a_fit_imports_only_numpy():
    script = (
        "import sys; from octave_compat import costFunction, fminunc;"
        "fminunc(lambda t: costFunction(t, [1, 1], [0, 1]), 1);"
        "print({'scipy', 'oct2py', 'hypothesis', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_normal_equations_keep_a_column_far_smaller_than_another():
    area = np.linspace(500, 4000, 40)
    X = np.vander(area, 7, increasing=True)
    assert_allclose(normalEqn(X, 3 + 2 * area)[:2], [3, 2], rtol=1e-7)


def test_normal_equations_give_the_shortest_of_many_answers():
    assert_allclose(normalEqn([[1, 1, 4], [1, 2, 8], [1, 3, 12]], [17, 34, 51]), [0, 1, 4], atol=1e-12)


def test_a_table_of_mixed_columns_is_read_as_doubles():
    table = np.array([[True, np.True_, 2**70], [Fraction(1, 2), Decimal("1.5"), np.float32(2)]], dtype=object)
    assert_array_equal(sigmoid(table), sigmoid([[1, 1, 2.0**70], [0.5, 1.5, 2]]), strict=True)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.ma.array([0, 1], mask=[False, True]), "y has masked values"),
        (csr_array([[0, 1]]), "y is a sparse matrix.*toarray"),
        (np.array([0, "yes"], dtype=object), "y must be real numbers, but holds 'yes'"),
        ([0, None], "but holds None"),
    ],
)
def test_what_is_not_a_number_is_named(y, message):
    with pytest.raises(InputError, match=message):
        costFunction([1], [[1], [2]], y)
