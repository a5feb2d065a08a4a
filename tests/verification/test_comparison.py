"""Rounding is no fault, and no fault is rounding."""

import numpy as np
import pytest

from octave_compat.errors import InputError, OctaveCompatError
from octave_compat.octave import MFunction
from octave_compat.verification import Key, Reference

COST = "J = f(t, X, y), h = 1 ./ (1 + exp(-X * t)); J = mean(-y .* log(h) - (1 - y) .* log(1 - h));"
STABLE = "def f(t, X, y):\n z = X @ t\n return np.mean(np.logaddexp(0, z) - y * z)"
LOGISTIC = "t(n,1); X(m,n); y(m,1) in {0,1}"
PREDICT = "p = f(t, X), p = 1 ./ (1 + exp(-X * t)) >= 0.5;"


def port(body, parameters="x"):
    return f"def f({parameters}):\n return {body}"


SAME = {
    "staircase": (COST, STABLE, "t in [25,34]; X in {1}; y in {0,1}"),
    "threshold within rounding": (
        PREDICT,
        port("X @ t >= 0", "t, X"),
        "t(n,1) in [-1e-17,1e-17]; X(m,n) in [-1,1]",
    ),
    "sum lost in a sum": ("y = f(x), y = log(1 + x);", port("np.log1p(x)"), "x in [1e-12,1e-9]"),
    "cancellation": (
        "y = f(x), y = (1 - cos(x)) / x^2;",
        port("2 * (np.sin(x/2) / x)**2"),
        "x in [1e-5,1e-3]",
    ),
    "solve for inv": (
        "x = f(A, b), x = inv(A) * b;",
        port("np.linalg.solve(A, b)", "A, b"),
        "A(n,n); b(n,1)",
    ),
    "whole determinant": ("d = f(x), d = det(x);", port("round(np.linalg.det(x))"), "x(n,n) in -9:9"),
    "the port's own noise": (
        "v = f(x), v = var(x, 1);",
        port("np.mean(x*x) - np.mean(x)**2"),
        "x(n,1) in [1e3,1001]",
    ),
    "meant NaN": ("y = f(x), y = x / abs(x);", port("np.float64(x) / abs(x)"), "x"),
    "single reference": ("y = f(x), y = single(x) * 3;", port("x * 3"), "x(n,1)"),
    "tiny outputs": ("y = f(x), y = x * 1e-30 / 3;", port("x / 3e30"), "x"),
    "empty": ("y = f(x), y = find(x > 9);", port("[k + 1 for k, v in enumerate(x) if v > 9]"), "x(n,1)"),
    "a further output": ("y = f(x), y = 2 * x;", port("2 * x, 7"), "x"),
    "varargout": ("varargout = f(x), varargout = {x, 1};", port("x, 1"), "x"),
    "a tuple for a vector": ("y = f(x), y = [x, 2 * x];", port("x, 2 * x"), "x"),
}
DIFFERENT = {
    "tie": (PREDICT, port("1 / (1 + np.exp(-X @ t)) > 0.5", "t, X"), "t(n,1); X(m,n)"),
    "threshold": (PREDICT, port("X @ t >= 0.01", "t, X"), "t(n,1); X(m,n)"),
    "a tie at a constant": ("y = f(x), y = x >= 0.3;", port("x > 0.3"), "x"),
    "the port's own constant": ("y = f(x), y = x;", port("0 if x == 7.31 else x"), "x"),
    "a staircase that is meant": ("y = f(x), y = round(x * 1e7) / 1e7;", port("x"), "x"),
    "single precision": ("y = f(x), y = exp(x);", port("float(np.exp(np.float32(x)))"), "x"),
    "nine digits": ("y = f(x), y = pi * x;", port("3.141592652 * x"), "x"),
    "tiny outputs": ("y = f(x), y = x * 1e-30;", port("0.0"), "x"),
    "one in a large number": ("y = f(x), y = x * 1e10;", port("x * 1e10 + 1"), "x in 20:90"),
    "a NaN that is meant": ("y = f(x), y = x / abs(x);", port("np.sign(x)"), "x"),
    "a NaN for a number": ("y = f(x), y = x;", port("np.nan"), "x"),
    "the sign of infinity": ("y = f(x), y = log(x);", port("np.log(x) if x else np.inf"), "x in [0,1]"),
    "complex": ("y = f(x), y = sqrt(x);", port("np.sqrt(x)"), "x"),
    "overflow in the port": (
        "y = f(x), y = x + log1p(exp(-x));",
        port("np.log(1 + np.exp(x))"),
        "x in [0,900]",
    ),
    "random": ("y = f(x), y = x / 3;", port("x / 3 * (1 + 1e-8 * np.random.rand())"), "x"),
    "a scalar for a vector": ("y = f(x), y = 0 * x;", port("0"), "x(n,1)"),
    "text": ("y = f(x), y = 'yes';", port("'Yes'"), "x"),
    "a field": ("y = f(x), y.a = x; y.b = 1;", port("{'a': x}"), "x"),
    "None for empty": ("y = f(x), y = [];", port("None"), "x"),
    "inner for outer": ("y = f(a, b), y = a * b';", port("a.T @ b", "a, b"), "a(n,1); b(n,1)"),
    "* for @": ("y = f(X, t), y = X' * (X * t);", port("X.T @ (X * t)", "X, t"), "X(m,n); t(n,1)"),
    "a later varargout": ("varargout = f(x), varargout = {x, 1};", port("x, 2"), "x"),
    "a dimension of 1 that moved": ("y = f(x), y = permute(x, [1 3 2]);", port("x[None]"), "x(m,n)"),
    "a later output": ("[a, b] = f(x), a = x; b = 1;", port("x, 2"), "x"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same(check, name):
    verdict = check(*SAME[name])
    assert verdict.same, str(verdict)


@pytest.mark.parametrize("name", DIFFERENT)
def test_different(check, name):
    verdict = check(*DIFFERENT[name], cases=800)
    assert verdict.status in ("edge", "differs"), verdict


def test_saturation_is_set_aside_and_counted(check):
    verdict = check(COST, STABLE, LOGISTIC)
    assert verdict.same
    assert verdict.set_aside["the reference saturates to NaN or Inf"] > 0
    assert verdict.cases + sum(verdict.set_aside.values()) == 200


@pytest.mark.parametrize(
    ("reference", "inputs", "message"),
    [
        ("y = f(x), y = x + 1e-14 * rand();", "x", "random"),
        ("y = f(x), persistent n; n(end+1) = 1; y = numel(n);", "x", "remembers"),
        ("y = f(x), if x < 9.5, error('too small'); end, y = x;", "x", "usable.*too small"),
        ("y = f(x), y = 0 * log(1 - 1 / (1 + exp(-x)));", "x in [50,90]", "usable.*saturates"),
        ("y = f(x), y = containers.Map();", "x", "cannot be compared"),
        ("y = f(x), y = (x;", "x", "parse error"),
        ("f(x), disp(x);", "x", "returns nothing"),
    ],
)
def test_a_reference_that_cannot_judge_is_never_the_same(check, reference, inputs, message):
    with pytest.raises(OctaveCompatError, match=message):
        check(reference, port("np.nan if x > 40 else x"), inputs)


def test_forms_that_do_not_count_are_notes(check):
    verdict = check("y = f(x), y = double(x > 0);", port("(x > 0).reshape(1, -1)"), "x(n,1)")
    assert verdict.same
    assert [note.split(",")[0] for note in verdict.notes] == ["y is a row", "y comes back as logical"]


def test_a_stated_tolerance_is_used_and_reported(check):
    close = ("y = f(x), y = x;", port("x * (1 + 1e-7)"), "x")
    assert (check(*close).same, check(*close, rtol=1e-8).same, check(*close, atol=1e-7).same) == (False,) * 3
    assert check(*close, atol=2e-6).same
    assert "rtol 1e-06" in str(verdict := check(*close, rtol=1e-6))
    assert verdict.same
    with pytest.raises(InputError, match="rtol"):
        check(*close, rtol=float("nan"))


def test_up_to_sign_spares_the_eigenvalues(check):
    reference, inputs = "[V, d] = f(x), [V, D] = eig(x + x'); d = diag(D);", "x(n,n)"
    flipped = "def f(x):\n d, V = np.linalg.eigh(x + x.T)\n return -V, {}d"
    assert not check(reference, flipped.format(""), inputs).same
    assert check(reference, flipped.format(""), inputs, up_to_sign=True).same
    assert not check(reference, flipped.format("-"), inputs, up_to_sign=True).same
    with pytest.raises(InputError, match="no output U"):
        check(reference, flipped.format(""), inputs, up_to_sign="U")


def test_up_to_sign_excuses_no_tie_and_no_other_phase(check):
    reference = "[v, z] = f(x), v = [1; x]; z = x >= 0.3;"
    assert check(reference, port("[-1, -x], x >= 0.3"), "x", up_to_sign="v").same
    assert not check(reference, port("[1, x], x > 0.3"), "x", up_to_sign="v").same
    assert not check(reference, port("[1j, 1j * x], x >= 0.3"), "x", up_to_sign="v").same


def test_own_cases_run_beside_the_generated_ones(check):
    broken = ("y = f(x), y = sum(x);", port("x[:50].sum()"), "x(n,1)")
    assert check(*broken).same
    verdict = check(*broken, own_cases=[(np.arange(60),)])
    assert (verdict.same, verdict.own_cases) == (False, 1)
    assert check(*broken, own_cases=[([1, 2, 3],)], cases=0).cases == 1
    assert check("y = f(x), y = x * x';", port("x @ x"), "x(1,n)", own_cases=[([1, 2, 4],)]).same


def test_a_port_that_saturates_is_not_excused_by_its_own_rounding(check):
    floor = "function p = f(t, X)\np = floor(2 ./ (1 + exp(-X * t)));\nend"
    assert check(PREDICT, floor, "t(n,1); X(m,n)", "f.m").status == "edge"


def test_a_stored_key_keeps_its_cases_and_tolerances(octave):
    key = Reference(octave, MFunction.from_text(f"function {COST} end"), LOGISTIC).key(3, 200)
    again = Key.from_bytes(key.to_bytes())
    assert (again.signature, len(again)) == (key.signature, len(key))
    assert again.to_bytes() == key.to_bytes()
    unmeasured = Key(key.signature, key.rules, key.cases, key.expected, key.typical)
    assert (np.concatenate(again.tolerance) > np.concatenate(unmeasured.tolerance)).any()
    with pytest.raises(InputError, match="damaged"):
        Key.from_bytes(key.to_bytes()[:200])
