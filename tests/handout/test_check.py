import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from classroom import EXAMPLE, write_files
from click.testing import CliRunner
from scipy.special import expit

from octave_compat import OctaveCompatError, check
from octave_compat.cli import main

SUBMISSIONS = EXAMPLE / "submissions"


def run_check(*words):
    return CliRunner().invoke(main, ["check", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def no_octave(monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-octave-here")


def test_right_python_needs_no_octave(handout, no_octave):
    done = run_check(handout, SUBMISSIONS / "student02.py")
    assert done.exit_code == 0 and "100/100 on the practice cases" in done.output


def test_feedback_has_the_cause_the_line_and_an_input(handout, no_octave):
    done = run_check(handout / "handout.json", SUBMISSIONS / "student03.ipynb", "--json")
    marks = {mark["function"]: mark for mark in json.loads(done.output)["functions"]}
    assert done.exit_code == 1
    assert [mark["status"] for mark in marks.values()] == ["right", "right", "edge", "wrong"]
    assert "tie" in marks["predict"]["cause"]
    assert "cell 4, line 2" in marks["predict"]["detail"] and "predict([" in marks["predict"]["detail"]


def test_work_in_octave(handout):
    assert check(handout, SUBMISSIONS / "student01")
    alone = check(handout, SUBMISSIONS / "student01/sigmoid.m")
    assert alone["sigmoid"].status == "right" and "give their folder" in str(alone)


def test_without_octave_m_files_are_an_error_unless_there_is_python(handout, no_octave, tmp_path):
    done = run_check(handout, SUBMISSIONS / "student01")
    assert done.exit_code == 2 and "OCTAVE_EXECUTABLE" in done.output

    shutil.copytree(handout / "octave", tmp_path / "work")
    shutil.copy(SUBMISSIONS / "student05.py", tmp_path / "work")
    checked = check(handout, tmp_path / "work")
    assert checked.result.total == 20 and "there is no Octave" in str(checked)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:5000], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: "[" * 100_000, "is damaged"),
        (lambda text: text.replace('"key": "', '"key": "AAAA'), "is damaged"),
        (lambda text: text.replace('"timeout": 2', '"timeout": "2"'), "is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2', 1), "Upgrade"),
    ],
)
def test_a_handout_that_cannot_be_read(handout, tmp_path, damage, message):
    write_files(tmp_path, {"handout.json": damage((handout / "handout.json").read_text())})
    done = run_check(tmp_path, SUBMISSIONS / "student02.py")
    assert done.exit_code == 2 and message in done.output


def test_wrong_paths(handout):
    assert "is not a handout" in run_check(SUBMISSIONS / "student02.py", handout).output
    assert "does not exist" in run_check(handout, handout / "absent.py").output


def sigmoid(z):
    return 1 / (1 + np.exp(z))


def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5


def spread(X):
    return X.std(axis=0, ddof=1)


def feature_normalize(X):
    return (X - X.mean(axis=0)) / spread(X), X.mean(axis=0), spread(X)


def standardised(X):
    return feature_normalize(X)


def test_given_functions_are_checked_with_their_helpers(handout, no_octave):
    checked = check(handout, [predict, feature_normalize])
    assert [mark.function for mark in checked.result.marks] == ["predict", "featureNormalize"]
    assert "It calls sigmoid, which is wrong" in checked["predict"].cause
    assert checked["featureNormalize"].status == "forbidden"
    assert "spread, line 2" in checked["featureNormalize"].detail


def test_a_function_under_another_name_is_still_read(handout, no_octave):
    assert check(handout, {"featureNormalize": standardised})["featureNormalize"].status == "forbidden"


def test_any_callable_will_do(handout, no_octave):
    one = 1.0

    def enclosed(z):
        return one * expit(z)

    assert check(handout, {"sigmoid": expit})
    assert check(handout, {"sigmoid": enclosed})
    assert not check(handout, {"sigmoid": lambda z: z})


@pytest.mark.parametrize("submission", [spread, [], {}, 3, ["a.py", "b.py"]])
def test_what_is_no_answer_is_refused(handout, submission):
    with pytest.raises(OctaveCompatError, match="The handout has sigmoid|Give one path"):
        check(handout, submission)


def test_from_the_cells_of_a_notebook(handout, no_octave, tmp_path):
    cells = [
        "import numpy as np, octave_compat",
        "def sigmoid(z):\n    return z",
        "sigmoid = lambda z: 1 / (1 + np.exp(-z))",
        "def cost(theta, X, y):\n    h = sigmoid(X @ theta)\n    return -np.mean(y*np.log(h) + (1-y)*np.log(1-h))",
        "def gradient(theta, X, y):\n    return X.T @ (sigmoid(X @ theta) - y) / len(y)",
        "def predict(theta, X):\n    p = sigmoid(X @ theta)\n    return p > 0.5",
        f"assert octave_compat.check({str(handout)!r}, sigmoid)",
        f"octave_compat.check({str(handout)!r})",
    ]
    program = (
        "from IPython import InteractiveShell\n"
        f"for cell in {cells!r}: InteractiveShell.instance(ipython_dir='.').run_cell(cell, True).raise_error()"
    )
    shown = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert shown.returncode == 0, shown.stdout + shown.stderr
    for line in ("sigmoid: 10/10", "costFunction: 40/40", "predict, line 3", "p >= 0.5", "0/30, missing"):
        assert line in shown.stdout
