"""Verify one function with its reference at hand: stream the cases, search around them, and shrink a failure."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn

from octave_compat.errors import InputError
from octave_compat.exchange import Limit
from octave_compat.inputs import Case
from octave_compat.verification.choice import Missing, preferred
from octave_compat.verification.judging import best_trial, example_of, main_failures, smallest, verdict_of
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.port import Port
from octave_compat.verification.reference import Reference, UnusableReference
from octave_compat.verification.runners import PythonRunner, Runner
from octave_compat.verification.trial import Trial, examine, silently_wrong
from octave_compat.verification.verdict import Example, Verdict

DEFAULT_CASES = 2000
SEARCH_SHARE, SEARCH_FROM, SEARCH_MOST = (
    8,
    400,
    250,
)  # one case in 8 comes from a search, in a run of 400 or more
SHRINK_SECONDS = 2.0

Progress = Callable[[str, int, int], None]


def verify_function(
    reference: Reference,
    port: Port,
    cases: int = DEFAULT_CASES,
    seed: int = 0,
    progress: Progress | None = None,
) -> Verdict:
    """Raises an `OctaveCompatError` where the check cannot be done, or where the user must choose a function."""
    name = reference.signature.name
    try:
        choices = port.find(reference.signature, Limit(reference.timeout))
    except Missing as missing:
        return Verdict(name, "missing", cause=missing.cause)
    if len(best := [choice.runners[0] for choice in preferred(choices)]) > 1:
        _ask(best)
    runners = [_ready_for_handles(reference, runner) for runner in choices[0].runners]

    verdict: Verdict | None = None
    runner: Runner | None = None
    usable = ordinary = done = 0
    set_aside: Counter[str] = Counter()

    def chunks() -> Iterator[list[Case]]:
        searched = (
            min(cases // SEARCH_SHARE, SEARCH_MOST) if reference.declaration and cases >= SEARCH_FROM else 0
        )
        yield from reference.cases(seed, cases - searched)
        if searched:
            yield reference.search(seed, searched, runner.code if runner else "")

    for chunk in chunks():
        if progress:
            progress(name, done, cases + len(reference.own_cases))
        batch = reference.answer(chunk)
        key = batch.key
        if len(key):
            trial = examine(key, runner) if runner else best_trial(key, port, runners, _ask)
            if trial.failures or verdict is None:
                verdict, runner = _conclude(reference, key, trial), trial.runner
        done += len(chunk)
        usable += len(batch.usable)
        ordinary += sum(not case.edge for case in key.cases)
        set_aside += batch.set_aside
        if verdict and not verdict.same:
            break

    if verdict is None or verdict.same:
        reference.require_usable(usable, set_aside)
    assert verdict
    if verdict.status != "missing":
        if verdict.ordinary_failed < verdict.ordinary or done > len(chunk):
            verdict.ordinary = ordinary
        verdict.cases, verdict.set_aside = usable, dict(set_aside.most_common())
    verdict.inputs = reference.inputs.text if reference.inputs else ""
    verdict.worked_out, verdict.own_cases = reference.worked_out, len(reference.own_cases)
    verdict.notes = list(dict.fromkeys([*reference.function.program.notes, *verdict.notes]))
    return verdict


def _ready_for_handles(reference: Reference, runner: Runner) -> Runner:
    """Python needs the handles' translation to be right, and Octave the neighbours that they call."""
    if isinstance(runner, PythonRunner):
        reference.require_handles()
        return runner
    return runner.edited({**reference.handles.files, **runner.texts})


def _ask(runners: Sequence[Runner]) -> NoReturn:
    labels = "\n".join(f"  {runner.label}" for runner in runners)
    raise InputError(f"Which of these is the port of {runners[0].signature.name}? Give it as PORT:\n{labels}")


def _conclude(reference: Reference, key: Key, trial: Trial) -> Verdict:
    verdict = verdict_of(key, trial)
    runner = trial.runner
    if verdict.same and isinstance(runner, PythonRunner) and (wrong := silently_wrong(key, runner)):
        layouts = "; or ".join(layout.describe(key.signature).replace(";", " and") for layout in wrong[:2])
        verdict.notes.append(f"Keep to this layout. The port is silently wrong with {layouts}.")
    if verdict.example:
        failure = smallest(key, trial.failures, main_failures(key, trial.failures)[0].kind)
        verdict.example = _shrunk(reference, key, runner, failure) or verdict.example
    return verdict


def _shrunk(reference: Reference, key: Key, runner: Runner, failure: Failure) -> Example | None:
    """A smaller case that fails in the same way, if there is one."""
    start = key.cases[failure.case]
    if failure.kind == "stopped" or reference.inputs is None or start in reference.own_cases:
        return None
    stopped = False

    def failing(cases: list[Case]) -> tuple[Key, dict[Case, Failure]]:
        nonlocal stopped
        answers = reference.answer([] if stopped else cases).key
        failures = examine(answers, runner, range(len(answers))).failures
        stopped = stopped or any(each.kind == "stopped" for each in failures)
        return answers, {answers.cases[each.case]: each for each in failures if _is_alike(each, failure)}

    def fails(cases: list[Case]) -> list[bool]:
        found = failing(cases)[1]
        return [case in found for case in cases]

    try:
        case = reference.inputs.shrink(start, fails, SHRINK_SECONDS)
        stopped = False
        answers, found = failing([case])
    except UnusableReference:
        return None
    return example_of(answers, runner, found[case]) if found else None


def _is_alike(one: Failure, other: Failure) -> bool:
    places = [
        error and (error.identifier, error.file, error.line)
        for error in (one.outcome.error, other.outcome.error)
    ]
    return one.kind == other.kind and places[0] == places[1]
