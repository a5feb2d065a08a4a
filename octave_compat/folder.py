"""A user's files by relative name, on disk or in memory. Each is read only when it is needed."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from octave_compat.errors import InputError
from octave_compat.text import MEGABYTE, SOURCE_LIMIT, decode, read_bytes

NOTEBOOK_LIMIT = 64 * MEGABYTE  # plots are saved inside notebooks
DATA_LIMIT = 256 * MEGABYTE
FILE_COUNT_LIMIT = 20_000
_SKIPPED = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}


class Folder:
    """Names use `/`. `depth` is how many levels of subfolders of a folder on disk are listed."""

    def __init__(self, source: Path | Mapping[str, str | bytes], depth: int = 6):
        self._source, self._depth = source, depth
        self._texts: dict[str, str] = {}

    @cached_property
    def names(self) -> list[str]:
        if not isinstance(self._source, Path):
            return sorted(self._source)
        found: list[str] = []
        for top, folders, files in os.walk(self._source):
            parts = Path(top).relative_to(self._source).parts
            deeper = len(parts) < self._depth and len(found) < FILE_COUNT_LIMIT
            folders[:] = sorted(
                name for name in folders if deeper and name not in _SKIPPED and name[0] != "."
            )
            found += ("/".join([*parts, name]) for name in files if name[0] != ".")
        return sorted(found)

    def has(self, name: str) -> bool:
        """On disk, `name` may begin with `..`."""
        return (self._source / name).is_file() if isinstance(self._source, Path) else name in self._source

    def with_suffix(self, *suffixes: str) -> list[str]:
        return [name for name in self.names if name.lower().endswith(suffixes)]

    def data(self, name: str, limit: int = DATA_LIMIT) -> bytes:
        if isinstance(self._source, Path):
            return read_bytes(self._source / name, limit)
        content = self._source[name]
        if len(content) > limit:
            raise InputError(
                f"{name} is larger than {limit // MEGABYTE} MB, the limit for this kind of file."
            )
        return content.encode(errors="replace") if isinstance(content, str) else content

    def text(self, name: str) -> str:
        if name not in self._texts:
            limit = NOTEBOOK_LIMIT if name.lower().endswith(".ipynb") else SOURCE_LIMIT
            self._texts[name] = decode(self.data(name, limit), name)
        return self._texts[name]


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
