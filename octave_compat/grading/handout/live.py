"""Functions that exist only in a running notebook, as a submission.

Their source is put in one script, so that helpers, forbidden names and faults are found as in a file. It is run
in a fork of the notebook, among the notebook's own names.
"""

import ast
import inspect
import os
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from octave_compat.grading.records import Files, Mark
from octave_compat.launcher import PlainLauncher
from octave_compat.process import Child, Room
from octave_compat.verification.python.script import parse
from octave_compat.verification.worker import serve

FILE = "your_functions.py"
_OBJECTS = "octave_compat_objects"

Functions = Mapping[str, Callable[..., Any]]


class Live(PlainLauncher):
    """The launcher for its own `files`, which hold `functions` and the others in `namespace` that they call."""

    def __init__(self, functions: Functions, namespace: Mapping[str, Any]):
        super().__init__()
        self._namespace = dict(namespace)
        self._objects: dict[str, Any] = {}
        self._lines: list[tuple[str, int, str]] = []  # the function, the line's number in it, and its text
        self._given = functions
        for name, function in functions.items():
            self._add(name, function, namespace)

    def _add(self, name: str, function: Any, namespace: Mapping[str, Any]) -> None:
        if name in self._objects:
            return
        self._objects[name] = function
        source = _source(name, function, namespace) or f"{name} = {_OBJECTS}.{name}"
        for used in sorted({node.id for node in ast.walk(parse(source)) if isinstance(node, ast.Name)}):
            if used not in self._given and _is_own(namespace.get(used), namespace):
                self._add(used, namespace[used], namespace)
        self._lines += [(name, *line) for line in enumerate(source.split("\n"), 1)]

    @property
    def files(self) -> Files:
        return {FILE: "\n".join(text for *_, text in self._lines).encode()}

    def python(self, room: Room) -> Child:
        home = os.getcwd()

        def main() -> None:
            os.chdir(home)  # where the notebook's own relative paths lead
            serve(room, preset={**self._namespace, _OBJECTS: SimpleNamespace(**self._objects)})

        return self.fork(room, main)

    def located(self, mark: Mark) -> Mark:
        """The student has never seen our script, so its lines are given as those of the functions."""

        def place(match: re.Match[str]) -> str:
            name, number, _ = self._lines[min(int(match[1]), len(self._lines)) - 1]
            return f"{name}, line {number}"

        return replace(mark, detail=re.sub(rf"{re.escape(FILE)}, line (\d+)", place, mark.detail), file="")


def _is_own(value: Any, namespace: Mapping[str, Any]) -> bool:
    return inspect.isfunction(value) and value.__globals__ is namespace


def _source(name: str, function: Any, namespace: Mapping[str, Any]) -> str:
    """The statement that makes this same function again under `name`, or nothing if there is none."""
    if not _is_own(function, namespace) or function.__closure__ or hasattr(function, "__wrapped__"):
        return ""
    if (original := function.__name__) != name and namespace.get(original) is function:
        return f"{name} = {original}"
    try:
        text = textwrap.dedent(inspect.getsource(function)).rstrip()
        [statement] = parse(text).body
    except (OSError, SyntaxError, ValueError):
        return ""
    match statement:
        case ast.FunctionDef(name=bound, args=parameters, decorator_list=[]):
            pass
        case ast.Assign(targets=[ast.Name(id=bound)], value=ast.Lambda(args=parameters)):
            pass
        case _:
            return ""
    # A default was worked out when the cell ran, from names that may have changed since.
    defaults = [
        node
        for default in (*parameters.defaults, *parameters.kw_defaults)
        if default
        for node in ast.walk(default)
    ]
    return text if bound == name and not any(isinstance(node, ast.Name) for node in defaults) else ""
