"""Functions as inputs, through `verify` and `grade`."""

from pathlib import Path

import numpy as np
import pytest
from classroom import grade, read_csv, write_files

from octave_compat import OctaveCompatError, translate, verify
from octave_compat.octave import MFunction
from octave_compat.verification import Reference

ROOT = Path(__file__).parents[2]
HOMEWORK, DESCENT = ROOT / "examples" / "porting", ROOT / "reference_m" / "gradientDescent.m"
APPLY = "function y = apply(f, x)\n  y = f(x);\nend\n"

BISECTION = """
def bisection(f, a, b, tol):
    steps = 0
    while b - a > tol:
        middle = (a + b) / 2
        a, b = (middle, b) if f(middle) * f(a) > 0 else (a, middle)
        steps += 1
    return (a + b) / 2, steps
"""
SIMPSON = """
import numpy as np
def simpson(f, a, b, n):
    y = f(np.linspace(a, b, n + 1))
    return (b - a) / n / 3 * (y[0] + 4 * y[1::2].sum() + 2 * y[2:-1:2].sum() + y[-1])
"""


def test_root_finding_and_quadrature_are_graded(tmp_path):
    write_files(
        tmp_path,
        {
            **{
                f"reference/{name}.m": (HOMEWORK / f"{name}.m").read_text()
                for name in ("bisection", "simpson")
            },
            "assignment.toml": 'title = "Roots"\nreference = "reference"\n'
            "[functions.bisection]\npoints = 10\ncases = 20\n[functions.simpson]\npoints = 10\ncases = 20\n",
            "class/student01.py": BISECTION + SIMPSON,
            "class/student02.py": BISECTION + SIMPSON.replace("4 *", "3 *"),
            "class/student03/simpson.m": (HOMEWORK / "simpson.m").read_text(),
        },
    )
    grade(tmp_path)
    rows = read_csv(tmp_path / "results" / "grades.csv")
    assert [(row["bisection"], row["simpson"]) for row in rows] == [("10", "10"), ("10", "0"), ("0", "10")]


@pytest.mark.parametrize(
    ("name", "text"), [("bisection", BISECTION), ("simpson", SIMPSON)], ids=["root", "area"]
)
def test_root_finding_and_quadrature_are_verified(name, text):
    right = {}
    exec(text, right)
    assert verify(HOMEWORK / f"{name}.m", right[name], cases=40)


def test_a_handle_may_call_a_neighbour(tmp_path):
    def gradientDescent(fun, theta, alpha, num_iters):
        history = []
        for _ in range(num_iters):
            theta = theta - alpha * fun(theta)[1]
            history.append(fun(theta)[0])
        return theta, np.array(history)

    assert verify(DESCENT, gradientDescent, cases=20)
    (tmp_path / DESCENT.name).write_text(DESCENT.read_text().replace("inputs:", ""))
    assert verify(DESCENT, tmp_path / DESCENT.name, cases=20)


def test_a_neighbour_is_never_put_in_an_answer_key(octave):
    neighbours = {"secret.m": "function [y, z] = secret(x)\n  y = 2 * x; z = 0;\nend"}
    declared = APPLY.replace("\n", "\n% inputs: f = @secret; x\n", 1)
    reference = Reference(octave, MFunction.from_text(declared, neighbours))
    assert not reference.handles.problem
    with pytest.raises(OctaveCompatError, match="calls secret.m"):
        reference.key(0, 20)


def test_a_handle_with_no_translation_is_not_the_ports_fault(tmp_path):
    write_files(tmp_path, {"apply.m": APPLY, "port/apply.m": APPLY})
    inputs = "f = @(x) airy(0, x); x in [0,1]"
    with pytest.raises(OctaveCompatError, match="airy.*no fault of the port"):
        verify(tmp_path / "apply.m", lambda f, x: f(x), inputs, cases=10)
    assert verify(tmp_path / "apply.m", tmp_path / "port", inputs, cases=10)


def test_a_wrong_translation_is_not_the_ports_fault(tmp_path, monkeypatch):
    write_files(tmp_path, {"apply.m": APPLY})
    monkeypatch.setattr(translate, "translate_handle", lambda handle: lambda x: np.cos(x))
    with pytest.raises(OctaveCompatError, match="is not the same in Python"):
        verify(tmp_path / "apply.m", lambda f, x: f(x), "f = @(x) sin(x); x", cases=10)


def test_rounding_inside_a_handle_is_allowed_for(tmp_path):
    write_files(tmp_path, {"slope.m": "function d = slope(f, x)\n  d = diff([f(x), f(x + 1e-9)]);\nend\n"})
    inputs = "f = @(x) x * 0.1 + x * 0.7; x in [1,2]"
    assert verify(tmp_path / "slope.m", lambda f, x: 0.8 * (x + 1e-9) - 0.8 * x, inputs, cases=20)
