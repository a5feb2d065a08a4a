"""Marks for spreadsheets, for Canvas and Moodle to import, and for programs."""

import csv
import html
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from octave_compat import __version__
from octave_compat.grading.gradebook import Gradebook
from octave_compat.grading.records import show_points

FORMAT = 1
_AFTER_FUNCTIONS = ("total", "name", "id", "email", "late", "problems")


def grades(book: Gradebook) -> Iterator[str]:
    names = book.scheme.functions
    headings = [f"{name}()" if name in ("student", *_AFTER_FUNCTIONS) else name for name in names]
    yield _line(["student", *headings, *_AFTER_FUNCTIONS])
    for student, result, _, problems in book.rows():
        points = [*(mark.points for mark in result.marks), result.total] if result else None
        yield _line(
            [
                _text(student.label),
                *(map(show_points, points) if points else [""] * (len(names) + 1)),
                *map(_text, (student.name, student.id, student.email)),
                "yes" if student.late else "",
                _text(" | ".join(problems)),
            ]
        )


def canvas(title: str, book: Gradebook) -> Iterator[str]:
    """A student with no result has no row, since Canvas takes a blank cell for a change of grade."""
    yield _line(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", _text(title)])
    yield _line(["Points Possible", "", "", "", "", show_points(book.scheme.out_of)])
    for student, result, _, _ in book.rows():
        if result:
            cells = (
                student.name or student.label,
                student.id if student.origin == "Canvas" else "",
                student.id if student.origin == "Gradescope" else "",
                student.label if student.origin in ("folder", "Blackboard") else "",
            )
            yield _line([*map(_text, cells), "", show_points(result.total)])


def moodle(book: Gradebook) -> Iterator[str]:
    yield _line(
        ["Identifier", "Full name", "Email address", "Grade", "Last modified (grade)", "Feedback comments"]
    )
    for student, result, _, _ in book.rows():
        if result:
            identifier = f"Participant {student.id}" if student.origin == "Moodle" and student.id else ""
            lines = (f"{mark.heading}. {mark.cause}".strip() for mark in result.marks)
            comments = "<br>".join(
                html.escape(line, quote=False) for line in lines
            )  # Moodle shows it as HTML
            person = map(_text, (student.name or student.label, student.email))
            yield _line([identifier, *person, show_points(result.total), "-", _text(comments)])


def results(title: str, book: Gradebook) -> Iterator[str]:
    """One JSON document, a student to a line, so that it is never in memory whole."""
    head = {
        "format": FORMAT,
        "octave_compat": __version__,
        "title": title,
        "out_of": book.scheme.out_of,
        "functions": {rubric.name: rubric.points for rubric in book.scheme.rubrics},
        "unassigned": book.unassigned,
    }
    yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "students": ['
    for position, (student, result, notes, problems) in enumerate(book.rows()):
        details = asdict(student)
        marks = result.to_json() if result else {"total": None, "functions": []}
        record = {"student": details.pop("label"), **details, **marks, "notes": notes, "problems": problems}
        yield f"{',' if position else ''}\n    {json.dumps(record)}"
    yield "\n  ]\n}\n"


def _text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
