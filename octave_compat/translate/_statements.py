"""Blocks and simple statements."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from octave_compat.syntax import nodes as n
from octave_compat.translate import _control, _library
from octave_compat.translate._assignments import assign, store
from octave_compat.translate._builtins import plain_format
from octave_compat.translate._code import EMPTY, Code, Outputs, Refused, as_any, string
from octave_compat.translate._expressions import expression, first, is_variable, outputs
from octave_compat.translate._scope import Scope
from octave_compat.translate._signatures import converted, data_type
from octave_compat.translate._types import Kind, Type
from octave_compat.translate._usage import as_assignment, bare, names, root

_WIDTH = 80
_MANY = 40  # variables


def block(
    scope: Scope, statements: list[n.Statement], start: int, end: int, *, top: bool = False
) -> list[str]:
    """The lines for the statements and comments between two offsets. Unreachable statements are left out."""
    comments = scope.routine.source.comments
    lines: list[str] = []
    placeholders = _placeholders(scope, statements) if top else set()
    for node, limit in zip(statements, [*(item.start for item in statements[1:]), end], strict=False):
        if not scope.reachable:
            break
        lines += comments.between(start, node.start)
        trailing, start = comments.trailing(node.end, limit)
        if isinstance(node, n.Function):
            continue
        if isinstance(node, n.Evaluate | n.Command):
            lines += comments.between(node.start, node.end, blanks=False)
        if not trailing and (node in placeholders or _is_unused(scope, node)):
            continue
        scope.position = node.start
        lines += _presets(scope, node) if top and scope.lessons.preset else []
        found = statement(scope, node)
        lines += _commented(found, trailing)
    return lines + (comments.between(start, end) if scope.reachable else [])


def _commented(lines: list[str], trailing: str) -> list[str]:
    """A comment goes above its statement if the formatter would break the line to make room for it."""
    if lines and len(lines[-1] + trailing) <= _WIDTH:
        return [*lines[:-1], lines[-1] + trailing]
    return [trailing.strip(), *lines] if trailing else lines


def statement(scope: Scope, node: n.Statement) -> list[str]:
    scope.routine.program.spend()
    # What was read by its text may have been assigned since.
    scope.in_bounds = tuple(item for item in scope.in_bounds[-32:] if not isinstance(item[1], str))
    try:
        if isinstance(node, n.Command):
            place = (node.start, node.end, node.line)
            words: list[n.Expression] = [n.String(*place, word) for word in node.words]
            if node.name in scope.types:
                raise Refused(f"the variable `{node.name}` is used as a command. Check the spaces after it")
            return _evaluate(scope, n.Index(*place, n.Name(*place, node.name), words), node.printed)
        if isinstance(node, n.Evaluate):
            return _evaluate(scope, node.expression, node.printed)
        with _narrowed(scope, node):
            return _control.statement(scope, node)
    except Refused as refusal:
        refusal.line = refusal.line or node.line
        raise


@contextmanager
def _narrowed(scope: Scope, node: n.Statement) -> Iterator[None]:
    """Set aside the variables that a block does not mention, so that its cost does not grow with their number."""
    if len(scope.types) < _MANY or scope.usage.evaluates_text or _sees_everything(scope, node):
        yield
        return
    everything = scope.types
    scope.types = {
        name: everything[name]
        for name in sorted(names(node) | set(scope.routine.outputs))
        if name in everything
    }
    yield
    everything.update(scope.types)
    scope.types = everything


def _sees_everything(scope: Scope, node: n.Statement) -> bool:
    may_leave = bool(scope.loops) and not isinstance(node, n.For | n.While | n.DoUntil)
    return any(
        (isinstance(item, n.Name | n.Command) and item.name in ("clear", "clearvars", "exist", "load"))
        or (may_leave and isinstance(item, n.Jump))
        for item in n.walk(node)
    )


def _plain_target(node: n.Statement) -> tuple[str, n.Expression] | None:
    match node:
        case n.Evaluate(
            expression=n.Assign(targets=[n.Name(name=name)], operator="", value=value), printed=False
        ):
            return name, value
    return None


def _is_unused(scope: Scope, node: n.Statement) -> bool:
    name, value = _plain_target(node) or ("", None)
    return bool(value and scope.name(name) == f"_{name}" and scope.usage.is_pure(value))


def _placeholders(scope: Scope, statements: list[n.Statement]) -> set[n.Statement]:
    """Statements such as a template's `J = 0`, whose value is replaced before anything reads it."""
    found: set[n.Statement] = set()
    waiting: dict[str, n.Statement] = {}
    if scope.usage.evaluates_text or scope.routine.is_script:
        return found
    for node in statements:
        if any(isinstance(item, n.Jump) and item.keyword == "return" for item in n.walk(node)):
            waiting.clear()
        replaced, read = _replaces(node)
        for name in read:
            waiting.pop(name, None)
        found.update(waiting.pop(name) for name in replaced if name in waiting)
        name, value = _plain_target(node) or ("", None)
        if value and scope.usage.is_pure(value) and name not in scope.usage.shared:
            waiting[name] = node
    return found


def _replaces(node: n.Statement) -> tuple[set[str], set[str]]:
    """The variables that a statement surely replaces, and the names that it may read."""
    match node:
        case n.Evaluate(expression=n.Assign(targets=targets, operator="", value=value)):
            plain = {target.name for target in targets if isinstance(target, n.Name)}
            return plain, names(value).union(
                *(names(item) for item in targets if not isinstance(item, n.Name))
            )
    texts = {item.value for item in n.walk(node) if isinstance(item, n.String)}  # for `exist('x')`
    return set(), names(node) | texts


def _presets(scope: Scope, node: n.Statement) -> list[str]:
    """Start the variables that this statement may assign into before they exist."""
    lines = []
    for item in n.walk(node):
        for target in item.targets if isinstance(item, n.Assign) else []:
            variable = root(target)
            if (
                isinstance(variable, n.Name)
                and variable.name in scope.lessons.preset
                and variable.name not in scope.types
            ):
                while isinstance(target, n.Index | n.Field) and target.target is not variable:
                    target = target.target
                start = Code("{}", Type(Kind.STRUCT)) if isinstance(target, n.Field) else EMPTY
                lines += store(scope, variable.name, start)
    return lines


def _evaluate(scope: Scope, node: n.Expression, printed: bool) -> list[str]:
    whole, node = node, bare(as_assignment(node))
    if isinstance(node, n.Assign):
        lines = assign(scope, node)
        shown = [root(target) for target in node.targets] if printed and isinstance(whole, n.Assign) else []
        return lines + [
            _display(scope.read(item.name), item.name) for item in shown if isinstance(item, n.Name)
        ]
    function, nodes = (node.target, node.arguments) if isinstance(node, n.Index) else (node, [])
    name = function.name if isinstance(function, n.Name) else ""
    is_builtin = bool(name) and not is_variable(scope, name) and not scope.routine.find(name)
    if is_builtin and (special := _builtin_statement(scope, name, nodes)) is not None:
        return special
    found = outputs(scope, node, 0)
    if isinstance(found, Outputs):
        if not (printed and found.types):
            return [found.text]
        found = first(found)
    if is_builtin and name == "error" and nodes and isinstance(nodes[0], n.String) and nodes[0].value:
        scope.reachable = False
    if printed and not (is_builtin and name in _library.SILENT):
        return [_display(found, name if node is function and name in scope.types else "ans")]
    return [found.text]


def _display(code: Code, name: str) -> str:
    return f"ml.display({as_any(code)}, {name!r})"


def _builtin_statement(scope: Scope, name: str, nodes: list[n.Expression]) -> list[str] | None:
    """Builtins that change the variables, and those that Python has a statement for."""
    if name not in ("clear", "clearvars", "load", "fprintf", "printf", "disp", "error"):
        return None
    codes = (
        [expression(scope, node) for node in nodes]
        if len(nodes) < 2 or name in ("clear", "clearvars", "load")
        else []
    )
    words = [code.literal for code in codes]
    if name in ("clear", "clearvars", "load") and not all(isinstance(word, str) for word in words):
        raise Refused(f"`{name}` of a computed name is not supported")
    if name in ("clear", "clearvars"):
        return _clear(scope, words)
    if name == "load":
        return _load(scope, words)
    if name == "disp" and [code.type.kind for code in codes] == [Kind.TEXT]:
        return [f"print({codes[0]})"]
    text = plain_format(codes[0]).literal if codes else None
    if name == "disp" or not isinstance(text, str) or not text or "%" in text or "\\" in text:
        return None
    if name == "error":
        scope.reachable = False
        return [f"raise ml.MatlabError({string(text.removesuffix(chr(10)))})"]
    return [
        f"print({string(text[:-1]) if text[:-1] else ''})"
        if text.endswith("\n")
        else f'print({string(text)}, end="")'
    ]


def _clear(scope: Scope, words: list[str]) -> list[str]:
    everything = words in ([], ["all"], ["-all"], ["variables"])
    if not everything and not all(word.isidentifier() for word in words):
        raise Refused("`clear` with options or patterns is not supported")
    cleared = [
        name for name in scope.types if (everything or name in words) and name not in scope.usage.shared
    ]
    if any(scope.types[name].unsure for name in cleared) or (cleared and scope.loops):
        raise Refused("`clear` of a variable in a loop, or of one that may not exist, is not supported")
    for name in cleared:
        del scope.types[name]
    return [f"del {', '.join(map(scope.name, cleared))}"] if cleared else []


def _load(scope: Scope, words: list[str]) -> list[str]:
    """`load data.mat`, which makes variables."""
    contents = scope.routine.program.contents(words[0]) if words else None
    if contents is None:
        raise Refused(
            f"the variables that `load` makes are not known: {' '.join(words)} was not found. Put it beside this file"
        )
    source = f"load({string(words[0])})"
    if not isinstance(contents, dict):
        stem = re.sub(r"\W", "_", words[0].rpartition("/")[2].rpartition(".")[0] or words[0])
        return store(scope, stem if stem[0].isalpha() else f"X{stem}", converted(source, data_type(contents)))
    holder = scope.temporary("saved")
    lines = [f"{holder} = {source}"]
    for name in words[1:] or contents:
        if name not in contents or not name.isidentifier():
            raise Refused(f"{words[0]} has no variable `{name}`")
        lines += store(scope, name, converted(f"{holder}[{name!r}]", data_type(contents[name])))
    return lines
