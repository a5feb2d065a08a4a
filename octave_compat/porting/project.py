"""The `.m` files to port, the data that they name, and which of them may be run."""

import contextlib
import re
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from octave_compat.datafiles import load
from octave_compat.errors import InputError
from octave_compat.folder import DATA_LIMIT, Folder
from octave_compat.octave import MFunction, Program
from octave_compat.octave.outline import outline
from octave_compat.porting.stand_ins import DRAWING, OUTSIDE, stand_ins
from octave_compat.syntax import ParseError, nodes, parse, walk
from octave_compat.text import read_bytes
from octave_compat.values import Value

_WRITERS = {"save", "fopen", "dlmwrite", "csvwrite", "imwrite", "writematrix", "mkdir", "diary"}
_FAR_PATH = re.compile(r"~/|\.\./|/\w|[A-Za-z]:\\")


class Project:
    """A folder's `.m` files, or one file with those that it calls. `refused` has why a file is not in `texts`.

    Data files are looked for beside the source, then in `data_folder`. `inputs` may name some too.
    """

    def __init__(self, source: Path, data_folder: Path, inputs: str = ""):
        _check_source(source)
        self.home = source if source.is_dir() else source.parent
        self._data_folders, self._inputs = (self.home, data_folder), inputs
        on_disk = Folder(self.home, depth=0)
        self.texts: dict[str, str] = {}
        self.refused: dict[str, str] = {}
        for name in on_disk.with_suffix(".m"):
            file = name[:-2] + ".m"
            try:
                if _hands_in(file):
                    raise InputError(
                        "line 1: a file named submit hands work in, so it is never run or ported"
                    )
                self.texts[file] = on_disk.text(name)
            except InputError as error:
                self.refused[file] = str(error).removesuffix(".")
        self._folder = Folder(self.texts)
        self.main = None if source.is_dir() else source.stem + ".m"
        if self.main:
            wanted = self.program_files(self.main, inputs) if self.main in self.texts else [self.main]
            self.texts = {file: text for file, text in self.texts.items() if file in wanted}
            self.refused = {file: why for file, why in self.refused.items() if file in wanted}
        if not self.texts and not self.refused:
            raise InputError(f"{source} has no .m file. Give the folder that holds them, or one .m file.")

    def program_files(self, file: str, inputs: str = "") -> list[str]:
        """`file`, then those that it or its `inputs` call, directly or through each other."""
        files = [file]
        for name in files:
            text = self.texts[name]
            headers = outline(text).functions
            declared = " ".join([inputs, *(header.declaration or "" for header in headers)])
            names = {*_called(text), *_strings(text), *re.findall(r"\w+", declared)}
            names -= {header.name for header in headers}
            files += sorted({f"{name}.m" for name in names} & (self.texts.keys() - set(files)))
        return files

    def is_script(self, file: str) -> bool:
        found = outline(self.texts[file])
        return found.is_script or not found.functions

    def takes_inputs(self, file: str) -> bool:
        return not self.is_script(file) and bool(outline(self.texts[file]).functions[0].parameters)

    def program(self, file: str, inputs: str = "", watched: bool = False) -> Program:
        """`file` with the files that it or `inputs` name, and the data."""
        program = Program.gather(self._folder, file, inputs)
        return replace(program, data={**self.data, **stand_ins(program, watched)})

    def function(self, file: str, inputs: str = "") -> MFunction:
        return replace(MFunction.find(self._folder, file), program=self.program(file, inputs))

    def calls(self, file: str) -> set[str]:
        """The names of the functions that `file` calls, directly or through its neighbours."""
        return {name for other in self.program_files(file) for name in _called(self.texts[other])}

    def draws(self, file: str) -> bool:
        return not self.calls(file).isdisjoint(DRAWING)

    def hazard(self, file: str) -> str:
        """Why `file` must not be run, if it must not."""
        for other in self.program_files(file):
            text = self.texts[other]
            for name, line in _called(text).items():
                if name in OUTSIDE and f"{name}.m" not in self.texts:
                    return f"{other}, line {line} calls {name}, which {OUTSIDE[name]}, so it is never run"
            far = next(filter(_FAR_PATH.match, _strings(text)), None)
            if far and _WRITERS & self.calls(file):
                return f"{other} may write to {far}, outside its folder, so it is never run"
        return ""

    @cached_property
    def _data_paths(self) -> dict[str, Path]:
        declared = [
            header.declaration or "" for text in self.texts.values() for header in outline(text).functions
        ]
        names = {name for text in self.texts.values() for name in _strings(text)}
        names |= set(re.findall(r"""['"]([^'"]+)['"]""", " ".join([self._inputs, *declared])))
        found: dict[str, Path] = {}
        for name in sorted(names | {f"{name}.mat" for name in names}):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or path.suffix.lower() in (".m", ".py"):
                continue
            for folder in self._data_folders:
                with contextlib.suppress(OSError):  # most strings are no file's name, and some are too long
                    if (folder / path).is_file():
                        found.setdefault(str(path), folder / path)
        return found

    @cached_property
    def data(self) -> dict[str, bytes]:
        return {name: read_bytes(path, DATA_LIMIT) for name, path in self._data_paths.items()}

    @cached_property
    def loaded(self) -> dict[str, Value]:
        """What `load` gives for each data file that it can read."""
        found = {}
        for name, path in self._data_paths.items():
            with contextlib.suppress(InputError):
                found[name] = found[f"./{name}"] = load(path)
        return found


def _hands_in(file: str) -> bool:
    return file.lower().startswith("submit")


def _check_source(source: Path) -> None:
    if not source.exists():
        raise InputError(f"There is no file or folder {source}. Check the path.")
    if not source.is_dir() and source.suffix.lower() != ".m":
        raise InputError(
            f"{source} is not a .m file. Save the code as plain text, in a file that ends in .m."
        )
    for folder in (source.resolve(), *source.resolve().parents):
        if folder.name == "lib" and any(_hands_in(path.name) for path in folder.parent.glob("*.m")):
            raise InputError(
                f"{folder} is the code that hands work in, and is never run. Port {folder.parent}."
            )


def _nodes(text: str) -> list[nodes.Node]:
    try:
        return list(walk(parse(text)))
    except ParseError:
        return []


@lru_cache(maxsize=256)
def _strings(text: str) -> list[str]:
    every = _nodes(text)
    words = [word for node in every if isinstance(node, nodes.Command) for word in node.words]
    return [node.value for node in every if isinstance(node, nodes.String)] + words


@lru_cache(maxsize=256)
def _called(text: str) -> dict[str, int]:
    """The names that are no variables, each with its first line."""
    variables: set[str] = set()
    for node in _nodes(text):
        if isinstance(node, nodes.Assign | nodes.For | nodes.Function | nodes.Lambda):
            bound = (
                getattr(node, "targets", None)
                or getattr(node, "parameters", None)
                or [getattr(node, "target", None)]
            )
            variables |= set(map(_root, bound))
    found: dict[str, int] = {}
    previous = ""
    for token in outline(text).tokens:
        if token.kind == "NAME" and previous != "." and token.text not in variables:
            found.setdefault(token.text, token.line)
        previous = token.text
    return found


def _root(node: nodes.Node | None) -> str:
    while isinstance(node, nodes.Index | nodes.Field):
        node = node.target
    return node.name if isinstance(node, nodes.Name) else ""
