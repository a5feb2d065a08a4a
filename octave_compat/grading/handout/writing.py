"""From an assignment to the folder that students get."""

from dataclasses import replace
from pathlib import Path

import jinja2

from octave_compat import __version__, wire
from octave_compat.errors import InputError
from octave_compat.grading.assignment import Assignment
from octave_compat.grading.gradebook import Progress
from octave_compat.grading.handout import starters, stored
from octave_compat.grading.preparing import check_reference, prepare
from octave_compat.grading.records import Files, show_points
from octave_compat.grading.scheme import Rubric, Scheme
from octave_compat.octave import MFunction

# No secret goes into the practice cases, so they cannot be used to test guesses at one.
PUBLIC_SEED = "practice cases, which anyone may see"


def write_handout(assignment: Assignment, out: Path, progress: Progress) -> list[str]:
    """Returns what the instructor should know of it."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(
            f"{out} already exists and is not an empty folder. Delete it, or give another --out."
        )
    graded = prepare(assignment, progress=progress)
    check_reference(assignment, graded)
    practice = _practice(assignment, graded, progress)
    unchecked = [name for name in graded.functions if name not in practice.functions]
    notes = [f"{name} has no practice cases: its inputs are too few to give any away." for name in unchecked]

    files: Files = {
        stored.NAME: stored.Handout(assignment.title, practice).to_bytes(),
        "README.md": _guide(assignment.title, graded, unchecked).encode(),
        **{f"octave/{name}": data for name, data in graded.provided.items() if not name.endswith(".py")},
        **{f"python/{name}": data for name, data in graded.provided.items() if not name.endswith(".m")},
    }
    for task, rubric in zip(assignment.tasks, graded.rubrics, strict=True):
        function = MFunction.read(assignment.source(task))
        help_text, left_out = starters.public_help(function)
        if left_out:
            notes.append(
                f"The help of {task.name} repeats its code. Lines left out of the starters: {left_out}."
            )
        python = starters.in_python(function, help_text, len(rubric.key.signature.parameters))
        files[f"python/{starters.python_name(task.name)}.py"] = python.encode()
        files[f"octave/{task.name}.m"] = starters.in_octave(function, help_text).encode()

    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        with (out / name).open("xb") as file:
            file.write(data)
    return notes


def _practice(assignment: Assignment, graded: Scheme, progress: Progress) -> Scheme:
    drawn = prepare(replace(assignment, seed=PUBLIC_SEED), "practice", progress)
    rubrics = [
        rubric for pair in zip(drawn.rubrics, graded.rubrics, strict=True) if (rubric := _apart(*pair))
    ]
    if not rubrics:
        raise InputError(
            f"{assignment.path}: any practice case would be the graded one. Declare `inputs` that vary."
        )
    return replace(drawn, rubrics=rubrics)


def _apart(practice: Rubric, graded: Rubric) -> Rubric | None:
    """Where there are few inputs, as with `n in 1:10`, both draws find them all. Half are kept for grading alone."""
    ordinary = dict.fromkeys(wire.encode(case.arguments) for case in graded.key.cases if not case.edge)
    withheld = set(list(ordinary)[::2])
    kept = [at for at, case in enumerate(practice.key.cases) if wire.encode(case.arguments) not in withheld]
    return replace(practice, key=practice.key.subset(kept)) if kept else None


def _guide(title: str, scheme: Scheme, unchecked: list[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["points"] = show_points
    return environment.get_template("guide.md").render(
        title=" ".join(title.split()), rubrics=scheme.rubrics, unchecked=unchecked, version=__version__
    )
