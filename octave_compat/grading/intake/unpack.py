"""One student's entries as files to mark: zips opened, wrapping folders removed and names restored."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from octave_compat.errors import InputError
from octave_compat.grading.intake.entries import Entry, is_archive, list_archive
from octave_compat.grading.records import Files
from octave_compat.text import MEGABYTE, SOURCE_LIMIT

ARCHIVE_LIMIT = 200 * MEGABYTE  # a student's zips together, packed; and each one, unpacked
DEEPEST_ARCHIVE = 4
SUBMISSION_LIMIT = 50 * MEGABYTE
MOST_FILES = 2000
LONGEST_PATH = 240  # bytes

CODE_SUFFIXES = {".m": SOURCE_LIMIT, ".py": SOURCE_LIMIT, ".ipynb": 20 * MEGABYTE}
_DATA_SUFFIXES = dict.fromkeys((".txt", ".csv", ".dat", ".mat", ".npy", ".json"), MEGABYTE // 4)
_UNREADABLE = {
    ".mlx": "a live script cannot be run; save it as a .m file",
    **dict.fromkeys((".rar", ".7z", ".tar", ".gz", ".tgz"), "only .zip archives are opened"),
}

# Where Windows hides extensions, f.m gets saved as f.m.txt or f.m.m.
_SECOND_SUFFIX = re.compile(r"(?:(?<=\.m)\.(?:txt|m)|(?<=\.py)\.(?:txt|py))$", re.IGNORECASE)

# What Canvas, browsers and file managers add to a name that is already taken.
_COPY = re.compile(
    r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\)|(?: -)? [Cc]opy(?: \d+)?| \d+)+$"
)


@dataclass(frozen=True)
class Submission:
    files: Files
    notes: list[str] = field(default_factory=list)
    refused: list[str] = field(
        default_factory=list
    )  # what might have been an answer, and why it was not read


def unpack(entries: list[Entry], functions: Collection[str]) -> Submission:
    submission = Submission({})
    with ExitStack() as stack:
        opened = _Opener(stack, submission.refused).files(entries)
        found = [replace(entry, path=_SECOND_SUFFIX.sub("", entry.path)) for entry in opened]
        usable = _usable(found, submission.refused)
        wrapper = os.path.commonprefix([entry.path for entry in usable if _is_code(entry)]).rpartition("/")[0]
        usable = [replace(entry, path=entry.path.removeprefix(f"{wrapper}/")) for entry in usable]
        _read(_restore_names(usable, functions, submission.notes), submission)
    _list_unreadable(found, functions, submission)
    if not any(_suffix(name) in CODE_SUFFIXES for name in submission.files):
        others = ", ".join(entry.path for entry in found[:5])
        submission.refused.append(f"No .m, .py or .ipynb file was read. Handed in: {others or 'nothing'}.")
    return submission


@dataclass
class _Opener:
    stack: ExitStack
    refused: list[str]
    allowance: int = ARCHIVE_LIMIT
    archives: int = 0

    def files(self, entries: list[Entry], depth: int = 0) -> Iterator[Entry]:
        """Every file, with each zip replaced by a folder of its contents."""
        for entry in entries:
            if entry.refusal:
                self.refused.append(f"{entry.path}: {entry.refusal}")
            elif is_archive(entry.path):
                try:
                    yield from self.files(self._contents(entry, depth), depth + 1)
                except InputError as error:
                    self.refused.append(str(error))
            elif not entry.is_folder:
                yield entry

    def _contents(self, entry: Entry, depth: int) -> list[Entry]:
        self.archives += 1
        if depth >= DEEPEST_ARCHIVE:
            raise InputError(f"{entry.path}: refused, because zips are opened only {DEEPEST_ARCHIVE} deep")
        if entry.size > self.allowance or self.archives > 100:
            raise InputError(
                f"{entry.path}: refused, because a student's zips are limited to 100, "
                f"and to {ARCHIVE_LIMIT // MEGABYTE} MB"
            )
        self.allowance -= entry.size
        inner = list_archive(io.BytesIO(entry.read()), entry.path, self.stack, ARCHIVE_LIMIT)
        folder = entry.path[: -len(".zip")]
        return [replace(member, path=f"{folder}/{member.path}", order=entry.order) for member in inner]


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _is_code(entry: Entry) -> bool:
    return _suffix(entry.path) in CODE_SUFFIXES


def _usable(entries: list[Entry], refused: list[str]) -> list[Entry]:
    """Code, then the small data files that it may load."""
    code, data = [], []
    for entry in entries:
        suffix = _suffix(entry.path)
        if suffix in CODE_SUFFIXES and entry.size > CODE_SUFFIXES[suffix]:
            limit = CODE_SUFFIXES[suffix] // MEGABYTE
            refused.append(f"{entry.path}: refused, because it is larger than {limit} MB")
        elif suffix in CODE_SUFFIXES:
            code.append(entry)
        elif entry.size <= _DATA_SUFFIXES.get(suffix, -1):
            data.append(entry)
    return code + data


def _list_unreadable(entries: list[Entry], functions: Collection[str], submission: Submission) -> None:
    """The instructor is told where such a file looks like the answer. Otherwise it is a note for the student."""
    for suffix, reason in _UNREADABLE.items():
        if paths := [entry.path for entry in entries if _suffix(entry.path) == suffix]:
            is_answer = not submission.files or any(PurePosixPath(path).stem in functions for path in paths)
            listed = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
            (submission.refused if is_answer else submission.notes).append(
                f"{listed}: not read, because {reason}"
            )


def _restore_names(entries: list[Entry], functions: Collection[str], notes: list[str]) -> dict[str, Entry]:
    """Octave finds a function, and Python a module, by its file's name: `f-1.m` must be `f.m` again."""
    copies: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        path = PurePosixPath(entry.path)
        # Code opens data-1.txt by that name, unless it was Canvas that added the 1.
        stem = (_COPY.sub("", path.stem) if _is_code(entry) or entry.order else "") or path.stem
        copies[str(path.with_name(stem + path.suffix.lower()))].append(entry)

    chosen = {}
    for name, rivals in copies.items():
        path = PurePosixPath(name)
        uploaded_again = any(entry.order and entry.path == name for entry in rivals)
        if len(rivals) > 1 and path.suffix != ".m" and path.stem not in functions and not uploaded_again:
            chosen.update({entry.path: entry for entry in rivals})  # part-1.py and part-2.py are no copies
            continue
        # Without the times of upload, the file under the true name is the one that the student ran.
        *others, best = sorted(rivals, key=lambda e: (e.order, e.path == name, len(e.path), e.path))
        chosen[name] = best
        if _is_code(best):
            notes.extend(f"{other.path} was left out in favour of {best.path}." for other in others)
    return chosen


def _read(entries: dict[str, Entry], submission: Submission) -> None:
    room = SUBMISSION_LIMIT
    folders = {str(parent) for name in entries for parent in PurePosixPath(name).parents}
    for name, entry in entries.items():
        if entry.size > room or len(submission.files) >= MOST_FILES:
            if _is_code(entry):
                submission.refused.append(
                    f"{entry.path} and the files after it: refused, because a submission is limited to "
                    f"{MOST_FILES} files and {SUBMISSION_LIMIT // MEGABYTE} MB of code"
                )
            return
        if name in folders or len(name.encode()) > LONGEST_PATH:
            submission.refused.append(
                f"{name:.{LONGEST_PATH}}: refused, as its name is too long or a folder's"
            )
            continue
        try:
            submission.files[name] = entry.read()
        except InputError as error:
            submission.refused.append(str(error))
        room -= entry.size
