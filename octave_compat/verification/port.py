"""The code under test: its files, its child processes, and finding a function in it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from octave_compat.errors import InputError
from octave_compat.exchange import Limit, Worker
from octave_compat.folder import Folder
from octave_compat.octave import MFunction, OctaveProcess
from octave_compat.octave.outline import outline
from octave_compat.process import Launcher
from octave_compat.verification import names
from octave_compat.verification.python.imports import imported_files
from octave_compat.verification.python.layout import FLAT, Layout
from octave_compat.verification.python.script import Definition, Script
from octave_compat.verification.runners import OctaveRunner, PythonRunner, Runner, Target
from octave_compat.verification.signature import Signature
from octave_compat.verification.verdict import Cause

PYTHON, OCTAVE = (".py", ".ipynb"), (".m",)
_SPELLINGS = (names.EXACT, names.RESPELLED)
_ONLY_FUNCTION = 9  # the distance of a function that has another name, but is alone in the file given


class Missing(Exception):
    """The port has no such function, or none that can be called."""

    def __init__(self, cause: Cause):
        super().__init__(cause.text)
        self.cause = cause


class Choice(NamedTuple):
    """One function that may be the port, with a runner for each way to order its arguments."""

    rank: tuple[int, ...]
    identity: str  # equal for copies of one definition
    runners: Sequence[Runner]


class Port:
    """`files` is a folder, or contents by relative name. Functions are looked for in `within`, by default in
    all of it. `chosen` names the function, or one for each output. `wanted` has the names of all that will be
    looked for, so that `cost` is not taken for a missing `costMulti`."""

    def __init__(
        self,
        files: Folder | Mapping[str, str | bytes],
        launcher: Launcher,
        within: Sequence[str] | None = None,
        chosen: Sequence[str] = (),
        wanted: Sequence[str] = (),
    ):
        self.folder = files if isinstance(files, Folder) else Folder(files)
        self.within = self.folder.with_suffix(*PYTHON, *OCTAVE) if within is None else list(within)
        self._chosen, self._is_one_file, self._wanted = tuple(chosen), False, wanted
        self._python = Worker(launcher, lambda mailbox: launcher.python(mailbox.room))
        self._octave = OctaveProcess(launcher)
        self._scripts: dict[str, Script] = {}
        self._unread: dict[str, str] = {}

    @classmethod
    def of_file(cls, folder: Folder, file: str, launcher: Launcher, chosen: Sequence[str] = ()) -> Self:
        """A file that the user named, so its only function is the one that is meant."""
        port = cls(folder, launcher, [file], chosen)
        port._is_one_file = True
        return port

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._python.close()
        self._octave.close()

    def start(self) -> None:
        """Let the processes start while other work is done."""
        if self._files(PYTHON):
            self._python.start()
        if self._files(OCTAVE):
            self._octave.start()

    def _files(self, suffixes: tuple[str, ...]) -> list[str]:
        return [file for file in self.within if file.lower().endswith(suffixes)]

    def _text(self, file: str) -> str:
        try:
            return self.folder.text(file)
        except InputError as error:
            self._unread[file] = str(error)
            return ""

    def script(self, file: str) -> Script:
        if file not in self._scripts:
            try:
                self._scripts[file] = Script.read(file, self.folder.text(file))
            except InputError as error:
                self._unread[file], self._scripts[file] = str(error), Script(file, "")
        return self._scripts[file]

    def find(self, signature: Signature, limit: Limit) -> list[Choice]:
        """The functions whose names are nearest, the likeliest first. Raises `Missing`."""
        problems: list[tuple[int, Cause]] = []
        found = [
            *self._python_choices(signature, limit, problems),
            *self._octave_choices(signature, limit, problems),
        ]
        if not found:
            raise Missing(
                min(problems, key=lambda problem: problem[0])[1] if problems else self._absent(signature)
            )
        return _nearest(found)

    def has(self, name: str) -> bool:
        """Whether any function goes by this name, whatever its parameters."""
        return any(self._distance(Signature(name, (), ()), other, "") is not None for other in self._names())

    def _distance(self, signature: Signature, name: str, file: str) -> int | None:
        if self._chosen:
            return names.EXACT if name == self._chosen[0] else None
        distance = names.distance(signature.name, name, signature.outputs)
        if distance not in _SPELLINGS and any(
            names.distance(other, name) in _SPELLINGS for other in self._wanted
        ):
            return None
        is_home = self._is_one_file or names.distance(signature.name, PurePosixPath(file).stem) is not None
        if distance is None and file and is_home and self._names([file]) == [name]:
            return _ONLY_FUNCTION
        return distance

    def _names(self, files: Sequence[str] | None = None) -> list[str]:
        found: list[str] = []
        for file in self.within if files is None else files:
            if file.lower().endswith(OCTAVE):
                found += self._octave_names(file)
            else:
                script = self.script(file)
                found += [each.name for each in script.definitions if each.parameters]
                found += [each.name for each in script.unreadable if each.name]
        return list(dict.fromkeys(found))

    def _octave_names(self, file: str) -> list[str]:
        found = outline(self._text(file))
        local = [header.name for header in found.functions]
        return local if found.is_script or not local else [PurePosixPath(file).stem, *local]

    def _absent(self, signature: Signature) -> Cause:
        if self._unread:
            return Cause("unreadable", next(iter(self._unread.values())))
        wanted, known = self._chosen[0] if self._chosen else signature.name, self._names()
        there = f"The functions there are {', '.join(known[:20])}." if known else "There are no functions."
        return Cause("missing", f"No function {wanted} was found. {there}")

    def _python_choices(
        self, signature: Signature, limit: Limit, problems: list[tuple[int, Cause]]
    ) -> Iterator[Choice]:
        for script in map(self.script, self._files(PYTHON)):
            for definition in script.definitions:
                if (distance := self._distance(signature, definition.name, script.name)) is None:
                    continue
                others = [self._chosen_target(script, name, signature) for name in self._chosen[1:]]
                if targets := targets_of(script.name, definition, signature):
                    runners = [self._runner((target, *others), signature, limit) for target in targets]
                    yield Choice(
                        _rank(distance, script.name, definition, signature),
                        ast.dump(definition.node),
                        runners,
                    )
                elif definition.parameters:
                    problems.append(
                        (
                            distance,
                            misfit(
                                definition.name,
                                ast.unparse(definition.parameters),
                                signature,
                                *script.place(definition.line),
                            ),
                        )
                    )
            for broken in script.unreadable:
                if (
                    broken.name
                    and (distance := self._distance(signature, broken.name, script.name)) is not None
                ):
                    problems.append((distance, unreadable_cause(script, broken.name)))

    def _chosen_target(self, script: Script, name: str, signature: Signature) -> Target:
        for definition in reversed(script.definitions):
            if definition.name == name and (targets := targets_of(script.name, definition, signature)):
                return targets[0]
        raise Missing(
            Cause("missing", f"{script.name} has no function {name} that takes the arguments of {signature}.")
        )

    def _runner(self, targets: tuple[Target, ...], signature: Signature, limit: Limit) -> PythonRunner:
        scripts: dict[str, Script] = {}
        pending = [target.file for target in targets]
        others = [file for file in self.within if file.endswith(".py")]
        while pending:
            if (file := pending.pop()) not in scripts:
                scripts[file] = self.script(file)
                pending += imported_files(file, scripts[file].tree, self.folder.has, others)
        return PythonRunner(
            self._python, scripts, targets, signature, limit, Layout(FLAT * len(signature.parameters))
        )

    def companions(self, runner: PythonRunner, given: int) -> list[PythonRunner]:
        """`runner` joined with each function that may give its next output, such as a gradient of its own."""
        signature, home = runner.signature, runner.targets[0].file
        found = []
        for script in map(self.script, self._files(PYTHON)):
            for definition in script.definitions:
                distance = names.output_distance(signature.name, signature.outputs[given], definition.name)
                is_new = all(definition.name != target.name for target in runner.targets)
                if (
                    distance is not None
                    and is_new
                    and (targets := targets_of(script.name, definition, signature))
                ):
                    joined = self._runner((*runner.targets, targets[0]), signature, runner.limit)
                    is_unknown, _, has_spare, *_ = _rank(0, script.name, definition, signature)
                    rank = (is_unknown, script.name != home, distance, has_spare)
                    found.append(
                        Choice(rank, ast.dump(definition.node), [replace(joined, layout=runner.layout)])
                    )
        best = [choice for choice in _nearest(found) if choice.rank == min(other.rank for other in found)]
        return [each for choice in best for each in choice.runners if isinstance(each, PythonRunner)]

    def _octave_choices(
        self, signature: Signature, limit: Limit, problems: list[tuple[int, Cause]]
    ) -> Iterator[Choice]:
        files = self._files(OCTAVE)
        named = [file for file in files if PurePosixPath(file).stem == signature.name and not self._chosen]
        named = [file for file in named if signature.name in self._octave_names(file)]
        for file in named or [file for file in files if re.search(r"\bfunction\b", self._text(file))]:
            known = {name: self._distance(signature, name, "") for name in self._octave_names(file)}
            if self._is_one_file and not self._chosen and known and not outline(self._text(file)).is_script:
                known = {name: _ONLY_FUNCTION for name in list(known)[:1]} | {
                    name: d for name, d in known.items() if d is not None
                }
            near = [
                (distance, at, name)
                for at, (name, distance) in enumerate(known.items())
                if distance is not None
            ]
            if not near:
                continue
            distance, _, name = min(near)
            try:
                function = MFunction.find(self.folder, file, name)
            except InputError as error:
                problems.append((distance, Cause("unreadable", str(error))))
                continue
            count = len(signature.parameters)
            theirs = (
                [*function.parameters, *[""] * count]
                if "varargin" in function.parameters
                else function.parameters
            )
            orders = [
                order
                for order in names.argument_orders(signature.parameters, theirs, 0)
                if max(order, default=0) < max(count, 1)
            ]
            if len(theirs) < count:
                problems.append(
                    (
                        distance,
                        misfit(function.name, ", ".join(theirs), signature, file, function.header.line),
                    )
                )
                continue
            runners = [
                OctaveRunner(
                    self._octave, function, signature, tuple(order[at] for at in range(count)), limit
                )
                for order in orders or [{at: at for at in range(count)}]
            ]
            yield Choice(
                (False, distance, False, not function.is_primary), repr(function.program.files), runners
            )


def _nearest(choices: list[Choice]) -> list[Choice]:
    ranked = sorted(choices, key=lambda choice: choice.rank)
    unique: dict[str, Choice] = {}
    for choice in ranked:
        if choice.rank[:2] == ranked[0].rank[:2]:
            unique.setdefault(choice.identity, choice)
    return list(unique.values())


def _rank(distance: int, file: str, definition: Definition, signature: Signature) -> tuple[int, ...]:
    """A name that is only imported or aliased comes after any definition that is as near."""
    parameters = definition.parameters
    has_spare = bool(parameters and len(parameters.args) != len(signature.parameters))
    is_elsewhere = names.distance(signature.name, PurePosixPath(file).stem) is None
    return (
        parameters is None and isinstance(definition.node, ast.ImportFrom),
        distance,
        has_spare,
        is_elsewhere,
    )


def targets_of(file: str, definition: Definition, signature: Signature) -> list[Target]:
    """A target for each way in which the definition can take the arguments."""
    in_order = Target(file, definition.name, definition.line, tuple(range(len(signature.parameters))), {})
    parameters = definition.parameters
    if parameters is None or parameters.vararg:
        return [in_order]
    positional = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    theirs = positional + [each.arg for each in parameters.kwonlyargs]
    targets = []
    for order in names.argument_orders(
        signature.parameters, theirs, len(positional) - len(parameters.defaults)
    ):
        leading = next((at for at in range(len(positional)) if at not in order), len(positional))
        keywords = {theirs[at]: order[at] for at in sorted(order) if at >= leading}
        targets.append(
            in_order._replace(positions=tuple(order[at] for at in range(leading)), keywords=keywords)
        )
    return targets


def misfit(name: str, parameters: str, signature: Signature, file: str, line: int) -> Cause:
    text = f"{name} takes ({parameters}), but the reference is called as {signature}. Give it the same parameters."
    return Cause("parameters", text, file, line)


def unreadable_cause(script: Script, name: str) -> Cause:
    broken = next(each for each in script.unreadable if each.name == name)
    if broken.is_python_2:
        return Cause(
            "python-2", f"{name} is written in Python 2. Convert it to Python 3.", *script.place(broken.line)
        )
    return Cause("syntax", f"{name} has a syntax error: {broken.problem}.", *script.place(broken.line))
