"""From an assignment to its marking scheme. Only this step runs the reference."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from octave_compat import wire
from octave_compat.errors import InputError, OctaveCompatError, OctaveError
from octave_compat.grading.assignment import Assignment, Task
from octave_compat.grading.extra_cases import extra_cases, length
from octave_compat.grading.marking import mark
from octave_compat.grading.records import Files
from octave_compat.grading.sandbox import Sandbox
from octave_compat.grading.scheme import Rubric, Scheme, digest
from octave_compat.inputs.case import Case
from octave_compat.octave import MFunction, Session
from octave_compat.octave.outline import code_of
from octave_compat.text import MEGABYTE, read_bytes
from octave_compat.values import Stopped
from octave_compat.verification import Key, Reference, Rules

Purpose = Literal["grading", "practice"]

PROVIDED_LIMIT = 20 * MEGABYTE
STRONG_SEED = 16  # characters


def prepare(
    assignment: Assignment,
    purpose: Purpose = "grading",
    progress: Callable[[str, int, int], None] = lambda label, done, total: None,
) -> Scheme:
    """The same assignment gives the same cases on any machine. Practice cases leave out its `own_cases`."""
    rubrics = []
    with Session() as session:
        for done, task in enumerate(assignment.tasks):
            progress(f"Making cases for {task.name}", done, len(assignment.tasks))
            with _blaming(assignment, task):
                function = MFunction.read(assignment.source(task), task.inputs or "")
                drawn = task if purpose == "grading" else replace(task, own_cases=())
                key = make_key(session, function, drawn, _seed(assignment.seed, function, purpose))[1]
            written = " ".join([_code(function), task.inputs or function.declaration or "", *task.own_cases])
            means_nan = bool(re.search(r"\b(NaN|nan|Inf|inf)\b", written))
            rubrics.append(
                Rubric(task.name, task.points, task.edge_share, task.timeout, [*task.forbid], key, means_nan)
            )
    return Scheme(rubrics, _provided(assignment))


def make_key(session: Session, function: MFunction, task: Task, seed: int) -> tuple[Reference, Key]:
    rules = Rules(task.rtol, task.atol, task.up_to_sign)
    own_cases = [_own_case(session, text) for text in task.own_cases]
    reference = Reference(session, function, task.inputs, rules, own_cases, timeout=max(10, task.timeout))
    reference.own_cases += extra_cases(reference, _code(function), seed + 1, task.cases)
    key = reference.key(seed, task.cases)
    if key.signature.parameters and len(set(map(wire.encode, key.expected))) == 1:
        raise InputError(
            "The reference gives the same answer on every case, so a constant would earn full marks. "
            "Declare `inputs`, or add `own_cases`, on which the answer varies."
        )
    # Code that never ends is stopped on the first case, which is then the one that its author is shown.
    first = min(range(len(key)), key=lambda number: (bool(key.cases[number].edge), length(key.cases[number])))
    return reference, key.subset([first, *(number for number in range(len(key)) if number != first)])


def _code(function: MFunction) -> str:
    return "\n".join(map(code_of, function.program.files.values()))


def check_reference(assignment: Assignment, scheme: Scheme) -> None:
    """Mark the reference as if it were a submission. It alone may use the forbidden names."""
    lenient = replace(scheme, rubrics=[replace(rubric, forbid=[]) for rubric in scheme.rubrics])
    with Sandbox(trusted=True) as sandbox:
        result = mark(lenient, _reference_files(assignment), sandbox)
    for lost in result.marks:
        if lost.status != "right":
            raise InputError(
                f"{assignment.path}: the reference does not earn full marks for {lost.function}, so no student "
                f"could.\n{lost.feedback}\nPut the reference right, narrow its `inputs`, or raise `timeout`."
            )


def fingerprint(assignment: Assignment) -> str:
    """Changes when `prepare` might give another scheme."""
    provided = {f"provided/{name}": data for name, data in _provided(assignment).items()}
    return digest(repr((assignment.tasks, assignment.seed)).encode(), _reference_files(assignment) | provided)


def _seed(secret: str, function: MFunction, purpose: Purpose) -> int:
    """Students must not be able to guess it. A short secret is backed by the reference's text, which they lack."""
    backing = function.text if len(secret) < STRONG_SEED else ""
    hashed = hashlib.sha256("\0".join([purpose, secret, function.name, backing]).encode()).digest()
    return int.from_bytes(hashed[:16])


def _own_case(session: Session, text: str) -> Case:
    try:
        [outcome] = session.apply(f"@() feval(@(varargin) varargin, {text})", [()])
    except Stopped as stop:
        raise InputError(f"The own case `{text}` {stop}. Give its values plainly.") from None
    if outcome.error:
        raise InputError(
            f"Octave cannot work out the own case `{text}`: {outcome.error.message.splitlines()[0]}. "
            'Write the arguments as in a call, such as "[1 2; 3 4], 0.5".'
        )
    return Case(tuple(outcome.values[0].flat))


def _reference_files(assignment: Assignment) -> Files:
    files: Files = {}
    for task in assignment.tasks:
        with _blaming(assignment, task):
            program = MFunction.read(assignment.source(task)).program
        files |= {name: text.encode() for name, text in program.files.items()} | dict(program.data)
    return files


def _provided(assignment: Assignment) -> Files:
    return {path.name: read_bytes(path, PROVIDED_LIMIT) for path in assignment.provided}


@contextmanager
def _blaming(assignment: Assignment, task: Task) -> Iterator[None]:
    try:
        yield
    except OctaveError:
        raise
    except OctaveCompatError as error:
        raise InputError(f"{assignment.path}, [functions.{task.name}]: {error}") from None
