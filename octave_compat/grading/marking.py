"""One submission's marks. The comparison and diagnosis are `verify`'s; this turns them into points."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

import numpy as np

from octave_compat import wire
from octave_compat.exchange import Limit
from octave_compat.folder import Folder
from octave_compat.grading import feedback
from octave_compat.grading.names import Use, uses
from octave_compat.grading.records import Files, Mark, Result, Status
from octave_compat.grading.scheme import Rubric, Scheme
from octave_compat.octave import OctaveProcess
from octave_compat.process import Launcher
from octave_compat.verification import Key, Port, Verdict
from octave_compat.verification.choice import Missing
from octave_compat.verification.compare import agree
from octave_compat.verification.judging import CHOICES, best_trial, verdict_of
from octave_compat.verification.key import Failure
from octave_compat.verification.names import distance
from octave_compat.verification.runners import OctaveRunner
from octave_compat.verification.sources import OCTAVE, PYTHON
from octave_compat.verification.trial import Trial

# Where one answer fits this share of the ordinary cases, passing them may be luck.
GUESSABLE = 0.8

# How plain Python says what Octave says with NaN or Inf.
_NO_NUMBER = re.compile(
    r"ZeroDivisionError|OverflowError|ValueError: (math domain error|expected a positive input)"
)


def mark(scheme: Scheme, files: Files, launcher: Launcher, octave: OctaveProcess | None = None) -> Result:
    return Result(list(marks(scheme, files, launcher, octave)))


def marks(
    scheme: Scheme, files: Files, launcher: Launcher, octave: OctaveProcess | None = None
) -> Iterator[Mark]:
    """Each function's mark, in the scheme's order, as soon as it is known.

    `octave` is a process started ahead of time, which has run nothing, for a submission that has `.m` files.
    """
    if warm := getattr(launcher, "warm", None):
        warm(_imports(files))  # so that a slow library is not charged to the student's time
    rubrics = {rubric.name: rubric for rubric in scheme.rubrics}
    with ExitStack() as stack:
        ports = [stack.enter_context(port) for port in _ports(scheme, files, launcher, octave)]
        attempt = cache(lambda name: _best_attempt(rubrics[name], ports))
        for name in rubrics:
            yield _mark(attempt(name), scheme.functions, attempt)


def _ports(scheme: Scheme, files: Files, launcher: Launcher, octave: OctaveProcess | None) -> list[Port]:
    """One for each language, so that a starter file left in one cannot hide the answer in the other."""
    folders = sorted({PurePosixPath(name).parent for name in files})
    provided = {str(folder / name): data for folder in folders for name, data in scheme.provided.items()}
    folder = Folder(provided | _recased(files, scheme.functions) | files)
    languages = [within for suffixes in (PYTHON, OCTAVE) if (within := folder.with_suffix(*suffixes))]
    return [
        Port(folder, launcher, within, wanted=scheme.functions, octave=octave) for within in languages or [[]]
    ]


def _recased(files: Files, functions: list[str]) -> Files:
    """Windows and macOS take `myfun.m` and `myFun.m` for one name, but a call of `myFun` finds only the second."""
    proper = {f"{name}.m".lower(): f"{name}.m" for name in functions}
    paths = ((PurePosixPath(name), data) for name, data in files.items())
    return {
        str(path.with_name(proper[path.name.lower()])): data
        for path, data in paths
        if path.name.lower() in proper and path.stem not in functions
    }


@dataclass(frozen=True)
class _Attempt:
    rubric: Rubric
    verdict: Verdict
    trial: Trial | None = None

    @cached_property
    def uses(self) -> list[Use]:
        if self.trial is None:
            return []
        runner = self.trial.runner
        if isinstance(runner, OctaveRunner):
            entries = [(runner.function.file, runner.function.name)]
        else:
            entries = [(target.file, target.name) for target in runner.targets]
        found = [use for file, name in entries for use in uses(runner.texts, file, name)]
        return [Use(use.name, *runner.place(use.file, use.line), use.own) for use in found]

    @cached_property
    def forbidden(self) -> Use | None:
        names = {name.rpartition(".")[2] for name in self.rubric.forbid}
        return next((use for use in self.uses if use.name in names and not use.own), None) if names else None

    @cached_property
    def status(self) -> Status:
        if self.forbidden:
            return "forbidden"
        if self.verdict.same:
            return "right"
        if self.verdict.status == "edge" and self.trial and not _is_guess(self.rubric.key, self.trial):
            return "edge"
        return "missing" if self._cause == "missing" else "wrong"

    @property
    def rank(self) -> tuple[int, bool]:
        """Lower is the better answer, or at least the one that the student meant."""
        order = ("right", "edge", "forbidden", "wrong", "missing")
        return order.index(self.status), self._cause == "template"

    @property
    def _cause(self) -> str:
        return self.verdict.cause.kind if self.verdict.cause else ""


def _best_attempt(rubric: Rubric, ports: list[Port]) -> _Attempt:
    attempts = []
    for port in ports:
        attempts.append(_attempt(rubric, port))
        if attempts[-1].status == "right":
            break
    return min(attempts, key=lambda attempt: attempt.rank)


def _attempt(rubric: Rubric, port: Port) -> _Attempt:
    try:
        choices = port.find(rubric.key.signature, Limit(rubric.timeout, rubric.timeout))
    except Missing as missing:
        return _Attempt(rubric, Verdict(rubric.name, "missing", cause=missing.cause))
    runners = [runner for choice in choices[:CHOICES] for runner in choice.runners]
    trial = best_trial(rubric.key, port, runners)
    trial = trial._replace(failures=[each for each in trial.failures if not _has_no_answer(rubric, each)])
    return _Attempt(rubric, verdict_of(rubric.key, trial), trial)


def _has_no_answer(rubric: Rubric, failure: Failure) -> bool:
    """Where the reference divides by zero, the same formula must not cost marks for being in Python."""
    key, (case, kind, outcome) = rubric.key, failure
    finite = np.isfinite(key.numbers[case])
    if rubric.means_nan or finite.all():
        return False
    if outcome.error:
        return bool(_NO_NUMBER.match(outcome.error.message))
    row = key.lined_up(case, outcome) if kind == "value" else None
    # Octave makes a complex number real when it can, so its -Inf is NumPy's -Inf+NaNi.
    return row is not None and bool(
        agree(key.numbers[case], np.where(finite, row, row.real), key.tolerance[case]).all()
    )


def _mark(own: _Attempt, functions: list[str], attempt: Callable[[str], _Attempt]) -> Mark:
    rubric, verdict, status = own.rubric, own.verdict, own.status
    points = round({"right": 1.0, "edge": rubric.edge_share}.get(status, 0.0) * rubric.points, 2)
    result = Mark(rubric.name, status, points, rubric.points, notes=verdict.notes, file=verdict.port)
    if status == "right":
        return result
    if own.forbidden:
        return feedback.forbidden(result, own.forbidden)

    result = feedback.failed(result, verdict, rubric.key, own.trial)
    # A name that the student does not define is a library's, unless the error is that it is undefined.
    called = dict.fromkeys(use.name for use in own.uses if use.own or f"'{use.name}'" in result.cause)
    to_blame = ("edge",) if status == "edge" else ("wrong", "missing")
    for helper in (_graded_as(name, functions) for name in called):
        if helper and helper != rubric.name and attempt(helper).status in to_blame:
            return feedback.through_helper(result, helper, attempt(helper).status)
    return result


def _graded_as(name: str, functions: list[str]) -> str | None:
    near = {function: gap for function in functions if (gap := distance(function, name)) is not None}
    return min(near, key=near.__getitem__, default=None)


def _is_guess(key: Key, trial: Trial) -> bool:
    """Whether it only gives the usual answer, as `false` does for a test that random inputs never pass."""
    answers = [wire.encode(values) for values in key.expected]
    ordinary = Counter(answer for answer, case in zip(answers, key.cases, strict=True) if not case.edge)
    usual, count = (ordinary or Counter(answers)).most_common(1)[0]
    if count < GUESSABLE * ordinary.total():
        return False
    telling = {number for number, answer in enumerate(answers) if answer != usual}
    missed = {failure.case for failure in trial.failures}
    if any(failure.kind == "stopped" for failure in trial.failures):  # the edge cases gave no results
        missed = {number for number, case in enumerate(key.cases) if case.edge}
    return 2 * len(telling & missed) > len(telling)


def _imports(files: Files) -> set[str]:
    code = b"\n".join(data for name, data in files.items() if name.endswith(PYTHON))
    found = re.findall(rb"\b(?:from +([\w.]+) +)?import +([\w.]+)", code)
    return {b".".join(filter(None, parts)).decode() for parts in found}
