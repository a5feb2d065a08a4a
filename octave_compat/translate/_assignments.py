"""Assignments. MATLAB copies on assignment; the Python copies only where an array is later changed in place."""

from dataclasses import replace

from octave_compat.syntax import nodes as n
from octave_compat.translate import _handles, _indexing
from octave_compat.translate._code import (
    Code,
    Outputs,
    Refused,
    as_any,
    as_float,
    as_int,
    assignment,
    call,
    copied,
    firm,
)
from octave_compat.translate._expressions import expression, field_name, first, outputs, subscripts
from octave_compat.translate._library import any_arguments
from octave_compat.translate._masks import shared_mask
from octave_compat.translate._scope import Scope
from octave_compat.translate._signatures import converted
from octave_compat.translate._sizes import fresh
from octave_compat.translate._subscripts import for_helper
from octave_compat.translate._types import Kind, Layout, Type
from octave_compat.translate._usage import bare, is_deletion, root


def assign(scope: Scope, node: n.Assign) -> list[str]:
    target, value = node.targets[0], bare(node.value)
    if len(node.targets) > 1:
        if node.operator:
            raise Refused(f"`{node.operator}=` needs one variable on its left")
        return _unpack(scope, node.targets, outputs(scope, value, len(node.targets)))
    if isinstance(value, n.Assign):  # a = b = 0
        return assign(scope, value) + assign(scope, replace(node, value=value.targets[0]))
    if node.operator:
        value = n.Binary(node.start, node.end, node.line, node.operator, target, value, None)  # type: ignore[arg-type]
    if isinstance(target, n.Index) and is_deletion(target, node.value):
        return _delete(scope, target)
    if isinstance(target, n.Name) and isinstance(value, n.Lambda):
        types = _handles.scalar_parameters(scope, target.name, value)
        return store(scope, target.name, _handles.handle(scope, value, types))
    scope.copied_into = value if _is_linear_index(scope, target) else None
    scope.mask = shared_mask(scope, target, value)
    found = outputs(scope, value, 1)
    if isinstance(found, Outputs) and not isinstance(target, n.Name):
        found = first(found)
    lines = _put(scope, target, found) if isinstance(found, Code) else _unpack(scope, [target], found)
    scope.mask = ""
    return lines


def _is_linear_index(scope: Scope, target: n.Expression) -> bool:
    match target:
        case n.Index(target=n.Name(name=name), arguments=[_], braces=False):
            return name in scope.types and scope.types[name].is_array
    return False


def _delete(scope: Scope, target: n.Index) -> list[str]:
    before = expression(scope, target.target)
    return _put(scope, target.target, _indexing.delete(before, subscripts(scope, before, target.arguments)))


def _unpack(scope: Scope, targets: list[n.Expression], found: Code | Outputs) -> list[str]:
    if isinstance(found, Code) or len(found.types) < len(targets):
        raise Refused(f"this does not give the {len(targets)} values that are asked of it")
    variables = {target.name for target in targets if isinstance(target, n.Name)}
    shares = found.shares | variables if found.may_coincide else found.shares
    places: list[str] = []
    lines: list[str] = []
    for position, (target, known) in enumerate(zip(targets, found.types, strict=False)):
        holder = _holder(scope, target, position)
        stored = _put(scope, target, Code(holder, known, shares=shares))
        is_direct = len(stored) == 1 and not lines and stored[0].endswith(f"] = {holder}")
        places.append(stored[0].removesuffix(f" = {holder}") if is_direct else holder)
        lines += [] if is_direct else stored
    spare = len(found.types) - len(targets)
    places += ["*_"] if spare > 1 or not found.whole else ["_"] * spare
    return [f"{', '.join(places)} = {found.text}", *lines]


def _holder(scope: Scope, target: n.Expression, position: int) -> str:
    if isinstance(target, n.Name | n.Tilde):
        return scope.name(target.name) if isinstance(target, n.Name) else "_"
    return scope.temporary(f"output{position + 1}")


def _put(scope: Scope, target: n.Expression, value: Code) -> list[str]:
    if isinstance(target, n.Name):
        return store(scope, target.name, value)
    variable = root(target)
    if not isinstance(variable, n.Name):
        return []
    name = variable.name
    if name not in scope.types or scope.types[name].unsure:
        scope.lessons.preset.add(name)
    before = scope.read(name)
    if isinstance(target, n.Index) and target.target is variable and not target.braces:
        result = _indexing.write(scope, before, subscripts(scope, before, target.arguments), value)
        return store(scope, name, result) if isinstance(result, Code) else result
    (kept,) = any_arguments([scope.snapshot(value)])
    if isinstance(target, n.Field) and target.target is variable:
        key = field_name(scope, target)
        if before.type.kind is Kind.STRUCT and name not in kept.shares:
            return [f"{before}[{key}] = {kept}"]
        return store(scope, name, call("ml.setfield", before, key, kept, known=Type(Kind.STRUCT)))
    if isinstance(target, n.Index) and target.target is variable:
        indices = map(for_helper, subscripts(scope, before, target.arguments))
        return store(scope, name, call("ml.assign_content", before, *indices, kept, known=Type()))
    return store(scope, name, call("ml.assign_path", before, *_path(scope, target), kept, known=Type()))


def _path(scope: Scope, target: n.Expression) -> list[str]:
    if isinstance(target, n.Field):
        return [*_path(scope, target.target), field_name(scope, target).text]
    if not isinstance(target, n.Index):
        return []
    indices = [
        for_helper(code).text
        for code in subscripts(scope, expression(scope, target.target), target.arguments)
    ]
    step = f"[{', '.join(indices)}]" if target.braces else f"({', '.join(indices)},)"
    return [*_path(scope, target.target), step]


def store(scope: Scope, variable: str, value: Code) -> list[str]:
    """`variable = value`."""
    before, name = scope.types.get(variable), scope.name(variable)
    if variable in scope.usage.shared:  # any call may change it
        return [f"{name} = {any_arguments([scope.snapshot(value)])[0]}"]
    value = _held(scope, variable, _with_right_kind(scope, variable, value))
    known = value.type
    if (
        (known.is_array or known.kind is Kind.STRUCT)
        and scope.changes_later(variable)
        and value.shares - {variable}
    ):
        value = copied(value)
    value = scope.snapshot(value, besides=variable)
    if known.kind is Kind.INT and known.is_scalar and not known.value:
        low = known.bounds[0]
        known = replace(known, value=fresh(int(low) if abs(low) < 2**53 else None))
    scope.set(variable, known)
    if value.origin == "lambda":
        return [f"def {name}({value.parts[0]}):", f"    return {value.parts[1]}"]
    if value.text == name:
        return []
    return [assignment(name, value, in_place=known.is_scalar and bool(before and before.is_scalar))]


def _with_right_kind(scope: Scope, variable: str, value: Code) -> Code:
    """Integers for what serves as an index or a size; doubles for what could outgrow them."""
    known, usage = value.type, scope.usage
    if (
        value.origin == "load"
        and not known.is_number
        and usage.calls[variable]
        and variable not in usage.structs
    ):
        # The file is not known, but what is indexed and has no fields is a table.
        return converted(
            value.text, Type(Kind.REAL, Layout.MATRIX, fresh(1, vague=False), fresh(1, vague=False))
        )
    if variable in usage.integers:
        return as_int(value) if known.kind is Kind.REAL and known.is_scalar and known.whole else value
    is_data = not known.is_scalar and (variable in usage.last_change or value.origin in ("range", "list"))
    return as_float(value) if known.kind is Kind.INT and (variable in usage.growing or is_data) else value


def _held(scope: Scope, variable: str, value: Code) -> Code:
    if scope.routine.is_cautious and not value.type.is_scalar and value.type.is_number:
        return as_any(value).typed(layout=Layout.ANY, rows=fresh(), columns=fresh())
    if variable in scope.lessons.two_dimensional or scope.usage.evaluates_text:
        return as_any(value)
    before = scope.types.get(variable)
    is_wanted = (
        scope.usage.calls[variable] or variable in scope.routine.outputs or (before and before.is_vector)
    )
    return firm(value) if is_wanted and not value.type.is_vector else value
