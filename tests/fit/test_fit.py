import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose
from scipy.io import savemat

from octave_compat import load, mapFeature
from octave_compat.cli import main
from octave_compat.fitting.optimum import find_optimum
from octave_compat.fitting.problem import read_problem

ROOT = Path(__file__).parents[2]
ADMISSIONS, MICROCHIPS = ROOT / "data" / "admissions.txt", ROOT / "data" / "microchips.txt"
# What Octave's fminunc gives on the textbook cost.
THETA, CHANCE = [-28.30636217, 0.240596, 0.21394584], 0.669484


def run(*words):
    return CliRunner().invoke(main, ["fit", *map(str, words)], catch_exceptions=False)


def fit(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def saved(tmp_path):
    def save(rows):
        np.savetxt(tmp_path / "data.txt", rows)
        return tmp_path / "data.txt"

    return save


def test_the_report():
    output = run(ADMISSIONS, "--predict", "45,85", "--predict", "30,5;40").output
    for expected in [
        "intercept  -28.306362",
        "cost         0.19750",
        "91% (91 of 100",
        "0.66948",
        "P(30.5, 40)",
    ]:
        assert expected in output


@pytest.mark.parametrize("words", [[ADMISSIONS], [MICROCHIPS, "--degree", 6, "--lambda", 1]])
def test_the_comparison_agrees_with_real_octave(words, tmp_path):
    result = fit(*words, "--compare", "--plot", tmp_path / "new" / "fit.PNG")
    descent, ours, *others, octave = result["comparison"]
    assert octave["method"].startswith("Octave ")
    assert_allclose(result["theta"], octave["theta"], rtol=1e-7)
    for name in ("exitflag", "iterations", "funcCount", "accuracy"):
        assert result[name] == ours[name] == octave[name]
    assert_allclose([other["cost"] for other in others], [result["cost"]] * 3, rtol=1e-3)
    assert descent["cost"] > result["cost"] and result["notes"] == []
    assert (tmp_path / "new" / "fit.PNG").read_bytes().startswith(b"\x89PNG")


def test_the_comparison_without_octave_says_so(monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "nowhere")
    result = run(ADMISSIONS, "--compare")
    assert result.exit_code == 0 and "No result. OCTAVE_EXECUTABLE" in result.output


def test_a_plain_fit_loads_neither_octave_nor_matplotlib():
    script = (
        "import sys; from octave_compat.cli import main; main(standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, "fit", ADMISSIONS], capture_output=True, text=True)
    assert "octave_compat.fitting" in done.stdout.split()
    assert not {"octave_compat.octave", "matplotlib", "pyarrow", "resource"} & set(done.stdout.split())


def test_saved_variables(tmp_path):
    data = load(ADMISSIONS)
    for variables in [{"X": data[:, :2], "y": data[:, 2] == 1}, {"data": data, "m": 100}]:
        savemat(tmp_path / "data.mat", variables)
        assert_allclose(fit(tmp_path / "data.mat")["theta"], THETA, rtol=1e-6)


def test_terms_are_those_of_map_feature():
    problem = read_problem(MICROCHIPS, degree=4)
    assert_allclose(problem.X, mapFeature(*problem.features.T, 4), rtol=1e-14)
    assert problem.term_names()[:6] == ["intercept", "x1", "x2", "x1^2", "x1*x2", "x2^2"]


@pytest.mark.parametrize("columns", [[0, 2], [0, 1, 0, 2]])
def test_other_numbers_of_features_are_plotted(saved, tmp_path, columns):
    point = ",".join(["50"] * (len(columns) - 1))
    result = fit(saved(load(ADMISSIONS)[:, columns]), "--predict", point, "--plot", tmp_path / "fit.svg")
    assert len(result["theta"]) == len(columns) and not result["separable"]
    assert "Cost of each step" in (tmp_path / "fit.svg").read_text()


def test_separable_data_is_explained(saved):
    path = saved([[1, 0], [2, 0], [2.001, 1], [4, 1]])
    assert "The data is separable" in run(path).output
    assert fit(path, "--lambda", 1)["notes"] == []
    assert "partly separable" in run(saved([[1, 0], [2, 0], [2, 1], [4, 1]])).output


def test_separability_agrees_with_a_linear_program(saved):
    from scipy.optimize import linprog

    random = np.random.default_rng(0)
    verdicts = []
    for _ in range(100):
        X = random.integers(0, 3, size=(random.integers(6, 14), 3))
        y = random.permutation(len(X)) < len(X) / 2
        margins = np.column_stack([np.ones(len(X)), X]) * (2 * y - 1)[:, None]
        widest = -linprog(-margins.sum(axis=0), -margins, np.zeros(len(X)), bounds=(-1, 1)).fun
        verdicts.append(find_optimum(read_problem(saved(np.column_stack([X * [1, 1e5, 1e-3], y])))).separable)
        assert (verdicts[-1] != "no") == (widest > 1e-7)
    assert set(verdicts) == {"no", "partly", "completely"}


def test_stopping_short_of_the_minimum_is_pointed_out(saved):
    result = fit(saved(load(ADMISSIONS) + [1e9, 0, 0]))
    assert result["lowest_cost"] == pytest.approx(0.197506, abs=1e-6)
    assert "not the minimum" in result["notes"][0]


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        ([[1, 1], [2, 2]], [], "data row 2 has 2. Write 1 as 0 and 2 as 1."),
        ([[0, 5], [1, 6], [1, 7]], [], "If column 1 is the label"),
        ([[1, 0], [np.nan, 1]], [], "data row 2, column 1: a value is missing"),
        ([[1, 1], [2, 1]], [], "every label is 1"),
        ([[0], [1]], [], "one column"),
        ([[1e100, 0], [2, 1]], ["--degree", 4], "Rescale"),
        ([[1] * 9 + [0], [2] * 9 + [1]], ["--degree", 9], "48,620 terms"),
        ([[1, 0], [2, 1]], ["--predict", "1,2"], "one number for each"),
        ([[1, 0], [2, 1]], ["--predict", "x"], "one number for each"),
        ([[1, 0], [2, 1]], ["--lambda", "nan"], "0 or more"),
        ([[1, 0], [2, 1]], ["--plot", "data.txt"], "must end in"),
    ],
)
def test_bad_input(saved, rows, words, message):
    result = run(saved(rows), *words)
    assert result.exit_code == 2 and message in result.output


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data" / "make_data.py"))["main"](tmp_path)
    for path in (ADMISSIONS, MICROCHIPS):
        assert (tmp_path / path.name).read_text() == path.read_text()


def test_the_demo(tmp_path):
    script = ROOT / "examples" / "exercise.py"
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", script, tmp_path], capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert f"45 and 85: {CHANCE}".encode() in done.stdout
    assert len(list(tmp_path.glob("*.png"))) == 4


def test_columns_that_are_not_features_are_pointed_out(saved):
    data = load(ADMISSIONS)
    assert fit(ADMISSIONS)["notes"] == []
    for column, note in [(np.arange(100), "Column 1 counts the rows"), (np.ones(100), "every row: x1.")]:
        assert note in fit(saved(np.c_[column, data]))["notes"][0]


def test_the_library_and_fit_need_nothing_that_windows_lacks(tmp_path):
    # Other packages choose by `sys.platform`, so they are imported before anything is taken away.
    script = """
import concurrent.futures.thread, os, signal, sys, click, matplotlib.figure, scipy.optimize, threadpoolctl
sys.modules.update(dict.fromkeys("fcntl grp pty pwd resource termios tty".split()))
for name in "fork register_at_fork killpg setsid getuid sched_getaffinity".split():
    vars(os).pop(name, None)
del signal.SIGKILL
from octave_compat import costFunction, fminunc
from octave_compat.cli import main
import numpy as np
X = np.ones((500_000, 1), int)
assert fminunc(lambda t: costFunction(t, X, X / 2), [0], {"Algorithm": "lbfgs"}).exitflag == 1
main()
"""
    words = ["fit", ADMISSIONS, "--plot", tmp_path / "fit.png"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 0 and "91%" in done.stdout, done.stderr
