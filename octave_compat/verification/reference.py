"""The original function, run in Octave: its inputs, and answer keys made from it."""

import contextlib
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from octave_compat import inputs as input_tools
from octave_compat import wire
from octave_compat.errors import InputError, OctaveCompatError
from octave_compat.inputs import Case, Declaration, DeclaredInputs, StrategyInputs, as_case, parse_declaration
from octave_compat.octave import MFunction, Session
from octave_compat.octave.outline import code_of
from octave_compat.values import Outcome, Stopped, Value
from octave_compat.verification.compare import describe, is_comparable
from octave_compat.verification.display import octave_call, place
from octave_compat.verification.handles import survey_handles
from octave_compat.verification.key import Key
from octave_compat.verification.noise import Noise, Probes
from octave_compat.verification.signature import Form, Rules, Signature

SAMPLE = 200  # the cases that show what the arguments and outputs are like
REPEATED = 60  # the cases that are run twice, to see whether the reference is random
SEARCHED = 50  # the most cases that Hypothesis draws
OUTPUTS_TRIED = 10
USABLE_SHARE, USABLE_COUNT = 0.2, 20


class UnusableReference(OctaveCompatError):
    """The reference cannot be the judge: it is random, does not end, or has too few usable cases."""


class Batch:
    """A key for the cases on which the reference gave an answer, and why the others were set aside."""

    def __init__(self, key: Key, noise: Noise, dropped: Counter[str]):
        self.key, self._noise, self._dropped = key, noise, dropped
        key.measurer = noise

    def settle(self) -> None:
        """Measure every case now, for a key that must do without the reference."""
        while self._noise.widen(range(len(self.key))):
            pass

    @property
    def set_aside(self) -> Counter[str]:
        return self._dropped + Counter(self._noise.blurred.values())

    @property
    def usable(self) -> list[int]:
        return [number for number in range(len(self.key)) if number not in self._noise.blurred]


class Reference:
    """`inputs` is a declaration, or a Hypothesis strategy. Without it, the function's `% inputs:` line is used,
    or else a declaration is worked out. With `generate=False`, `own_cases` are the only cases.

    Without `shakes`, rounding is measured only by moving the inputs: far quicker, and never more lenient."""

    def __init__(
        self,
        session: Session,
        function: MFunction,
        inputs: Any = None,
        rules: Rules | None = None,
        own_cases: Sequence[Any] = (),
        timeout: float = 10,
        generate: bool = True,
        shakes: bool = True,
    ):
        self.session, self.function, self.timeout = session, function, timeout
        self.rules = rules or Rules()
        self.own_cases = [_own_case(case, function) for case in own_cases]
        self.worked_out = False
        self.declaration: Declaration | None = None
        if not function.outputs:
            raise UnusableReference(f"{function.name} returns nothing, so there is nothing to compare.")
        self._constants = constants_in(map(code_of, function.program.files.values()))
        self.inputs = self._inputs(inputs) if generate else None

        drawn = next(self.inputs.batches(0, SAMPLE)) if self.inputs else []
        self.own_cases = _oriented(self.own_cases, drawn)
        sample = [*self.own_cases, *drawn]
        outputs = self._outputs(sample)
        if unknown := set(self.rules.signless) - set(outputs):
            raise InputError(
                f"{function.name} has no output {min(unknown)}. Its outputs are {', '.join(outputs)}."
            )
        self.signature = self._signature(sample, outputs)
        self._probes = Probes(session, function, len(outputs), timeout, shakes)
        self._typical: Sequence[float] | None = None
        self._survey(sample)
        self.handles = survey_handles(session, function, self.signature, sample, timeout)
        self.signature = self.handles.signature

    def _inputs(self, inputs: Any) -> DeclaredInputs | StrategyInputs:
        if inputs is not None and not isinstance(inputs, str):
            return StrategyInputs(inputs, self.session)
        text = self.function.declaration if inputs is None else inputs
        self.worked_out = text is None
        if text is None:
            self.declaration = input_tools.infer_declaration(self.session, self.function)
        else:
            self.declaration = parse_declaration(text, self.function.parameters)
        return DeclaredInputs(self.declaration, self.session, self._constants)

    def _outputs(self, sample: list[Case]) -> tuple[str, ...]:
        """`varargout` stands for as many as the function can give, or for the fewest if it gives any number."""
        named = tuple(name for name in self.function.outputs if name != "varargout")
        if named == self.function.outputs:
            return named
        arguments, count = [case.arguments for case in sample[:10]], max(len(named), 1)
        with contextlib.suppress(Stopped):
            for asked in range(count + 1, count + OUTPUTS_TRIED):
                if all(
                    each.error for each in self.session.call(self.function, arguments, asked, self.timeout)
                ):
                    count = asked - 1
                    break
        return (*named, *(f"out{k + 1}" for k in range(len(named), count)))

    def _signature(self, sample: list[Case], outputs: tuple[str, ...]) -> Signature:
        counts = {len(case.arguments) for case in sample}
        named = [name for name in self.function.parameters if name != "varargin"]
        if len(counts) != 1 or (max(counts) > len(named) and "varargin" not in self.function.parameters):
            raise InputError(
                f"{self.function.name} takes ({', '.join(self.function.parameters)}), but the cases have "
                f"{' or '.join(map(str, sorted(counts))) or 'no'} values. Give every case one for each parameter."
            )
        parameters = [*named, *(f"arg{k + 1}" for k in range(len(named), max(counts)))][: max(counts)]
        forms = tuple(Form.of(values) for values in zip(*(case.arguments for case in sample), strict=True))
        return Signature(self.function.name, tuple(parameters), outputs, forms)

    def _survey(self, sample: list[Case]) -> None:
        """Learn what the outputs are like, and that they repeat."""
        began = time.monotonic()
        outcomes = self._call(sample)
        # Shaken code is slower, but a probe that never ends should not take the whole time limit to say so.
        self._probes.timeout = max(2.0, 500 * (time.monotonic() - began) / len(sample))
        chosen = list(range(0, len(sample), max(1, len(sample) // REPEATED)))[::-1]
        for number, again in zip(chosen, self._call([sample[number] for number in chosen]), strict=True):
            if wire.encode(again.values) != wire.encode(outcomes[number].values):
                raise UnusableReference(
                    f"The reference is random, or remembers earlier calls: {self._show(sample[number])} gave two "
                    "different results. Pass its random numbers in as an argument."
                )
        answers = [outcome.values for outcome in outcomes if not outcome.error]
        if self.rules.up_to_sign is True:
            self.rules = replace(self.rules, up_to_sign=_signless(self.signature.outputs, answers))
        self._typical = self._answer(sample, outcomes).key.typical

    def _call(self, cases: list[Case]) -> list[Outcome]:
        arguments = [case.arguments for case in cases]
        try:
            outcomes = self.session.call(self.function, arguments, len(self.signature.outputs), self.timeout)
        except Stopped as stop:
            raise UnusableReference(
                f"The reference {stop} on {self._show(cases[stop.index])}. Narrow its inputs, or allow more time."
            ) from None
        for case, outcome in zip(cases, outcomes, strict=True):
            if outcome.error and outcome.error.identifier.startswith(("parse", "octave_compat:")):
                raise UnusableReference(
                    f"The reference cannot run on {self._show(case)}: {outcome.error.message}{place(outcome.error)}."
                )
        return outcomes

    def _show(self, case: Case) -> str:
        return octave_call(self.signature.name, case.arguments)

    def answer(self, cases: list[Case]) -> Batch:
        return self._answer(cases, self._call(cases))

    def _answer(self, cases: list[Case], outcomes: list[Outcome]) -> Batch:
        kept, expected = [], []
        dropped: Counter[str] = Counter()
        errors: dict[tuple[str, int], str] = {}
        for case, outcome in zip(cases, outcomes, strict=True):
            if error := outcome.error:
                reason = "the reference raises an error: " + error.message.partition("\n")[0][:120]
                dropped[errors.setdefault((error.file, error.line), reason + place(error))] += 1
            elif outcome.singular:
                dropped["the reference meets a singular matrix"] += 1
            elif odd := [value for value in outcome.values if not is_comparable(value)]:
                dropped[f"the reference returns {describe(odd[0])}, which cannot be compared"] += 1
            else:
                kept.append(case)
                expected.append(outcome.values)
        key = Key(self.signature, self.rules, kept, expected, self._typical)
        noise = Noise(key, self._probes)
        # A NaN from saturation proves nothing, even where the port has it too. A few cannot sway the verdict.
        spoiled = [number for number, row in enumerate(key.numbers) if not np.isfinite(row).all()]
        if len(spoiled) > len(cases) * USABLE_SHARE / 2:
            noise.widen(spoiled)
        return Batch(key, noise, dropped)

    def cases(self, seed: int, count: int) -> Iterator[list[Case]]:
        """Batches of `count` generated cases in all. The user's own come with the first."""
        batches = self.inputs.batches(seed, count) if self.inputs and count else iter([[]])
        return chain([[*next(batches), *self.own_cases]], batches)

    def search(self, seed: int, count: int, port_code: str) -> list[Case]:
        """`count` more cases: some that Hypothesis draws, and the rest around the port's own constants."""
        assert self.declaration and self.inputs
        found = self.inputs.search(seed, min(count // 4, SEARCHED))
        constants = set(constants_in([port_code])) - set(self._constants)
        around = DeclaredInputs(self.declaration, self.session, sorted(constants) or self._constants)
        if self.worked_out and constants:  # nobody chose the default range, so the port must hold past it too
            found += around.beyond(seed, count // 3, port_code + code_of(self.function.text))
        return [*found, *chain.from_iterable(around.batches(seed + 1, count - len(found)))]

    def key(self, seed: int, count: int) -> Key:
        """A key of the usable cases, complete with their tolerances."""
        if self.handles.files:
            raise UnusableReference(
                f"A handle in the inputs of {self.signature.name} calls {min(self.handles.files)}, whose code would "
                "have to be given to every submission. Write the handle out in full, as in f = @(x) a*x.^2."
            )
        self.require_handles()
        batch = self.answer([case for cases in self.cases(seed, count) for case in cases])
        batch.settle()
        self.require_usable(len(batch.usable), batch.set_aside)
        return batch.key.subset(batch.usable)

    def require_handles(self) -> None:
        """Raise unless a Python port can be given the handles among the inputs."""
        if self.handles.problem:
            raise UnusableReference(self.handles.problem)

    def require_usable(self, usable: int, set_aside: Counter[str]) -> None:
        total = usable + set_aside.total()
        if usable < max(USABLE_SHARE * total, min(USABLE_COUNT, total / 2), 1):
            reasons = "; ".join(f"on {count}, {reason}" for reason, count in set_aside.most_common(3))
            raise UnusableReference(
                f"Only {usable} of {total} cases of {self.signature.name} are usable: {reasons}. "
                "Declare inputs on which the reference works."
            )


def _own_case(case: Any, function: MFunction) -> Case:
    """A tuple of arguments, or a file of variables named like the parameters."""
    if not isinstance(case, str | os.PathLike):
        return case if isinstance(case, Case) else as_case(case)
    from octave_compat.datafiles import load

    names, loaded = function.parameters, load(case)
    variables = loaded if isinstance(loaded, dict) else dict(zip(names[:1], [loaded], strict=False))
    if absent := [name for name in names if name not in variables]:
        raise InputError(
            f"{case} has no variable {absent[0]}. Save one for each parameter: save case.mat {' '.join(names)}"
        )
    return as_case(tuple(variables[name] for name in names))


def _oriented(own: list[Case], drawn: list[Case]) -> list[Case]:
    """A list has become a column, but is meant as a row where the declaration has one."""
    if not own:
        return own
    rows = [
        at
        for at, values in enumerate(zip(*(case.arguments for case in drawn), strict=False))
        if Form.of(values).shape == "row"
    ]

    def orient(at: int, value: Value) -> Value:
        return value.T if at in rows and np.shape(value)[1:] == (1,) else value

    return [Case(tuple(orient(*pair) for pair in enumerate(case.arguments)), case.edge) for case in own]


def constants_in(sources: Iterable[str]) -> list[float]:
    """The numbers in source of either language, where thresholds are."""
    number = r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
    return sorted(
        {value for source in sources for value in map(float, re.findall(number, source)) if value < 1e300}
    )


def _signless(outputs: Sequence[str], answers: list[tuple[Value, ...]]) -> tuple[str, ...]:
    """Beside a matrix of eigenvectors, the eigenvalues keep their signs: they are a vector or a diagonal."""

    def is_full_matrix(value: Value) -> bool:
        if not (isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "fc"):
            return False
        return min(value.shape) > 1 and bool(np.count_nonzero(value) > np.count_nonzero(np.diag(value)))

    full = [name for at, name in enumerate(outputs) if any(is_full_matrix(values[at]) for values in answers)]
    return tuple(full or outputs)
