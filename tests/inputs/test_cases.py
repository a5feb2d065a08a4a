import pickle

import numpy as np
import pytest

from octave_compat.errors import InputError
from octave_compat.inputs import DeclaredInputs, parse_declaration
from octave_compat.values import Handle

LOGISTIC = "theta(n,1); X(m,n); y(m,1) in {0,1}", "theta X y"


@pytest.fixture
def declared(octave):
    return lambda text, names, constants=(): DeclaredInputs(
        parse_declaration(text, names.split()), octave, constants
    )


def drawn(inputs, count=200, seed=1):
    return [case for batch in inputs.batches(seed, count) for case in batch]


def fingerprint(cases):
    return [pickle.dumps((case.arguments, case.edge)) for case in cases]


def test_batches_add_up_and_repeat(declared):
    inputs = declared(*LOGISTIC)
    assert [len(batch) for batch in inputs.batches(0, 4300)] == [200, 2000, 2000, 100]
    assert [len(batch) for batch in inputs.batches(0, 7)] == [7]
    seed = 2**128 - 1
    assert fingerprint(drawn(inputs, seed=seed)) == fingerprint(drawn(declared(*LOGISTIC), seed=seed))
    assert fingerprint(drawn(inputs, seed=1)) != fingerprint(drawn(inputs, seed=2))


def test_ordinary_cases_have_no_coincidence(declared):
    ordinary = [case.arguments for case in drawn(declared(*LOGISTIC), 2000) if not case.edge]
    assert len(ordinary) == 1000
    for theta, X, y in ordinary:
        reals = np.concatenate([theta.ravel(), X.ravel(), [0]])
        assert min(X.shape) > 1 and X.shape[0] != X.shape[1]
        assert len(set(reals)) == len(reals) and set(y.flat) == {0, 1}
    assert np.mean([np.abs(X @ theta).max() < 10 for theta, X, _ in ordinary]) > 0.8


@pytest.mark.parametrize(
    ("edge", "holds"),
    [
        ("one row", lambda theta, X, y: len(X) == 1 < len(theta)),
        ("one column", lambda theta, X, y: len(theta) == 1 < len(X)),
        ("all sizes 1", lambda theta, X, y: X.size == 1),
        ("square", lambda theta, X, y: len(X) == len(theta) > 1),
        ("the ends of size ranges", lambda theta, X, y: set(X.shape) <= {1, 8}),
        ("zeros", lambda theta, X, y: not (theta.any() and X.any() and y.any())),
        ("a product that is exactly 0", lambda theta, X, y: 0 in X @ theta and theta.any()),
        ("exact halves", lambda theta, X, y: (X % 1 == 0.5).any()),
        ("all labels alike", lambda theta, X, y: np.ptp(y) == 0),
        ("duplicate rows", lambda theta, X, y: len(np.unique(X, axis=0)) < len(X)),
        ("a constant column", lambda theta, X, y: 0 in np.ptp(X, axis=0)),
        (
            "one row and ties",
            lambda theta, X, y: len(X) == 1 and len(np.unique([X[0], theta[:, 0]])) < 2 * X.size,
        ),
        ("the ends of ranges", lambda theta, X, y: 10 in np.abs(X)),
        ("small values", lambda theta, X, y: 0 < np.abs(X).max() < 0.2),
    ],
)
def test_the_first_batch_has_each_edge_and_its_label_is_true(declared, edge, holds):
    cases = [case for case in drawn(declared(*LOGISTIC)) if case.edge == edge]
    assert cases and all(holds(*case.arguments) for case in cases)


def test_constants_and_their_neighbours_are_drawn(declared):
    values = {case.arguments[0].item() for case in drawn(declared("x", "x", [3.7, 1e9]), 1000)}
    assert {3.7, -3.7} <= values and any(3.7 < value < 3.701 for value in values)
    assert max(values) == 10 and any(3.69999 < value < 3.7 for value in values)


@pytest.mark.parametrize(
    ("constants", "is_tie"),
    [
        ([], lambda x: x * 100 % 1 == 0.5),
        ([], lambda x: x * 1000 % 1 == 0.5),
        ([1e5], lambda x: x * 1e5 % 1 == 0.5),
        ([20], lambda x: x / 20 % 1 == 0.5),
    ],
)
def test_ties_for_rounding_to_other_digits(declared, constants, is_tie):
    cases = drawn(declared("x(n,1) in [-99,99]", "x", constants))
    assert any(is_tie(case.arguments[0]).any() for case in cases if case.edge == "halfway values")


@pytest.mark.parametrize(
    ("constants", "code", "reach"),
    [
        ([15], "exp", 19),
        ([500], "exp", 0),
        ([15, 500], "exp", 19),
        ([35, 40], "exp", 40),
        ([200], "min", 250),
    ],
)
def test_only_default_ranges_are_widened_past_constants(declared, constants, code, reach):
    cases = declared("x(n,1); p in [-10,10]", "x p", constants).beyond(0, 30, code)
    assert max((np.abs(case.arguments[0]).max() for case in cases), default=0) == reach
    assert all(case.edge and abs(case.arguments[1]) <= 10 for case in cases)


def test_a_case_beyond_the_default_range_is_shrunk(declared):
    def fails(cases):
        return [np.abs(case.arguments[0]).max() > 15 for case in cases]

    case = next(case for case in declared("X(m,n)", "X", [15]).beyond(0, 30, "") if fails([case])[0])
    smallest = declared("X(m,n)", "X").shrink(case, fails, 5)
    assert smallest.arguments[0].size == 1 and fails([smallest])[0]


def test_an_unknown_function_is_refused_at_the_first_draw(declared, octave, monkeypatch):
    counts, call = [], octave.call
    monkeypatch.setattr(
        octave, "call", lambda f, calls, **more: counts.append(len(calls)) or call(f, calls, **more)
    )
    with pytest.raises(InputError, match="'no_such' undefined"):
        drawn(declared("x = no_such(3)", "x"))
    assert sum(counts) <= 2


def test_every_case_is_inside_the_declaration(declared):
    text = (
        "K in 2:5; y(m,1) in 1:K; k in 2:n; v(n/2,k-2) in [0.1,0.3]; a in [-3,-1]; b(2,m,2) in [a,a+0.001];"
        "w(1,m) in [1e-6,1e6]; s(m,1) in {-2,0.5,7}; c in 0:10^9; mode in {'row',3}; n"
    )
    inputs = declared(text, "K y k v a b w s c mode n", [0.2, 4])
    cases = drawn(inputs, 600) + inputs.search(3, 60)
    for K, y, k, v, a, b, w, s, c, mode, n in (case.arguments for case in cases):
        assert K.shape == (1, 1) and K.dtype == np.float64 and K.item() in range(2, 6)
        assert set(y.flat) <= set(range(1, int(K.item()) + 1)) and 2 <= k <= n
        assert v.shape == (n.item() / 2, k.item() - 2) and ((v >= 0.1) & (v <= 0.3)).all()
        assert -3 <= a <= -1 and b.shape == (2, len(y), 2) and ((b >= a) & (b <= a + 0.001)).all()
        assert ((w >= 1e-6) & (w <= 1e6)).all() and set(s.flat) <= {-2, 0.5, 7}
        assert c % 1 == 0 and 0 <= c <= 1e9 and (mode == "row" if isinstance(mode, str) else mode == 3)
    magnitudes = {int(np.floor(np.log10(w))) for case in cases for w in case.arguments[6].flat}
    assert magnitudes >= set(range(-6, 6))


def test_ordinary_labels_fill_every_class(declared):
    for case in drawn(declared("K in 2:5; y(m,1) in 1:K", "y K")):
        assert case.edge or len(np.unique(case.arguments[0])) == case.arguments[1]


def test_large_arrays_come_in_small_batches(declared):
    batches = list(declared("m in 1000:2000; X(m,n)", "X").batches(0, 400))
    assert len(batches[0]) == 200 and sum(map(len, batches)) == 400
    assert all(sum(case.arguments[0].nbytes for case in batch) < 10e6 for batch in batches[1:])


def test_computed_values_keep_their_types_and_repeat(declared):
    text = (
        "a; x(n,1); z = a + 1i; t = x > 0; s = struct('x', x); c = {a, 'b'}; f = @(u) a*u; "
        "p = randperm(n); k = numel(p) + 1; v(k,1) in 1:k"
    )
    cases = drawn(declared(text, "a x z t s c f p v"), 40)
    for a, x, z, t, s, c, f, p, v in (case.arguments for case in cases):
        assert z == a + 1j and t.dtype == bool and (s["x"] == x).all() and c[0, 1] == "b"
        assert isinstance(f, Handle) and f.captured["a"] == a
        assert sorted(p.flat) == list(range(1, len(x) + 1)) and v.shape == (len(x) + 1, 1)
    assert len({case.arguments[7].tobytes() for case in cases}) > 15
    assert fingerprint(cases) == fingerprint(drawn(declared(text, "a x z t s c f p v"), 40))


def test_a_computed_square_is_not_ordinary(declared):
    cases = drawn(declared("A(m,n); X = [ones(m,1) A]", "X"))
    assert all(case.edge for case in cases if len(set(case.arguments[0].shape)) == 1)


def test_an_edge_makes_no_nan_unless_nan_is_meant(declared):
    cases = drawn(declared("x(n,1) in [0,1]; p = x / sum(x)", "p"))
    assert len(cases) == 200 and all(np.isfinite(case.arguments[0]).all() for case in cases)
    cases = drawn(declared("x(n,1); p = merge(x == 0, NaN, x)", "p"))
    assert any(np.isnan(case.arguments[0]).any() for case in cases)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = 1; x = chol(-a)", "x cannot be computed .*positive definite"),
        ("a = 1; x = a +* 2", "x cannot be computed .*syntax error"),
        ("x(n-9,1)", "x has a size that is negative"),
        ("x in 9:n", "x has an empty range"),
        ("k = 1e5; x(k,k)", "elements"),
    ],
)
def test_a_declaration_that_allows_no_case_says_why(declared, text, words):
    with pytest.raises(InputError, match=words):
        drawn(declared(text, "x"))


def test_a_function_of_nothing(declared):
    assert [case.arguments for case in drawn(declared("", ""), 3)] == [()] * 3
