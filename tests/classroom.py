"""Writing and grading small classes, for the tests of grading."""

import csv
import json
from pathlib import Path

from click.testing import CliRunner

from octave_compat.cli import main

EXAMPLE = Path(__file__).parents[1] / "examples" / "class"


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def grade_words(folder, submissions="class", out="results"):
    return ["grade", str(folder / "assignment.toml"), str(folder / submissions), "--out", str(folder / out)]


def grade(folder, *options, status=0, **paths):
    """Run `grade` in this process on `folder`'s assignment.toml, and return what it printed."""
    done = CliRunner().invoke(
        main, [*grade_words(folder, **paths), "--jobs", "1", *options], catch_exceptions=False
    )
    assert done.exit_code == status, done.output
    return done.output


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_marks(out):
    """`marks[student][function]`, from results.json."""
    students = json.loads((out / "results.json").read_text())["students"]
    return {one["student"]: {mark["function"]: mark for mark in one["functions"]} for one in students}
