"""The files that an instructor and the students read."""

from octave_compat.grading.gradebook import Gradebook, Progress
from octave_compat.grading.reports import exports, pages
from octave_compat.grading.reports.overview import Overview, survey


def write_reports(title: str, book: Gradebook, progress: Progress) -> Overview:
    store = book.store
    store.write("grades.csv", exports.grades(book))
    store.write("canvas.csv", exports.canvas(title, book))
    store.write("moodle.csv", exports.moodle(book))
    store.write("results.json", exports.results(title, book))
    links = pages.feedback_names(row.student.label for _, row in book.work)
    for done, row in enumerate(book.rows()):
        progress("Writing feedback", done, len(links))
        store.write(links[row.student.label], pages.feedback(title, row))
    overview = survey(book)
    store.write("index.html", pages.class_page(title, book, overview, links))
    store.remove_stale()
    return overview
