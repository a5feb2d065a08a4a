"""Running `grade` again: after a change, after a kill, and after a failure of the grader."""

import json
import shutil
import sys
import time

import psutil
import pytest
from classroom import grade, grade_words, read_csv, write_files

from octave_compat.grading import course, scheme
from octave_compat.grading.assignment import read_assignment
from octave_compat.grading.executors import Local
from octave_compat.grading.sandbox import Sandbox

ASSIGNMENT = 'cases = 10\n[functions.twice]\npoints = 10\ninputs = "x"\n'


def answer(factor, before="pass"):
    return f"import time\ndef twice(x):\n    {before}\n    return {factor} * x\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resume")
    write_files(
        folder,
        {
            "assignment.toml": ASSIGNMENT,
            "reference/twice.m": "function y = twice(x)\ny = 2 * x;\nend",
            "class/student01.py": answer(2),
            "class/student02.py": answer(3),
        },
    )
    assert marked(folder) == 2
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    """A class of two, already graded once."""
    return shutil.copytree(graded, tmp_path, dirs_exist_ok=True)


def marked(folder):
    return json.loads(grade(folder, "--json"))["marked_now"]


def totals(folder, name="grades.csv"):
    return [row["total"] for row in read_csv(folder / "results" / name)]


def test_a_rerun_marks_only_what_changed(folder, monkeypatch):
    assert (marked(folder), totals(folder)) == (0, ["10", "0"])
    write_files(folder, {"class/student02.py": answer(2.0)})
    assert (marked(folder), totals(folder)) == (1, ["10", "10"])
    write_files(folder, {"assignment.toml": ASSIGNMENT.replace("points = 10", "points = 4")})
    assert (marked(folder), totals(folder)) == (2, ["4", "4"])
    write_files(folder, {"reference/twice.m": "function y = twice(x)\ny = 3 * x;\nend"})
    assert (marked(folder), totals(folder)) == (2, ["0", "0"])
    monkeypatch.setattr(scheme, "__version__", "99")
    assert marked(folder) == 2


def test_edited_grades_are_kept_and_the_new_ones_go_beside_them(folder):
    edited = "student,twice,total\nstudent01,10,11\nstudent02,0,1\n"
    write_files(folder, {"results/grades.csv": edited, "class/student02.py": answer(2.0)})
    said = grade(folder)
    assert "grades.new.csv" in said and "Your edits are not in canvas.csv" in said
    assert (totals(folder), totals(folder, "grades.new.csv")) == (["11", "1"], ["10", "10"])


def test_a_failure_of_the_grader_is_no_zero_and_is_tried_again(folder, monkeypatch):
    write_files(folder, {"class/student03/twice.m": "function y = twice(x)\ny = x + x;\nend"})
    with monkeypatch.context() as patch:
        patch.setenv("OCTAVE_EXECUTABLE", "/bin/false")
        assert "student03: Not marked, through no fault of the student" in grade(folder, status=2)
    assert totals(folder) == ["10", "0", ""]
    assert "student03" not in (folder / "results" / "canvas.csv").read_text()
    assert (marked(folder), totals(folder)) == (1, ["10", "0", "10"])


def test_after_a_kill_the_same_command_goes_on_and_nothing_is_left_running(folder):
    write_files(folder, {f"class/student{n}.py": answer(2, f"time.sleep(0.01) # {n}") for n in range(10, 18)})
    run = psutil.Popen([sys.executable, "-m", "octave_compat", *grade_words(folder), "--jobs", "2"])
    journal = folder / "results" / "state.sqlite-wal"
    while not (journal.exists() and journal.read_bytes().count(b'"total"') >= 3):
        assert run.poll() is None
        time.sleep(0.01)
    family = run.children(recursive=True)
    run.kill()
    run.wait()
    assert 0 < marked(folder) < 8
    assert totals(folder) == ["10", "0"] + ["10"] * 8
    assert not [process for process in family if process.is_running() and process.status() != "zombie"]


def test_a_worker_that_dies_costs_no_mark(folder):
    write_files(
        folder, {f"class/student{n}.py": answer(2, f"time.sleep(0.005) # {n}") for n in range(10, 13)}
    )
    killed = []

    def kill_a_worker(label, done, total):
        if label == "Marking" and done > 2 and not killed:
            workers = [p for p in psutil.Process().children() if "spawn_main" in " ".join(p.cmdline())]
            killed.append(workers[0].kill())

    assignment = read_assignment(folder / "assignment.toml")
    course.grade(assignment, folder / "class", folder / "results", Local(2, Sandbox), kill_a_worker)
    assert killed
    assert totals(folder) == ["10", "0"] + ["10"] * 3
