"""The class page and each student's feedback page. Neither loads anything."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import jinja2

from octave_compat.grading.gradebook import Gradebook, Row
from octave_compat.grading.records import LABELS, show_points
from octave_compat.grading.reports.overview import Overview


def feedback_names(labels: Iterable[str]) -> dict[str, str]:
    """A file for each student, with names that stay apart where letter case is ignored."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for label in labels:
        stem = base = re.sub(r"[^\w-]+", "_", label).strip("_-")[:50] or "student"
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{base}-{copy}"
        taken.add(stem.casefold())
        names[label] = f"feedback/{stem}.html"
    return names


def feedback(title: str, row: Row) -> Iterator[str]:
    return _templates().get_template("feedback.html").generate(title=title, row=row)


def class_page(title: str, book: Gradebook, overview: Overview, links: dict[str, str]) -> Iterator[str]:
    template = _templates().get_template("class.html")
    return template.generate(title=title, rows=book.rows(), overview=overview, links=links)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["points"] = show_points
    environment.globals["labels"] = LABELS
    return environment
