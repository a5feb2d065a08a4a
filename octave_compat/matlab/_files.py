"""Printing, and reading and writing text files by MATLAB's file numbers."""

import io
import itertools
import re
import sys
from pathlib import Path
from typing import IO

import numpy as np

from octave_compat.text import read_text
from octave_compat.values import Value

from ._arrays import characters, flat, numbers, option, oriented, outputs, whole
from ._errors import MatlabError, Unsupported
from ._printf import _unescaped, sprintf

_open_files: dict[int, IO[str]] = {}

_FIELDS = {
    "d": r"\s*([-+]?\d+)",
    "f": r"\s*([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Inf|NaN))",
    "s": r"\s*(\S+)",
    "c": r"([\s\S])",
}


def _stream(number: Value) -> IO[str]:
    streams = {1: sys.stdout, 2: sys.stderr, **_open_files}
    if (key := whole(number, "a file number")) not in streams:
        raise MatlabError(f"invalid stream number = {key}")
    return streams[key]


def stdout() -> int:
    return 1


def stderr() -> int:
    return 2


def fprintf(first: Value, *arguments: Value) -> None:
    """Print as `sprintf` formats. The first argument may be a file number."""
    if isinstance(first, str):
        sys.stdout.write(sprintf(first, *arguments))
    else:
        _stream(first).write(sprintf(*arguments))


def printf(template: str, *arguments: Value) -> None:
    sys.stdout.write(sprintf(template, *arguments))


def puts(text: str) -> None:
    sys.stdout.write(text)


def fflush(file: Value = 1) -> None:
    _stream(file).flush()


def fopen(path: str, mode: str = "r", *, nargout: int = 1) -> Value:
    """A file number, or -1 and the reason."""
    mode = option("fopen", mode, ("r", "w", "a", "rt", "wt", "at"))[0]
    if not isinstance(path, str):
        raise Unsupported("fopen of a file number")
    try:
        if mode == "r":
            Path(path).open().close()
            stream: IO[str] = io.StringIO(read_text(Path(path)))
        else:
            stream = open(path, mode, encoding="utf-8")  # noqa: SIM115 (fclose closes it)
    except OSError as problem:
        return outputs("fopen", nargout, -1, problem.strerror)
    number = next(n for n in itertools.count(3) if n not in _open_files)
    _open_files[number] = stream
    return outputs("fopen", nargout, number, "")


def fclose(file: Value) -> int:
    for number in list(_open_files) if file == "all" else [file]:
        stream = _stream(number)
        if _open_files.pop(int(number), None):
            stream.close()
    return 0


def fgets(file: Value) -> Value:
    """The next line with its line end, or -1 at the end of the file."""
    return _stream(file).readline() or -1


def fgetl(file: Value) -> Value:
    """The next line without its line end, or -1 at the end of the file."""
    line = fgets(file)
    return line.removesuffix("\n") if isinstance(line, str) else line


def feof(file: Value) -> Value:
    stream = _stream(file)
    place = stream.tell()
    at_end = not stream.read(1)
    stream.seek(place)
    return np.bool_(at_end)


def fscanf(file: Value, template: str, count: Value = np.inf) -> Value:
    stream = _stream(file)
    if not isinstance(stream, io.StringIO):
        raise MatlabError("fscanf: the file is not open for reading")
    value, place = _scan(stream.getvalue(), stream.tell(), template, count)
    stream.seek(place)
    return value


def sscanf(text: str, template: str, count: Value = np.inf) -> Value:
    """Read up to `count` fields, repeating the template. It may hold %d, %f, %g, %e, %s and %c."""
    return _scan(text, 0, template, count)[0]


def _scan(text: str, place: int, template: str, count: Value) -> tuple[Value, int]:
    limits = flat(numbers(count))
    parts = [re.sub("%[eg]", "%f", part) for part in re.findall(r"%.?|[^%\s]+|\s+", _unescaped(template))]
    letters = {part[1:] for part in parts if part[0] == "%"}
    if limits.size != 1 or not letters or not letters <= _FIELDS.keys():
        raise Unsupported(f"scanning into a matrix, or with the template {template!r},")
    patterns = [_FIELDS[part[1]] if part[0] == "%" else rf"\s*{re.escape(part.strip())}" for part in parts]
    values: list[float] = []
    fields = 0
    for part, pattern in itertools.cycle(zip(parts, map(re.compile, patterns), strict=True)):
        if fields >= limits[0] or not (match := pattern.match(text, place)):
            break
        place = match.end()
        if part[0] == "%":
            values += map(ord, match[1]) if part in ("%s", "%c") else [float(match[1])]
            fields += 1
    a = np.array(values, dtype=float).reshape(-1, 1)
    return oriented(characters(a.T) if letters <= {"s", "c"} else a), place
