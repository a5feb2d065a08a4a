"""Check what a ported function returns: as `verify` does, then in every layout, then on other shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from octave_compat.exchange import Limit
from octave_compat.inputs import Case
from octave_compat.octave import MFunction, Session
from octave_compat.porting.stand_ins import own_files
from octave_compat.values import Arguments, Stopped
from octave_compat.verification import Key, Port, Reference, Rules, Verdict, verify_function
from octave_compat.verification.display import count, octave_call
from octave_compat.verification.judging import verdict_of
from octave_compat.verification.port import Missing
from octave_compat.verification.python.layout import FLAT, KEPT, Layout
from octave_compat.verification.reference import SAMPLE, UnusableReference
from octave_compat.verification.runners import PythonRunner
from octave_compat.verification.signature import Form
from octave_compat.verification.trial import examine

CASE_COUNTS = (2000, 500, SAMPLE, 60, 20, 10)
SECONDS = 1.0  # of Octave's time, for a function's drawn cases, and again for its recorded calls
CALL_SECONDS = 10.0
ARBITRARY = 3  # cases, each of which is right once its inputs move by a hair


def layouts(forms: Sequence[Form]) -> list[Layout]:
    """Vectors in Octave's shapes and as 1-D, with whole numbers as floats and as ints."""
    letters = KEPT + FLAT * any(form.has_vector for form in forms)
    numbers = ["float"] + ["ints"] * any(form.whole or form.parts for form in forms)
    return [Layout(letter * len(forms), kind) for letter in letters for kind in numbers]


def timed(session: Session, function: MFunction, calls: Sequence[Arguments]) -> list[tuple[Arguments, float]]:
    """The calls that Octave answers, each with its seconds, until the time allowed is used up."""
    timer = function.beside(own_files()["octave_compat_timed.m"])
    found: list[tuple[Arguments, float]] = []
    done = 0
    while done < len(calls) and sum(seconds for _, seconds in found) < SECONDS:
        batch = calls[done : 2 * done + 1]
        done += len(batch)
        try:
            outcomes = session.call(
                timer, [(function.target, len(function.outputs), *c) for c in batch], 1, CALL_SECONDS
            )
        except Stopped:
            break
        found += [
            (call, each.values[0].item())
            for call, each in zip(batch, outcomes, strict=True)
            if not each.error
        ]
    return found


class Returns:
    """One function's answers in Octave: on `drawn` cases of `inputs`, and on the `given` ones."""

    def __init__(
        self,
        session: Session,
        function: MFunction,
        rules: Rules,
        inputs: str,
        drawn: int,
        given: list[Case],
        shakes: bool,
    ):
        self.reference = Reference(
            session, function, inputs, rules, given, CALL_SECONDS, generate=drawn > 0, shakes=shakes
        )
        self.reference.require_handles()
        self._drawn = drawn
        self._batch = self.reference.answer(next(self.reference.cases(0, min(drawn, SAMPLE))))
        self.reference.require_usable(len(self._batch.usable), self._batch.set_aside)

    def check(self, port: Port) -> Verdict:
        key = self._batch.key
        try:
            runner = self._runner(port)
        except Missing as missing:
            return Verdict(key.signature.name, "missing", cause=missing.cause)
        for layout in layouts(key.signature.forms):
            trial = examine(key, replace(runner, layout=layout))
            if trial.failures and not _is_arbitrary(verdict := verdict_of(key, trial), key.rules):
                return verdict
        self.reference.require_usable(len(self._batch.usable), self._batch.set_aside)
        if self._drawn:
            verdict = verify_function(self.reference, port, self._drawn)
            if not _is_arbitrary(verdict, key.rules):
                return verdict
            aside = f"{count(verdict.failed, 'edge case')} set aside, where the vectors are not unique"
            return Verdict(
                verdict.name, "same", cases=verdict.cases - verdict.failed, rules=[*verdict.rules, aside]
            )
        return Verdict(key.signature.name, "same", cases=len(self._batch.usable), rules=key.rules.describe())

    def _runner(self, port: Port) -> PythonRunner:
        runner = port.find(self.reference.signature, Limit(CALL_SECONDS))[0].runners[0]
        assert isinstance(runner, PythonRunner)
        return runner

    def wrong_elsewhere(self, port: Port) -> str:
        """A call with other shapes, which the original accepts, and the port gets wrong with no error."""
        if not (key := self._elsewhere):
            return ""
        plain = replace(key.signature, forms=(Form(),) * len(key.signature.forms))
        runner = replace(self._runner(port), signature=plain, layout=Layout(KEPT * len(plain.forms), "float"))
        wrong = [
            each for each in examine(key, runner, range(len(key))).failures if each.kind in ("value", "shape")
        ]
        return octave_call(plain.name, key.cases[wrong[0].case].arguments, 30) if wrong else ""

    @cached_property
    def _elsewhere(self) -> Key | None:
        starts = [case.arguments for case in self._batch.key.cases if not case.edge][:3]
        small = [start for start in starts if all(np.size(value) <= 1000 for value in start)]
        try:
            return self.reference.answer([Case(other) for start in small for other in _reshaped(start)]).key
        except UnusableReference:
            return None


def _is_arbitrary(verdict: Verdict, rules: Rules) -> bool:
    """Whether all that differs is the choice of vectors for a repeated singular value or eigenvalue."""
    is_tie = verdict.status == "edge" and verdict.cause is not None and verdict.cause.kind == "tie"
    return bool(rules.signless) and is_tie and verdict.failed <= ARBITRARY


def _reshaped(arguments: Arguments) -> Iterator[Arguments]:
    """The arguments with one of them transposed, cut down to a scalar, a row or a column, or widened."""
    arrays = [
        at for at, value in enumerate(arguments) if isinstance(value, np.ndarray) and value.dtype.kind == "f"
    ]
    yield tuple(value.T if at in arrays else value for at, value in enumerate(arguments))
    for at in arrays:
        value = arguments[at]
        others = (
            value.T,
            value[:1, :1],
            value[:1],
            value[:, :1],
            np.hstack([value, value[::-1]]),
            np.vstack([value, value]),
        )
        for other in {each.shape: each for each in others if each.shape != value.shape}.values():
            yield (*arguments[:at], other, *arguments[at + 1 :])
