"""Check each port, as it is on disk, in the way that suits its original."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.folder import Folder
from octave_compat.inputs import Case
from octave_compat.launcher import PlainLauncher
from octave_compat.octave import shared_session
from octave_compat.porting.effects import STOPS, failed
from octave_compat.porting.functions import CASE_COUNTS, Returns, layouts
from octave_compat.porting.planning import Plan, Planner, handle_sources
from octave_compat.porting.project import Project
from octave_compat.porting.report import Result, python_file
from octave_compat.porting.runs import Run, in_python
from octave_compat.text import read_bytes
from octave_compat.verification import Port, Rules, Signature, Verdict
from octave_compat.verification.display import count
from octave_compat.verification.handles import survey_handles
from octave_compat.verification.reference import SAMPLE
from octave_compat.verification.signature import Form
from octave_compat.verification.sources import Sources

DEFAULT_TIMEOUT = 30.0
_TRIAL_SECONDS = 10.0  # for a run that can show an error, but can verify nothing
_SOLVERS = {"fminunc", "fzero", "integral", "quad", "quadgk"}
_SIGNLESS = {"svd", "eig", "qr", "null", "orth"}


class Checker:
    """Checks the ports in `folder` against the originals in `source`, a `.m` file or a folder of them.

    `timeout` is the seconds for one run of a script.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | Project,
        folder: str | os.PathLike[str],
        timeout: float = DEFAULT_TIMEOUT,
    ):
        self.folder, self.timeout = Path(folder), timeout
        self.project = source if isinstance(source, Project) else Project(Path(source), self.folder)
        self._session = shared_session()
        self.planner = Planner(self._session, self.project, timeout)
        self._returns: dict[tuple[str, Rules, bool], list[Returns]] = {}
        self._stack = ExitStack()
        self._opened: tuple[dict[str, bytes], Port] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def require(
        self, file: str, inputs: str = "", cases: int = 0, *, variables: Mapping[str, str] | None = None
    ) -> None:
        """Raise `AssertionError` unless the port of `file` is verified.

        A function is checked on `cases` drawn from `inputs`, and on the calls that the scripts make.
        For a script, `variables` has the Python name of each variable that is compared.
        """
        __tracebackhide__ = True
        if file not in self.project.texts:
            raise InputError(f"There is no {file} in {self.project.home}. Correct the path of the originals.")
        if self.project.takes_inputs(file) and not self.project.hazard(file):
            self.planner.plan(file, inputs, cases)
        result = self.check(file, variables or {})
        if not result.verified:
            raise AssertionError("\n".join([f"{file}: {result.summary}", *result.lines()]))

    def check(self, file: str, variables: Mapping[str, str]) -> Result:
        """A function that takes inputs needs its plan first."""
        if hazard := self.project.hazard(file):
            return Result("not checked", hazard)
        plan = self.planner.plans.get(file)
        try:
            if name := self.planner.random_call(file):
                result = self._check_random(file, name)
            elif plan:
                result = self._check_function(file, plan)
            else:
                result = self._check_run(file, variables, "one run")
        except OctaveError:
            raise
        except OctaveCompatError as error:
            result = Result("not checked", " ".join(str(error).split()).removesuffix("."))
        return (
            replace(result, inputs=plan.inputs, worked_out=plan.worked_out, cases=plan.cases)
            if plan
            else result
        )

    def _check_random(self, file: str, name: str) -> Result:
        reason = f"it draws random numbers ({name}), and Python's are not Octave's"
        plan = self.planner.plans.get(file)
        if (plan and plan.is_slow) or not self.planner.original(file).runs:
            return Result("not checked", reason)
        error = next((run.error for run in self._ported(file, _TRIAL_SECONDS) if run.error), None)
        if error and error.identifier == "timeout":
            return Result("not checked", reason)
        return failed(error) if error else Result("not checked", f"{reason}. The port runs without an error")

    def _tolerantly(self, file: str, check: Callable[[Rules], Result]) -> Result:
        """Compare strictly, and then with the allowance that a solver or a factorisation needs."""
        result, calls = check(Rules()), self.project.calls(file)
        solvers, signless = sorted(calls & _SOLVERS), sorted(calls & _SIGNLESS)
        if result.status != "differs" or not (solvers or signless):
            return result
        loose = check(Rules(rtol=1e-4 if solvers else None, up_to_sign=bool(signless)))
        why = [f"{name} may stop at a slightly different point in Python." for name in solvers]
        why += [f"{name} may choose other signs in Python." for name in signless]
        return replace(loose, notes=(*loose.notes, *why))

    def _check_run(self, file: str, variables: Mapping[str, str], on: str) -> Result:
        original = self.planner.original(file)
        if not original.runs:
            return Result("not checked", original.problem)
        if not self.project.is_script(file):
            variables = {name: name for name in self.project.function(file).outputs}
        ported = self._ported(file, 2 * self.timeout)
        result = self._tolerantly(file, lambda rules: original.compare(file[:-2], ported, variables, rules))
        return replace(result, reason=f"{on} ({result.reason})") if result.verified else result

    def _files(self) -> dict[str, bytes]:
        return {path.name: read_bytes(path) for path in self.folder.glob("*.py")}

    def _port(self, file: str) -> Port:
        """One process serves every function, for as long as the files stay the same."""
        files = self._files()
        if self._opened is None or self._opened[0] != files:
            self._stack.close()
            self._opened = files, self._stack.enter_context(Port(files, PlainLauncher(self.project.data)))
        port = self._opened[1]
        port.sources = Sources(Folder(files), [python_file(file)])
        return port

    def _ported(self, file: str, seconds: float) -> list[Run]:
        cases = self.planner.original(file).cases
        forms = tuple(map(Form.of, zip(*cases, strict=True)))
        signature = None
        if not self.project.is_script(file):
            function = self.project.function(file, handle_sources(cases))
            signature = Signature(function.name, function.parameters[: len(forms)], function.outputs, forms)
            handles = survey_handles(self._session, function, signature, list(map(Case, cases)), self.timeout)
            if handles.problem:
                raise InputError(handles.problem)
            signature = handles.signature
        every = layouts(forms)
        calls = [(layout, case) for layout in dict.fromkeys([every[0], every[-1]]) for case in cases]
        files = {**self.project.data, **self._files()}
        return in_python(files, python_file(file), signature, calls, seconds)

    def _check_function(self, file: str, plan: Plan) -> Result:
        if not plan.samples:
            return Result("not checked", f"{plan.lack or 'it has no inputs to be checked on'}. {_ADVICE}")
        original, outputs = self.planner.original(file), plan.function.outputs
        on = count(len(original.runs), "call")
        if not outputs or (original.runs and set(outputs) - set(original.comparable)):
            result = self._check_run(file, {}, on)
            if plan.worked_out and plan.inputs and original.draws and result.reason.startswith(STOPS):
                return replace(
                    result, status="not checked", notes=(f"These inputs may not suit a plot. {_ADVICE}.",)
                )
            return result
        if original.draws:
            plan.cases = min(plan.cases, CASE_COUNTS[-2])  # Matplotlib is slow
        result = self._tolerantly(file, lambda rules: self._check_returns(file, plan, rules))
        if result.verified and (original.prints or original.draws):
            effects = self._check_run(file, {}, on)
            if effects.status == "not checked":
                return replace(
                    result, notes=(*result.notes, f"What it prints and plots is {effects.summary}.")
                )
            return (
                replace(result, reason=f"{result.reason}, and {effects.reason}")
                if effects.verified
                else effects
            )
        return result

    def _check_returns(self, file: str, plan: Plan, rules: Rules) -> Result:
        """Shaking a long calculation takes minutes, so it waits until the stricter check without it fails."""
        result = self._compare_returns(file, plan, rules, plan.is_quick)
        if result.verified or plan.is_quick or plan.is_slow:
            return result
        return self._compare_returns(file, plan, rules, shakes=True)

    def _compare_returns(self, file: str, plan: Plan, rules: Rules, shakes: bool) -> Result:
        if (file, rules, shakes) not in self._returns:
            self._returns[file, rules, shakes] = self._answers(plan, rules, shakes)
        every = self._returns[file, rules, shakes]
        port = self._port(file)
        verdicts = [returns.check(port) for returns in every]
        if wrong := next((verdict for verdict in verdicts if not verdict.same), None):
            return _differs(wrong)
        elsewhere = every[0].wrong_elsewhere(port) if plan.worked_out else ""
        total = sum(verdict.cases for verdict in verdicts)
        scripts = f"{len(plan.recorded)} recorded from the scripts"
        on = [count(total, "case"), *[scripts] * bool(plan.recorded), *verdicts[0].rules]
        reason = on[0] + (f" ({', '.join(on[1:])})" if on[1:] else "")
        notes = (f"{plan.lack}. To check it on more, declare its inputs.",) * bool(plan.lack)
        return Result("verified", reason, notes=notes, other_shapes=elsewhere)

    def _answers(self, plan: Plan, rules: Rules, shakes: bool) -> list[Returns]:
        """One for each number of arguments. Few cases are drawn here, as a `Reference` draws hundreds."""
        few = plan.sample[: plan.cases] if plan.cases < SAMPLE else []
        groups: dict[int, list[Case]] = {len(case.arguments): [] for case in plan.sample[:1]}
        for case in [*few, *map(Case, plan.recorded)]:
            groups.setdefault(len(case.arguments), []).append(case)
        try:
            return [
                Returns(
                    self._session,
                    plan.function,
                    rules,
                    plan.inputs,
                    plan.cases * (at == 0 and not few),
                    given,
                    shakes,
                )
                for at, given in enumerate(groups.values())
            ]
        except OctaveCompatError as error:
            if isinstance(error, OctaveError) or not (plan.worked_out and plan.inputs and plan.recorded):
                raise
        plan.inputs, plan.cases, plan.sample = "", 0, []  # what was worked out is of no use
        return self._answers(plan, rules, shakes)


_ADVICE = "Declare its inputs on a `% inputs:` line, or port it with a script that calls it"


def _differs(verdict: Verdict) -> Result:
    details = [
        f"{label}: {text}"
        for label, text in verdict.details()
        if label not in ("Inputs", "Own cases", "Note")
    ]
    reason = verdict.cause.text if verdict.status == "missing" and verdict.cause else verdict.summary
    return Result("differs", reason.removeprefix("differs "), "\n".join(details))
