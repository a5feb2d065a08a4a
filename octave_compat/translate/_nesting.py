"""Nested functions become local ones, which take the variables that they share as further parameters."""

from octave_compat.syntax import nodes as n
from octave_compat.syntax import parse
from octave_compat.translate._code import Refused
from octave_compat.translate._usage import Usage, names, parameter_name

Edit = tuple[int, int, str]  # the start and end of some text, and what replaces it


def unnested(text: str, tree: n.File) -> tuple[str, n.File]:
    """The file with its nested functions at the end. Every node keeps the line that it had."""
    edits: list[Edit] = []
    moved: list[tuple[n.Function, str]] = []
    defined = [node.name for node in n.walk(tree) if isinstance(node, n.Function)]
    for outer in tree.body:
        for inner in n.walk(outer):
            if inner is outer or not isinstance(inner, n.Function):
                continue
            if not (isinstance(outer, n.Function) and inner in outer.body and defined.count(inner.name) == 1):
                raise _refusal(inner, "is nested too deeply, or has another's name")
            own = []
            if shared := _shared(outer, inner):
                edits += [_passing(call, shared) for call in _calls(outer, inner)]
                after = inner.parameters[-1].end - inner.start
                own = [(after, after, f", {', '.join(shared)}")]
            source = text[inner.start : inner.end]
            edits.append((inner.start, inner.end, "\n" * source.count("\n")))
            moved.append((inner, _edited(source, own)))
    if not moved:
        return text, tree
    text = "\n\n".join([_edited(text, edits), *(source for _, source in moved)])
    tree = parse(text)
    for (before, _), after_move in zip(moved, tree.body[-len(moved) :], strict=True):
        shift = before.line - after_move.line
        for node in n.walk(after_move):
            node.line += shift
    return text, tree


def _usage(function: n.Function) -> tuple[Usage, set[str]]:
    """How a function's own statements use variables, and the names in its header."""
    parameters = [parameter_name(item, place) for place, item in enumerate(function.parameters)]
    body = [item for item in function.body if not isinstance(item, n.Function)]
    return Usage(body, parameters, function.outputs), {*parameters, *function.outputs}


def _shared(outer: n.Function, inner: n.Function) -> list[str]:
    """The variables of `outer` that `inner` reads. It may assign one only if nothing can tell."""
    (around, _), (within, own) = _usage(outer), _usage(inner)
    shared = (names(inner) - own) & around.variables
    siblings = [item for item in outer.body if isinstance(item, n.Function) and item is not inner]
    for name in sorted(shared & within.variables):
        is_seen = around.reads[name] or any(name in names(item) - _usage(item)[1] for item in siblings)
        if is_seen or not _is_set_first(inner, name):
            raise _refusal(inner, f"changes `{name}`, which it shares")
    return sorted(shared - within.variables)


def _is_set_first(function: n.Function, name: str) -> bool:
    match next(item for item in function.body if name in names(item)):
        case (
            n.Evaluate(expression=n.Assign(targets=[n.Name(name=target)], operator="", value=value))
            | n.For(target=n.Name(name=target), values=value)
        ):
            return target == name and name not in names(value)
    return False


def _calls(outer: n.Function, inner: n.Function) -> list[n.Index]:
    """The calls of `inner`, if further arguments can be added to each."""
    statements = [item for item in outer.body if not isinstance(item, n.Function)]
    calls = [
        node
        for statement in statements
        for node in n.walk(statement)
        if isinstance(node, n.Index) and isinstance(node.target, n.Name) and node.target.name == inner.name
    ]
    mentions = sum(isinstance(node, n.Name | n.Handle) and node.name == inner.name for node in n.walk(outer))
    is_plain = inner.parameters and names(inner).isdisjoint({"nargin", "varargin"})
    if not is_plain or mentions != sum(len(call.arguments) == len(inner.parameters) for call in calls):
        raise _refusal(inner, "shares variables, and is not only called directly, with all its arguments")
    return calls


def _passing(call: n.Index, shared: list[str]) -> Edit:
    return call.end - 1, call.end - 1, f", {', '.join(shared)}"


def _edited(text: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def _refusal(inner: n.Function, why: str) -> Refused:
    return Refused(
        f"the nested function `{inner.name}` {why}. Move it to the end of the file, "
        "with parameters and outputs for what it shares",
        inner.line,
    )
