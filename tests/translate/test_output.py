"""How translations read, and what is refused."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruff.__main__ import find_ruff_bin

from octave_compat import matlab as ml
from octave_compat.translate import Module, Refusal, translate
from octave_compat.translate._sizes import fresh

COST = """function [J, grad] = cost(theta, X, y, lambda)
%COST The regularised logistic cost.

m = length(y); % number of examples
J = 0;
% The intercept is not penalised.
h = sigmoid(X * theta);
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sum(theta(2:end) .^ 2);
grad = zeros(size(theta));
for j = 1:numel(theta)
    grad(j) = (h - y)' * X(:, j) / m;
end
end
"""
SIGMOID = "function g = sigmoid(z)\ng = zeros(size(z));\ng = 1 ./ (1 + e .^ -z);\nend"
SIZES = [(1, 1), (3, 2), (2, 4)]
SAMPLES = {
    "cost": [(np.ones((n, 1)), np.ones((m, n)), np.ones((m, 1)), 0.5) for m, n in SIZES],
    "sigmoid": [(np.ones(size),) for size in SIZES],
}


def loaded(text, samples=()):
    namespace = {}
    exec(translate({"f.m": text}, {"f": samples})["f.m"].text, namespace)
    return namespace["f"]


def test_known_shapes_give_plain_numpy_with_the_names_and_comments():
    text = translate({"cost.m": COST, "sigmoid.m": SIGMOID}, SAMPLES)["cost.m"].text
    for line in [
        "from sigmoid import sigmoid",
        "def cost(theta, X, y, lambda_):",
        '"""COST The regularised logistic cost."""',
        "m = len(y)  # number of examples",
        "# The intercept is not penalised.",
        "h = sigmoid(X @ theta)",
        "-y @ np.log(h) - (1 - y) @ np.log(1 - h)",
        "theta[1:] ** 2",
        "for j in range(len(theta)):",
        "grad[j] = (h - y) @ X[:, j] / m",
    ]:
        assert line in text
    assert "J = 0" not in text


def test_loop_counters_are_compared_as_they_stand():
    text = "function A = f(A)\nfor i = 1:rows(A)\nfor j = 1:columns(A)\nif j > i\nA(i, j) = 0;\nend\nend\nend"
    samples = [(np.ones(size),) for size in SIZES]
    assert "if j > i:" in translate({"f.m": text}, {"f": samples})["f.m"].text
    assert loaded(text, samples)(np.ones((2, 3))).tolist() == [[1, 0, 0], [1, 1, 0]]


@pytest.mark.parametrize(
    ("inner", "use", "message"),
    [
        ("k = k + 1; m = k;", "g(1) + g(1)", "line 3: the nested function `g` changes `k`"),
        ("k = v; m = k;", "g(1) + k", "changes `k`"),
        ("m = v + k;", "arrayfun(@g, x)", "not only called directly"),
        ("m = absent(v);", "g(1)", "line 4: `absent`"),
    ],
)
def test_what_a_nested_function_may_not_do(inner, use, message):
    text = f"function y = f(x)\nk = 1;\nfunction m = g(v)\n{inner}\nend\ny = {use};\nend"
    assert message in str(translate({"f.m": text})["f.m"])


def test_output_is_formatted_and_passes_ruff(tmp_path):
    files = {path.name: path.read_text() for path in Path(__file__).with_name("homework").glob("*.m")}
    for name, module in translate(files | {"cost.m": COST, "sigmoid.m": SIGMOID}, SAMPLES).items():
        (tmp_path / name).with_suffix(".py").write_text(module.text)
    for task in (["check"], ["format", "--check"]):
        for folder in (tmp_path, tmp_path.parent):
            command = [find_ruff_bin(), *task, "--isolated", "--no-cache", tmp_path]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout


def test_vectors_may_be_lists_and_whole_numbers_floats():
    text = "function y = f(x, k, idx)\nx(k) = 0.5; y = x(idx);"
    f = loaded(text, [(np.ones((3, 1)), 2.0, np.ones((2, 1)))])
    x = np.array([1, 2, 3])
    assert f(x, 2.0, [2, 3]).tolist() == f([1, 2, 3], 2, np.array([[2.0], [3.0]])).tolist() == [0.5, 3]
    assert x.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((np.ones((2, 2)), 1), "ported for a column"),
        (([1j], 1), "real numbers"),
        (([1], 1.5), "whole number"),
    ],
)
def test_arguments_unlike_the_samples_are_refused(arguments, words):
    f = loaded("function y = f(x, k)\ny = x(k);", [(np.ones((3, 1)), 2.0)])
    with pytest.raises(ml.MatlabError, match=words):
        f(*arguments)


def test_a_neighbour_that_passes_another_shape_gets_the_right_answer(tmp_path, monkeypatch):
    files = {
        "totalOf.m": "function s = totalOf(x)\ns = sum(x) * 2;",
        "both.m": "function s = both()\ns = totalOf([1 2; 3 4]);",
    }
    for name, module in translate(files, {"totalOf": [(np.ones((3, 1)),)]}).items():
        (tmp_path / name).with_suffix(".py").write_text(module.text)
    monkeypatch.syspath_prepend(tmp_path)
    assert np.ravel(__import__("both").both()).tolist() == [8, 12]


def test_files_may_call_each_other(tmp_path, monkeypatch):
    text = "function r = {}(n)\nif n == 0, r = {}; else r = {}(n - 1); end"
    files = {"isEven.m": text.format("isEven", 1, "isOdd"), "isOdd.m": text.format("isOdd", 0, "isEven")}
    for name, module in translate(files).items():
        (tmp_path / name).with_suffix(".py").write_text(module.text)
    monkeypatch.syspath_prepend(tmp_path)
    assert [__import__("isEven").isEven(n) for n in range(3)] == [1, 0, 1]


def test_text_stays_text():
    nasty = '"""\\N{x} \x0c\\'
    f = loaded(
        f"function s = f(np, ml, len)\n% {nasty}\n\n% fmt: off\ns = '{nasty}''); import os'; % {nasty}"
    )
    assert f(1, 2, 3) == nasty + "'); import os"
    assert f.__doc__.startswith('"""\\N{x}')


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("y = system('ls');", "`system`"),
        ("y = int32(x);", "`int32`"),
        ("eval('y = 1');", "`eval`"),
        ("y = (z = x) + 1;", "an assignment inside an expression"),
        ("y = broken(x);", "`broken`, which is refused"),
        ("load missing.mat", "missing.mat was not found"),
        ("y = ‘a’;", "typographic quote"),
        ("y = " + "-(" * 200 + "x" + ")" * 200, "nested more than"),
    ],
)
def test_a_refusal_gives_the_name_and_line_and_spares_other_files(line, words):
    results = translate(
        {"f.m": f"function y = f(x)\nx = 1;\n{line}\nend", "broken.m": "function (", "sigmoid.m": SIGMOID}
    )
    assert str(results["f.m"]).startswith("f.m, line 3: ")
    assert words in results["f.m"].reason
    assert isinstance(results["sigmoid.m"], Module)


def test_integer_classes_are_refused():
    refusal = translate({"sigmoid.m": SIGMOID}, {"sigmoid": [(np.ones((2, 2), np.uint8),)]})["sigmoid.m"]
    assert "uint8" in refusal.reason


ATOMS = st.sampled_from(
    ["x", "y", "s", "1", "2.5", "1e999", "'a'", "[]", "{}", ":", "end", "@sin", "true", "nargin", "i"]
)
FUNCTIONS = st.sampled_from(
    [
        "x",
        "y",
        "f",
        "zeros",
        "size",
        "sum",
        "max",
        "reshape",
        "eye",
        "svd",
        "feval",
        "deal",
        "mod",
        "load",
        "numel",
        "fminunc",
    ]
)
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds(
            "{} {} {}".format, inner, st.sampled_from(["+", "-", "*", "/", "\\", "^", ":", "<", "&&"]), inner
        ),
        st.builds(lambda name, items: f"{name}({', '.join(items)})", FUNCTIONS, st.lists(inner, max_size=3)),
        st.builds(
            str.format, st.sampled_from(["({})'", "[{}; x]", "y{{{}}}", "({}).a", "(@(t) {})", "!{}"]), inner
        ),
    ),
    max_leaves=5,
)
STATEMENTS = [
    "y = {};",
    "{}",
    "[y, x] = {};",
    "x({}) = 1;",
    "y(2).a = {};",
    "for k = {}, y(k) = k; end",
    "while {}, x = [x 1]; end",
]


@settings(max_examples=12)
@given(st.lists(st.builds(str.format, st.sampled_from(STATEMENTS), EXPRESSIONS), min_size=40, max_size=40))
def test_any_program_gives_a_module_or_a_refusal(lines):
    files = {
        f"f{k}.m": f"function y = f{k}(x, s)\n{line.replace('f(', f'f{k}(')}" for k, line in enumerate(lines)
    }
    results = translate(files, {name[:-2]: [(np.ones((3, 1)), 1.0)] for name in files})
    assert all(isinstance(result, Module | Refusal) for result in results.values())
    assert not [result for result in results.values() if "Python cannot" in getattr(result, "reason", "")]


def test_proofs_about_sizes():
    n = fresh(1)
    i = fresh(1, n - 1)
    j = fresh(i + 1, n)
    assert n.at_least(i + 1) and j.at_least(2) and (n * n).at_least(1) and n.at_least(j - i)
    assert not (n.at_least(2) or n.at_least(j + 1) or i.at_least(j) or fresh(None).at_least(0))


def test_a_table_from_an_unknown_file_is_a_plain_array(tmp_path):
    text = "function y = f(name)\ndata = load(name);\ny = data(:, end);"
    assert "y = data[:, -1]" in translate({"f.m": text})["f.m"].text
    (tmp_path / "table.txt").write_text("1 2\n3 4\n")
    assert loaded(text)(str(tmp_path / "table.txt")).tolist() == [2, 4]
