"""Compare what a script or function does in the two languages: variables, printed text and plots."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from octave_compat.inputs import Case
from octave_compat.octave import MFunction, Session
from octave_compat.porting.project import Project
from octave_compat.porting.report import Result
from octave_compat.porting.runs import OUTPUTS, Run, from_octave
from octave_compat.porting.stand_ins import PLOT_HANDLE
from octave_compat.values import Arguments, Opaque, Outcome, Raised, Stopped, Value, cell
from octave_compat.verification.compare import is_comparable
from octave_compat.verification.display import count, octave_call, place
from octave_compat.verification.judging import difference_of
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.noise import Noise, Probes
from octave_compat.verification.signature import Form, Rules, Signature

STOPS = "the port stops"
PROBE_SECONDS = 8.0  # for one run that measures rounding
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# Warnings, and the headings that tell how Octave stores a matrix.
_ASIDE = re.compile(r"|warning: .*|(Diagonal|Permutation) Matrix")
_LATE = "octave_compat:late"
_WORDS, _NUMBERS, _PLOTS = "the printed text", "printed number ", "plotting call "


class Original:
    """The runs of one file in Octave. `cases` and `runs` are those that ended well; `error` is the first other.

    `calls` has the arguments that the user's functions were called with, by name.
    """

    def __init__(
        self,
        session: Session,
        project: Project,
        runner: MFunction,
        cases: Sequence[Arguments],
        seconds: float,
        is_slow: bool,
    ):
        self._session, self._project, self._runner, self._seconds = session, project, runner, seconds
        self._is_slow = is_slow
        self.cases: list[Arguments] = []
        self.runs: list[Run] = []
        self.calls: list[tuple[str, Arguments]] = []
        self.error: Raised | None = None
        late = Raised(f"does not finish in {seconds:g} s. Allow more with --timeout", "late")
        try:
            outcomes = session.call(runner, [(seconds, *case) for case in cases], OUTPUTS + 1, seconds + 2)
        except Stopped as stop:
            self.error = late if stop.kind == "timeout" else Raised(str(stop))
            return
        for case, outcome in zip(cases, outcomes, strict=True):
            run = from_octave(outcome, project)
            self.calls += [
                (call.flat[0], tuple(call.flat)[1:]) for found in outcome.values[-1:] for call in found.flat
            ]
            if run.error:
                self.error = self.error or (late if run.error.identifier == _LATE else run.error)
            else:
                self.cases.append(case)
                self.runs.append(run)

    @property
    def problem(self) -> str:
        assert self.error
        first_line = self.error.message.partition("\n")[0][:200].removesuffix(".")
        return f"in Octave, the original stops{place(self.error)}: {first_line}"

    @property
    def prints(self) -> bool:
        return any(run.printed.strip() for run in self.runs)

    @property
    def draws(self) -> bool:
        return any(run.drawn for run in self.runs)

    @property
    def comparable(self) -> list[str]:
        """The variables that hold values, and no handles of functions or plots."""
        names = [
            name for name in self.runs[0].variables if name != "ans" and not name.startswith("octave_compat")
        ]
        return [name for name in names if all(_is_value(run.variables.get(name)) for run in self.runs)]

    def compare(self, name: str, ported: Sequence[Run], variables: Mapping[str, str], rules: Rules) -> Result:
        """`ported` has a run for each of `cases`, or several rounds of them. `variables` maps our names to its."""
        names = [each for each in self.comparable if each in variables]
        plots = any(run.drawn for run in ported)  # a port that calls Matplotlib itself cannot be watched

        def values(run: Run, spelling: Mapping[str, str] = {}) -> Arguments:  # noqa: B006
            found = (run.variables.get(spelling.get(each, each), Opaque("missing")) for each in names)
            return (*_printed(run.printed), *found, _plotted(run.drawn if plots else []))

        def digested(outcome: Outcome) -> Outcome:
            run = from_octave(outcome, self._project)
            return Outcome(() if run.error else values(run), run.error, saturated=outcome.saturated)

        # The seconds allowed come first among the arguments, and must not be moved like an input.
        seconds = min(self._seconds, PROBE_SECONDS)
        cases = [Case((np.array([[seconds]]), *case)) for case in self.cases]
        forms = (Form("scalar", True), *map(Form.of, zip(*self.cases, strict=True)))
        signature = Signature(name, (), (_WORDS, _NUMBERS, *names, _PLOTS), forms)
        key = Key(signature, rules, cases, list(map(values, self.runs)))
        probes = _Probes(digested, self._session, self._runner, seconds, self._is_slow)
        noise = Noise(key, probes)
        key.measurer = None if any(run.error for run in ported) else noise
        numbers = [at % len(cases) for at in range(len(ported))]
        outcomes = [Outcome(() if run.error else values(run, variables), run.error) for run in ported]
        if failures := key.failures(numbers, outcomes):
            if failures[0].kind == "shape" and probes.words - {expected[0] for expected in key.expected}:
                return Result("not checked", "the lines that the original prints change with rounding")
            at = next(at for at, outcome in enumerate(outcomes) if outcome is failures[0].outcome)
            doubt = "It is too slow for its rounding to be measured in full, so that may be the cause."
            notes = (doubt,) * (probes.is_late and not ported[at].error)
            return replace(self._difference(name, key, failures[0], ported[at]), notes=notes)
        if len(noise.blurred) > len(cases) / 2:
            return Result(
                "not checked",
                f"{next(iter(noise.blurred.values()))} to compare".replace("reference", "original"),
            )
        parts = (
            [count(len(names), "variable")] * bool(names)
            + ["printed text"] * self.prints
            + ["plotted values"] * plots
        )
        if not parts:
            return Result("not checked", "it returns, prints and plots nothing that can be compared")
        left = [each for each in self.comparable if each not in names]
        notes = (f"Not compared: {', '.join(left)}.",) * bool(left)
        notes += ("Its plots are not compared.",) * (self.draws and not plots)
        return Result("verified", ", ".join(parts + rules.describe()), notes=notes)

    def _difference(self, name: str, key: Key, failure: Failure, ported: Run) -> Result:
        case = self.cases[failure.case]
        if ported.error:
            result = failed(ported.error)
        else:
            found = difference_of(key, failure).split("\n")
            lines = [line for line in found if not line.startswith((_WORDS, _NUMBERS))]
            if len(lines) < len(found):
                lines.insert(0, _printed_difference(self.runs[failure.case].printed, ported.printed))
            result = Result("differs", lines[0], "\n".join(lines[1:]))
        call = f"On {octave_call(name, case)}" if case else ""
        return replace(result, details=f"{call}\n{result.details}".strip())


def failed(error: Raised) -> Result:
    """The result for a port that stops, where its original does not."""
    status = "not checked" if error.identifier == "timeout" else "differs"
    return Result(status, f"{STOPS}{place(error)}: {' '.join(error.message.split())[:300]}")  # type: ignore[arg-type]


class _Probes(Probes):
    """Measures rounding in the values that are compared, which `digest` makes from a run."""

    def __init__(
        self,
        digest: Callable[[Outcome], Outcome],
        session: Session,
        runner: MFunction,
        seconds: float,
        is_slow: bool,
    ):
        super().__init__(session, runner, OUTPUTS, seconds + 2)
        self._digest, self.is_late = digest, is_slow
        self.words: set[str] = set()  # the printed texts, less their numbers, when the inputs were moved

    def shake(self, cases: list[Arguments], shake: int) -> list[Outcome]:
        outcomes = [] if self.is_late else list(map(self._digest, super().shake(cases, shake)))
        self.is_late |= any(each.error and each.error.identifier == _LATE for each in outcomes)
        return outcomes

    def move(self, cases: list[Arguments], wholes: bool) -> list[Outcome]:
        outcomes = list(map(self._digest, super().move(cases, wholes)))
        self.words |= {each.values[0] for each in outcomes if each.values}
        return outcomes


def _is_value(value: Value) -> bool:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and (value == PLOT_HANDLE).any():
        return False
    return value is not None and is_comparable(value)


def _lines(text: str) -> list[str]:
    """Columns widen with their numbers, so spacing does not count."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line for line in lines if not _ASIDE.fullmatch(line)]


def _printed(text: str) -> tuple[str, Value]:
    text = "\n".join(_lines(text))
    return _NUMBER.sub("#", text), np.array([_NUMBER.findall(text)], dtype=float)


def _plotted(drawn: Sequence[Arguments]) -> Value:
    return cell([cell(list(filter(_is_value, call))) for call in drawn])


def _printed_difference(expected: str, got: str) -> str:
    pairs = zip_longest(_lines(expected), _lines(got), fillvalue="")
    right, wrong = next(pair for pair in pairs if pair[0] != pair[1])
    return f"the port prints {wrong[:120]!r} where Octave prints {right[:120]!r}"
