"""The whole `grade` command on a class of different submissions, half in each language."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race
from octave_compat.octave.locate import find_octave

EXAMPLE = Path(__file__).parents[1] / "examples" / "class"
STUDENTS = 200

# A right and a faulty answer in each language. The endless loop is left out: it costs its timeout.
MODELS = ("student01", "student02.py", "student04", "student05.py")


def write_class(folder: Path, size: int) -> None:
    """No two submissions have the same bytes, so that none is answered from another's result."""
    for number in range(size):
        model = EXAMPLE / "submissions" / MODELS[number % len(MODELS)]
        student = folder / f"student{number:04}"
        student.mkdir(parents=True)
        for file in model.iterdir() if model.is_dir() else [model]:
            (student / file.name).write_text(f"{file.read_text()}# Submission {number}\n")


def run() -> Iterator[Row]:
    octave = find_octave()
    variables = [f"{name}={value}" for name, value in octave.environment.items()]
    start = command("env", *variables, octave.executable, "--norc", "--quiet", "--eval", "1;")
    with tempfile.TemporaryDirectory() as scratch:
        submissions, out = Path(scratch, "submissions"), Path(scratch, "results")
        write_class(submissions, STUDENTS)
        words = ("grade", EXAMPLE / "assignment.toml", submissions, "--out", out, "--jobs", "1")
        grade = command(sys.executable, "-m", "octave_compat", *words)

        def afresh() -> None:
            shutil.rmtree(out, ignore_errors=True)
            grade()

        whole, starts = race(afresh, lambda: [start() for _ in range(20)], rounds=2)
    work = f"`grade --jobs 1`, for each of {STUDENTS} submissions"
    yield Row(work, "a bare start of Octave", whole / STUDENTS, starts / 20, target=1 / 1.5)
