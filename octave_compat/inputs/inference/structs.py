"""A struct parameter is worked out as if each of its fields were a parameter."""

import re
from dataclasses import replace

from octave_compat.octave import MFunction
from octave_compat.octave.outline import Header, outline
from octave_compat.octave.program import apply_edits
from octave_compat.syntax import ParseError, nodes, parse


def with_fields_as_parameters(function: MFunction) -> tuple[MFunction, list[str]]:
    """A copy that takes the fields, and the declaration's items that put the structs together again."""
    if not any(re.search(rf"\b{re.escape(name)}\.[A-Za-z]", function.text) for name in function.parameters):
        return function, []
    try:
        found = [node for node in nodes.walk(parse(function.text)) if isinstance(node, nodes.Function)]
    except ParseError:
        return function, []
    definition = next(node for node in found if node.name == function.header.name)
    inside = [node for statement in definition.body for node in nodes.walk(statement)]
    taken = {node.name for node in inside if isinstance(node, nodes.Name)} | set(function.parameters)
    edits, items = [], []
    for name, parameter in zip(function.parameters, definition.parameters, strict=True):
        uses = _field_uses(name, inside) if name not in function.outputs else []
        stand_ins = {
            str(use.name): f"{name}_{use.name}" if use.name in taken else str(use.name) for use in uses
        }
        taken.update(stand_ins.values())
        if uses:
            edits.append((parameter.start, parameter.end, ", ".join(stand_ins.values())))
            edits += [(use.start, use.end, stand_ins[str(use.name)]) for use in uses]
            fields = ", ".join(f"'{field}', {stand_in}" for field, stand_in in stand_ins.items())
            items.append(f"{name} = struct({fields})")
    edited = function.edited({function.file: apply_edits(function.text, edits)})
    return replace(edited, header=_header(edited)), items


def _header(function: MFunction) -> Header:
    return next(header for header in outline(function.text).functions if header.name == function.header.name)


def _field_uses(name: str, inside: list[nodes.Node]) -> list[nodes.Field]:
    """Each `name.field`, provided that the name is used in no other way."""
    names = [node for node in inside if isinstance(node, nodes.Name) and node.name == name]
    fields = [
        n for n in inside if isinstance(n, nodes.Field) and n.target in names and isinstance(n.name, str)
    ]
    return fields if len(fields) == len(names) else []
