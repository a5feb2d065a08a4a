"""The one reader of users' text files: data, sources, notebooks and assignment files."""

from pathlib import Path

from octave_compat.errors import InputError

MEGABYTE = 2**20
SOURCE_LIMIT = 2 * MEGABYTE

# Source files hold too little prose to choose among many code pages. Some of those left out (UTF-7, HZ,
# EBCDIC) would change plain ASCII code. Latin-1 takes any byte, so comments in other code pages do no harm.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "latin-1", "gb18030", "cp932"),
)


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
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise InputError(f"{name} is not a text file. Save it as plain text, in UTF-8.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | Path, limit: int = SOURCE_LIMIT) -> str:
    """Read and decode a user's text file."""
    return decode(read_bytes(path, limit), path)
