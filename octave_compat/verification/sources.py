"""The files of a port, read as far as they can be, and the names of the functions in them."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from octave_compat.errors import InputError
from octave_compat.folder import Folder
from octave_compat.octave.outline import outline
from octave_compat.verification.python.imports import imported_files
from octave_compat.verification.python.script import Script

PYTHON, OCTAVE = (".py", ".ipynb"), (".m",)


class Sources:
    """Functions are looked for in the files `within`. `unread` says why each unreadable one was passed over."""

    def __init__(self, folder: Folder, within: Sequence[str]):
        self.folder = folder
        self.python = [file for file in within if file.lower().endswith(PYTHON)]
        self.octave = [file for file in within if file.lower().endswith(OCTAVE)]
        self.unread: dict[str, str] = {}
        self._scripts: dict[str, Script] = {}

    def text(self, file: str) -> str:
        try:
            return self.folder.text(file)
        except InputError as error:
            self.unread[file] = str(error)
            return ""

    def script(self, file: str) -> Script:
        if file not in self._scripts:
            try:
                self._scripts[file] = Script.read(file, self.folder.text(file))
            except InputError as error:
                self.unread[file], self._scripts[file] = str(error), Script(file, "")
        return self._scripts[file]

    def with_imports(self, files: Iterable[str]) -> dict[str, Script]:
        scripts: dict[str, Script] = {}
        pending = list(files)
        while pending:
            if (file := pending.pop()) not in scripts:
                scripts[file] = self.script(file)
                pending += imported_files(file, scripts[file].tree, self.folder.has, self.python)
        return scripts

    def names_in(self, file: str) -> list[str]:
        """A function file's own name comes first, as Octave calls it by that."""
        if file.lower().endswith(OCTAVE):
            found = outline(self.text(file))
            names = [header.name for header in found.functions]
            names = names if found.is_script or not names else [PurePosixPath(file).stem, *names]
        else:
            script = self.script(file)
            names = [each.name for each in script.definitions if each.parameters]
            names += [each.name for each in script.unreadable if each.name]
        return list(dict.fromkeys(names))

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for file in self.python + self.octave for name in self.names_in(file)))
