"""Translations are run beside Octave, at every size that their inputs allow."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from generated_programs import differences, run_generated, same

from octave_compat.errors import InputError
from octave_compat.inputs import DeclaredInputs, parse_declaration
from octave_compat.octave import MFunction
from octave_compat.translate import translate, translate_handle
from octave_compat.values import Handle

HOMEWORK = sorted(Path(__file__).with_name("homework").glob("*.m"))


@pytest.fixture(scope="module")
def homework(octave):
    """The cases of each function, and its translation with them, without them, and cautious."""
    files, cases = {path.name: path.read_text() for path in HOMEWORK}, {}
    for text in files.values():
        function = MFunction.from_text(text)
        inputs = DeclaredInputs(parse_declaration(function.declaration, function.parameters), octave)
        cases[function.name] = [case.arguments for batch in inputs.batches(0, 24) for case in batch]
    return cases, [translate(files, cases), translate(files), translate(files, cases, cautious=files)]


@pytest.mark.parametrize("path", HOMEWORK, ids=lambda path: path.stem)
def test_homework(octave, homework, path):
    cases, translations = homework
    for results in translations:
        found, compared = differences(octave, path.read_text(), results[path.name].text, cases[path.stem])
        assert found == []
        assert compared > 10


@pytest.mark.parametrize(("seed", "cautious"), [(2, False), (3, False), (4, True)])
def test_generated_programs(octave, seed, cautious):
    runs = list(run_generated(octave, seed, 60, cautious))
    assert [(text, found[0]) for text, _, found, _ in runs if found] == []
    assert sum(compared for *_, compared in runs) > 100


def test_the_comparison_can_fail(octave):
    text = "function s = f(X)\ns = sum(X);\nend"
    found, _ = differences(octave, text, "def f(X): return X.sum(axis=0)", [(np.ones((1, 3)),)])
    assert found


def test_a_script_prints_what_octave_prints(octave, tmp_path, monkeypatch, capsys):
    body = """
    data = load('points.txt');
    X = [ones(rows(data), 1) data(:, 1)]; y = data(:, 2);
    theta = X \\ y
    for k = 1:2, fprintf('theta(%d) = %.3f\\n', k, theta(k)); end
    lambda = sum(theta);
    best = fminunc(@(t) misfit(t, X, y), zeros(2, 1), optimset('GradObj', 'on'));
    printf("%.3f %.3f\\n", best); disp('done')
    """
    misfit = "function [J, g] = misfit(t, X, y)\nJ = sum((X * t - y) .^ 2); g = 2 * X' * (X * t - y);\nend"
    data = np.array([[0, 1], [1, 3.5], [2, 4]])
    np.savetxt(tmp_path / "points.txt", data)
    sample = (np.zeros((2, 1)), np.ones((3, 2)), np.ones((3, 1)))
    results = translate(
        {"fit.m": f"clear; {body}", "misfit.m": misfit}, {"misfit": [sample]}, {"points.txt": data}
    )
    for name, module in results.items():
        (tmp_path / name).with_suffix(".py").write_text(module.text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    variables = runpy.run_path("fit.py")

    wrapped = "function lambda = fit(data)" + body.replace("data = load('points.txt');", "")
    function = MFunction.from_text(wrapped, neighbours={"misfit.m": misfit})
    (outcome,) = octave.call(function, [(data,)], nargout=1, capture=True)
    # Some builds of Octave warn, in `fminunc`, of a library that they lack.
    assert capsys.readouterr().out == re.sub(r"(?m)^warning: .*\n", "", outcome.printed)
    assert same(outcome.values[0], variables[results["fit.m"].variables["lambda"]])


@pytest.mark.parametrize(
    ("source", "captured", "arguments"),
    [
        ("@(x) a*x.^2 - 1", {"a": np.array([[2.0]])}, (np.array([1, 2, 3]),)),
        ("@(x) 1 / x + sqrt(x - 1)", {}, (0,)),
        ("@(t, y) A * y + [t; y(1)]", {"A": np.array([[0.0, 1], [-2, 0]])}, (0.5, np.array([1.0, 2]))),
        ("@(x) g(x) ^ 2", {"g": Handle("@(x) x'")}, (np.array([[1.0, 2], [3, 4]]),)),
        ("@cos", {}, (1,)),
    ],
)
def test_handles(octave, source, captured, arguments):
    handle = Handle(source, captured)
    doubles = [np.asarray(item, dtype=float) for item in arguments]
    (outcome,) = octave.apply("@(f, varargin) f(varargin{:})", [(handle, *doubles)])
    got = translate_handle(handle)(*arguments)
    assert same(outcome.values[0], got)
    assert np.ndim(got) == np.ndim(arguments[-1])


@pytest.mark.parametrize("source", ["@(x) system(x)", "@(x) x; y = 2", "@(x"])
def test_a_handle_that_cannot_be_translated(source):
    with pytest.raises(InputError):
        translate_handle(Handle(source))


@pytest.mark.parametrize(
    "body",
    [
        "y = vecnorm(x(2:end)) ^ 2;",
        "y = round(1 - (x(1) > 0)) + fix(sum(x > 0));",
        "y = x(2:end); y(end + 1, :) = 1;",
        "y = zeros(numel(x) - 3, 2);",
        "[~, y] = max([x, 0 ./ (x > 0); NaN, 2], [], 2);",
        "y = 0; k = 3; for k = 2:numel(x), end; y = k;",
        "y = 1; for k = 1:70, z = y; y = z + z; end",
    ],
)
def test_edges(octave, body):
    text = f"function y = f(x)\n{body}\nend"
    cases = [(np.array([[-1.0]]),), (np.array([[2.0], [-3], [4]]),)]
    assert differences(octave, text, translate({"f.m": text}, {"f": cases})["f.m"].text, cases) == ([], 2)
