"""Grade a class, from the assignment file and the download to the reports."""

from pathlib import Path
from typing import NamedTuple

from octave_compat.grading.assignment import Assignment
from octave_compat.grading.executors import Executor
from octave_compat.grading.gradebook import Progress, mark_class
from octave_compat.grading.intake import open_class
from octave_compat.grading.preparing import check_reference, fingerprint, prepare
from octave_compat.grading.reports import write_reports
from octave_compat.grading.reports.overview import Overview
from octave_compat.grading.scheme import Scheme
from octave_compat.grading.store import Store, open_store


class Summary(NamedTuple):
    overview: Overview
    marked: int  # in this run; the others' results were kept from before
    edited: dict[str, str | None]  # see `Store.edited`


def grade(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    executor: Executor,
    progress: Progress = lambda label, done, total: None,
) -> Summary:
    functions = [task.name for task in assignment.tasks]
    ours = (assignment.path, assignment.reference, out)
    with open_class(submissions, functions, leave_out=ours) as intake, open_store(out) as store:
        scheme = _fixed_scheme(assignment, store, progress)
        book = mark_class(scheme, intake, store, executor, progress)
        return Summary(write_reports(assignment.title, book, progress), book.marked, store.edited)


def _fixed_scheme(assignment: Assignment, store: Store, progress: Progress) -> Scheme:
    """Cases are drawn once, so that a regrade with another NumPy or Octave still asks the same questions."""
    source = fingerprint(assignment)
    if (kept := store.scheme(source)) is None:
        scheme = prepare(assignment, progress=progress)
        check_reference(assignment, scheme)
        store.keep_scheme(source, kept := scheme.to_bytes())
    return Scheme.from_bytes(kept)
