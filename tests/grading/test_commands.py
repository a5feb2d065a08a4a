"""`init` and `grade` as an instructor runs them."""

import shutil
import tomllib

import pytest
from classroom import EXAMPLE, grade, read_csv, read_marks, write_files
from click.testing import CliRunner

from octave_compat.cli import main

TWICE = "function y = twice(x)\ny = 2 * x;\nend\n"


def test_the_example_class(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    quicker = (folder / "assignment.toml").read_text().replace("timeout = 2", "timeout = 0.3\ncases = 30")
    write_files(folder, {"assignment.toml": quicker})
    grade(folder, submissions="submissions", out=tmp_path)
    rows = read_csv(tmp_path / "grades.csv")
    assert [list(row.values())[:6] for row in rows] == [
        ["student01", "10", "40", "20", "30", "100"],
        ["student02", "10", "40", "20", "30", "100"],
        ["student03", "10", "40", "10", "0", "60"],
        ["student04", "10", "40", "10", "0", "60"],
        ["student05", "10", "0", "10", "0", "20"],
        ["student06", "0", "0", "20", "30", "50"],
        ["student07", "10", "0", "0", "0", "10"],
    ]
    marks = read_marks(tmp_path)
    for function in ("predict", "featureNormalize"):
        assert marks["student03"][function]["symptom"] == marks["student04"][function]["symptom"]
    assert marks["student05"]["costFunction"]["fault"] != marks["student07"]["costFunction"]["fault"]


def test_init_writes_a_file_that_grade_takes_and_never_overwrites_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solutions = {
        "twice.m": TWICE,
        "sigmoid.m": "function y = sigmoid(x)\n% inputs: x in [0,9]\ny = 1 / (1 + exp(-x));\nend",
        "noisy.m": "function y = noisy(x)\ny = x + rand();\nend",
        "demo.m": "disp(twice(1))",
        "loud.M": TWICE.replace("twice", "loud"),
    }
    write_files(tmp_path / 'mes "corrigés"', solutions)
    assert CliRunner().invoke(main, ["init", 'mes "corrigés"']).exit_code == 0
    text = (tmp_path / "assignment.toml").read_text()
    assert list(tomllib.loads(text)["functions"]) == ["sigmoid", "twice"]
    assert "demo.m is left out. It is a script" in text and "noisy.m is left out" in text
    assert "Rename it loud.m" in text

    write_files(tmp_path / "class", {"student01/twice.m": TWICE, "student02.m": TWICE})
    own, ours = (
        "import math\ndef sigmoid(x): return 1 / (1 + math.exp(-x))",
        "from octave_compat import sigmoid",
    )
    write_files(tmp_path / "class", {"student03.py": own, "student04.py": ours})
    write_files(tmp_path, {"assignment.toml": (text := text.replace("# cases = 100", "cases = 10"))})
    grade(tmp_path)
    assert [row["total"] for row in read_csv(tmp_path / "results" / "grades.csv")] == ["10", "10", "10", "0"]

    again = CliRunner().invoke(main, ["init", 'mes "corrigés"'])
    assert again.exit_code == 2 and "already exists" in again.output
    assert (tmp_path / "assignment.toml").read_text() == text


@pytest.mark.parametrize(
    ("body", "settings", "message"),
    [
        ("y = x;", 'inputs = "x(m,"', "[functions.twice]"),
        ("y = x;", 'inputs = "x"\nown_cases = ["1 +"]', "own case `1 +`"),
        ("y = x + rand();", 'inputs = "x"', "random"),
        ("y = x > 100;", 'inputs = "x in [1,2]"', "a constant would earn full marks"),
        ("y = x; if isempty(getenv('INSTRUCTOR')), y = 0; end", 'inputs = "x"', "does not earn full marks"),
    ],
)
def test_an_unusable_assignment_is_refused_before_any_marking(tmp_path, monkeypatch, body, settings, message):
    monkeypatch.setenv("INSTRUCTOR", "yes")
    files = {
        "assignment.toml": f"[functions.twice]\npoints = 1\ncases = 10\n{settings}",
        "reference/twice.m": f"function y = twice(x)\n{body}\nend",
        "class/student01/twice.m": TWICE,
    }
    write_files(tmp_path, files)
    assert message in grade(tmp_path, status=2)
    assert not (tmp_path / "results" / "grades.csv").exists()
