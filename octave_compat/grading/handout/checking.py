"""`check`: a student's own work, marked on the handout's practice cases by `grade`'s engine."""

import inspect
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.grading.handout.stored import read_handout
from octave_compat.grading.intake import read_submission
from octave_compat.grading.marking import mark
from octave_compat.grading.records import Mark, Result, show_points
from octave_compat.grading.scheme import Scheme
from octave_compat.launcher import PlainLauncher
from octave_compat.octave.locate import find_octave
from octave_compat.verification.names import distance
from octave_compat.verification.sources import OCTAVE, PYTHON

Location = str | os.PathLike[str]

# `grade` loads libraries beforehand and counts processor time. Here the clock runs through both.
SECONDS_TO_LOAD = 5


@dataclass(frozen=True, repr=False)
class Checked:
    """True only if every function is right. `checked["sigmoid"]` is one function's mark."""

    title: str
    result: Result
    notes: list[str]

    def __bool__(self) -> bool:
        return all(each.status == "right" for each in self.result.marks)

    def __getitem__(self, function: str) -> Mark:
        return {each.function: each for each in self.result.marks}[function]

    def __repr__(self) -> str:
        marks = [
            f"{each.heading}\n{textwrap.indent(each.feedback, '  ')}\n" if each.feedback else each.heading
            for each in self.result.marks
        ]
        score = f"{show_points(self.result.total)}/{show_points(self.result.out_of)}"
        footer = f"{self.title}: {score} on the practice cases. Your mark will come from other cases."
        return "\n".join(["\n".join(marks).rstrip(), "", *(f"Note: {note}" for note in self.notes), footer])

    def to_json(self) -> dict[str, Any]:
        verdict = "same" if self else "differs"
        heading = {"verdict": verdict, "title": self.title, "out_of": self.result.out_of}
        return {**heading, **self.result.to_json(), "notes": self.notes}


def check(
    handout: Location,
    submission: Location
    | Callable[..., Any]
    | Sequence[Callable[..., Any]]
    | Mapping[str, Any]
    | None = None,
) -> Checked:
    """Mark your work on a handout's practice cases, and say what is wrong with it.

    handout:    the folder that holds handout.json.
    submission: a `.py`, `.ipynb`, `.m` or `.zip` file, or a folder. Or, to check only some functions, a function,
                a list of them, or `{"sigmoid": my_function}`. By default, the functions defined where you call it.

    Work in Python needs no Octave. Raises `OctaveCompatError` where the check cannot be done.
    """
    if os.name != "posix":
        raise OctaveCompatError(
            "check needs Linux or macOS. On Windows, run it in WSL 2 or a hosted notebook."
        )
    title, scheme = read_handout(Path(handout))
    rubrics = [replace(rubric, timeout=rubric.timeout + SECONDS_TO_LOAD) for rubric in scheme.rubrics]
    scheme = replace(scheme, rubrics=rubrics)
    if isinstance(submission, str | os.PathLike):
        return Checked(title, *_mark_files(scheme, Path(submission)))
    caller = inspect.stack(0)[1].frame.f_globals
    if submission is None or submission is caller:
        return Checked(title, _mark_namespace(scheme, caller), [])
    return Checked(title, _mark_functions(scheme, _by_name(submission, caller), caller), [])


def _mark_files(scheme: Scheme, path: Path) -> tuple[Result, list[str]]:
    submission = read_submission(path, scheme.functions)
    files, notes = submission.files, submission.refused + submission.notes
    if any(name.endswith(OCTAVE) for name in files):
        try:
            find_octave()
        except OctaveError:
            if not any(name.endswith(PYTHON) for name in files):
                raise
            files = {name: data for name, data in files.items() if not name.endswith(OCTAVE)}
            notes.append(
                "The .m files were left out, as there is no Octave. `octave-compat install-octave` gets it."
            )
    result = mark(scheme, files, PlainLauncher())
    if len(files) == 1 and path.is_file() and any(each.status == "missing" for each in result.marks):
        notes.append(f"Only {path.name} was read. If your work is in several files, give their folder.")
    return result, notes


def _mark_namespace(scheme: Scheme, namespace: dict[str, Any]) -> Result:
    functions = {
        name: value
        for name, value in namespace.items()
        if callable(value)
        and name.isidentifier()
        and (getattr(value, "__globals__", None) is namespace or _answered_by(scheme, name))
    }
    return _mark_live(scheme, functions, namespace)


def _mark_functions(scheme: Scheme, functions: dict[str, Any], caller: dict[str, Any]) -> Result:
    asked = {function for name in functions for function in _answered_by(scheme, name)}
    if not asked:
        raise InputError(
            f"The handout has {', '.join(scheme.functions)}, but not {' or '.join(functions) or 'these'}. "
            f"Rename your function, or pass {{{scheme.functions[0]!r}: your_function}}."
        )
    result = _mark_live(scheme, functions, getattr(next(iter(functions.values())), "__globals__", caller))
    return Result([each for each in result.marks if each.function in asked])


def _mark_live(scheme: Scheme, functions: dict[str, Any], namespace: dict[str, Any]) -> Result:
    from octave_compat.grading.handout.live import Live

    live = Live(functions, namespace)
    return Result([live.located(each) for each in mark(scheme, live.files, live).marks])


def _answered_by(scheme: Scheme, name: str) -> list[str]:
    """The graded functions to which `name` is nearest."""
    signatures = [rubric.key.signature for rubric in scheme.rubrics]
    near = {
        each.name: far for each in signatures if (far := distance(each.name, name, each.outputs)) is not None
    }
    return [function for function, far in near.items() if far == min(near.values())]


def _by_name(given: Any, caller: dict[str, Any]) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return {name: value for name, value in given.items() if callable(value) and str(name).isidentifier()}
    functions = given if isinstance(given, list | tuple) else [given]
    if not all(map(callable, functions)):
        raise InputError(
            f"The submission is {given!r:.80}. Give one path, a function, or a list of functions."
        )
    # A lambda or a library's function is known by the variable that holds it.
    named = {name: value for name, value in caller.items() if any(value is each for each in functions)}
    own = {getattr(each, "__name__", ""): each for each in functions}
    return {name: value for name, value in (named | own).items() if name.isidentifier()}
