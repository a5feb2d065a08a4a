"""One function or script, from its header to its `return`."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from octave_compat.syntax import nodes as n
from octave_compat.translate._assignments import store
from octave_compat.translate._code import Code, Refused, as_any
from octave_compat.translate._comments import docstring
from octave_compat.translate._control import indented
from octave_compat.translate._scope import Lessons, Scope
from octave_compat.translate._signatures import Signature, converted
from octave_compat.translate._sizes import ONE, fresh
from octave_compat.translate._statements import block
from octave_compat.translate._types import Kind, Layout, Type, integer, join

if TYPE_CHECKING:
    from octave_compat.translate._program import Routine


@dataclass
class Translation:
    signature: Signature
    header: list[str]
    entry: dict[str, list[str]]  # the lines that convert each parameter
    body: list[str]
    results: list[Type]
    variables: dict[str, str] = field(default_factory=dict)
    # If it works element by element: the parameter that can have any layout, and how it is typed for each.
    free: int | None = None
    variants: dict[Layout, "Translation"] = field(default_factory=dict)

    @property
    def lines(self) -> list[str]:
        entry = [line for lines in self.entry.values() for line in lines]
        return [*self.header, *indented(entry + [""] * bool(entry) + self.body)] if self.header else self.body


def translate_routine(routine: "Routine", signature: Signature) -> Translation:
    translation = _until_settled(routine, signature)
    arrays = [position for position, known in enumerate(signature) if not known.is_scalar]
    free = arrays[0] if len(arrays) == 1 else 0 if len(signature) == 1 else None
    if free is None or signature[free].kind is not Kind.REAL or routine.is_recursive or not routine.outputs:
        return translation
    if routine.usage.calls[routine.parameters[free]]:  # it is indexed
        return translation
    variants = {}
    for layout in (Layout.COLUMN, Layout.MATRIX, Layout.ROW, Layout.SCALAR, Layout.ANY):
        varied = [*signature[:free], _in_layout(layout, routine), *signature[free + 1 :]]
        with routine.program.on_trial():
            try:
                variant = _until_settled(routine, varied)
            except Refused:
                return translation
        if variant.body != translation.body:
            return translation
        variants[layout] = variant
    name = routine.parameters[free]
    entry = {
        name: [line.replace("ml.as_matrix(", "ml.as_array(") for line in variants[Layout.MATRIX].entry[name]]
    }
    return replace(translation, entry=translation.entry | entry, free=free, variants=variants)


def _in_layout(layout: Layout, routine: "Routine") -> Type:
    rows = ONE if layout in (Layout.ROW, Layout.SCALAR) else fresh(vague=layout is Layout.ANY)
    columns = ONE if layout in (Layout.COLUMN, Layout.SCALAR) else fresh(vague=layout is Layout.ANY)
    return Type(
        Kind.REAL,
        layout,
        rows,
        columns,
        python=not routine.is_public and layout in (Layout.SCALAR, Layout.ANY),
    )


def _until_settled(routine: "Routine", signature: Signature) -> Translation:
    lessons = Lessons()
    while True:
        before = len(lessons)
        translation = _translate(routine, signature, lessons)
        if len(lessons) == before:
            return translation


def _translate(routine: "Routine", signature: Signature, lessons: Lessons) -> Translation:
    node = routine.node
    scope = Scope(routine, routine.usage, {}, lessons, optional=tuple(routine.parameters[routine.required :]))
    if isinstance(node, n.File):
        body = block(scope, node.body, 0, node.end, top=True)
        return Translation(
            [],
            [],
            {},
            body,
            [],
            {name: scope.name(name) for name in scope.types if name not in scope.usage.shared},
        )
    scope.position = node.start
    entry = {
        name: _enter(scope, name, known) for name, known in zip(routine.parameters, signature, strict=True)
    }
    parameters = [scope.name(name) + "=None" * (name in scope.optional) for name in routine.parameters]
    given = ", ".join(map(scope.name, routine.parameters))
    if routine.takes_rest:
        parameters.append("*varargin")
        scope.types["varargin"] = Type()
        entry["varargin"] = ["varargin = ml.cell_array([*map(ml.as_value, varargin)])"] * bool(
            scope.usage.reads["varargin"]
        )
    if "nargout" in scope.usage.reads:
        parameters += [*["*"] * (not routine.takes_rest), f"nargout={len(routine.outputs)}"]
        scope.types["nargout"] = integer(fresh())
    body = block(scope, node.body, node.header_end, node.end, top=True)
    if scope.reachable and routine.outputs:
        body += returning(scope)
    if (
        any("nargin" in line for line in body)
        and "nargin" not in scope.usage.variables
        and "nargin" in scope.usage.reads
    ):
        entry = {
            "nargin": [f"nargin = ml.given({given}{', *varargin' * routine.takes_rest})".replace("(, ", "(")]
        } | entry
    entry["outputs"] = [f"{scope.name(name)} = None" for name in routine.outputs if name in lessons.unsure]
    header = [f"def {routine.python_name}({', '.join(parameters)}):"]
    header += indented(docstring(routine.help)) if routine.help else []
    return Translation(signature, header, entry, body, _results(scope))


def _enter(scope: Scope, name: str, known: Type) -> list[str]:
    """Bring one argument into the form that the body expects."""
    text, routine = scope.name(name), scope.routine
    scope.types[name] = known
    if not (scope.usage.reads[name] or scope.usage.evaluates_text):
        return []
    code = (
        converted(text, known)
        if routine.is_public
        else Code(text, replace(known, python=known.layout in (Layout.SCALAR, Layout.ANY)))
    )
    plain = code.text
    lines = store(scope, name, replace(code, shares=frozenset({"the caller's"})))
    needs_value = name in scope.optional and lines not in ([], [f"{text} = {plain}"])
    return [f"if {text} is not None:", *indented(lines)] if needs_value else lines


def returning(scope: Scope) -> list[str]:
    routine = scope.routine
    if routine.is_script:
        raise Refused("`return` in a script is not supported")
    codes = []
    for name in routine.outputs:
        if (name not in scope.types or scope.types[name].unsure) and name not in routine.parameters:
            scope.lessons.unsure.add(name)
        code = scope.read(name)
        codes.append(as_any(code) if name in scope.lessons.two_dimensional or routine.returns_any else code)
    scope.returns.append(
        [
            code.type if name in scope.types else None
            for name, code in zip(routine.outputs, codes, strict=True)
        ]
    )
    scope.reachable = False
    return [f"return {', '.join(map(str, codes))}".strip()]


def _results(scope: Scope) -> list[Type]:
    results = []
    for position, name in enumerate(scope.routine.outputs):
        first, *others = [known for types in scope.returns if (known := types[position])] or [Type()]
        for known in others:
            first = join(first, known)
        if first.layout is Layout.CONFLICT:
            scope.lessons.two_dimensional.add(name)
            first = replace(first, layout=Layout.ANY)
        results.append(first)
    return results


def required_count(node: n.Function, parameters: list[str]) -> int:
    """How many parameters come before the first that the function itself allows to be missing."""
    count, tests = len(parameters), 0
    for item in n.walk(node):
        match item:
            case n.Binary(operator=symbol, left=n.Name(name="nargin"), right=n.Number(text=text)) if (
                text.isdigit() and len(text) < 9 and symbol[0] in "<>=!"
            ):
                count, tests = min(count, max(int(text) - (symbol not in (">", "<=")), 0)), tests - 1
            case n.Name(name="nargin"):
                tests += 1
            case n.Index(target=n.Name(name="exist"), arguments=[n.String(value=name), *_]) if (
                name in parameters
            ):
                count = min(count, parameters.index(name))
    return 0 if tests else count
