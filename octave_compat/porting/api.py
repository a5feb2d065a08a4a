"""`port`: learn what each function takes, translate, check, and write."""

import os
import re
import tempfile
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from octave_compat.errors import InputError
from octave_compat.folder import write_files
from octave_compat.octave import shared_session
from octave_compat.porting.checker import DEFAULT_TIMEOUT, Checker
from octave_compat.porting.planning import Plan
from octave_compat.porting.project import Project
from octave_compat.porting.report import PortReport, Result, python_file
from octave_compat.porting.writing import Output, marked, tests_name, tests_text, with_assumption, with_ending
from octave_compat.translate import Module, Refusal, formatted, translate
from octave_compat.verification.compare import describe
from octave_compat.verification.engine import Progress


def port(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    inputs: str | None = None,
    *,
    force: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> PortReport:
    """Write `out/<name>.py` for each `<name>.m` of `source`, a file or a folder, and check it against Octave.

    inputs:  a declaration, where `source` is one function. By default its `% inputs:` line, or worked out.
    force:   replace files in `out` that are the user's own, or have been edited.
    timeout: seconds for one run of a script.
    """
    source, out = Path(source), Path(out)
    if not 0 < timeout < float("inf"):
        raise InputError(f"timeout is {timeout!r}. Give a number of seconds above 0.")
    project = Project(source, Path.cwd(), inputs or "")
    if inputs is not None and not (project.main in project.texts and project.takes_inputs(project.main)):
        raise InputError(
            f"--inputs is for one function with parameters, and {source} is not one. "
            "Put a `% inputs:` line in each function instead."
        )
    output, tests = Output(out, force), tests_name(source)
    output.require_free([*map(python_file, project.texts), tests], project.data)

    session = shared_session()
    with (
        session.lock,
        tempfile.TemporaryDirectory(prefix="octave-compat-") as scratch,
        Checker(project, scratch, timeout) as checker,
    ):
        job = _Job(checker, progress or (lambda *_: None))
        job.prepare(inputs)
        modules, results = job.best()
        version = session.version

    unverified = [python_file(file) for file in modules if not results[file].verified]
    results = {file: _finished(file, result, unverified) for file, result in results.items()}
    results |= {file: Result("refused", why) for file, why in project.refused.items()}
    results = dict(sorted(results.items(), key=lambda item: item[0].lower()))
    files = {python_file(file): marked(module.text, results[file]) for file, module in modules.items()}
    if files:
        variables = {file: module.variables for file, module in modules.items()}
        files |= formatted({tests: tests_text(source, out, timeout, results, variables)})
        stale = [python_file(file) for file in results if file not in modules]
        output.write({**project.data, **{name: text.encode() for name, text in files.items()}}, stale)
    return PortReport(results, out, tests if files else None, version, list(project.data) if files else [])


class _Job:
    def __init__(self, checker: Checker, progress: Callable[[str, int, int], None]):
        self._checker, self._project, self._progress = checker, checker.project, progress
        self._plans = checker.planner.plans
        self._checked: dict[tuple[str, ...], Result] = {}

    def prepare(self, inputs: str | None) -> None:
        """Run the scripts, and find inputs for each function that can be translated."""
        project, planner = self._project, self._checker.planner
        for done, file in enumerate(planner.starters):
            self._progress(f"Running {file}", done, len(planner.starters))
            planner.original(file)
        translated = translate(project.texts, {}, project.loaded)
        files = [
            file
            for file, module in translated.items()
            if isinstance(module, Module) and project.takes_inputs(file) and not project.hazard(file)
        ]
        for done, file in enumerate(files):
            self._progress(f"Finding inputs for {file}", done, len(files))
            planner.plan(file, inputs if file == project.main else None)

    def best(self) -> tuple[dict[str, Module], dict[str, Result]]:
        """A file whose plain translation is wrong gets the cautious one, if that is right. Callees go first."""
        cautious: set[str] = set()
        tried: set[str] = set()
        while True:
            modules, results = self._attempt(cautious)
            wrong = {file for file, result in results.items() if _is_wrong(result)} - tried
            ready = {file for file in wrong if wrong.isdisjoint(self._project.program_files(file)[1:])}
            if not ready:
                return modules, results
            tried |= ready
            second = self._attempt(cautious | ready, only=ready)[1]
            cautious |= {file for file in ready if second[file].verified and not _is_wrong(second[file])}

    def _attempt(
        self, cautious: set[str], only: Collection[str] = ()
    ) -> tuple[dict[str, Module], dict[str, Result]]:
        project = self._project
        samples = {file[:-2]: plan.samples for file, plan in self._plans.items()}
        translated = translate(project.texts, samples, project.loaded, cautious=cautious)
        modules = {
            file: self._completed(file, module, file in cautious)
            for file, module in translated.items()
            if isinstance(module, Module)
        }
        for path in self._checker.folder.glob("*.py"):
            path.unlink()
        write_files(
            self._checker.folder, {python_file(file): each.text.encode() for file, each in modules.items()}
        )
        results = {}
        for done, file in enumerate(only or translated):
            if isinstance(refusal := translated[file], Refusal):
                results[file] = Result("refused", f"line {refusal.line}: {refusal.reason}")
                continue
            used = project.program_files(file)
            key = (file, *(modules[other].text for other in used if other in modules))
            if key not in self._checked:
                self._progress(f"Checking {file}", done, len(only or translated))
                self._checked[key] = self._checker.check(file, modules[file].variables)
            results[file] = self._checked[key]
        return modules, results

    def _completed(self, file: str, module: Module, is_cautious: bool) -> Module:
        draws = self._project.draws(file) and "\nfrom octave_compat " in module.text
        text = with_ending(module.text, module.function, draws)
        if not is_cautious and file in self._plans and (assumed := _assumption(self._plans[file])):
            text = with_assumption(text, assumed)
        return replace(module, text=text)


def _assumption(plan: Plan) -> str:
    """What the translation takes for granted, unless the original's own `% inputs:` line says it."""
    if not plan.samples or (plan.inputs and plan.inputs == plan.function.declaration):
        return ""
    if plan.inputs:
        return f"Written for these inputs: {plan.inputs}"
    given = zip(plan.function.parameters, plan.samples[0], strict=False)
    return "Written for calls like this one: " + "; ".join(
        f"{name} is {describe(value)}" for name, value in given
    )


def _is_wrong(result: Result) -> bool:
    return result.status == "differs" or bool(result.other_shapes)


def _finished(file: str, result: Result, unverified: list[str]) -> Result:
    """Allow for the line that each unverified file gains, and say if its name had to change."""

    def shifted(text: str) -> str:
        place = r"([^\s(]+\.py), line (\d+)"
        return re.sub(
            place, lambda found: f"{found[1]}, line {int(found[2]) + (found[1] in unverified)}", text
        )

    notes = result.notes
    if result.status != "refused" and python_file(file) != f"{file[:-2]}.py":
        notes += (f"Written as {python_file(file)}, since Python needs the name {file[:-2]}.",)
    return replace(result, reason=shifted(result.reason), details=shifted(result.details), notes=notes)
