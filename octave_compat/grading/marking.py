"""One submission's marks. The comparison and diagnosis are `verify`'s; this turns them into points."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath

from octave_compat import wire
from octave_compat.exchange import Limit
from octave_compat.grading import feedback
from octave_compat.grading.names import Use, uses
from octave_compat.grading.records import Files, Mark, Result, Status
from octave_compat.grading.scheme import Rubric, Scheme
from octave_compat.process import Launcher
from octave_compat.verification import Key, Port, Verdict
from octave_compat.verification.judging import CHOICES, best_trial, verdict_of
from octave_compat.verification.names import distance
from octave_compat.verification.port import Missing
from octave_compat.verification.runners import OctaveRunner
from octave_compat.verification.trial import Trial

# Where one answer fits this share of the ordinary cases, passing them may be luck.
GUESSABLE = 0.8


def mark(scheme: Scheme, files: Files, launcher: Launcher) -> Result:
    return Result(list(marks(scheme, files, launcher)))


def marks(scheme: Scheme, files: Files, launcher: Launcher) -> Iterator[Mark]:
    """Each function's mark, in the scheme's order, as soon as it is known."""
    if warm := getattr(launcher, "warm", None):
        warm(_imports(files))  # so that a slow library is not charged to the student's time
    rubrics = {rubric.name: rubric for rubric in scheme.rubrics}
    with Port(_with_provided(files, scheme.provided), launcher) as port:
        attempt = cache(lambda name: _attempt(rubrics[name], port))
        for name in rubrics:
            yield _mark(attempt(name), [other for other in rubrics if other != name], attempt)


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

    @property
    def status(self) -> Status:
        verdict = self.verdict
        if verdict.same:
            return "right"
        if verdict.status == "edge" and self.trial and not _is_guess(self.rubric.key, self.trial):
            return "edge"
        return "missing" if verdict.cause and verdict.cause.kind == "missing" else "wrong"


def _attempt(rubric: Rubric, port: Port) -> _Attempt:
    try:
        choices = port.find(rubric.key.signature, Limit(rubric.timeout, rubric.timeout))
    except Missing as missing:
        return _Attempt(rubric, Verdict(rubric.name, "missing", cause=missing.cause))
    trial = best_trial(
        rubric.key, port, [runner for choice in choices[:CHOICES] for runner in choice.runners]
    )
    return _Attempt(rubric, verdict_of(rubric.key, trial), trial)


def _mark(own: _Attempt, others: list[str], attempt: Callable[[str], _Attempt]) -> Mark:
    rubric, verdict, status = own.rubric, own.verdict, own.status
    share = {"right": 1, "edge": rubric.edge_share}.get(status, 0)
    points = round(share * rubric.points, 2)
    result = Mark(rubric.name, status, points, rubric.points, notes=verdict.notes, file=verdict.port)

    if forbidden := {name.rpartition(".")[2] for name in rubric.forbid}:
        for use in own.uses:
            if use.name in forbidden and not use.own:
                return feedback.forbidden(replace(result, status="forbidden", points=0), use)
    if status == "right":
        return result

    result = feedback.failed(result, verdict, feedback.symptom(rubric.key, own.trial))
    for helper in others:
        # A name that the student does not define is a library's, unless the error is that it is undefined.
        called = (use.name for use in own.uses if use.own or re.search(rf"'{use.name}'", result.cause))
        if any(distance(helper, name) is not None and distance(rubric.name, name) is None for name in called):
            if (state := attempt(helper).status) != "right" and (state != "edge" or status == "edge"):
                return feedback.through_helper(result, helper, state)
    return result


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


def _with_provided(files: Files, provided: Files) -> Files:
    folders = {PurePosixPath(name).parent for name in files}
    given = {str(folder / name): data for folder in sorted(folders) for name, data in provided.items()}
    return given | files


def _imports(files: Files) -> set[str]:
    code = b"\n".join(data for name, data in files.items() if name.endswith((".py", ".ipynb")))
    found = re.findall(rb"\b(?:from +([\w.]+) +)?import +([\w.]+)", code)
    return {b".".join(filter(None, parts)).decode() for parts in found}
