"""The class loop: each submission that has no result yet goes to an executor."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from octave_compat.errors import InputError, OctaveCompatError
from octave_compat.grading.executors import Executor, Job
from octave_compat.grading.intake import Intake
from octave_compat.grading.records import Result, Student, Unmarked
from octave_compat.grading.scheme import Scheme, digest
from octave_compat.grading.store import Store

Progress = Callable[[str, int, int], None]

# So many failures of the grader in a row mean a broken machine, not an odd submission.
FAILURES_TO_STOP = 10


class Row(NamedTuple):
    """One student. `result` is `None` only if the grader failed, and then `problems` says how."""

    student: Student
    result: Result | None
    notes: list[str]
    problems: list[str]


@dataclass
class Gradebook:
    """A marked class. Results stay on disk, and are read one at a time."""

    scheme: Scheme
    store: Store
    unassigned: list[str]
    marked: int = 0  # students whose result is new in this run
    failures: dict[str, str] = field(default_factory=dict)
    work: list[tuple[str, Row]] = field(default_factory=list)

    def rows(self) -> Iterator[Row]:
        for ticket, row in self.work:
            if ticket in self.failures:
                problem = f"Not marked, through no fault of the student: {self.failures[ticket]}"
                yield row._replace(problems=[*row.problems, problem])
            else:
                yield row._replace(result=self.store.result(ticket))


def mark_class(
    scheme: Scheme, intake: Intake, store: Store, executor: Executor, progress: Progress
) -> Gradebook:
    """Mark all that is new. Submissions are read as the executor asks for them, and equal ones marked once."""
    book = Gradebook(scheme, store, intake.unassigned)
    rules = hashlib.sha256(scheme.to_bytes()).digest()
    sent: set[str] = set()
    in_flight: set[str] = set()

    def show() -> None:
        progress("Marking", len(book.work) - len(in_flight), len(intake.bundles))

    def jobs() -> Iterator[Job]:
        for bundle in intake.bundles:
            try:
                submission = intake.read(bundle)
            except (OSError, InputError) as error:
                book.failures[bundle.student.label] = f"the files could not be read: {error}"
                book.work.append((bundle.student.label, Row(bundle.student, None, bundle.notes, [])))
                continue
            ticket = digest(rules, submission.files)
            book.work.append((ticket, Row(bundle.student, None, submission.notes, submission.refused)))
            if ticket not in sent and store.result(ticket) is None:
                sent.add(ticket)
                in_flight.add(ticket)
                yield Job(ticket, submission.files)
            show()

    in_a_row = 0
    for ticket, outcome in executor(scheme, jobs()):
        in_flight.discard(ticket)
        if isinstance(outcome, Unmarked):
            book.failures[ticket] = outcome.reason
            in_a_row += 1
            if in_a_row == FAILURES_TO_STOP:
                raise OctaveCompatError(
                    f"The grader failed on {in_a_row} submissions in a row: {outcome.reason}\n"
                    "The marks so far are kept. Put that right, and run the same command to go on."
                )
        else:
            store.keep_result(ticket, outcome)
            in_a_row = 0
        show()
    book.marked = sum(ticket in sent and ticket not in book.failures for ticket, _ in book.work)
    return book
