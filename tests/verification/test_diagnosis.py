"""Each usual fault is named, and none is guessed."""

import pytest

from octave_compat import verify

PENALTY = "J = f(t, X, lambda), J = sum(X * t) + lambda / (2 * rows(X)) * sum(t(2:end) .^ 2);"
PENALISED = "def f(t, X, lam):\n return (X @ t).sum() + lam / (2 * len(X)) * np.sum(t{} ** 2)"
PENALTY_INPUTS = "t(n,1); X(m,n); lambda in [0,10]"

FAULTS = [
    ("broadcast", "J = f(x, y), J = mean((x - y) .^ 2);",
     "def f(x, y):\n return np.mean((x.reshape(-1, 1) - y.ravel()) ** 2)",
     "x(n,1); y(n,1)"),
    ("broadcast", "y = f(X), y = X ./ sum(abs(X) + 1, 2);",
     "def f(X):\n return X / (abs(X) + 1).sum(axis=1)", "X(m,n)"),
    ("alias", "y = f(x), x(1) = 0; y = sum(x);", "def f(x):\n copy = x[:]\n copy[0] = 0\n return sum(copy)", "x(n,1)"),
    ("index-base", PENALTY, PENALISED.format("[2:]"), PENALTY_INPUTS),
    ("index-base", "k = f(x), [~, k] = max(x);", "def f(x):\n return np.argmax(x)", "x(n,1)"),
    ("intercept", PENALTY, PENALISED.format(""), PENALTY_INPUTS),
    ("std", "s = f(x), s = std(x);", "def f(x):\n return x.std()", "n in 2:8; x(n,1)"),
    ("reshape-order", "y = f(X), y = X(:);", "def f(X):\n return X.ravel()", "X(m,n)"),
    ("guard", "y = f(x), y = log(x);", "EPS = 1e-6\ndef f(x):\n return np.log(x + EPS)", "x in [1,2]"),
    ("tie", "y = f(x), y = x >= 2;", "def f(x):\n return x > 2", "x"),
    ("tie", "k = f(x), [~, k] = max(x);", "def f(x):\n return len(x) - np.argmax(x[::-1])", "x(n,1)"),
    ("rounding", "y = f(x), y = round(x);", "def f(x):\n return np.round(x)", "x"),
    ("dimension", "y = f(X), y = sum(X, 1);", "def f(X):\n return np.sum(X)", "X(m,n)"),
    ("dimension", "y = f(X), y = sum(X);", "def f(X):\n return np.sum(X, axis=0)", "X(m,n)"),
    ("factor", "y = f(x), y = mean(x .^ 2) / 2;", "def f(x):\n return np.mean(x ** 2)", "x(n,1)"),
    ("factor", "y = f(x), y = mean(x);", "def f(x):\n return np.sum(x)", "x(n,1)"),
    ("sign", "y = f(x), y = -x;", "def f(x):\n return x", "x(n,1)"),
    ("transposition", "y = f(X), y = X';", "def f(X):\n return X", "X(m,n)"),
    ("conjugate", "y = f(x), y = (x + 1i)';", "def f(x):\n return (x + 1j).T", "x(n,1)"),
    ("precision", "y = f(x), y = x / 3;", "def f(x):\n return x.astype(np.float32) / 3", "x(n,1)"),
    ("product", "y = f(A, B), y = A * B;", "def f(A, B):\n return A * B", "A(n,n); B(n,n)"),
    ("template", "y = f(x), y = x;", "def f(x):\n return np.zeros(x.shape)", "x(n,1)"),
    ("template", "y = f(x), y = x;", "def f(x):\n raise NotImplementedError", "x"),
    ("index-base", "k = f(X), [~, k] = max(X, [], 2);", "def f(X):\n return X.argmax(1)", "X(m,n)"),
    ("std-of-one", "s = f(x), s = std(x);", "def f(x):\n return x.std(ddof=1)", "x(n,1)"),
    ("complex", "y = f(x), y = sqrt(x);", "def f(x):\n return np.sqrt(x)", "x"),
    ("negative-division", "y = f(x), y = rem(x, 3);", "def f(x):\n return x % 3", "x in -9:9"),
    ("scalars", "y = f(x), y = exp(x);", "import math\ndef f(x):\n return math.exp(x)", "x(m,n)"),
    (None, "y = f(x), y = [1, x];", "def f(x):\n return [0, x]", "x in [5,10]"),
    (None, "y = f(x), y = sin(x);", "def f(x):\n return np.cos(x)", "x"),
    (None, "y = f(x), y = fix(x);", "def f(x):\n return np.floor(x)", "x"),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "reference", "port", "inputs"), FAULTS)
def test_faults_in_python(check, kind, reference, port, inputs):
    verdict = check(reference, port, inputs)
    assert verdict.example
    assert (verdict.cause and verdict.cause.kind) == kind, verdict


@pytest.mark.parametrize(
    ("kind", "status", "body", "fix"),
    [
        ("tie", "edge", "sum(X > 0, 1)", "y = sum(X >= 0, 1);"),
        ("dimension", "edge", "sum(X >= 0)", "y = sum(X >= 0, 1);"),
        ("error", "differs", "nothing(X)", ""),
    ],
)
def test_faults_in_octave(check, kind, status, body, fix):
    verdict = check("y = f(X), y = sum(X >= 0, 1);", f"function y = f(X)\ny = {body};\nend", "X(m,n)", "f.m")
    assert (verdict.status, verdict.cause.kind, verdict.cause.line, verdict.cause.fix) == (
        status,
        kind,
        2,
        fix,
    )


def test_a_callable_is_diagnosed_from_its_source(check):
    def helper(x):
        return x > 2

    verdict = check("y = f(x), y = x >= 2;", lambda x: x > 2, "x")
    assert verdict.cause.kind == "tie"

    def port(x):
        return helper(x)

    cause = check("y = f(x), y = x >= 2;", port, "x").cause
    assert (cause.file, cause.line, cause.fix) == (
        __file__,
        helper.__code__.co_firstlineno + 1,
        "return x >= 2",
    )


def test_the_example_is_shrunk_and_its_snippet_reproduces_it(write, capsys):
    def f(X):
        return X[:2].sum()

    reference = write("f.m", "function y = f(X)\ny = sum(X(:));\nend")
    example = verify(reference, f, "m in 1:30; X(m,n)").verdicts[0].example
    assert example.call == "f([0; 0; 1])"
    assert example.difference == "y is 0, and should be 1"
    exec(example.snippet, {"f": f})
    assert capsys.readouterr().out == "0.0\n"
