import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from classroom import EXAMPLE, read_marks, write_files
from click.testing import CliRunner
from wheel.wheelfile import WheelFile

from octave_compat import OctaveCompatError
from octave_compat.cli import main
from octave_compat.grading.gradescope.run import run
from octave_compat.grading.sandbox import _landlock, _users

MODES = ["landlock", "users"] if _users.can_change() else ["landlock"]


def invoke(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def autograder(tmp_path_factory):
    out = tmp_path_factory.mktemp("zip") / "autograder.zip"
    done = invoke("gradescope", EXAMPLE / "assignment.toml", "--out", out, "--package", "networkx >= 3")
    assert done.exit_code == 0, done.output
    with zipfile.ZipFile(out) as archive:
        yield archive


def lay_out(top, autograder, work=None):
    """As `run_autograder` has it when it starts Python."""
    autograder.extractall(top / "source")
    write_files(top, {"results/results.json": autograder.read("unmarked.json")})
    (top / "submission").mkdir()
    for file in [] if work is None else work.iterdir() if work.is_dir() else [work]:
        shutil.copy(file, top / "submission")
    return top


def results_of(top):
    return json.loads((top / "results/results.json").read_text())


def test_the_zip_is_what_gradescope_asks_for(autograder):
    for name in ("setup.sh", "run_autograder"):
        script = autograder.read(name)
        assert script.startswith(b"#!") and b"@PYTHON@" not in script
        assert autograder.getinfo(name).external_attr >> 16 & 0o111 == 0o111
        subprocess.run(["bash", "-n"], input=script, check=True)
    assert b"networkx>=3\n" in autograder.read("requirements.txt")


def test_the_marks_and_feedback_are_those_of_grade(autograder, tmp_path):
    # A notebook, a script and .m files, which between them earn each kind of mark.
    works = shutil.copytree(
        EXAMPLE / "submissions", tmp_path / "class", ignore=shutil.ignore_patterns("student0[1247]*")
    )
    invoke("grade", EXAMPLE / "assignment.toml", works, "--out", tmp_path / "out", "--jobs", 1)
    expected = read_marks(tmp_path / "out")
    assert len(expected) == 3
    for work in works.iterdir():
        run(top := lay_out(tmp_path / work.stem, autograder, work))
        results, marks = results_of(top), expected[work.stem]
        assert results["score"] == sum(mark["points"] for mark in marks.values())
        assert results["output_format"] == results["test_output_format"] == "text"
        for test, mark in zip(results["tests"], marks.values(), strict=True):
            assert [test[key] for key in ("name", "score", "max_score")] == [
                mark[key] for key in ("function", "points", "out_of")
            ]
            assert mark["cause"] in test["output"] and mark["detail"] in test["output"]


@pytest.mark.parametrize("mode", MODES)
def test_student_code_cannot_read_the_answers_or_write_the_results(autograder, tmp_path, monkeypatch, mode):
    if mode == "users":
        monkeypatch.setattr(_landlock, "abi", lambda: 0)
    top = lay_out(tmp_path / "autograder", autograder)
    code = (
        f"def sigmoid(z):\n    open({str(top / 'source/scheme.json')!r})\n"
        f"def predict(theta, X):\n    open({str(top / 'results/results.json')!r}, 'w')\n"
    )
    write_files(top, {"submission/work.py": code})
    run(top)
    outputs = {test["name"]: test["output"] for test in results_of(top)["tests"]}
    assert "PermissionError" in outputs["sigmoid"] and "PermissionError" in outputs["predict"]
    assert not any((top / name).stat().st_mode & 0o007 for name in ("source", "results"))


def test_a_fault_of_the_grader_gives_no_score(autograder, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-octave-here")
    with pytest.raises(OctaveCompatError, match="OCTAVE_EXECUTABLE"):
        run(top := lay_out(tmp_path, autograder, EXAMPLE / "submissions/student01"))
    results = results_of(top)
    assert "NOT MARKED" in results["output"] and len(results["tests"]) == 4
    assert not any("score" in part for part in (results, *results["tests"]))


def test_a_file_that_was_not_read_is_named(autograder, tmp_path):
    write_files(lay_out(tmp_path, autograder), {"submission/sigmoid.mlx": "x"})
    run(tmp_path)
    results = results_of(tmp_path)
    assert results["score"] == 0 and "save it as a .m file" in results["output"]


def test_the_wheel_runs_and_packs_itself_again(autograder, tmp_path):
    [name] = [name for name in autograder.namelist() if name.endswith(".whl")]
    with WheelFile(autograder.extract(name, tmp_path)) as wheel:  # this checks each file's hash
        wheel.extractall(tmp_path / "site")
        contents = {member: wheel.read(member) for member in wheel.namelist()}
    assert "octave_compat/reference_m/sigmoid.m" in contents
    assert b"Requires-Dist: numpy" in contents[f"{wheel.dist_info_path}/METADATA"]

    program = (
        "from pathlib import Path; from octave_compat.grading.gradescope import packing\n"
        "assert packing.PACKAGE.parent.name == 'site'; packing.write_wheel(Path('site'))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    with WheelFile(tmp_path / "site" / name) as again:
        assert {member: again.read(member) for member in again.namelist()} == contents


def test_refusals(tmp_path):
    write_files(tmp_path, {"mine.zip": "mine"})
    words = ("gradescope", EXAMPLE / "assignment.toml", "--out")
    assert "already exists" in invoke(*words, tmp_path / "mine.zip").output
    assert "is not a package" in invoke(*words, tmp_path / "new.zip", "--package", "pandas sympy").output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
