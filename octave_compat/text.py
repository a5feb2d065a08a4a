"""The one reader of users' text files: data, sources, notebooks and assignment files."""

from pathlib import Path

from octave_compat.errors import InputError

MEGABYTE = 2**20
SOURCE_LIMIT = 2 * MEGABYTE


def read_bytes(path: str | Path, limit: int = SOURCE_LIMIT) -> bytes:
    """Return a file's bytes, refusing one of more than `limit` without reading all of it."""
    try:
        with open(path, "rb") as file:
            too_large = Path(path).stat().st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if too_large or len(data) > limit:
        raise InputError(
            f"{path} is larger than {limit / MEGABYTE:g} MB, the limit for this kind of file. "
            "Check that it is the right file, or split it."
        )
    return data


def decode(data: bytes, name: str | Path) -> str:
    """Turn bytes in any common encoding into text with no byte-order mark and `\\n` line ends."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, threshold=1.0, preemptive_behaviour=False, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InputError(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "gb18030", "latin_1"]


def read_text(path: str | Path, limit: int = SOURCE_LIMIT) -> str:
    """Read and decode a user's text file."""
    return decode(read_bytes(path, limit), path)
