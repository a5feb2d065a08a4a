import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_compat.errors import InputError
from octave_compat.inputs import Case, DeclaredInputs, StrategyInputs, as_case, parse_declaration


def shrunk(inputs, is_wrong, seconds=20):
    def fails(cases):
        return [bool(is_wrong(*case.arguments)) for case in cases]

    first = next(case for batch in inputs.batches(5, 2000) for case in batch if fails([case])[0])
    return [value.tolist() for value in inputs.shrink(first, fails, seconds).arguments]


@pytest.mark.parametrize(
    ("text", "names", "is_wrong", "smallest"),
    [
        ("X(m,n); y(m,1) in {3,5}", "X y", lambda X, y: True, [[[0]], [[3]]]),
        ("X(m,n)", "X", lambda X: X.max() > 2.2, [[[3]]]),
        ("X(m,n)", "X", lambda X: len(X) == X.shape[1] > 1, [[[0, 0], [0, 0]]]),
        ("x(n,1) in [0.1,9]", "x", lambda x: len(x) > 2, [[[1], [1], [1]]]),
        ("x(n,1)", "x", lambda x: len(x) > 1 and x[0] == x[1] > 0, [[[1], [1]]]),
        ("x", "x", lambda x: x % 1 == 0.5, [[[0.5]]]),
        ("K in 2:6; y(m,1) in 1:K", "K y", lambda K, y: y.max() >= 3, [[[3]], [[3]]]),
        ("m in 1000:2000; x(m,1)", "x", lambda x: True, [[[0]] * 1000]),
        ("m in 1:2000; x(m,1)", "x", lambda x: len(x) > 1 and x.min() < -1, None),
        ("A(m,n); X = [ones(m,1) A]; t(n+1,1)", "X t", lambda X, t: t[-1] > 0, [[[1, 0]], [[0], [1]]]),
    ],
)
def test_shrinks_to_the_smallest_inside_the_declaration(octave, text, names, is_wrong, smallest):
    result = shrunk(DeclaredInputs(parse_declaration(text, names.split()), octave), is_wrong)
    assert result == smallest if smallest else sorted(result[0]) == [[-2], [0]]


def test_hypothesis_finds_simple_numbers_that_rounding_cannot(octave):
    def is_wrong(x):
        return x * 2**20 % 1 != 0 or x == 7

    assert shrunk(DeclaredInputs(parse_declaration("x", ["x"]), octave), is_wrong) == [[[7]]]


def test_a_case_stays_when_nothing_simpler_fails_or_time_is_up(octave):
    inputs = DeclaredInputs(parse_declaration("x(n,1)", ["x"]), octave)
    case, own = next(inputs.batches(0, 1))[0], Case((np.ones((3, 1)),))
    assert inputs.shrink(case, lambda cases: [False] * len(cases), 20) is case
    assert inputs.shrink(case, lambda cases: [True] * len(cases), 0) is case
    assert inputs.shrink(own, lambda cases: [True] * len(cases), 20) is own


@settings(max_examples=2)
@given(st.integers(0, 2**128))
def test_search_repeats_and_works_inside_a_users_test(seed):
    inputs = DeclaredInputs(parse_declaration("X(m,n)", ["X"]), None)
    first, second = ([case.arguments[0] for case in inputs.search(seed, 30)] for _ in range(2))
    assert len(first) == 30 and pickle.dumps(first) == pickle.dumps(second)
    assert all(((X == 0) | (np.abs(X) > 1e-12)).all() for X in first)


def test_hypothesis_is_imported_late_and_leaves_no_files(tmp_path):
    script = """
import sys
from octave_compat.inputs import DeclaredInputs, parse_declaration
inputs = DeclaredInputs(parse_declaration("x(n,1)", ["x"]), None)
list(inputs.batches(0, 10))
assert "hypothesis" not in sys.modules
assert inputs.search(0, 10)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert not list(tmp_path.iterdir())


def test_a_strategy_draws_and_shrinks():
    inputs = StrategyInputs(st.tuples(st.lists(st.integers(1, 50), min_size=1), st.integers(2, 9)), None)
    assert shrunk(inputs, lambda x, k: len(x) > 1 and x[1] > 20 and k > 3) == [[[1], [21]], [[4]]]


def test_a_strategys_case_stays_when_time_is_up():
    inputs = StrategyInputs(st.tuples(st.integers(0, 90)), None)
    case = inputs.search(0, 20)[-1]
    assert inputs.shrink(case, lambda cases: [True] * len(cases), 0) is case
    assert inputs.shrink(case, lambda cases: [True] * len(cases), 20).arguments[0] == 0 != case.arguments[0]


def test_a_strategy_with_few_cases_fills_its_batches():
    batches = StrategyInputs(st.tuples(st.booleans()), None).batches(0, 250)
    assert [len(batch) for batch in batches] == [200, 50]


def test_an_error_while_shrinking_reaches_the_caller():
    inputs = StrategyInputs(st.tuples(st.integers(0, 90)), None)

    def fails(cases):
        if len(cases) == 1:  # Hypothesis is running, and has asked about a new example
            raise KeyboardInterrupt
        return [case.arguments[0].item() > 10 for case in cases]

    with pytest.raises(KeyboardInterrupt):
        inputs.shrink(inputs.search(0, 20)[-1], fails, 20)


@pytest.mark.parametrize(
    ("strategy", "words"),
    [(st.integers(), "must be a tuple"), (st.nothing(), "cannot draw"), ([1], "Hypothesis strategy")],
)
def test_a_bad_strategy_is_refused(strategy, words):
    with pytest.raises(InputError, match=words):
        StrategyInputs(strategy, None).search(0, 5)


def test_python_values_become_octaves():
    number, column, matrix, flags, text, record = as_case(
        (3, np.arange(2), [[1, 2]], [True], "a", {"k": 2**70})
    ).arguments
    assert number.shape == (1, 1) and number.dtype == column.dtype == matrix.dtype == np.float64
    assert column.shape == (2, 1) and matrix.shape == (1, 2) and flags.dtype == bool
    assert text == "a" and record["k"] == 2.0**70


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (None, "None"),
        (np.ma.array([1]), "masked"),
        ([[1], [1, 2]], "rectangular"),
        (len, "plain"),
        ({1: 2}, "keys"),
    ],
)
def test_a_value_that_octave_lacks_is_refused(value, words):
    with pytest.raises(InputError, match=f"Argument 2 .*{words}"):
        as_case((1, value))
