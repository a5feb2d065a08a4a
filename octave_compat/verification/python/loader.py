"""Run a port's definitions and the constants that they use, and none of its top-level work."""

import builtins
import posixpath
from collections.abc import Mapping, Sequence
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

from octave_compat.verification.python import imports
from octave_compat.verification.python.script import parse
from octave_compat.verification.python.statements import Module, Statement, work_among


class Loader:
    """Loads from `files`, in memory. `preset` has the names that every module starts with.

    `absent` says why a name is missing: the kind of reason, and a sentence.
    """

    def __init__(self, files: Mapping[str, str], preset: Mapping[str, Any]):
        self.files, self._preset = files, preset
        self.absent: dict[str, tuple[str, str]] = {}
        self._modules: dict[str, Module] = {}
        self._namespaces: dict[tuple[str, str, int], dict[str, Any]] = {}

    def load(self, file: str, name: str, line: int = 0) -> Any:
        """Raises `NameError` if the file, run this far, has no such name."""
        if (file, name, line) not in self._namespaces:
            if file not in self._modules:
                self._modules[file] = Module(parse(self.files[file]), file)
            statements = self._modules[file].needed([name], line)
            wanted = {name}.union(*(statement.reads for statement in statements))
            importer = partial(self._import, file, wanted)
            namespace = self._namespaces[file, name, line] = {
                **self._preset,
                "__name__": "builtins",  # dataclasses look their module up
                "__file__": file,
                "__builtins__": {**vars(builtins), "__import__": importer},
            }
            work = work_among(statements)
            for statement in statements:
                self._run(statement, statement in work, namespace)
        try:
            return self._namespaces[file, name, line][name]
        except KeyError:
            raise NameError(f"{file} has no {name}", name=name) from None

    def _run(self, statement: Statement, is_work: bool, namespace: dict[str, Any]) -> None:
        reason = (
            "global",
            "is a global that the script's own run sets, from its data. Pass it in, or work it out from the arguments",
        )
        if not is_work:
            try:
                exec(statement.code, namespace)
                return
            except (Exception, SystemExit) as error:
                if isinstance(error, NameError) and error.name in self.absent:
                    reason = self.absent[error.name]
                elif isinstance(error, ModuleNotFoundError):
                    reason = (
                        "import",
                        f"needs the module {error.name}, which is not installed or not among the files",
                    )
                else:
                    reason = ("error", f"could not be defined: {type(error).__name__}: {error}")
        for name in statement.binds | statement.changes:
            if not callable(namespace.get(name)) and not isinstance(namespace.get(name), ModuleType):
                namespace.pop(name, None)
                self.absent[name] = reason
        if statement.is_star:
            self.absent["*"] = reason

    def exists(self, stem: str) -> bool:
        prefix = "" if stem == "." else f"{stem}/"
        return any(file == f"{stem}.py" or file.startswith(prefix) for file in self.files)

    def _import(
        self,
        file: str,
        wanted: set[str],
        name: str,
        _: Any = None,
        __: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        first, *others = imports.stems(file, name, level)
        stem: str | None = first
        if not level and not any(path in self.files for path in imports.module_files(first)):
            try:
                return builtins.__import__(name, {}, {}, fromlist, 0)
            except ModuleNotFoundError:
                found = imports.elsewhere(name, list(self.files))
                stem = next(filter(self.exists, [first, *others]), found and found.removesuffix(".py"))
                if stem is None:
                    raise
        assert stem
        module: Any = _OwnModule(self, stem)
        if fromlist == ("*",):
            return SimpleNamespace(
                **{name: getattr(module, name) for name in sorted(wanted) if hasattr(module, name)}
            )
        for part in reversed(name.split(".")[1:] if not fromlist else []):
            stem = posixpath.dirname(stem) or "."
            package = _OwnModule(self, stem)
            setattr(package, part, module)
            module = package
        return module


class _OwnModule(ModuleType):
    """One of the user's modules. Each name in it is loaded when it is first used."""

    def __init__(self, loader: Loader, stem: str):
        super().__init__(posixpath.basename(stem))
        self.__loader, self.__stem = loader, stem

    def __getattr__(self, name: str) -> Any:
        loader, stem = self.__loader, self.__stem
        file = next(
            (file for file in map(posixpath.normpath, imports.module_files(stem)) if file in loader.files),
            None,
        )
        if file and not name.startswith("__"):
            try:
                return loader.load(file, name)
            except NameError:
                pass
        if loader.exists(inner := posixpath.normpath(f"{stem}/{name}")):
            return _OwnModule(loader, inner)
        raise AttributeError(f"module {self.__name__} has no {name}")
