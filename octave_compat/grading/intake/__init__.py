"""From a folder or an LMS download to each student's files.

Only names are read up front. A student's bytes are read when they are asked for, and nothing is unpacked to disk.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from octave_compat.errors import InputError
from octave_compat.grading.intake.entries import Entry, is_archive, list_archive, list_path
from octave_compat.grading.intake.layouts import Bundle, Split, split_download
from octave_compat.grading.intake.plain import is_class, split_plain
from octave_compat.grading.intake.unpack import CODE_SUFFIXES, Submission, unpack

__all__ = ["Bundle", "Intake", "Submission", "open_class", "read_submission"]


@dataclass(frozen=True)
class Intake:
    bundles: list[Bundle]  # one for each student, in the order of their labels
    unassigned: list[str]  # what could not be given to any student, each with the reason
    functions: Collection[str]

    def read(self, bundle: Bundle) -> Submission:
        submission = unpack(bundle.entries, self.functions)
        return replace(submission, notes=bundle.notes + submission.notes)


@contextmanager
def open_class(path: Path, functions: Collection[str], leave_out: Collection[Path] = ()) -> Iterator[Intake]:
    """List a class's submissions. `functions` are the graded names; paths in `leave_out` are nobody's work."""
    if path.is_file() and not is_archive(path.name):
        raise InputError(
            f"{path} is neither a folder nor a .zip file. Give the class's folder, or its download."
        )
    with ExitStack() as stack:
        entries = list_path(path, stack, leave_out)
        outside = [f"{entry.path}: {entry.refusal}" for entry in entries if entry.outside]
        entries = [entry for entry in entries if not entry.outside]
        bundles, unassigned = (
            split_download(entries)
            or _class_inside(entries, functions, stack)
            or split_plain(entries, functions, archive=path.stem if path.is_file() else None)
        )
        unassigned = outside + unassigned
        if not bundles:
            listed = "".join(f"\n  {line}" for line in unassigned[:10])
            raise InputError(
                f"No submissions were found in {path}. It should hold one folder or file for each student, "
                f"or be a download from Canvas, Moodle, Blackboard or Gradescope.{listed}"
            )
        yield Intake(_with_unique_labels(bundles), unassigned, functions)


def read_submission(path: Path, functions: Collection[str]) -> Submission:
    """One student's file, folder or zip."""
    with ExitStack() as stack:
        return unpack(list_path(path, stack), functions)


def _class_inside(entries: list[Entry], functions: Collection[str], stack: ExitStack) -> Split | None:
    """Zips with no code beside them may each hold a class, as the downloads of several sections do."""
    files = [entry for entry in entries if not entry.is_folder]
    if any(PurePosixPath(entry.path).suffix.lower() in CODE_SUFFIXES for entry in files):
        return None
    archives = [entry for entry in files if is_archive(entry.path) and not entry.refusal]
    whole = Split(
        [], [f"{e.path}: {e.refusal or 'not part of a download'}" for e in files if e not in archives]
    )
    for archive in archives:
        try:
            inner = list_archive(stack.enter_context(archive.open()), archive.path, stack)
        except InputError:
            if len(archives) == 1:
                raise
            return None  # it is reported as its student's
        split = split_download(inner)
        if split is None and len(files) == 1 and is_class(inner, functions):
            split = split_plain(inner, functions, PurePosixPath(archive.path).stem)
        if split is None:
            return None
        whole.bundles.extend(split.bundles)
        whole.unassigned.extend(split.unassigned)
    return whole if archives else None


def _with_unique_labels(bundles: list[Bundle]) -> list[Bundle]:
    shared = Counter(bundle.student.label for bundle in bundles)
    seen: Counter[str] = Counter()
    for bundle in bundles:
        student = bundle.student
        label = student.label
        if shared[label] > 1 and (student.id or student.email):
            label = f"{label} ({student.id or student.email})"
        seen[label] += 1
        bundle.student = replace(student, label=label if seen[label] == 1 else f"{label} ({seen[label]})")
    return sorted(bundles, key=lambda bundle: (bundle.student.label.casefold(), bundle.student.label))
