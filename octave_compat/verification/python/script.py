"""Read a script or notebook as far as it can be read, without running any of it."""

import ast
import json
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from octave_compat.errors import InputError

UNREADABLE_LIMIT = 200  # statements in one file or cell
_TOP_LEVEL = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_PYTHON_2 = re.compile(r"\s*(?:print|exec)\s+[^\s(=]|\s*except\s+\w+\s*,\s*\w+\s*:|.*<>")
_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?[%!][%A-Za-z].*$", re.MULTILINE)


@dataclass(frozen=True)
class Unreadable:
    """A top-level statement that is not Python 3. `name` is the function that it defines, if any."""

    name: str
    line: int
    problem: str
    is_python_2: bool


@dataclass(frozen=True)
class Definition:
    """Something callable. `parameters` is `None` where the source does not show them."""

    name: str
    line: int
    parameters: ast.arguments | None
    node: ast.stmt

    @property
    def identity(self) -> str:
        """Equal for copies that differ only in layout, comments and help text."""
        if not isinstance(self.node, ast.FunctionDef):
            return ast.dump(self.node)
        body = self.node.body[ast.get_docstring(self.node) is not None :]
        return "".join(map(ast.dump, [self.node.args, *self.node.decorator_list, *body]))


@dataclass
class Script:
    """`text` always parses: what could not be read is blank, so that lines keep their numbers."""

    name: str
    text: str
    unreadable: list[Unreadable] = field(default_factory=list)
    cells: list[tuple[int, int]] = field(default_factory=list)  # each code cell's first line, and its number

    @classmethod
    def read(cls, name: str, text: str) -> "Script":
        is_notebook = name.lower().endswith(".ipynb")
        script = cls(name, "")
        pieces, line = [], 1
        for number, source in _cells(name, text) if is_notebook else [(0, text)]:
            pieces.append(_readable(source, line - 1, script.unreadable))
            if is_notebook:
                script.cells.append((line, number))
            line += source.count("\n") + 1
        script.text = "\n".join(pieces)
        return script

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int) -> int:
        """The place in `text` of one of `ast`'s positions, whose columns count bytes."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode(errors="ignore"))

    def place(self, line: int) -> tuple[str, int]:
        """The file or cell that a line of `text` is in, and its line there."""
        if not self.cells:
            return self.name, line
        first, number = self.cells[max(0, bisect_right(self.cells, (line, 1 << 30)) - 1)]
        return f"{self.name}, cell {number}", line - first + 1

    @cached_property
    def definitions(self) -> list[Definition]:
        """A later definition replaces an earlier one, unless it takes another number of parameters."""
        found: dict[tuple[str, int], Definition] = {}
        for definition in _definitions(self.tree.body):
            if definition.parameters:
                found[definition.name, len(definition.parameters.args)] = definition
            elif all(name != definition.name or size < 0 for name, size in found):
                found[definition.name, -1] = definition
        return list(found.values())


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # of odd escapes in strings
        return ast.parse(text)


def _cells(name: str, text: str) -> Iterator[tuple[int, str]]:
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] == "code":
                yield number, "".join(cell.get("source", cell.get("input", ""))).replace("\r\n", "\n")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{name} is not a Jupyter notebook, or is damaged. Open it and save it again."
        ) from None


def _readable(source: str, lines_before: int, unreadable: list[Unreadable]) -> str:
    lines = source.replace("\0", " ").encode(errors="replace").decode().split("\n")
    for _ in range(UNREADABLE_LIMIT):
        try:
            parse(text := "\n".join(lines))
            return text
        except SyntaxError as error:
            at, problem = min(max(error.lineno or 1, 1), len(lines)) - 1, error.msg
        except (RecursionError, MemoryError):
            unreadable.append(Unreadable("", lines_before + 1, "the code is nested too deeply", False))
            break
        if _MAGIC.match(lines[at]):
            is_pylab = lines[at].startswith("%pylab")
            lines[at] = "from pylab import *" if is_pylab else _MAGIC.sub(r"\1pass", lines[at])
            continue
        if unfinished := re.search(r"expected an indented block after .* on line (\d+)", problem):
            at = int(unfinished[1]) - 1
        first = next((k for k in range(at, -1, -1) if _TOP_LEVEL.match(lines[k])), 0)
        last = next((k for k in range(at + 1, len(lines)) if _TOP_LEVEL.match(lines[k])), len(lines))
        defined = re.match(r"def\s+(\w+)|(\w+)\s*=", lines[first].lstrip())
        name = (defined[1] or defined[2]) if defined else ""
        is_python_2 = bool(_PYTHON_2.match(lines[at])) or "Missing parentheses in call" in problem
        unreadable.append(Unreadable(name, lines_before + at + 1, problem, is_python_2))
        while first and lines[first - 1].startswith("@"):
            first -= 1
        lines[first:last] = [""] * (last - first)
    return "\n" * (len(lines) - 1)


def _definitions(body: list[ast.stmt]) -> Iterator[Definition]:
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield Definition(node.name, node.lineno, node.args, node)
        elif isinstance(node, ast.If | ast.Try):
            yield from _definitions(node.body + node.orelse)
        elif isinstance(node, ast.ImportFrom):
            yield from (
                Definition(alias.asname or alias.name, node.lineno, None, node) for alias in node.names
            )
        elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            if isinstance(node.value, ast.Lambda):
                yield Definition(target.id, node.lineno, node.value.args, node)
            elif may_be_function(node.value):
                yield Definition(target.id, node.lineno, None, node)


def may_be_function(value: ast.expr) -> bool:
    """Whether an expression names or wraps a function, as `expit` and `np.vectorize(f)` do."""
    if isinstance(value, ast.Call):
        wrappers = r"vectorize|frompyfunc|partial|jit|cache|lambdify|^make_"
        return bool(re.search(wrappers, getattr(value.func, "attr", None) or getattr(value.func, "id", "")))
    return isinstance(value, ast.Name | ast.Attribute | ast.Lambda)
