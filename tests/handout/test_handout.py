import ast
import json

import pytest
from classroom import EXAMPLE, grade, read_marks, write_files
from click.testing import CliRunner

from octave_compat import check
from octave_compat.cli import main
from octave_compat.grading.handout import starters
from octave_compat.grading.handout.stored import read_handout
from octave_compat.octave import MFunction

ASSIGNMENT = """
provided = ["reference/given.m"]
cases = 60
[functions.curve]
points = 5
inputs = "x"
own_cases = ["1234.5"]
[functions.triangle]
points = 3
inputs = "n in 1:6"
[functions.answer]
points = 2
"""
COURSE = {
    "assignment.toml": ASSIGNMENT,
    "reference/curve.m": "function y = curve(x)\n% A curve.\n% Was: y = given(x)+hidden(x)\n% inputs: x\n"
    "y = given(x) + hidden(x); % a remark\nend\nfunction h = hidden(x)\nh = sin(x);\nend\n",
    "reference/given.m": "function y = given(x)\ny = 2 * x;\nend\n",
    "reference/triangle.m": "function t = triangle(n)\nt = n * (n + 1) / 2;\nend\n",
    "reference/answer.m": "function a = answer()\na = 6 * 7;\nend\n",
}


def hand_out(assignment, out, status=0):
    done = CliRunner().invoke(main, ["handout", str(assignment), "--out", str(out)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_files(folder, COURSE)
    (folder / "said").write_text(hand_out(folder / "assignment.toml", folder / "handout"))
    return folder


def test_a_table_of_the_practice_answers_passes_check_and_earns_nothing(course, monkeypatch):
    table = ""
    for rubric in read_handout(course / "handout").scheme.rubrics:
        pairs = zip(rubric.key.cases, rubric.key.expected, strict=True)
        answers = {case.arguments[0].item(): expected[0].item() for case, expected in pairs}
        table += f"def {rubric.name}(x):\n    return {answers!r}.get(x, 0)\n"
    write_files(course, {"class/student01.py": table})

    grade(course)
    marks = read_marks(course / "results")["student01"]
    assert [marks[name]["status"] for name in ("curve", "triangle")] == ["wrong", "wrong"]
    assert sum(mark["points"] for mark in marks.values()) == 0

    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-octave-here")  # although a .m file is provided
    checked = check(course / "handout", course / "class/student01.py")
    assert checked and checked.result.total == 8


def test_nothing_of_the_body_or_of_the_graded_cases_is_handed_out(course):
    out = course / "handout"
    files = {path.relative_to(out).as_posix(): path.read_text() for path in out.rglob("*") if path.is_file()}
    assert set(files) == {"README.md", "handout.json", "octave/given.m"} | {
        name for stem in ("curve", "triangle", "answer") for name in (f"octave/{stem}.m", f"python/{stem}.py")
    }
    assert "A curve." in files["octave/curve.m"] and "A curve." in files["python/curve.py"]
    practice = json.loads(files.pop("handout.json"))["practice"]
    assert list(practice["provided"]) == ["given.m"]
    assert not [word for word in ("hidden", "a remark", "inputs:", "sin(") if word in "".join(files.values())]

    curve, _ = read_handout(out).scheme.rubrics
    assert 1234.5 not in [case.arguments[0].item() for case in curve.key.cases]
    said = (course / "said").read_text()
    assert "The help of curve repeats its code" in said and "answer has no practice cases" in said


def test_practice_cases_tell_nothing_of_the_seed_or_the_text_behind_the_graded_ones(tmp_path):
    drawn = []
    for secret in ("1", "another"):
        write_files(
            tmp_path / secret,
            {
                "assignment.toml": f'seed = "{secret}"\ncases = 10\n[functions.f]\npoints = 1\ninputs = "x(9,1)"',
                "reference/f.m": f"function y = f(x)\ny = -x; % {secret}\nend\n",
            },
        )
        hand_out(tmp_path / secret / "assignment.toml", tmp_path / secret / "out")
        key = read_handout(tmp_path / secret / "out").scheme.rubrics[0].key
        drawn.append([case.arguments[0].tolist() for case in key.cases])
    assert drawn[0] == drawn[1] != []


@pytest.mark.parametrize("language", ["python", "octave"])
def test_starters_are_found_and_earn_nothing(handout, language):
    marks = check(handout, handout / language).result.marks
    assert [(mark.status, mark.points) for mark in marks] == [("wrong", 0)] * 4
    assert all("is not written yet" in mark.feedback for mark in marks)


def test_help_stays_text_in_a_starter():
    help_text = 'Uses \\n, \\N{ and """quotes""""\n{\nerror(1)\\'
    function = MFunction.from_text("function [a, b] = f(x, lambda, more, varargin)\na = 1; b = 2;\nend")

    _, definition = ast.parse(starters.in_python(function, help_text, 2)).body
    assert ast.get_docstring(definition) == f"{help_text}\n\nReturns a, b."
    assert ast.unparse(definition.args) == "x, lambda_, more=None, *varargin"

    again = MFunction.from_text(starters.in_octave(function, help_text))
    assert (again.help, again.parameters, again.outputs) == (help_text, function.parameters, ("a", "b"))


@pytest.mark.parametrize("out", [".", "mine.txt"])
def test_nothing_is_overwritten(tmp_path, out):
    write_files(tmp_path, {"mine.txt": "mine"})
    assert "already exists" in hand_out(EXAMPLE / "assignment.toml", tmp_path / out, status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
