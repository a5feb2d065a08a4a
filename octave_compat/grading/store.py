"""The results folder: the cases and marks so far, and which of its files are still as we wrote them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from octave_compat.errors import InputError
from octave_compat.grading.records import Result

FORMAT = 1
DATABASE = "state.sqlite"

# An exclusive lock keeps a second run out, and lets the journal work on a network drive.
_SCHEMA = """
    pragma locking_mode = exclusive;
    pragma journal_mode = wal;
    pragma synchronous = normal;
    begin exclusive;
    create table if not exists schemes (source text primary key, scheme blob);
    create table if not exists results (work text primary key, result text);
    create table if not exists written (name text, hash text, primary key (name, hash));
    commit;
"""


@contextmanager
def open_store(folder: Path) -> Iterator["Store"]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder for the results.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds answers and marks
    path = folder / DATABASE
    try:
        with closing(sqlite3.connect(path, timeout=0.5, isolation_level=None)) as database:
            if database.execute("pragma user_version").fetchone()[0] not in (0, FORMAT):
                raise InputError(f"{path} is from another version of octave-compat. Give another --out.")
            database.executescript(f"{_SCHEMA} pragma user_version = {FORMAT};")
            yield Store(folder, database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another run is grading into {folder}. Wait, or give another --out.") from None
        raise InputError(f"Cannot use {path}: {error}. Check the disk, or give another --out.") from None


class Store:
    """Each change is one transaction or one rename, so the process may be killed at any moment."""

    def __init__(self, folder: Path, database: sqlite3.Connection):
        self.folder = folder
        self.edited: dict[str, str | None] = {}  # files left alone, and where their new version went, if any
        self._database = database
        self._current: set[str] = set()

    def scheme(self, source: str) -> bytes | None:
        row = self._database.execute("select scheme from schemes where source = ?", [source]).fetchone()
        return row[0] if row else None

    def keep_scheme(self, source: str, scheme: bytes) -> None:
        self._database.execute("replace into schemes values (?, ?)", [source, scheme])

    def result(self, work: str) -> Result | None:
        row = self._database.execute("select result from results where work = ?", [work]).fetchone()
        return Result.from_json(json.loads(row[0])) if row else None

    def keep_result(self, work: str, result: Result) -> None:
        self._database.execute("replace into results values (?, ?)", [work, json.dumps(result.to_json())])

    def write(self, name: str, pieces: Iterable[str]) -> None:
        """Write a file, unless someone else has: then a changed version goes beside theirs, as `x.new.csv`."""
        draft = self.folder / ".draft"
        with open(draft, "w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(pieces)
        content, target = _hash(draft), name
        while self._is_foreign(target):
            self._current.add(target)
            if content in self._versions(target):
                self.edited[name] = None if target == name else target
                draft.unlink()
                return
            target = self.edited[name] = str(Path(target).with_suffix(f".new{Path(name).suffix}"))
        self._current.add(target)
        self._put(draft, target, content)

    def remove_stale(self) -> None:
        """Delete the unedited files of earlier runs that this run has not written."""
        for (name,) in self._database.execute("select distinct name from written").fetchall():
            if name not in self._current and not self._is_foreign(name):
                (self.folder / name).unlink(missing_ok=True)
                self._database.execute("delete from written where name = ?", [name])

    def _put(self, draft: Path, name: str, content: str) -> None:
        path = self.folder / name
        if path.exists() and self._versions(name) == {content}:
            draft.unlink()
            return
        # Both versions count as ours until the rename is done.
        self._database.execute("insert or ignore into written values (?, ?)", [name, content])
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)
        self._database.execute("delete from written where name = ? and hash != ?", [name, content])

    def _versions(self, name: str) -> set[str]:
        return {row[0] for row in self._database.execute("select hash from written where name = ?", [name])}

    def _is_foreign(self, name: str) -> bool:
        path = self.folder / name
        return path.exists() and (not path.is_file() or _hash(path) not in self._versions(name))


def _hash(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
