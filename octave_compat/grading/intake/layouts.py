"""Whose file is which in a download: the naming schemes of Canvas, Moodle, Blackboard and Gradescope."""

import os
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from octave_compat.errors import InputError
from octave_compat.grading.intake.entries import Entry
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
    for level in unwrapped(entries):
        for layout in (_gradescope, _moodle, _blackboard, _canvas):
            bundles, left = layout(level)
            tops = {entry.top for entry in level}
            # One name in a class of plain folders may fit a pattern by chance.
            if bundles and 2 * len({entry.top for entry in left}) <= len(tops):
                reason = f"not named as {bundles[0].student.origin} names a student's files"
                return Split(bundles, [f"{e.path}: {e.refusal or reason}" for e in left if not e.is_folder])
    return None


def unwrapped(entries: list[Entry]) -> Iterator[list[Entry]]:
    """The entries, then the same from inside each folder that holds all of them."""
    while entries:
        yield entries
        if len({entry.top for entry in entries}) > 1:
            return
        entries = [replace(entry, path=rest) for entry in entries if (rest := entry.path.partition("/")[2])]


# Python's \w lacks the vowel signs of Hindi or Thai, which Canvas keeps.
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>[-\w\x80-\U0010ffff]*?)_(?P<late>LATE_)?(?P<user>\d{1,20}))"
    r"_(?:(?P<upload>\d{1,20})_(?P<file>[^/]+(?:/.*)?)|(?P<typed>(?:text|link)\.html))"
)


class _Upload(NamedTuple):
    name: str
    user: str
    number: str
    file: str


def _canvas(entries: list[Entry]) -> tuple[list[Bundle], list[Entry]]:
    matches = [(entry, _CANVAS.fullmatch(entry.path)) for entry in entries]
    found = [(entry, match, list(_readings(match))) for entry, match in matches if match]
    certain = [int(only.number) for _, match, (only, *others) in found if match["upload"] and not others]
    usual = statistics.median(certain or [10**20])
    bundles: dict[tuple[str, str], Bundle] = {}
    for entry, match, readings in found:
        # Canvas numbers uploads in order, so those of one assignment are close together.
        name, user, number, file = min(readings, key=lambda reading: abs(int(reading.number) - usual))
        bundle = bundles.setdefault((name, user), Bundle(Student(name, id=user, origin="Canvas")))
        if match["late"] or match["early"]:
            bundle.student = replace(bundle.student, late=True)
        bundle.entries.append(replace(entry, path=file, order=int(number)))
    return list(bundles.values()), [entry for entry, match in matches if not match]


def _readings(match: re.Match[str]) -> Iterator[_Upload]:
    """A third number may end a group's name, as in team_2_4021_998877_f.m, or start the file's."""
    name = match["name"] or f"anon_{match['anonymous'] or match['user']}"
    upload = _Upload(name, match["user"] or "", match["upload"] or "0", match["file"] or match["typed"])
    yield upload
    while upload.user and not match["late"] and (more := re.fullmatch(r"(\d{1,20})_(.+)", upload.file)):
        yield (upload := _Upload(f"{upload.name}_{upload.user}", upload.number, more[1], more[2]))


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
