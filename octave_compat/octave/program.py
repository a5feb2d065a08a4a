"""A `.m` function with the files that it needs, made ready to run from a scratch copy."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from octave_compat.errors import InputError
from octave_compat.folder import Folder
from octave_compat.octave.outline import Header, outline
from octave_compat.values import Outcome

ENTRY = "octave_compat_entry"
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_REMOVED = {
    ".+": "+",
    ".-": "-",
    ".+=": "+=",
    ".-=": "-=",
    "**": "^",
    ".**": ".^",
    "**=": "^=",
    ".**=": ".^=",
}
_READERS = {"load", "csvread", "dlmread", "importdata", "fopen", "fileread", "textread", "imread"}

# Stand-ins, so that no call waits for a person or depends on a screen.
_REFUSED = {
    **dict.fromkeys(
        ("input", "keyboard", "kbhit", "menu", "yes_or_no", "ginput"), "waits for a person to type"
    ),
    **dict.fromkeys(("exit", "quit"), "ends Octave"),
}
GRAPHICS = """pause figure plot plot3 hold xlabel ylabel zlabel title legend axis axes grid box close clf cla
    drawnow subplot contour contourf surf mesh imagesc image imshow colormap colorbar scatter scatter3 bar stem
    semilogx semilogy loglog quiver xlim ylim zlim gca gcf set view clc print saveas
    histogram line text fill errorbar stairs fplot shading xticks yticks ishold""".split()  # noqa: SIM905


class NotAFunction(InputError):
    """The file is a script, or lacks the function asked for."""


@dataclass(frozen=True)
class Program:
    """`.m` texts and data files by relative name, and what was changed in them so that they run anywhere."""

    files: Mapping[str, str]
    data: Mapping[str, bytes] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @classmethod
    def gather(cls, folder: Folder, file: str, inputs: str = "") -> "Program":
        """`file`, and the files beside it that it or its `inputs` name, directly or through each other."""
        home = PurePosixPath(file).parent
        prefix = "" if home.name == "" else f"{home}/"
        beside = {name.removeprefix(prefix): name for name in folder.names if name.startswith(prefix)}
        files: dict[str, str] = {}
        notes: list[str] = []
        declared = [header.declaration or "" for header in outline(folder.text(file)).functions]
        words = {"private", *_NAME.findall(" ".join([inputs, *declared]))}
        pending = {PurePosixPath(file).name: file}
        while pending:
            for name, source in pending.items():
                staged = name[:-2] + ".m"
                files[staged] = _modernise(folder.text(source), name, notes)
                words |= mentioned(files[staged])
            pending = {
                name: source
                for name, source in beside.items()
                if name.lower().endswith(".m") and name[:-2] + ".m" not in files and _is_named(name, words)
            }
        data = {
            name: folder.data(source)
            for name, source in beside.items()
            if words & _READERS
            and not name.lower().endswith((".m", ".py", ".ipynb"))
            and _is_named(name, words)
        }
        return cls(files, data, tuple(notes))

    @cached_property
    def words(self) -> set[str]:
        return set().union(*map(mentioned, self.files.values()))


def mentioned(text: str) -> set[str]:
    """The names in a file's code and strings, but not in its comments."""
    tokens = outline(text).tokens
    return set(
        _NAME.findall(" ".join(token.text for token in tokens if token.kind in ("NAME", "STRING", "WORD")))
    )


def _is_named(name: str, words: set[str]) -> bool:
    *folders, file = PurePosixPath(name).parts
    parts = _NAME.findall(" ".join([*folders, file.rsplit(".", 1)[0]]))
    is_function = not file.lower().endswith(".m") or _NAME.fullmatch(file[:-2])
    return bool(parts and is_function) and words.issuperset(parts)


def apply_edits(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace each `text[start:end]`. Edits at the same place keep their order."""
    pieces, position = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[position:start], new]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _modernise(text: str, name: str, notes: list[str]) -> str:
    """Rewrite the syntax that newer releases of Octave have dropped."""
    edits, lines = [], []
    for token in outline(text).tokens:
        if token.kind == "OP" and token.text in _REMOVED:
            edits.append((token.start, token.end, _REMOVED[token.text]))
            lines.append(f"`{token.text}` as `{_REMOVED[token.text]}` on line {token.line}")
        elif token.kind == "CONTINUATION" and token.text.startswith("\\"):
            edits.append((token.start, token.start + 1, " ..."))
            lines.append(f"`\\` as `...` on line {token.line}")
    if lines:
        shown = ", ".join(list(dict.fromkeys(lines))[:3])
        notes.append(
            f"{name} uses operators that new releases of Octave have removed. A copy ran with {shown}."
        )
    return apply_edits(text, edits)


@dataclass(frozen=True)
class MFunction:
    """The function `header` of `program.files[file]`."""

    program: Program
    file: str
    header: Header

    @classmethod
    def read(cls, spec: str | os.PathLike[str], inputs: str = "") -> "MFunction":
        """Read `f.m`, or its local function `f.m::name`."""
        path, _, name = os.fspath(spec).partition("::")
        if not Path(path).is_file():
            raise InputError(f"There is no file {path}. Check the path.")
        if not path.lower().endswith(".m"):
            raise InputError(f"{path} is not a .m file. Give the original function, as plain text, first.")
        return cls.find(Folder(Path(path).parent, depth=1), Path(path).name, name or None, inputs)

    @classmethod
    def from_text(cls, text: str, neighbours: Mapping[str, str] | None = None) -> "MFunction":
        file = next((f"{header.name}.m" for header in outline(text).functions), "script.m")
        return cls.find(Folder({**(neighbours or {}), file: text}), file)

    @classmethod
    def find(cls, folder: Folder, file: str, name: str | None = None, inputs: str = "") -> "MFunction":
        """The function `name` of `file`; by default, the one that Octave would call."""
        program = Program.gather(folder, file, inputs)
        file = PurePosixPath(file).stem + ".m"
        found = outline(program.files[file])
        headers = {header.name: header for header in found.functions}
        if not found.is_script and headers and name in (None, file[:-2]):
            return cls(program, file, found.functions[0])
        if header := headers.get(name or file[:-2]):
            return cls(program, file, header)
        if not headers:
            raise NotAFunction(f"{file} defines no function: it is a script, or empty. Give a function file.")
        problem = f"has no function {name}" if name else "is a script"
        raise NotAFunction(
            f"{file} {problem}. Name one of its functions, as in {file}::NAME: {', '.join(headers)}."
        )

    @property
    def text(self) -> str:
        return self.program.files[self.file]

    @cached_property
    def is_primary(self) -> bool:
        """Whether Octave calls it by the name of its file."""
        found = outline(self.text)
        is_first = not found.is_script and found.functions[0].name == self.header.name
        return is_first and bool(_NAME.fullmatch(self.file[:-2]))

    @property
    def name(self) -> str:
        return self.file[:-2] if self.is_primary else self.header.name

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.header.parameters

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.header.outputs

    @property
    def help(self) -> str:
        return self.header.help

    @property
    def declaration(self) -> str | None:
        return self.header.declaration

    def edited(self, files: Mapping[str, str]) -> "MFunction":
        """The same function, with these texts for some of its files."""
        return replace(self, program=replace(self.program, files={**self.program.files, **files}))

    def beside(self, text: str) -> "MFunction":
        """The function that `text` defines, to be run among this one's files."""
        header = outline(text).functions[0]
        entry = {} if self.is_primary else {f"{ENTRY}.m": self._entry()}
        return MFunction(self.edited({**entry, f"{header.name}.m": text}).program, f"{header.name}.m", header)

    @property
    def target(self) -> str:
        return self.name if self.is_primary else ENTRY

    @cached_property
    def staged(self) -> dict[str, str | bytes]:
        """Every file of the folder in which it runs."""
        entry = {} if self.is_primary else {f"{ENTRY}.m": self._entry()}
        return {**stand_ins(self.program.words), **self.program.data, **self.program.files, **entry}

    def _entry(self) -> str:
        """A file that calls a local function. It keeps only the functions, each on its own lines."""
        found = outline(self.text)
        call = f"function varargout = {ENTRY}(varargin), [varargout{{1:nargout}}] = {self.header.name}(varargin{{:}});"
        starts = [*(header.start for header in found.functions), len(self.text)]
        ends = [0, *(header.end for header in found.functions)]
        gaps = [
            (end, start, "\n" * self.text.count("\n", end, start))
            for end, start in zip(ends, starts, strict=True)
        ]
        gaps[0] = (0, starts[0], f"{gaps[0][2]}{call} {'end; ' if found.terminated else ''}")
        return apply_edits(self.text, gaps)

    def located(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Give errors the user's own file and line, also where Octave could not parse the file."""
        return [outcome if outcome.error is None else self._locate(outcome) for outcome in outcomes]

    def _locate(self, outcome: Outcome) -> Outcome:
        assert outcome.error
        error = outcome.error._replace(message=outcome.error.message.replace(ENTRY, self.file[:-2]))
        if error.file == f"{ENTRY}.m":
            error = error._replace(file=self.file)
        if match := re.match(
            r"(?:parse|syntax) error[^\n]*? line (\d+)(?:, column \d+)? (?:of|in) file ([^\n]+)",
            error.message,
        ):
            line, file = int(match[1]), match[2].strip()
            lines = self.program.files.get(file, "").split("\n")
            quotes = sorted(set(re.findall("[‘’“”′]", lines[line - 1]))) if 0 < line <= len(lines) else []
            reason = error.message[match.end() :].strip().partition("\n")[0] or "syntax error"
            if quotes:
                reason = f"typographic quotes ({' '.join(quotes)}): type plain ' or \" in their place"
            error = error._replace(message=f"parse error: {reason}", identifier="parse", file=file, line=line)
        return outcome._replace(error=error)


def stand_ins(words: set[str]) -> dict[str, str]:
    bodies = {
        name: f"error('octave_compat:{name}', 'calls {name}, which {why}');" for name, why in _REFUSED.items()
    }
    bodies |= dict.fromkeys(GRAPHICS, "varargout = num2cell(ones(1, nargout));")
    return {
        f"{name}.m": f"function varargout = {name}(varargin)\n  {body}\nend\n"
        for name, body in bodies.items()
        if name in words
    }
