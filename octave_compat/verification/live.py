"""A port that is a Python callable. It runs in a fork, so that a loop or a crash in it cannot harm the caller."""

import ast
import contextlib
import inspect
import os
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from octave_compat.exchange import Limit, Worker
from octave_compat.launcher import PlainLauncher
from octave_compat.verification.choice import Choice, Missing, misfit, targets_of
from octave_compat.verification.port import Port
from octave_compat.verification.python.layout import FLAT, Layout
from octave_compat.verification.python.script import Definition, Script
from octave_compat.verification.runners import PythonRunner
from octave_compat.verification.signature import Signature
from octave_compat.verification.worker import serve


class LivePort(Port):
    """The callable itself is what is checked. Its source, where there is one, serves only to try repairs."""

    def __init__(self, function: Callable[..., Any]):
        launcher = PlainLauncher()
        super().__init__({}, launcher)
        self._function = function
        home = os.getcwd()

        def main(room: Any) -> None:
            os.chdir(home)  # where the caller's own relative paths lead
            serve(room, function, _surroundings(function))

        self._python = Worker(
            launcher, lambda mailbox: launcher.fork(mailbox.room, partial(main, mailbox.room))
        )

    def find(self, signature: Signature, limit: Limit) -> list[Choice]:
        name = getattr(self._function, "__name__", "")
        name = name if name.isidentifier() else "port"
        script = _script(self._function)
        parameters = _parameters(self._function)
        targets = targets_of(script.name, Definition(name, 0, parameters, ast.Pass()), signature)
        if not targets and parameters:
            raise Missing(misfit(name, ast.unparse(parameters), signature))
        scripts = {script.name: script} if script.text else {}
        layout = Layout(FLAT * len(signature.parameters))
        live = [(target._replace(live=True),) for target in targets]
        return [
            Choice(
                (),
                (),
                "",
                [PythonRunner(self._python, scripts, each, signature, limit, layout) for each in live],
            )
        ]


def _parameters(function: Callable[..., Any]) -> ast.arguments | None:
    try:
        given = inspect.signature(function).parameters.values()
    except (ValueError, TypeError):
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in given
    ]
    return ast.parse(f"lambda {str(inspect.Signature(bare))[1:-1]}: 0", mode="eval").body.args  # type: ignore[attr-defined]


def _surroundings(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals and enclosing variables that it sees."""
    if not inspect.isfunction(function):
        return {}
    with contextlib.suppress(ValueError):
        return {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
    return dict(function.__globals__)


def _script(function: Callable[..., Any]) -> Script:
    """The function and its helpers from the same file, each on its own lines, and the small constants they use."""
    if (
        not inspect.isfunction(function)
        or function.__name__ == "<lambda>"
        or hasattr(function, "__wrapped__")
    ):
        return Script("", "")
    file, around = function.__code__.co_filename, _surroundings(function)
    lines: dict[int, str] = {}
    constants: dict[str, float] = {}
    pending, seen = [function], set()
    while pending:
        seen.add(current := pending.pop())
        try:
            source, first = inspect.getsourcelines(current)
            text = textwrap.dedent("".join(source))
            used = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
        except (OSError, SyntaxError):
            return Script("", "")
        lines |= enumerate(text.splitlines(), first)
        for name in sorted(used & around.keys()):
            value = around[name]
            if type(value) is float and 0 < value < 1:
                constants[name] = value
            elif inspect.isfunction(value) and value.__name__ == name and value not in seen:
                pending += [value] if value.__code__.co_filename == file else []
    body = [lines.get(number, "") for number in range(1, max(lines) + 1)]
    return Script.read(
        file, "\n".join([*body, *(f"{name} = {value!r}" for name, value in constants.items())])
    )
