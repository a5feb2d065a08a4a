"""`load`: tell a file's format from its content, and hand it to the right reader."""

import difflib
import os
import re
from pathlib import Path
from typing import Any

from octave_compat.datafiles._large import read_large_table
from octave_compat.datafiles._limits import FILE_BYTES
from octave_compat.datafiles._mat import is_mat, read_mat
from octave_compat.datafiles._octave_text import read_octave_text
from octave_compat.datafiles._table import read_table
from octave_compat.errors import InputError
from octave_compat.text import MEGABYTE, decode, read_bytes
from octave_compat.values import Array, Value

_HEAD = 2**13
_OCTAVE_VARIABLE = re.compile(r"^[#%] name: .*\n[#%] type: ", re.MULTILINE)
_RESAVE = "Load it there, and save it again with `save -v7 name.mat`."
_OTHER_FORMATS = {
    b"PK\x03\x04": "is a spreadsheet or a zip archive. Save the sheet as CSV, or unpack the archive.",
    b"\xd0\xcf\x11\xe0": "is an Excel workbook. Save the sheet as CSV.",
    b"\x1f\x8b": "is compressed with gzip. Unpack it first.",
    b"Octave-1-": f"is in Octave's binary format. {_RESAVE}",
    b"\x89HDF": f"is in the HDF5 format that Octave or MATLAB can write. {_RESAVE}",
    b"MATLAB 7.3": f"is in MATLAB's version 7.3 format. {_RESAVE}",
    b"{\\rtf": "is rich text. Save it as plain text.",
    b"version https://git-lfs": "is only a Git LFS pointer. Fetch the real file with `git lfs pull`.",
}


def load(path: str | os.PathLike[str], *names: str) -> Any:
    """Read a data file.

    A table of numbers in text gives a 2-D array of doubles. A `.mat` file, or one written by Octave's
    `save`, gives a dict of its variables: all of them, or those in `names`. As in MATLAB, `.mat` may be left
    off the path. A ragged row or a mistyped number raises `InputError` (a `ValueError`) that gives the line.
    """
    file = Path(path).expanduser()
    if not file.exists() and Path(f"{file}.mat").exists():
        file = Path(f"{file}.mat")
    try:
        table = _read_large(file)
        found = _read(file) if table is None else table
    except MemoryError:
        raise InputError(
            f"{file} does not fit in this machine's memory. Save only the part you need."
        ) from None
    return _select(found, names, file) if names else found


def _read_large(file: Path) -> Array | None:
    if not file.is_file() or not MEGABYTE < file.stat().st_size <= FILE_BYTES:
        return None
    if not os.access(file, os.R_OK):
        return None
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
        head += stream.readline(MEGABYTE)
    # A NUL means UTF-16 or a binary format.
    if b"\0" in head or b" type: " in head or not head.endswith(b"\n"):
        return None
    return read_large_table(file, head)


def _read(file: Path) -> Array | dict[str, Value]:
    data = read_bytes(file, FILE_BYTES)
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{file} {advice}")
    if is_mat(data):
        return read_mat(data, file)
    text = decode(data, file)
    if _OCTAVE_VARIABLE.search(text):
        # Octave gives the length of text in bytes, so the bytes are kept unless an editor made them UTF-16.
        return read_octave_text(data if b" name: " in data else text.encode(), file)
    del data
    return read_table(text, file).values


def _select(found: Array | dict[str, Value], names: tuple[str, ...], file: Path) -> dict[str, Value]:
    if not isinstance(found, dict):
        raise InputError(f"{file} is a table of numbers, with no named variables. Leave out {names[0]!r}.")
    for name in names:
        if name not in found:
            nearest = difflib.get_close_matches(name, found, n=10, cutoff=0)
            raise InputError(f"{file} has no variable {name!r}. It has: {', '.join(nearest) or 'none'}.")
    return {name: found[name] for name in names}
