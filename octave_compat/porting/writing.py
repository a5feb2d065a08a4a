"""The output folder: the ports with what must be said of them, the pytest file, and nobody's work lost."""

import ast
import hashlib
import json
import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from octave_compat.errors import InputError
from octave_compat.folder import write_files
from octave_compat.porting.report import Result

RECORD, FORMAT = ".octave-compat-port.json", 1

_TESTS = '''"""Checks each port against its original in GNU Octave. Run `pytest` here after an edit."""

from pathlib import Path

import pytest
from octave_compat.porting import Checker

HERE = Path(__file__).resolve().parent
ORIGINALS = HERE / {source!r}


@pytest.fixture(scope="module")
def checker():
    with Checker(ORIGINALS, HERE, timeout={timeout:g}) as opened:
        yield opened
'''


class Output:
    """A folder, and the record of what we wrote there. Only those files, unedited, are ever replaced."""

    def __init__(self, folder: Path, force: bool):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Give a folder for --out.")
        self.folder, self._force = folder, force
        try:
            record = json.loads((folder / RECORD).read_bytes())
            self._ours: dict[str, str] = dict(record["files"]) if record["format"] == FORMAT else {}
        except (OSError, ValueError, KeyError, TypeError):
            self._ours = {}

    def _on_disk(self, name: str) -> str | None:
        path = self.folder / name
        return _digest(path.read_bytes()) if path.exists() else None

    def require_free(self, names: Iterable[str], known: Mapping[str, bytes]) -> None:
        """`known` has the contents of those that are already settled."""
        taken = [
            name
            for name in [*names, *known]
            if self._on_disk(name) not in (None, self._ours.get(name), name in known and _digest(known[name]))
        ]
        if taken and not self._force:
            raise InputError(
                f"{self.folder} has your own or edited {', '.join(dict.fromkeys(taken))}. Nothing was written. "
                "Choose another --out, or replace them with --force."
            )

    def write(self, files: Mapping[str, bytes], stale: Iterable[str]) -> None:
        """`stale` files go, if they are ours: ports of files that are now refused."""
        self.require_free([], files)
        changed = {
            name: content for name, content in files.items() if self._on_disk(name) != _digest(content)
        }
        for name in stale:
            if name in self._ours and self._on_disk(name) == self._ours.pop(name):
                (self.folder / name).unlink()
        record = {
            "format": FORMAT,
            "files": self._ours | {name: _digest(data) for name, data in changed.items()},
        }
        write_files(self.folder, {**changed, RECORD: json.dumps(record, indent=2).encode()})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def with_assumption(text: str, assumption: str) -> str:
    """A module with one more paragraph in its docstring."""
    first = ast.parse(text).body[0]
    lines = text.split("\n")
    head, rest = "\n".join(lines[: first.end_lineno]), lines[first.end_lineno :]
    escaped = assumption.replace("\\", "\\\\").replace('"', '\\"')
    paragraph = textwrap.fill(escaped, 88, break_long_words=False, break_on_hyphens=False)
    return "\n".join([head.rpartition('"""')[0].rstrip(), "", paragraph, '"""', *rest])


def with_ending(text: str, function: str | None, draws: bool) -> str:
    """Let `python file.py` do what the file's name does in Octave: call a function that needs no arguments, and
    leave the plots open."""
    last = ["plt.show()"] * draws
    if function:
        header = next(node.args for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
        if len(header.defaults) < len(header.args) or header.vararg:
            return text
        last = ["", 'if __name__ == "__main__":', *(f"    {line}" for line in (f"{function}()", *last))]
    if draws:
        text = text.replace(
            "\nfrom octave_compat ", "\nfrom matplotlib import pyplot as plt\nfrom octave_compat ", 1
        )
    return "\n".join([text, *last, ""]) if last else text


def marked(text: str, result: Result) -> str:
    """An unverified file says so in its first line."""
    if result.verified:
        return text
    # Python would take `coding:` in a first line for the file's encoding.
    summary = re.sub(
        r"coding(?=[:=])", "coding ", "".join(c if c.isprintable() else " " for c in result.summary)
    )
    return f"# NOT VERIFIED, {summary}\n{text}"


def tests_name(source: Path) -> str:
    return f"test_port_{_identifier(source.resolve().name.removesuffix('.m'))}.py"


def _identifier(text: str) -> str:
    return re.sub(r"\W", "_", text, flags=re.ASCII)


def tests_text(
    source: Path,
    out: Path,
    timeout: float,
    results: Mapping[str, Result],
    variables: Mapping[str, Mapping[str, str]],
) -> str:
    parts = [_TESTS.format(source=os.path.relpath(source.resolve(), out.resolve()), timeout=timeout)]
    for file, result in results.items():
        if result.status == "refused":
            continue
        arguments = [repr(file)]
        arguments += [f"inputs={result.inputs!r}", f"cases={result.cases}"] if result.inputs else []
        arguments += [f"variables={dict(variables[file])!r}"] if variables.get(file) else []
        skip = f"@pytest.mark.skip(reason={result.summary!r})\n" if result.status == "not checked" else ""
        parts.append(
            f"{skip}def test_{_identifier(file[:-2])}(checker):\n    checker.require({', '.join(arguments)})\n"
        )
    return "\n\n".join(parts)
