"""The files of a folder or a zip, listed without being read."""

import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from octave_compat.errors import InputError
from octave_compat.text import MEGABYTE

DOWNLOAD_LIMIT = 20 * 1024 * MEGABYTE  # unpacked
MOST_ENTRIES = 2_000_000
DEEPEST_FOLDER = 40

_JUNK = re.compile(
    r"\..*|__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini|.*~|.*\.asv"
)
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)
_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, or a folder if `path` ends with a slash. One with a `refusal` is never opened."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""
    outside: bool = False
    order: int = 0  # of two uploads of one file, the later has the higher number

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    def read(self) -> bytes:
        """No more than the size that was listed, so that limits hold whatever a zip's headers claim."""
        try:
            with self.open() as file:
                return file.read(self.size)
        except _DAMAGED as error:
            raise InputError(f"{self.path} is damaged, and cannot be unpacked ({error}).") from None


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def list_path(path: Path, stack: ExitStack, leave_out: Collection[Path] = ()) -> list[Entry]:
    """The entries of a folder, a zip or a single file. They can be read until `stack` is closed."""
    if path.is_dir():
        return list(_walk(str(path.resolve()), "", {str(other.resolve()) for other in leave_out}))
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check the path.")
    if is_archive(path.name):
        return list_archive(path, str(path), stack)
    return [Entry(_printable(path.name), path.stat().st_size, partial(_open, str(path)))]


def list_archive(
    source: Path | IO[bytes], name: str, stack: ExitStack, limit: int = DOWNLOAD_LIMIT
) -> list[Entry]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(source))
    except _DAMAGED:
        raise InputError(f"{name} is damaged or is not a zip file. Download or pack it again.") from None
    members = archive.infolist()
    if len(members) > MOST_ENTRIES:
        raise InputError(f"{name} holds more than {MOST_ENTRIES:,} files. Split it.")
    if sum(member.file_size for member in members) > limit:
        largest = max(members, key=lambda member: member.file_size)
        raise InputError(
            f"{name} unpacks to more than {limit // MEGABYTE:,} MB, which is the limit. "
            f"Pack it again without its large files, such as {_printable(largest.filename)}."
        )
    entries = (_member(archive, member) for member in members)
    return [entry for entry in entries if entry.outside or (entry.path and not _is_junk(entry.path))]


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    name = _printable(name.replace("\\", "/"))
    opener = partial(archive.open, member)
    if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
        return Entry(name, 0, opener, "refused, because it points outside the archive", outside=True)
    name = re.sub(r"(?:^|(?<=/))\.?/", "", name)
    refusal = ""
    if stat.S_ISLNK(member.external_attr >> 16):
        refusal = "refused, because it is a link"
    elif member.flag_bits & _ENCRYPTED:
        refusal = "refused, because it needs a password"
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        refusal = "refused, because it is not packed by zip's ordinary method (deflate)"
    elif name.count("/") > DEEPEST_FOLDER:
        refusal = f"refused, because it is more than {DEEPEST_FOLDER} folders deep"
    return Entry(name, member.file_size, opener, refusal)


def _walk(folder: str, prefix: str, leave_out: set[str]) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        items = sorted(listing, key=lambda item: item.name)
    for item in items:
        if _is_junk(item.name) or item.path in leave_out:
            continue
        name, opener = prefix + _printable(item.name), partial(_open, item.path)
        if item.is_file(follow_symlinks=False):
            yield Entry(name, item.stat().st_size, opener)
        elif not item.is_dir(follow_symlinks=False):
            yield Entry(name, 0, opener, "refused, because it is a link or a special file")
        elif name.count("/") >= DEEPEST_FOLDER:
            yield Entry(name, 0, opener, f"refused, because it is more than {DEEPEST_FOLDER} folders deep")
        else:
            yield Entry(f"{name}/", 0, opener)
            yield from _walk(item.path, f"{name}/", leave_out)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def _is_junk(path: str) -> bool:
    return any(_JUNK.fullmatch(part) for part in path.split("/"))


def _printable(name: str) -> str:
    """Names go into pages and terminals, and macOS spells accents in two parts."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "_", unicodedata.normalize("NFC", name))
