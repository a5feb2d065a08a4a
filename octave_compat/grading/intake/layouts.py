"""Whose file is which: the naming schemes of Canvas, Moodle, Blackboard and Gradescope, and plain folders."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from octave_compat.errors import InputError
from octave_compat.grading.intake.entries import Entry, is_archive
from octave_compat.grading.intake.unpack import CODE_SUFFIXES
from octave_compat.grading.records import Student
from octave_compat.text import MEGABYTE, decode

METADATA_LIMIT = 200 * MEGABYTE


@dataclass(slots=True)
class Bundle:
    """A student's entries, under the names that the student gave them."""

    student: Student
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Split(NamedTuple):
    bundles: list[Bundle]
    unassigned: list[str]


def split_download(entries: list[Entry]) -> Split | None:
    """Split an LMS download, however deeply it is wrapped. `None` if it is not one."""
    for level in _unwrapped(entries):
        for layout in (_gradescope, _moodle, _blackboard, _canvas):
            bundles, left = layout(level)
            tops = {_top(entry) for entry in level}
            # One name in a class of plain folders may fit a pattern by chance.
            if bundles and 2 * len({_top(entry) for entry in left}) <= len(tops):
                reason = f"not named as {bundles[0].student.origin} names a student's files"
                return Split(bundles, [f"{e.path}: {e.refusal or reason}" for e in left if not e.is_folder])
    return None


def split_plain(entries: list[Entry], functions: Collection[str], archive: str | None) -> Split:
    """One folder or file for each student. `archive` is the stem of the zip that they came in, if any."""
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


def _why_nobodys(entry: Entry, functions: Collection[str]) -> str:
    path = PurePosixPath(entry.path)
    if entry.refusal:
        return entry.refusal
    if path.stem in functions:
        return "named after a function and not a student; put it in its student's folder"
    if path.suffix.lower() not in CODE_SUFFIXES and not is_archive(entry.path):
        return "not a student's folder, nor a .m, .py, .ipynb or .zip file"
    return ""


def _top(entry: Entry) -> str:
    return entry.path.partition("/")[0]


def _unwrapped(entries: list[Entry]) -> Iterator[list[Entry]]:
    """The entries, then the same from inside each folder that holds all of them."""
    while entries:
        yield entries
        if len({_top(entry) for entry in entries}) > 1:
            return
        entries = [replace(entry, path=rest) for entry in entries if (rest := entry.path.partition("/")[2])]


def _without_wrapper(entries: list[Entry], functions: Collection[str], archive: str | None) -> list[Entry]:
    """A folder that holds everything is either a wrapper round the class, or the only student's."""
    *outer, inner = list(_unwrapped(entries)) or [[]]
    if not outer:
        return inner
    tops = {_top(entry) for entry in inner}
    holders = defaultdict(set)
    for entry in inner:
        if (stem := PurePosixPath(entry.path).stem) in functions and entry.path.endswith(".m"):
            holders[stem].add(_top(entry))
    most = max(map(len, holders.values()), default=0)
    if archive is None:
        return inner if most >= max(2, len(tops) / 2) else entries
    # Zipping a folder wraps it, so here a wrapper needs less proof.
    if most >= 2 or (len(tops) > 1 and not any(PurePosixPath(top).stem in functions for top in tops)):
        return inner
    return outer[1] if len(outer) > 1 and _top(entries[0]) == archive else entries


_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<name>\w*?)_(?P<late>LATE_)?(?P<user>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>[^/]+(?:/.*)?)|(?P<typed>(?:text|link)\.html))"
)


def _canvas(entries: list[Entry]) -> tuple[list[Bundle], list[Entry]]:
    bundles: dict[tuple[str, str], Bundle] = {}
    left = []
    for entry in entries:
        if not (match := _CANVAS.fullmatch(entry.path)):
            left.append(entry)
            continue
        name, user = match["name"] or f"anon_{match['anonymous'] or match['user']}", match["user"] or ""
        upload, file = match["upload"] or "0", match["file"] or match["typed"]
        # In team_2_4021_998877_f.m the 2 ends a group's name: no function's name starts with a digit.
        while user and (more := re.fullmatch(r"(\d+)_(.+)", file)) and (file.endswith(".m") or len(user) < 3):
            name, user, upload, file = f"{name}_{user}", upload, more[1], more[2]
        late = bool(match["late"] or match["early"])
        bundle = bundles.setdefault((name, user), Bundle(Student(name, id=user, late=late, origin="Canvas")))
        bundle.entries.append(replace(entry, path=file, order=int(upload)))
    return list(bundles.values()), left


_MOODLE = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.*)"
)


def _moodle(entries: list[Entry]) -> tuple[list[Bundle], list[Entry]]:
    bundles: dict[Student, Bundle] = {}
    left = []
    for entry in entries:
        if not (match := _MOODLE.fullmatch(entry.path)):
            left.append(entry)
            continue
        student = Student(match["name"], name=match["name"], id=match["id"] or "", origin="Moodle")
        bundle = bundles.setdefault(student, Bundle(student))
        if match["file"]:
            bundle.entries.append(replace(entry, path=match["file"]))
    return list(bundles.values()), left


_BLACKBOARD = re.compile(r"(?P<prefix>[^/]+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")


def _blackboard(entries: list[Entry]) -> tuple[list[Bundle], list[Entry]]:
    attempts: dict[str, dict[str, list[tuple[Entry, str]]]] = defaultdict(lambda: defaultdict(list))
    left = []
    for entry in entries:
        if match := _BLACKBOARD.fullmatch(entry.path):
            attempts[match["prefix"]][match["when"]].append((entry, match["file"] or ""))
        else:
            left.append(entry)
    title = os.path.commonprefix(list(attempts)).rpartition("_")[0]
    bundles = []
    for prefix, by_time in attempts.items():
        *earlier, latest = sorted(by_time)
        receipt = next((_receipt(entry) for entry, file in by_time[latest] if not file), "")
        # The receipt's labels are translated, so only its shape is relied on.
        person = re.match(r"[^:\n]+:[ \t]*(.*?)[ \t]*\(([^()\n]+)\)[ \t]*\n", receipt)
        name, user = person.groups() if person else ("", prefix.removeprefix(f"{title}_"))
        pairs = re.findall(r"^\t[^:\n]+: *([^/\\\n]+)\n\t[^:\n]+: *(.+)$", receipt, re.MULTILINE)
        original = {stored: given for given, stored in pairs if given.strip(".")}
        files = [replace(e, path=original.get(e.path, file)) for e, file in by_time[latest] if file]
        notes = [f"The attempt of {when} was replaced by that of {latest}." for when in earlier]
        bundles.append(Bundle(Student(user, name=name, id=user, origin="Blackboard"), files, notes))
    return bundles, left


def _receipt(entry: Entry) -> str:
    return "" if entry.refusal or entry.size > MEGABYTE else decode(entry.read(), entry.path)


def _gradescope(entries: list[Entry]) -> tuple[list[Bundle], list[Entry]]:
    metadata = next((entry for entry in entries if entry.path == "submission_metadata.yml"), None)
    if metadata is None or metadata.refusal:
        return [], entries
    records = _gradescope_records(metadata)
    folders: dict[str, list[Entry]] = {name: [] for name in records}
    left = []
    for entry in entries:
        folder, slash, rest = entry.path.partition("/")
        if slash and (folder in folders or re.fullmatch(r"submission_\d+", folder)):
            folders.setdefault(folder, []).extend([replace(entry, path=rest)] if rest else [])
        elif entry is not metadata:
            left.append(entry)

    bundles: dict[Student, Bundle] = {}
    for folder in sorted(folders, key=lambda name: str(records.get(name, {}).get(":created_at", ""))):
        for student in _submitters(records.get(folder, {}), folder):
            notes = ["An earlier submission was replaced by this one."] if student in bundles else []
            bundles[student] = Bundle(student, folders[folder], notes)
    return list(bundles.values()), left


def _gradescope_records(metadata: Entry) -> dict[str, dict[str, Any]]:
    import yaml

    if metadata.size > METADATA_LIMIT:
        raise InputError(f"{metadata.path} is larger than {METADATA_LIMIT // MEGABYTE} MB. Split the export.")
    try:
        # The base loader builds only text, lists and mappings, so a student number keeps its zeros.
        records = yaml.load(decode(metadata.read(), metadata.path), yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{metadata.path} is damaged: {error}. Export the submissions again.") from None
    if not isinstance(records, dict) or not all(isinstance(record, dict) for record in records.values()):
        raise InputError(f"{metadata.path} does not list submissions. Export the submissions again.")
    return records


def _submitters(record: dict[str, Any], folder: str) -> list[Student]:
    people = [person for person in record.get(":submitters", []) if isinstance(person, dict)] or [{}]
    details = ([str(person.get(key, "")) for key in (":name", ":sid", ":email")] for person in people)
    return [
        Student(name or email or folder, name, sid, email, origin="Gradescope")
        for name, sid, email in details
    ]
