"""Run a port on a key: find the layout that it expects, and the cases that it gets wrong."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from octave_compat.values import Outcome, Raised, Stopped
from octave_compat.verification.compare import agree
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.python.layout import Layout, plain_layouts, unusual_layouts
from octave_compat.verification.runners import OctaveRunner, PythonRunner, Runner

PROBES = 4  # cases on which each layout is tried first
FULL_TRIES = 3  # layouts that are then tried on all cases
SHAKES, SHAKE_MARGIN = (1, -1, 2, -2, 3, -3), 8
SMALL_ERROR, RARE = 1e-6, 0.1

_MATRIX = re.compile(r"\b(np|numpy)\.(as)?mat(rix)?\b|\b(as)?mat(rix)?\(|\.getA")


class Trial(NamedTuple):
    """`sample` is one case that ran, and its outcome."""

    runner: Runner
    failures: list[Failure]
    sample: tuple[int, Outcome] | None = None


def examine(key: Key, runner: Runner, numbers: Sequence[int] | None = None) -> Trial:
    """Run the cases, by default all. After a stop on an edge case, the ordinary ones still get their turn."""
    order = sorted(
        range(len(key)) if numbers is None else numbers, key=lambda number: bool(key.cases[number].edge)
    )
    if not order:
        return Trial(runner, [])
    try:
        outcomes = runner.run([key.cases[number].arguments for number in order])
    except Stopped as stop:
        failure = Failure(order[stop.index], "stopped", Outcome(error=Raised(str(stop), stop.kind)))
        ordinary = [number for number in order if not key.cases[number].edge]
        before = examine(key, runner, ordinary).failures if key.cases[failure.case].edge else []
        return Trial(runner, [*before, failure])
    failures = key.failures(order, outcomes)
    excused = _own_rounding(key, runner, failures, every=numbers is not None)
    return Trial(
        runner, [failure for failure in failures if failure.case not in excused], (order[0], outcomes[0])
    )


def _own_rounding(key: Key, runner: Runner, failures: list[Failure], every: bool) -> set[int]:
    """The failures that the port's own rounding explains, as where `norm` breaks a tie that sums of squares keep.

    This never excuses a NaN, a port that does not repeat itself, or large errors on more than a few cases.
    """
    got = {
        each.case: row
        for each in failures
        if each.kind == "value" and (row := key.lined_up(each.case, each.outcome)) is not None
    }
    got = {
        number: row for number, row in got.items() if np.isfinite(row[key.tolerance[number] < np.inf]).all()
    }
    small = {
        n
        for n, row in got.items()
        if agree(key.numbers[n], row, key.tolerance[n] + SMALL_ERROR * key.scale[n]).all()
    }
    if not every and len(failures) - len(small) > RARE * len(key):
        return set()
    excused: set[int] = set()
    try:
        for shake in (*SHAKES, 0):
            numbers = [number for number in got if (number in excused) == (shake == 0)]
            outcomes = (
                runner.run([key.cases[number].arguments for number in numbers], shake) if numbers else []
            )
            for number, outcome in zip(numbers, outcomes, strict=True):
                row = key.lined_up(number, outcome)
                if shake == 0 and (row is None or not np.array_equal(row, got[number], equal_nan=True)):
                    return set()
                # Where a sum swallows a term, the port has lost its digits, and not merely rounded them.
                if shake and row is not None and (not outcome.saturated or number in small):
                    with np.errstate(all="ignore"):
                        spread = np.nan_to_num(np.abs(row - got[number]), nan=0, posinf=0)
                    if agree(
                        key.numbers[number], got[number], key.tolerance[number] + SHAKE_MARGIN * spread
                    ).all():
                        excused.add(number)
    except Stopped:
        return set()
    return excused


class _Probe(NamedTuple):
    layout: Layout
    failures: list[Failure]
    score: tuple[float, ...]  # lower is nearer to right


def arrange(key: Key, runner: Runner) -> Trial:
    """The trial of `runner` in the one layout that suits it best."""
    if isinstance(runner, OctaveRunner) or not len(key):
        return examine(key, runner)
    usual, *others = plain_layouts(key.signature.forms)
    numbers = probe_cases(key)
    best = examine(key, replace(runner, layout=usual), numbers)
    if is_whole := not best.failures:
        best = examine(key, best.runner)
        numbers = [*numbers[:2], *(failure.case for failure in best.failures[:PROBES])]
    if not best.failures or any(failure.kind == "stopped" for failure in best.failures):
        return best

    probes = probe(key, runner, [usual, *others], numbers)
    if all(each.failures for each in probes) and not is_whole:
        probes += probe(key, runner, _unusual(key, runner, probes), numbers)
    # A layout that makes the port copy its argument would hide that it changes it.
    if changing := next(
        (each.layout for each in probes if any(f.kind == "changed" for f in each.failures)), None
    ):
        probes = [each for each in probes if each.layout[1:] == changing[1:]]

    trials = [best] if is_whole else []
    passing = [each for each in probes if not each.failures and not (is_whole and each.layout == usual)]
    for each in passing[:FULL_TRIES] or sorted(probes, key=lambda each: each.score)[: not is_whole]:
        trials.append(examine(key, replace(runner, layout=each.layout)))
        if not trials[-1].failures:
            break
    return min(trials or [best], key=lambda trial: severity(key, trial))


def severity(key: Key, trial: Trial) -> tuple[int, ...]:
    failures = trial.failures
    stops = [failure for failure in failures if failure.kind == "stopped"]
    ordinary = sum(
        len(key) if failure in stops else 1 for failure in failures if not key.cases[failure.case].edge
    )
    return ordinary, len(stops), len(failures), sum(failure.kind != "value" for failure in failures)


def probe_cases(key: Key) -> list[int]:
    return sorted(range(len(key)), key=lambda number: bool(key.cases[number].edge))[:PROBES]


def probe(key: Key, runner: PythonRunner, layouts: list[Layout], numbers: list[int]) -> list[_Probe]:
    """Try many layouts on a few cases, in one batch."""
    if not layouts:
        return []
    try:
        outcomes = runner.run([key.cases[number].arguments for number in numbers], layouts=layouts)
    except Stopped as stop:
        return probe(key, runner, layouts[: stop.index // len(numbers)], numbers)
    found = []
    for at, layout in enumerate(layouts):
        failures = key.failures(numbers, outcomes[at * len(numbers) : (at + 1) * len(numbers)])
        found.append(_Probe(layout, failures, _score(key, failures)))
    return found


def _score(key: Key, failures: list[Failure]) -> tuple[float, ...]:
    errors = [failure.outcome.error for failure in failures if failure.outcome.error]
    rows = [(failure.case, key.lined_up(failure.case, failure.outcome)) for failure in failures]
    with np.errstate(all="ignore"):
        gaps = [np.abs(row - key.numbers[n]) / key.scale[n] for n, row in rows if row is not None]
    distance = sum(float(np.nan_to_num(gap, nan=1).clip(0, 1).mean()) for gap in gaps if gap.size)
    crashes = sum(not error.identifier.startswith("outputs:") for error in errors)
    return crashes, sum(row is None for _, row in rows), len(failures), round(distance, 9)


def _unusual(key: Key, runner: PythonRunner, plain: list[_Probe]) -> list[Layout]:
    """The unusual layouts that the port gives reason to try. As `np.matrix`, a missing `keepdims` would pass."""
    source = "\n".join(runner.texts.values())
    kinds = [{failure.kind for failure in each.failures} for each in plain]
    has_run = any("raised" not in each for each in kinds)
    has_fitted = any(not each & {"raised", "shape"} for each in kinds)
    wants_matrix = _MATRIX.search(source) or (not has_fitted and (not source or _is_matrix_style(runner)))
    layouts = unusual_layouts(key.signature.forms)
    return [layout for layout in layouts if (wants_matrix if layout.container == "matrix" else not has_run)]


def _is_matrix_style(runner: PythonRunner) -> bool:
    """Whether it multiplies matrices with `*` throughout, as MATLAB does."""
    code, signature = runner.code, runner.signature
    pairs = zip(signature.parameters, signature.forms, strict=True)
    array = "|".join(name for name, form in pairs if form.shape != "scalar")
    signs = rf"multiply|\.(I|H|A1?)\b|\.T \*|\* \w+\.T\b|\b({array}) \* ({array})\b"
    return bool(re.search(signs, code, re.IGNORECASE)) and not re.search(r" @ |\b(dot|matmul)\(", code)


def silently_wrong(key: Key, runner: PythonRunner) -> list[Layout]:
    """The other usual layouts in which the port gives a wrong answer, and no error."""
    own = runner.layout
    layouts = [
        each
        for each in plain_layouts(key.signature.forms)
        if each != own and (each.numbers == own.numbers or each.vectors == own.vectors)
    ]
    square = [
        number for number, case in enumerate(key.cases) if "square" in case.edge
    ]  # where no size clashes
    probes = probe(key, runner, layouts, probe_cases(key) + square[:2])
    return [
        each.layout for each in probes if any(failure.kind in ("value", "shape") for failure in each.failures)
    ]
