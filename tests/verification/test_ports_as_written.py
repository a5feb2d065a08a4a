import json

import pytest

from octave_compat import verify
from octave_compat.errors import InputError
from octave_compat.verification.names import argument_orders, distance

COST = "[J, grad] = costFunction(theta, X, y), J = sum((X * theta - y) .^ 2); grad = X' * (X * theta - y);"
INPUTS = "theta(n,1); X(m,n); y(m,1)"
BOTH = "def costFunction(theta, X, y):\n r = X @ theta - y\n return np.sum(r ** 2), X.T @ r\n"
DOUBLE = "y = f(x), y = 2 * x;"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def test_a_scripts_own_work_is_not_run(check, tmp_path):
    marker = tmp_path / "ran"
    port = f"""
        import no_such_package, sys
        open({str(marker)!r}, "w")
        TABLE = {{}}
        for k in (1, 2):
            TABLE[k] = k
        def read():
            return open({str(marker)!r}, "w")
        x = read()
        def f(x):
            return TABLE[2] * x
        f = f(float(input()))
        while True:
            pass
        if __name__ == "__main__":
            TABLE = None
            sys.exit()
    """
    assert check(DOUBLE, port, "x").same
    assert not marker.exists()


def test_a_notebook_with_magics_and_a_redefined_function(write):
    cells = [
        "%matplotlib inline\n!ls\nimport numpy as np",
        "print 'old'",
        "def f(x):\n    return 3 * x",
        "f?",
    ]
    cells += ["def f(x):\n    # second try\n    return np.nope(x)", "def f(x, y):\n    return x"]
    reference = write("f.m", f"function {DOUBLE} end")
    cause = verify(reference, write("n.ipynb", notebook(*cells)), "x", cases=20)["f"].cause
    assert (cause.place, cause.source) == ("n.ipynb, cell 5, line 3", "return np.nope(x)")
    cells[4] = "%%time\ndef f(x):\n    return np.add(x, x)"
    assert verify(reference, write("n.ipynb", notebook(*cells)), "x", cases=20)


@pytest.mark.parametrize(
    "start",
    ["from helper import twice", "from helper import *", "import helper\ntwice = helper.twice"]
    + [
        "from .helper import twice",
        "from work.helper import twice",
        "import work.helper\ntwice = work.helper.twice",
    ],
)
def test_the_users_own_modules_are_loaded_the_same_way(check, write, start):
    write("work/helper.py", "from numpy import *\ndata = loadtxt('absent')\ndef twice(x):\n return add(x, x)")
    assert check(DOUBLE, f"{start}\ndef f(x):\n return twice(x)", "x", "work/port.py", cases=20).same


@pytest.mark.parametrize(
    ("port", "kind", "words"),
    [
        ("X = np.loadtxt('d')\nm = len(X)\ndef f(x):\n return m * x", "global", "uses m, which is a global"),
        ("import no_such_package as p\ndef f(x):\n return p.f(x)", "import", "no_such_package"),
        ("def f(x):\n print x\n return 2 * x", "python-2", "Python 2"),
        ("def g(x):\n print x\ndef f(x):\n return g(x)", "python-2", "g is written in Python 2"),
        ("def f(x):\n return 2 *", "syntax", "syntax error"),
        ("def f(x, m):\n return 2 * x", "parameters", "takes (x, m)"),
        ("def g(x): pass\ndef h(x): pass", "missing", "g, h"),
    ],
)
def test_what_is_missing_is_named(check, port, kind, words):
    verdict = check(DOUBLE, port, "x", cases=20)
    assert (verdict.status, verdict.cause.kind) == ("missing", kind)
    assert words in verdict.cause.text


def test_a_syntax_error_costs_only_its_own_function(check):
    verdict = check(DOUBLE, "def g(x):\n return (x\n\ndef h(x):\n\ndef f(x):\n return 2 * x", "x", cases=20)
    assert verdict.same
    assert "syntax error" in verdict.notes[0]


@pytest.mark.parametrize(
    ("layout", "port"),
    [
        ("1-D theta, y", BOTH),
        ("column theta, y", BOTH.replace("- y", "- y[:, :1]").replace("@ theta", "@ theta[:, :1]")),
        ("1-D theta; column y", BOTH.replace("X @ theta", "X @ theta[:, None]")),
        ("column theta, y; np.matrix", BOTH.replace("@", "*").replace("np.sum(r ** 2)", "r.T * r")),
    ],
)
def test_the_layout_is_found_and_reported(check, layout, port):
    verdict = check(COST, port, INPUTS)
    assert (verdict.status, verdict.layout) == ("same", layout)


def test_a_silently_wrong_layout_is_reported(check):
    assert "silently wrong with 1-D theta and column y" in check(COST, BOTH, INPUTS).notes[-1]
    truncating = "def f(x):\n y = np.zeros_like(x)\n y[:] = x / 2\n return y"
    assert "whole numbers as ints" in check("y = f(x), y = x / 2;", truncating, "x(n,1) in -5:5").notes[-1]


def test_one_layout_must_serve_all_cases(check):
    port = "def f(x):\n return 2 * x if (x.ndim == 1) == (len(x) > 3) else x"
    assert not check(DOUBLE, port, "x(n,1)").same


def test_whole_numbers_come_as_the_port_needs_them(check):
    assert check("y = f(n), y = sum(1:n);", "def f(n):\n return sum(range(n + 1))", "n in 0:9").same
    assert check("y = f(x, k), y = x(k);", "def f(x, k):\n return x[k - 1]", "x(n,1); k(m,1) in 1:n").same


def test_other_names_a_separate_gradient_and_another_order(check):
    port = """
        def compute_cost(X, y, theta): return np.sum((X @ theta - y) ** 2)
        def gradient(theta, x_data, y_data): return x_data.T @ (x_data @ theta - y_data)
        def gradient_descent(theta, X, y): return theta
        def gradient_reg(theta, X, y, lam): return theta
    """
    verdict = check(COST, port, INPUTS)
    assert (verdict.status, verdict.port) == ("same", "port.py::compute_cost,gradient")


def test_an_ambiguous_name_is_a_question(check, tmp_path):
    port = BOTH.replace("costFunction", "cost") + BOTH.replace("costFunction", "loss").replace("** 2", "** 4")
    with pytest.raises(InputError, match=r"Which of these(?s:.*)port.py::cost\n  port.py::loss"):
        check(COST, port, INPUTS)
    assert verify(tmp_path / "original/costFunction.m", f"{tmp_path}/port.py::cost", INPUTS, cases=20)


def test_both_sides_get_a_copy_of_the_references_data(check, write):
    table = write("original/table.txt", "2")
    reference = "y = f(x), y = load('table.txt') * x; k = fopen('table.txt', 'a'); fputs(k, ' '); fclose(k);"
    assert check(reference, "def f(x):\n return np.loadtxt('table.txt') * x", "x", cases=20).same
    assert table.read_text() == "2"


def test_names():
    for name in (
        "cost_function_reg",
        "costReg",
        "regularized_cost",
        "computeCostReg",
        "cost",
        "cost_and_grad_reg",
    ):
        assert distance("costFunctionReg", name, ("J", "grad")) is not None, name
    for wanted, name in [
        ("sigmoid", "sigmoidGradient"),
        ("sigmoidGradient", "sigmoid"),
        ("predict", "predict_proba"),
    ]:
        assert distance(wanted, name) is None
    assert argument_orders(["theta", "X", "lambda"], ["x", "lam", "mytheta"], 3) == [{0: 1, 1: 2, 2: 0}]
    assert argument_orders(["x", "y"], ["y", "z"], 2) == [{0: 1, 1: 0}, {0: 0, 1: 1}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "gbk"])
def test_sources_in_other_encodings(write, encoding):
    comment = "代价函数的计算" if encoding == "gbk" else "café “déjà”"
    reference = write("é f/f.M", f"% {comment}\nfunction {DOUBLE} end", encoding=encoding, newline="\r\n")
    port = write("é f/P.PY", f"# {comment}\ndef f(x):\n return 2 * x", encoding=encoding, newline="\r\n")
    assert verify(reference, port, "x", cases=20)


def test_an_octave_port_breaks_ties_by_its_own_rounding(check):
    reference = "k = f(X), [~, k] = min(sum(X .^ 2, 2));"
    port = "function k = f(X)\nfor r = 1:rows(X), d(r) = norm(X(r, :)) ^ 2; end\n[~, k] = min(d);\nend"
    assert check(reference, port, "m in 8:20; X(m,4) in -4:4", "f.m", cases=600).same
