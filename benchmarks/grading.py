"""The whole `grade` command on a class of different submissions, half in each language."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race
from octave_compat.octave.locate import find_octave

EXAMPLE = Path(__file__).parents[1] / "examples" / "class"
STUDENTS, STARTS = 200, 20

# One answer in each language. The example's endless loop is left out, since it costs its timeout.
RIGHT = ("student01", "student02.py")
FAULTY = ("student04", "student05.py")  # two or three faults each, all of which are diagnosed


def write_class(folder: Path, models: tuple[str, ...], size: int = STUDENTS) -> None:
    """No two submissions have the same bytes, so that none is answered from another's result."""
    for number in range(size):
        model = EXAMPLE / "submissions" / models[number % len(models)]
        student = folder / f"student{number:04}"
        student.mkdir(parents=True)
        for file in model.iterdir() if model.is_dir() else [model]:
            (student / file.name).write_text(f"{file.read_text()}# Submission {number}\n")


def run() -> Iterator[Row]:
    yield _measure("all right", RIGHT)
    yield _measure("half of them faulty", RIGHT + FAULTY)


def _measure(kind: str, models: tuple[str, ...]) -> Row:
    octave = find_octave()
    variables = [f"{name}={value}" for name, value in octave.environment.items()]
    start = command("env", *variables, octave.executable, "--norc", "--quiet", "--eval", "1;")
    with tempfile.TemporaryDirectory() as scratch:
        submissions = Path(scratch, "submissions")
        write_class(submissions, models)

        def grade() -> None:
            words = (
                "grade",
                EXAMPLE / "assignment.toml",
                submissions,
                "--out",
                tempfile.mkdtemp(dir=scratch),
            )
            command(sys.executable, "-m", "octave_compat", *words, "--jobs", "1")()

        whole, starts = race(grade, lambda: [start() for _ in range(STARTS)], rounds=2)
    work = f"`grade --jobs 1`, for each of {STUDENTS} submissions, {kind}"
    return Row(work, "a bare start of Octave", whole / STUDENTS, starts / STARTS, target=1 / 1.5)
