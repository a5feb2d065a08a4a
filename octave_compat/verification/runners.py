"""One function of a port, ready to be called. Both languages have the same methods."""

import ast
import json
import keyword
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from octave_compat.exchange import Limit, Worker
from octave_compat.octave import MFunction, OctaveProcess
from octave_compat.octave.outline import code_of
from octave_compat.values import Arguments, Handle, Outcome
from octave_compat.verification import octave_repairs
from octave_compat.verification.display import octave_literal, python_literal
from octave_compat.verification.python import repairs as python_repairs
from octave_compat.verification.python.layout import Layout, prepare
from octave_compat.verification.python.script import Script
from octave_compat.verification.python.statements import Module
from octave_compat.verification.repair import Site
from octave_compat.verification.shake import shake_octave, shake_python
from octave_compat.verification.signature import Signature

SNIPPET_LIMIT = 400  # elements


@dataclass(frozen=True)
class OctaveRunner:
    """`order` has, for each of the function's parameters, the position of its argument in a case."""

    process: OctaveProcess
    function: MFunction
    signature: Signature
    order: tuple[int, ...]
    limit: Limit

    @property
    def label(self) -> str:
        return (
            self.function.file if self.function.is_primary else f"{self.function.file}::{self.function.name}"
        )

    @property
    def texts(self) -> Mapping[str, str]:
        return self.function.program.files

    @property
    def code(self) -> str:
        return "\n".join(map(code_of, self.texts.values()))

    @property
    def notes(self) -> list[str]:
        return [*self.function.program.notes, *_order_note(self.signature, self.order)]

    def run(self, cases: Sequence[Arguments], shake: int = 0) -> list[Outcome]:
        ordered = [tuple(case[at] for at in self.order) for case in cases]
        function = self._shaken if shake else self.function
        return self.process.call(function, ordered, len(self.signature.outputs), self.limit, shake)

    @cached_property
    def _shaken(self) -> MFunction:
        return self.function.edited({name: shake_octave(text) for name, text in self.texts.items()})

    def edited(self, texts: Mapping[str, str]) -> Self:
        return replace(self, function=self.function.edited(texts))

    def sites(self) -> Iterator[Site]:
        for name, text in self.texts.items():
            yield from octave_repairs.sites(name, text)

    def place(self, file: str, line: int) -> tuple[str, int]:
        return file, line

    def snippet(self, case: Arguments) -> str:
        names = self.signature.parameters
        lines = [
            f"{name} = {octave_literal(value, SNIPPET_LIMIT)};"
            for name, value in zip(names, case, strict=True)
        ]
        call = f"{self.function.name}({', '.join(names[at] for at in self.order)})"
        return "\n".join([*lines, f"[{', '.join(self.signature.outputs)}] = {call}"])


class Target(NamedTuple):
    """A Python function, and which arguments of a case it gets. A `live` one is an object, and is not loaded."""

    file: str
    name: str
    line: int
    positions: tuple[int, ...]
    keywords: dict[str, int]
    live: bool = False


@dataclass(frozen=True)
class PythonRunner:
    """The outputs of the `targets` are joined, in order. `changes` replace the text of some scripts."""

    worker: Worker
    scripts: Mapping[str, Script]
    targets: tuple[Target, ...]
    signature: Signature
    limit: Limit
    layout: Layout
    changes: Mapping[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        first = self.targets[0].file
        names = [
            target.name if target.file == first else f"{target.file}::{target.name}"
            for target in self.targets
        ]
        return ",".join(names) if self.targets[0].live else f"{first}::{','.join(names)}"

    @property
    def texts(self) -> Mapping[str, str]:
        return {name: script.text for name, script in self.scripts.items()} | dict(self.changes)

    @property
    def code(self) -> str:
        return "\n".join(ast.unparse(node) for used in self.statements.values() for node in used)

    @property
    def notes(self) -> list[str]:
        target = self.targets[0]
        notes = _order_note(self.signature, (*target.positions, *target.keywords.values()))
        script = self.scripts.get(target.file)
        if script and script.unreadable:
            first = script.unreadable[0]
            what = "is Python 2" if first.is_python_2 else f"has a syntax error ({first.problem})"
            notes.append(
                "{}, line {} {}. The function itself could be read, and ran as Python 3.".format(
                    *script.place(first.line), what
                )
            )
        return notes

    def run(
        self, cases: Sequence[Arguments], shake: int = 0, layouts: Sequence[Layout] = ()
    ) -> list[Outcome]:
        """With `layouts`, every case is run in each of them in turn."""
        runner = self._shaken if shake else self
        plan = {
            "signature": asdict(self.signature),
            "targets": [target._asdict() for target in runner.targets],
            "layouts": layouts or [self.layout],
            "shake": shake,
        }
        job = {"plan": json.dumps(plan), "outputs": len(self.signature.outputs)}
        files = {"program.json": json.dumps(runner.texts)}
        return self.worker.run(files, job, list(cases) * max(len(layouts), 1), self.limit)

    @cached_property
    def _shaken(self) -> "PythonRunner":
        scripts = self.scripts
        return self.edited(
            {
                name: shake_python(scripts[name].text, used, scripts[name].offset)
                for name, used in self.statements.items()
            }
        )

    def edited(self, texts: Mapping[str, str]) -> Self:
        targets = tuple(
            target._replace(live=target.live and target.file not in texts) for target in self.targets
        )
        return replace(self, targets=targets, changes=texts)

    @cached_property
    def statements(self) -> dict[str, list[ast.stmt]]:
        """The top-level statements that the targets reach, in each file."""
        modules = {name: Module(script.tree, name) for name, script in self.scripts.items()}
        own = {target.file for target in self.targets}
        reached = {
            (target.file, statement)
            for target in self.targets
            if target.file in modules
            for statement in modules[target.file].needed([target.name], target.line)
        }
        while True:
            names = set().union(*(statement.names for _, statement in reached))
            more = {
                (file, statement)
                for file in modules.keys() - own
                for statement in modules[file].needed(names)
            }
            if more <= reached:
                break
            reached |= more
        found: dict[str, list[ast.stmt]] = {}
        for file, statement in sorted(
            reached, key=lambda pair: (pair[0] not in own, pair[0], pair[1].node.lineno)
        ):
            found.setdefault(file, []).append(statement.node)
        return found

    def sites(self) -> Iterator[Site]:
        for name, used in self.statements.items():
            yield from python_repairs.sites(self.scripts[name], used)

    def place(self, file: str, line: int) -> tuple[str, int]:
        return self.scripts[file].place(line) if file in self.scripts else (file, line)

    def snippet(self, case: Arguments) -> str:
        names = [f"{name}_" if keyword.iskeyword(name) else name for name in self.signature.parameters]
        parts = zip(case, self.signature.forms, self.layout.vectors, strict=True)
        values = [prepare(*part, self.layout, lambda handle: handle) for part in parts]
        lines = [f"{name} = {python_literal(value)}" for name, value in zip(names, values, strict=True)]
        if any(isinstance(value, Handle) for value in values):
            lines[:0] = [
                "from octave_compat.translate import translate_handle",
                "from octave_compat.values import Handle",
            ]
        for target in self.targets:
            given = [
                *(names[at] for at in target.positions),
                *(f"{name}={names[at]}" for name, at in target.keywords.items()),
            ]
            lines.append(f"print({target.name}({', '.join(given)}))")
        return "\n".join(["import numpy as np", *lines])


Runner = OctaveRunner | PythonRunner


def _order_note(signature: Signature, order: Sequence[int]) -> list[str]:
    if list(order) == sorted(order):
        return []
    return [
        f"The arguments were matched by name, and passed as ({', '.join(signature.parameters[at] for at in order)})."
    ]
