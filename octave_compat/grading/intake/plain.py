"""A class that no LMS has named: one folder or file for each student."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from octave_compat.errors import InputError
from octave_compat.grading.intake.entries import Entry, is_archive
from octave_compat.grading.intake.layouts import Bundle, Split, unwrapped
from octave_compat.grading.intake.unpack import CODE_SUFFIXES
from octave_compat.grading.records import Student


def split_plain(entries: list[Entry], functions: Collection[str], archive: str | None) -> Split:
    """`archive` is the stem of the zip that the entries came in, if any."""
    bundles: dict[str, Bundle] = {}
    unassigned = []
    for entry in _without_wrapper(entries, functions, archive):
        label, slash, rest = entry.path.partition("/")
        if not slash:
            if reason := _why_nobodys(entry, functions):
                unassigned.append(f"{entry.path}: {reason}")
                continue
            label, rest = PurePosixPath(entry.path).stem, entry.path
        bundle = bundles.setdefault(label, Bundle(Student(label)))
        if rest:
            bundle.entries.append(replace(entry, path=rest))
    return Split(list(bundles.values()), unassigned)


def is_class(entries: list[Entry], functions: Collection[str]) -> bool:
    """Whether, inside any wrapping folders, half of what is there answers one function."""
    *_, inner = list(unwrapped(entries)) or [[]]
    return _most_answers(inner, functions) >= max(2, len({entry.top for entry in inner}) / 2)


def _why_nobodys(entry: Entry, functions: Collection[str]) -> str:
    path = PurePosixPath(entry.path)
    if entry.refusal:
        return entry.refusal
    if path.stem in functions:
        return "named after a function and not a student; put it in its student's folder"
    if path.suffix.lower() not in CODE_SUFFIXES and not is_archive(entry.path):
        return "not a student's folder, nor a .m, .py, .ipynb or .zip file"
    return ""


def _without_wrapper(entries: list[Entry], functions: Collection[str], archive: str | None) -> list[Entry]:
    """A folder that holds everything is either a wrapper round the class, or the only student's."""
    *outer, inner = list(unwrapped(entries)) or [[]]
    if not outer:
        return inner
    if archive is None:
        return inner if is_class(inner, functions) else entries
    # Zipping a folder wraps it, so here a wrapper needs less proof.
    tops = {entry.top for entry in inner}
    could_be_students = len(tops) > 1 and not any(PurePosixPath(top).stem in functions for top in tops)
    if could_be_students or _most_answers(inner, functions) >= 2:
        return inner
    return outer[1] if len(outer) > 1 and entries[0].top == archive else entries


def _most_answers(entries: list[Entry], functions: Collection[str]) -> int:
    """The most top-level folders or files that answer any one function in one language."""
    graded = set(map(_spelling, functions))
    holders: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for entry in entries:
        is_octave = entry.path.lower().endswith(".m")
        holder = PurePosixPath(entry.path).stem if entry.top == entry.path else entry.top
        if is_octave or holder not in functions:  # one student may have both f.py and a notebook with f
            for name in graded.intersection(map(_spelling, _defined_in(entry))):
                holders[name, is_octave].add(holder)
    return max(map(len, holders.values()), default=0)


def _defined_in(entry: Entry) -> list[str]:
    path = PurePosixPath(entry.path)
    suffix = path.suffix.lower()
    if suffix == ".m":
        return [path.stem]
    if not entry.is_folder and not entry.refusal and entry.size <= CODE_SUFFIXES.get(suffix, -1):
        with suppress(OSError, InputError):  # it is reported when its student is marked
            return [name.decode() for name in re.findall(rb"def +(\w+)", entry.read())]
    return []


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()
