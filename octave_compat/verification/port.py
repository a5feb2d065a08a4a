"""The code under test: its child processes, and finding a function in it."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Self

from octave_compat.errors import InputError
from octave_compat.exchange import Limit, Worker
from octave_compat.folder import Folder
from octave_compat.octave import MFunction, OctaveProcess
from octave_compat.octave.outline import outline
from octave_compat.process import Launcher
from octave_compat.verification import names
from octave_compat.verification.choice import (
    Choice,
    Missing,
    misfit,
    nearest,
    preferred,
    targets_of,
    unreadable_cause,
)
from octave_compat.verification.python.layout import FLAT, Layout
from octave_compat.verification.python.script import Definition, Script
from octave_compat.verification.runners import OctaveRunner, PythonRunner, Runner, Target
from octave_compat.verification.signature import Signature
from octave_compat.verification.sources import Sources
from octave_compat.verification.verdict import Cause

_SPELLINGS = (names.EXACT, names.RESPELLED)
_ONLY_FUNCTION = 9  # the distance of a function that has another name, but is alone in the file meant

Found = Iterator[Choice | tuple[int, Cause]]  # or the distance of a function that cannot be called, and why


class Port:
    """`files` is a folder, or contents by relative name. Functions are looked for in `within`, by default in
    all of it. `chosen` names the function, or one for each output. `wanted` has the names of all that will be
    looked for, so that `cost` is not taken for a missing `costMulti`. `octave` is an unused process to take over."""

    def __init__(
        self,
        files: Folder | Mapping[str, str | bytes],
        launcher: Launcher,
        within: Sequence[str] | None = None,
        chosen: Sequence[str] = (),
        wanted: Sequence[str] = (),
        octave: OctaveProcess | None = None,
    ):
        folder = files if isinstance(files, Folder) else Folder(files)
        self.sources = Sources(folder, folder.names if within is None else within)
        self._chosen, self._is_one_file, self._wanted = tuple(chosen), False, wanted
        self._python = Worker(launcher, lambda mailbox: launcher.python(mailbox.room))
        self._octave = octave or OctaveProcess(launcher)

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
        if self.sources.python:
            self._python.start()
        if self.sources.octave:
            self._octave.start()

    def has(self, name: str) -> bool:
        """Whether any function goes by this name, whatever its parameters."""
        files = self.sources.python + self.sources.octave
        imported = [
            each.name for file in self.sources.python for each in self.sources.script(file).definitions
        ]
        known = [*self.sources.names(), *imported, *(PurePosixPath(file).stem for file in files)]
        return any(names.distance(name, other, ("", "gradient")) is not None for other in known)

    def find(self, signature: Signature, limit: Limit) -> list[Choice]:
        """The functions whose names are nearest, the likeliest first. Raises `Missing`."""
        found = [each for file in self.sources.python for each in self._in_script(file, signature, limit)]
        own = [file for file in self.sources.octave if PurePosixPath(file).stem == signature.name]
        own = [file for file in own if signature.name in self.sources.names_in(file) and not self._chosen]
        found += [
            each for file in own or self.sources.octave for each in self._in_m_file(file, signature, limit)
        ]
        choices = nearest([each for each in found if isinstance(each, Choice)])
        problems = [each for each in found if not isinstance(each, Choice)]
        if choices and not (problems and choices[0].nearness[0]):  # or it imports the one that does not fit
            return choices
        raise Missing(min(problems)[1] if problems else self._absent(signature))

    def _absent(self, signature: Signature) -> Cause:
        if self.sources.unread:
            return Cause("unreadable", next(iter(self.sources.unread.values())))
        wanted, known = self._chosen[0] if self._chosen else signature.name, self.sources.names()
        there = f"The functions there are {', '.join(known[:20])}." if known else "There are no functions."
        return Cause("missing", f"No function {wanted} was found. {there}")

    def _distance(self, signature: Signature, name: str, file: str) -> int | None:
        if self._chosen:
            return names.EXACT if name == self._chosen[0] else None
        distance = names.distance(signature.name, name, signature.outputs)
        if distance not in _SPELLINGS and any(
            names.distance(own, name) in _SPELLINGS for own in self._wanted
        ):
            return None
        if distance is None and (self._is_one_file or _is_named_for(file, signature)):
            known = self.sources.names_in(file)
            is_function_file = file in self.sources.octave and not outline(self.sources.text(file)).is_script
            return _ONLY_FUNCTION if (known[:1] if is_function_file else known) == [name] else None
        return distance

    def _in_script(self, file: str, signature: Signature, limit: Limit) -> Found:
        script = self.sources.script(file)
        for definition in script.definitions:
            if (distance := self._distance(signature, definition.name, file)) is None:
                continue
            others = [_chosen_target(script, name, signature) for name in self._chosen[1:]]
            if targets := targets_of(file, definition, signature):
                runners = [self._runner((target, *others), signature, limit) for target in targets]
                yield _choice(distance, not _is_named_for(file, signature), definition, runners)
            elif definition.parameters:
                given = ast.unparse(definition.parameters)
                yield distance, misfit(definition.name, given, signature, script.place(definition.line))
        for broken in script.unreadable:
            if broken.name and (distance := self._distance(signature, broken.name, file)) is not None:
                yield distance, unreadable_cause(script, broken.name)

    def _runner(self, targets: tuple[Target, ...], signature: Signature, limit: Limit) -> PythonRunner:
        scripts = self.sources.with_imports(target.file for target in targets)
        return PythonRunner(
            self._python, scripts, targets, signature, limit, Layout(FLAT * len(signature.parameters))
        )

    def companions(self, runner: PythonRunner, given: int) -> list[Runner]:
        """`runner` joined with each function that may give its next output, such as a gradient of its own."""
        signature, taken = runner.signature, [target.name for target in runner.targets]
        found = []
        for file in self.sources.python:
            for definition in self.sources.script(file).definitions:
                distance = names.output_distance(signature.name, signature.outputs[given], definition.name)
                if distance is None or definition.name in taken:
                    continue
                is_elsewhere = file != runner.targets[0].file
                for target in targets_of(file, definition, signature)[:1]:
                    joined = self._runner((*runner.targets, target), signature, runner.limit)
                    found.append(
                        _choice(distance + _ONLY_FUNCTION * is_elsewhere, False, definition, [joined])
                    )
        return [choice.runners[0] for choice in preferred(nearest(found))]

    def _in_m_file(self, file: str, signature: Signature, limit: Limit) -> Found:
        distances = {name: self._distance(signature, name, file) for name in self.sources.names_in(file)}
        near = {name: distance for name, distance in distances.items() if distance is not None}
        if not near:
            return
        name = min(near, key=near.__getitem__)
        try:
            function = MFunction.find(self.sources.folder, file, name)
        except InputError as error:
            yield near[name], Cause("unreadable", str(error))
            return
        count = len(signature.parameters)
        theirs = [*function.parameters, *[""] * count * ("varargin" in function.parameters)]
        if len(theirs) < count:
            yield near[name], misfit(name, ", ".join(theirs), signature, (file, function.header.line))
            return
        ways = names.argument_orders(signature.parameters, theirs[:count], count)
        orders = [tuple(way[at] for at in range(count)) for way in ways]
        runners = [OctaveRunner(self._octave, function, signature, order, limit) for order in orders]
        yield Choice(
            (False, near[name]), (False, not function.is_primary), repr(function.program.files), runners
        )


def _is_named_for(file: str, signature: Signature) -> bool:
    return names.distance(signature.name, PurePosixPath(file).stem) is not None


def _choice(
    distance: int, is_elsewhere: bool, definition: Definition, runners: Sequence[PythonRunner]
) -> Choice:
    """A name that is only imported comes after any definition, and one with spare parameters after its like."""
    parameters = definition.parameters
    has_spare = bool(parameters and len(parameters.args) != len(runners[0].signature.parameters))
    is_imported = isinstance(definition.node, ast.ImportFrom)
    return Choice((is_imported, distance), (has_spare, is_elsewhere), definition.identity, runners)


def _chosen_target(script: Script, name: str, signature: Signature) -> Target:
    for definition in reversed(script.definitions):
        if definition.name == name and (targets := targets_of(script.name, definition, signature)):
            return targets[0]
    raise Missing(
        Cause("missing", f"{script.name} has no function {name} with the parameters of {signature}.")
    )
