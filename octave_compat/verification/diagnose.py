"""Name the cause of a port's failures, but only where a test confirms it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from octave_compat.inputs.case import size_in_bytes
from octave_compat.values import Array, Raised, Stopped
from octave_compat.verification.choice import unreadable_cause
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.noise import moved
from octave_compat.verification.repair import CAUSES, Site, repaired
from octave_compat.verification.runners import PythonRunner, Runner
from octave_compat.verification.symptoms import SAMPLE, WrongOutputs
from octave_compat.verification.verdict import Cause

NUDGES = 24
_ERROR_HINTS = {
    "index-base": "IndexError|out of bound",
    "broadcast": "broadcast",
    "product": "broadcast",
    "transposition": "not aligned|mismatch in its core|nonconformant",
}
SITES = 12  # single places tried for one kind of repair
_OWN_WORDS = {"global", "import", "prompt", "exit", "error"}


def diagnose(key: Key, runner: Runner, failures: list[Failure]) -> Cause | None:
    """`failures` are all of one kind."""
    first = failures[0]
    if first.kind == "changed":
        assert first.outcome.changed
        name = key.signature.parameters[first.outcome.changed[0]]
        return Cause(
            "alias",
            f"The port changes its argument {name}. A NumPy slice or `b = a` is no copy: use .copy().",
        )
    error = first.outcome.error
    fallback = error and _error(runner, error, first.kind)
    try:
        if error:
            kinds = [kind for kind, pattern in _ERROR_HINTS.items() if re.search(pattern, error.message)]
            if not kinds:
                return _by_scalars(key, runner, first) or fallback
            return (
                _by_repair(key, runner, failures, kinds) or _by_arguments(key, runner, failures) or fallback
            )
        with np.errstate(all="ignore"):
            outputs = WrongOutputs(key, failures)
            return (
                outputs.plain_cause()
                or _by_repair(key, runner, failures, list(CAUSES))
                or outputs.last_resort()
                or (_by_nudging if key.cases[first.case].edge else _by_arguments)(key, runner, failures)
            )
    except Stopped:  # a repair made a loop endless, and further tries could each take as long
        return fallback


def _error(runner: Runner, error: Raised, kind: str) -> Cause:
    if kind == "stopped":
        hint = " Look for a loop that never ends." if error.identifier in ("timeout", "flood") else ""
        return Cause(error.identifier, f"The port {error.message}.{hint}")
    if isinstance(runner, PythonRunner) and (named := re.search(r"name '(\w+)'", error.message)):
        for script in runner.scripts.values():
            if any(broken.name == named[1] for broken in script.unreadable):
                return unreadable_cause(script, named[1])
    identifier = error.identifier.removeprefix("octave_compat:")
    if identifier in ("nothing", "NotImplementedError"):
        cause = Cause("template", "The port returns nothing. It looks like a template that is not filled in.")
    elif identifier.startswith("outputs:"):
        cause = Cause("outputs", f"The port {error.message}, and no function for that was found beside it.")
    elif identifier == "parse":
        cause = Cause("syntax", f"The port has a {error.message}.")
    elif identifier in _OWN_WORDS or identifier != error.identifier:
        cause = Cause(
            {"input": "prompt", "keyboard": "prompt", "quit": "exit"}.get(identifier, identifier),
            f"The port {error.message}.",
        )
    else:
        cause = Cause("error", f"The port raises an error: {error.message}")
    return _located(cause, runner, error.file, error.line)


def _located(cause: Cause, runner: Runner, file: str, line: int) -> Cause:
    if not (file and line):
        return cause
    shown_file, shown_line = runner.place(file, line)
    return cause._replace(file=shown_file, line=shown_line, source=_line(runner.texts.get(file, ""), line))


def _line(text: str, line: int) -> str:
    return "".join(text.split("\n")[line - 1 : line]).strip()[:200]


def _by_repair(key: Key, runner: Runner, failures: list[Failure], kinds: list[str]) -> Cause | None:
    sites = list(runner.sites())
    failing = [failure.case for failure in failures]
    # The repair must mend these failures and break no other case. Edge cases may have a second fault.
    at_edge = bool(key.cases[failing[0]].edge)
    every = [number for number, case in enumerate(key.cases) if at_edge or not case.edge]
    for kind in kinds:
        for chosen in _groups([site for site in sites if site.kind == kind]):
            if _mends(key, runner, chosen, failing[:3]) and _mends(key, runner, chosen, every):
                return _cause_at(runner, _needed(key, runner, chosen, failing[:SAMPLE]))
    return None


def _needed(key: Key, runner: Runner, sites: list[Site], numbers: list[int]) -> list[Site]:
    for site in sites[:SITES]:
        rest = [other for other in sites if other is not site]
        sites = rest if rest and _mends(key, runner, rest, numbers) else sites
    return sites


def _cause_at(runner: Runner, sites: list[Site]) -> Cause:
    first = sites[0]
    on_its_line = [site for site in sites if (site.file, site.line) == (first.file, first.line)]
    fix = _line(repaired(runner.texts, on_its_line)[first.file], first.line) if first.shown else ""
    return _located(Cause(first.kind, CAUSES[first.kind], fix=fix), runner, first.file, first.line)


def _groups(sites: list[Site]) -> Iterator[list[Site]]:
    """Each variant at all of its places, then single places."""
    groups = [
        [site for site in sites if site.variant == variant]
        for variant in dict.fromkeys(site.variant for site in sites)
    ]
    yield from groups
    yield from [[site] for group in groups if len(group) > 1 for site in group][:SITES]


def _mends(key: Key, runner: Runner, sites: list[Site], numbers: list[int]) -> bool:
    outcomes = runner.edited(repaired(runner.texts, sites)).run(
        [key.cases[number].arguments for number in numbers]
    )
    return not any(outcome.error for outcome in outcomes[:1]) and not key.failures(numbers, outcomes)


def _by_arguments(key: Key, runner: Runner, failures: list[Failure]) -> Cause | None:
    """Whether the port gives the right answer once one argument is transposed, or conjugated."""
    numbers = [failure.case for failure in failures[:SAMPLE]]
    changes: dict[str, Callable[[Array], Array]] = {"transposition": np.transpose, "conjugate": np.conj}
    for (at, name), (kind, change) in product(enumerate(key.signature.parameters), changes.items()):
        cases = [key.cases[number].arguments for number in numbers]
        is_matrix = key.signature.forms[at].shape == "any" and all(np.ndim(case[at]) == 2 for case in cases)
        if is_matrix if kind == "transposition" else any(np.iscomplexobj(case[at]) for case in cases):
            outcomes = runner.run([(*case[:at], change(case[at]), *case[at + 1 :]) for case in cases])
            if not key.failures(numbers, outcomes):
                done = "transposed" if kind == "transposition" else "conjugated"
                return Cause(kind, f"The port is right only if it is given {name} {done}.")
    return None


def _by_scalars(key: Key, runner: Runner, failure: Failure) -> Cause | None:
    """Whether a port that raises on arrays is right where every argument is one number."""
    single = [n for n, case in enumerate(key.cases) if all(np.size(value) == 1 for value in case.arguments)]
    forms = key.signature.forms
    if not (
        isinstance(runner, PythonRunner)
        and failure.kind == "raised"
        and single
        and any(form.shape != "scalar" for form in forms)
    ):
        return None
    scalars = replace(key.signature, forms=tuple(replace(form, shape="scalar") for form in forms))
    if key.failures(single, replace(runner, signature=scalars).run([key.cases[n].arguments for n in single])):
        return None
    return Cause(
        "scalars",
        "The port works on scalars only, and the inputs include arrays. Use NumPy's functions, which take both; "
        f"or, if scalars are all that is needed, declare the inputs as `{'; '.join(key.signature.parameters)}`.",
    )


def _by_nudging(key: Key, runner: Runner, failures: list[Failure]) -> Cause | None:
    """Whether the port jumps to the right answer when the inputs move by a hair, which breaks their ties."""
    few = sorted(failures, key=lambda failure: size_in_bytes(key.cases[failure.case].arguments))[:3]
    for failure in few:
        row = key.lined_up(failure.case, failure.outcome)
        if row is not None and not np.array_equal(np.isfinite(row), np.isfinite(key.numbers[failure.case])):
            return None
        arguments = key.cases[failure.case].arguments
        movable = [not form.whole for form in key.signature.forms]
        outcomes = runner.run([moved(arguments, movable, run, zeros=True) for run in range(NUDGES)])
        if len(key.failures([failure.case] * NUDGES, outcomes)) < NUDGES:
            return Cause(
                "tie",
                "A value right on a boundary goes the wrong way: the port is right once the inputs move by a hair.",
            )
    return None
