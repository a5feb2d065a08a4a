"""The files of a folder, translated together so that each call knows what it gets back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from octave_compat.syntax import ParseError, parse
from octave_compat.syntax import nodes as n
from octave_compat.translate import _functions
from octave_compat.translate._code import Refused
from octave_compat.translate._comments import Comments
from octave_compat.translate._functions import Translation
from octave_compat.translate._nesting import unnested
from octave_compat.translate._scope import Scope, python_name
from octave_compat.translate._signatures import Signature, bind, fits, generalise, type_of
from octave_compat.translate._types import Kind, Layout, Type, scalar
from octave_compat.translate._usage import Usage, parameter_name
from octave_compat.values import Arguments, Value

DEEPEST = 120  # levels of the syntax tree
_ROUNDS = 30
_STEPS_PER_LINE = 100


@dataclass
class Source:
    """One file. `routines[0]` is its script or its main function."""

    name: str
    text: str
    comments: Comments
    routines: list["Routine"] = field(default_factory=list)
    local: dict[str, "Routine"] = field(default_factory=dict)
    refusal: Refused | None = None


class Routine:
    """A function or a script, and its signature so far."""

    def __init__(
        self, program: "Program", source: Source, node: n.Function | n.File, name: str, is_public: bool
    ):
        self.program, self.source, self.node, self.name, self.is_public = (
            program,
            source,
            node,
            name,
            is_public,
        )
        self.python_name = python_name(name)
        self.is_script = isinstance(node, n.File)
        self.is_cautious = source.name in program.cautious
        self.parameters: list[str] = []
        self.outputs: list[str] = []
        if isinstance(node, n.Function):
            self.parameters = [parameter_name(item, place) for place, item in enumerate(node.parameters)]
            self.outputs = node.outputs
        body = [item for item in node.body if not (self.is_script and isinstance(item, n.Function))]
        self.usage = Usage(body, self.parameters, self.outputs)
        self.takes_rest = self.parameters[-1:] == ["varargin"]
        self.parameters = self.parameters[: len(self.parameters) - self.takes_rest]
        self.required = (
            _functions.required_count(node, self.parameters) if isinstance(node, n.Function) else 0
        )
        self.help = ""
        self.signature: Signature | None = [Type() for _ in self.parameters] if is_public else None
        self.is_recursive = False
        self._guesses = 0  # how many guesses at a recursive call's results have failed
        self._translation: Translation | Refused | None = None
        self._active = False

    def find(self, name: str) -> "Routine | None":
        """The user's function that `name` means here."""
        return self.source.local.get(name) or self.program.public.get(name)

    def learn(self, samples: Sequence[Arguments]) -> None:
        calls = [[type_of(value) for value in arguments[: len(self.parameters)]] for arguments in samples]
        self.required = min(self.required, *map(len, calls))
        if not self.is_cautious:
            self.signature = self._covering(calls)

    def _covering(self, calls: list[list[Type]]) -> Signature:
        integers = {place for place, name in enumerate(self.parameters) if name in self.usage.integers}
        found = generalise(calls, integers)
        return found + [Type() for _ in self.parameters[len(found) :]]

    def check_call(self, caller: "Routine", arguments: int, outputs: int) -> None:
        if self.source.refusal:
            raise self._refusal_of(caller, self.source.refusal)
        if self.is_script:
            raise Refused(f"running the script `{self.name}` from another file is not supported")
        if arguments > len(self.parameters) and not self.takes_rest:
            raise Refused(f"`{self.name}` is called with more arguments than it has parameters")
        if outputs > len(self.outputs):
            raise Refused(f"`{self.name}` is called with more outputs than it has")

    def called_with(self, caller: "Routine", types: list[Type]) -> tuple[Signature, list[Type]]:
        """Widen the signature if this call needs it. Return how to pass the arguments, and the results' types."""
        if len(types) < self.required:
            self.required, self.program.changed = len(types), True
        if self.signature is None:
            self.signature = self._covering([types])
        if self._active:
            self.is_recursive = True
            self.program.circular.add((caller.source.name, self.source.name))
            self._widen(types, checked=False)
            return self.signature, self._guess()
        try:
            translation = self.translation()
        except Refused as refusal:
            raise self._refusal_of(caller, refusal) from None
        free = translation.free
        if free is not None and free < len(types):
            variant = translation.variants[types[free].layout]
            if self._accepts(variant.signature, types, self.is_public):
                is_known = types[free].is_number
                return variant.signature, variant.results if is_known else [Type() for _ in self.outputs]
        self._widen(types, checked=self.is_public)
        return translation.signature, translation.results

    def _refusal_of(self, caller: "Routine", refusal: Refused) -> Refused:
        return (
            refusal if caller.source is self.source else Refused(f"it calls `{self.name}`, which is refused")
        )

    def _accepts(self, signature: Signature, types: list[Type], checked: bool) -> bool:
        for name, known, wanted in zip(self.parameters, types, signature, strict=False):
            is_mask = known.kind is Kind.BOOL and wanted.kind is Kind.REAL and name in self.usage.subscripts
            if is_mask or not fits(known, wanted, checked=checked):
                return False
        return checked or bind(signature, types)[1]

    def _widen(self, types: list[Type], checked: bool) -> None:
        assert self.signature is not None
        if self._accepts(self.signature, types, checked):
            return
        if self.program.trials:
            raise Refused("a trial must not change what it calls")
        # Where the function checks an argument that would do, that argument is no reason to widen.
        kept = [
            wanted if checked and fits(known, wanted, checked=True) and known.kind is not Kind.BOOL else known
            for known, wanted in zip(types, self.signature, strict=False)
        ]
        self.signature, self.program.changed = self._covering([self.signature, kept]), True

    @property
    def returns_any(self) -> bool:
        return self._guesses > 0

    def _guess(self) -> list[Type]:
        guesses = [scalar(Kind.REAL, python=True), Type(Kind.REAL, python=True), Type()]
        return [replace(guesses[self._guesses]) for _ in self.outputs]

    def translation(self) -> Translation:
        if self._translation is None:
            self._active, trials, self.program.trials = True, self.program.trials, 0
            try:
                self._translation = self._translate()
            except Refused as refusal:
                refusal.line = refusal.line or self.node.line
                self._translation = refusal
            finally:
                self._active, self.program.trials = False, trials
        if isinstance(self._translation, Refused):
            raise self._translation
        return self._translation

    def _translate(self) -> Translation:
        if "varargout" in self.outputs:
            raise Refused("`varargout` is not supported")
        if len(set(self.parameters)) < len(self.parameters):
            raise Refused("two parameters have the same name")
        if isinstance(self.node, n.Function) and any(
            isinstance(item, n.Assign) for item in self.node.parameters
        ):
            raise Refused("a default value for a parameter is not supported. Test `nargin` instead")
        if self.signature is None:
            self.signature = [Type() for _ in self.parameters]
        translation = _functions.translate_routine(self, self.signature)
        if (
            self.is_recursive
            and not self.program.changed
            and not all(
                _is_covered(known, guess)
                for known, guess in zip(translation.results, self._guess(), strict=True)
            )
        ):
            self._guesses, self.program.changed = self._guesses + 1, True
        return translation

    def forget(self) -> None:
        self._translation = None

    def returning(self, scope: Scope) -> list[str]:
        return _functions.returning(scope)


def _is_covered(known: Type, guess: Type) -> bool:
    is_real = known.kind is Kind.REAL or (known.kind is Kind.INT and known.is_scalar)
    return guess.kind is Kind.UNKNOWN or (is_real and guess.layout in (known.layout, Layout.ANY))


class Program:
    def __init__(
        self,
        files: Mapping[str, str],
        samples: Mapping[str, Sequence[Arguments]],
        data: Mapping[str, Value],
        cautious: Collection[str],
    ):
        self.data, self.cautious = data, cautious
        self.public: dict[str, Routine] = {}
        self.changed = False
        self.trials = 0
        self.circular: set[tuple[str, str]] = set()  # a file, and one that it cannot import at its top
        self.names_handles = any("func2str" in text for text in files.values())
        self._steps = 0
        self.sources = [self._read(name, text, samples) for name, text in files.items()]

    def _read(self, name: str, text: str, samples: Mapping[str, Sequence[Arguments]]) -> Source:
        stem, source = PurePosixPath(name).stem, Source(name, text, Comments(text, []))
        try:
            tree = parse(text, name)
            _check_depth(tree)
            text, tree = unnested(text, tree)
        except (ParseError, Refused) as error:
            reason = (
                f"column {error.column}: {error.reason.removesuffix('.')}"
                if isinstance(error, ParseError)
                else error.reason
            )
            source.refusal = Refused(reason, error.line)
            tree = n.File(0, 0, 1, [n.Function(0, 0, 1, stem, [], [], [], 0)], [])
        source.text, source.comments = text, Comments(text, tree.comments)
        functions = [node for node in tree.body if isinstance(node, n.Function)]
        main = Routine(self, source, tree if tree.is_script else functions.pop(0), stem, is_public=True)
        source.routines = [
            main,
            *(Routine(self, source, node, node.name, is_public=False) for node in functions),
        ]
        source.local = {routine.name: routine for routine in source.routines[1:]}
        self.public[stem] = main
        previous = 0
        for routine in source.routines:
            routine.help = _help(source.comments, routine.node, previous)
            previous = routine.node.end
        try:
            if samples.get(stem) and not main.is_script:
                main.learn(samples[stem])
        except (ParseError, Refused) as error:
            source.refusal = Refused(error.reason, main.node.line)
        return source

    def settle(self) -> None:
        """Translate everything until no signature widens any more."""
        for _ in range(_ROUNDS):
            self.changed = False
            for source in self.sources:
                for routine in source.routines:
                    routine.forget()
            for source in self.sources:
                self._translate(source)
            if not self.changed:
                return
        for source in self.sources:
            source.refusal = source.refusal or Refused(
                "the types in this folder's calls could not be worked out", 1
            )

    def _translate(self, source: Source) -> None:
        self._steps = _STEPS_PER_LINE * (100 + sum(len(item.text) // 20 for item in self.sources))
        try:
            for routine in source.routines if not source.refusal else []:
                routine.translation()
        except Refused as refusal:
            source.refusal = refusal
        except RecursionError:
            source.refusal = Refused("calls or expressions are nested too deeply", 1)

    def spend(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise Refused("its loops are nested too deeply to be translated in reasonable time")

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        self.trials += 1
        try:
            yield
        finally:
            self.trials -= 1

    def contents(self, path: str) -> Value:
        """What `load(path)` gives, or None if that is not known."""
        return self.data.get(path, self.data.get(f"{path}.mat"))


def _help(comments: Comments, node: n.Function | n.File, previous: int) -> str:
    first = node.body[0].start if node.body else node.end
    if isinstance(node, n.File):
        return comments.take_help(0, first)
    return comments.take_help(node.header_end, first) or comments.take_help(previous, node.start)


def _check_depth(tree: n.File) -> None:
    level: list[n.Node] = [tree]
    for _ in range(DEEPEST):
        level = [child for node in level for child in n.children(node)]
    if level:
        raise Refused(
            f"this is nested more than {DEEPEST} deep. Split it into several statements", level[0].line
        )
