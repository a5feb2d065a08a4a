"""What each file is checked on: a declaration, worked-out inputs, or the calls that the scripts make."""

import re
import time
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any, cast

from octave_compat.errors import InputError
from octave_compat.inputs import Case, Declaration, DeclaredInputs, infer_declaration, parse_declaration
from octave_compat.octave import MFunction, Session
from octave_compat.porting.effects import Original
from octave_compat.porting.functions import CASE_COUNTS, SECONDS, timed
from octave_compat.porting.project import Project
from octave_compat.porting.runs import runnable
from octave_compat.values import Arguments
from octave_compat.verification.compare import is_comparable
from octave_compat.verification.handles import handles_in
from octave_compat.verification.reference import SAMPLE
from octave_compat.verification.signature import Form

RECORDED, WATCHED = 8, 4  # recorded calls of one function; cases on which its printing and plots are compared
SLOW = 0.05  # seconds for one call, beyond which shaking its arithmetic would take minutes
_READS = re.compile(r"\b(?:fopen|load|csvread|dlmread)\s*\(\s*(\w+)")
_RANDOM = {"rand", "randn", "randi", "randperm", "rande", "randg", "randp"}


@dataclass
class Plan:
    """What one function is checked on. `cases` are drawn from `inputs`; `sample` has some of them."""

    function: MFunction
    recorded: list[Arguments]
    inputs: str = ""
    worked_out: bool = False
    cases: int = 0
    sample: list[Case] = field(default_factory=list)
    is_slow: bool = False
    lack: str = ""  # why it has no `inputs`

    @property
    def is_quick(self) -> bool:
        return not self.is_slow and not 0 < self.cases < SAMPLE

    @property
    def samples(self) -> list[Arguments]:
        return [case.arguments for case in self.sample] + self.recorded


class _Hurried:
    """A session that takes no more calls after some seconds."""

    def __init__(self, session: Session, seconds: float):
        self._session, self._deadline = session, time.monotonic() + seconds

    def __getattr__(self, name: str) -> Any:
        if time.monotonic() > self._deadline:
            raise InputError("It is too slow for its inputs to be worked out.")
        return getattr(self._session, name)


class Planner:
    """Runs the originals, and keeps a `Plan` for each function that it was asked about."""

    def __init__(self, session: Session, project: Project, timeout: float):
        self._session, self.project, self.timeout = session, project, timeout
        self.plans: dict[str, Plan] = {}
        self._originals: dict[str, Original] = {}

    @property
    def starters(self) -> list[str]:
        """The files that run with no inputs."""
        project = self.project
        return [file for file in project.texts if not project.takes_inputs(file) and not project.hazard(file)]

    def original(self, file: str) -> Original:
        """The runs of `file` in Octave: a script's one, or a function's on a few cases."""
        if file not in self._originals:
            cases: list[Arguments] = [()]
            if plan := self.plans.get(file):
                ordinary = [case.arguments for case in plan.sample if not case.edge]
                cases = plan.recorded[: WATCHED - 1] + ordinary
                most = WATCHED if plan.cases >= SAMPLE else 2
                cases = [case for case in cases if len(case) == len(cases[0])][:most]
            runner = runnable(self.project, file, plan.inputs + handle_sources(cases) if plan else "")
            self._originals[file] = Original(
                self._session, self.project, runner, cases, self.timeout, bool(plan and plan.is_slow)
            )
        return self._originals[file]

    @cached_property
    def _recorded(self) -> dict[str, list[Arguments]]:
        found: dict[str, list[Arguments]] = {}
        for file in self.starters:
            for name, arguments in self.original(file).calls:
                if all(is_comparable(value) or any(handles_in(value)) for value in arguments):
                    found.setdefault(f"{name}.m", []).append(arguments)
        return found

    def plan(self, file: str, inputs: str | None = None, cases: int = 0) -> Plan:
        """By default `inputs` are the function's own, or worked out, and `cases` as many as time allows."""
        recorded = _varied(self._recorded.get(file, []))
        function = self.project.function(file, (inputs or "") + handle_sources(recorded))
        times = timed(self._session, function, recorded)
        plan = self.plans[file] = Plan(function, [call for call, _ in times])
        plan.is_slow = any(seconds > SLOW for _, seconds in times)
        text = function.declaration if inputs is None else inputs
        plan.worked_out = text is None
        # Plots are not drawn in Octave, so there any inputs seem to suit them. Real calls are better.
        only_draws = not function.outputs and self.project.draws(file)
        if text == "" or (text is None and (self.random_call(file) or (only_draws and plan.recorded))):
            return plan
        try:
            declaration = parse_declaration(text, function.parameters) if text else self._inferred(plan)
            plan.sample = next(DeclaredInputs(declaration, self._session).batches(0, SAMPLE))
        except InputError as error:
            if inputs:
                raise
            plan.lack = (
                "Its inputs could not be worked out"
                if text is None
                else " ".join(str(error).split()).removesuffix(".")
            )
            return plan
        plan.inputs = declaration.text
        plan.cases = cases or self._case_count(plan)
        plan.is_slow |= plan.cases <= SECONDS / SLOW
        return plan

    def _inferred(self, plan: Plan) -> Declaration:
        """That takes thousands of calls, so a slow function makes do with its recorded ones."""
        if any(name in plan.function.parameters for name in _READS.findall(plan.function.text)):
            raise InputError("A file's name cannot be guessed.")
        seconds = self.timeout * (1 if plan.recorded else 4)
        found = infer_declaration(cast(Session, _Hurried(self._session, seconds)), plan.function)
        if (text := _as_recorded(found.text, plan)) == found.text:
            return found
        turned = parse_declaration(text, plan.function.parameters)
        cases = next(DeclaredInputs(turned, self._session).batches(0, SAMPLE))
        calls = [case.arguments for case in cases if not case.edge][:RECORDED]
        return turned if len(timed(self._session, plan.function, calls)) == len(calls) else found

    def _case_count(self, plan: Plan) -> int:
        times = timed(self._session, plan.function, [case.arguments for case in plan.sample[:15]])
        each = median(seconds for _, seconds in times) if times else SECONDS
        return next((number for number in CASE_COUNTS if number * each <= SECONDS), CASE_COUNTS[-1])

    def random_call(self, file: str) -> str:
        """A function of random numbers that `file` calls, if there is one."""
        return min(_RANDOM & self.project.calls(file), default="")


def handle_sources(cases: list[Arguments]) -> str:
    """The text of the handles among the cases, which may name other files."""
    return "".join(f" {handle.source}" for handle in handles_in(tuple(cases)))


def _as_recorded(declaration: str, plan: Plan) -> str:
    """Many functions take a vector either way up. Where the scripts pass only rows, declare a row."""
    for name, values in zip(plan.function.parameters, zip(*plan.recorded, strict=False), strict=False):
        if Form.of(values).shape == "row":
            declaration = re.sub(rf"(^|; ){name}\(([^(),]+),1\)", rf"\1{name}(1,\2)", declaration)
    return declaration


def _varied(calls: list[Arguments]) -> list[Arguments]:
    """A few of the calls: the first of each shape, then others from first to last."""
    shapes = [tuple(getattr(value, "shape", ()) for value in call) for call in calls]
    firsts = [shapes.index(shape) for shape in dict.fromkeys(shapes)]
    spread = range(len(calls) - 1, -1, -max(1, len(calls) // RECORDED))
    return [calls[at] for at in list(dict.fromkeys([*firsts, *spread]))[:RECORDED]]
