"""Builtins written in plain Python or NumPy, where the types at hand show that this is right."""

from octave_compat.translate import _mathematics, _shapes
from octave_compat.translate._code import (
    Code,
    as_float,
    infix,
    string,
)
from octave_compat.translate._operators import NAMES, binary, negation, transposed
from octave_compat.translate._rules import CONSTANTS, Rules
from octave_compat.translate._types import Kind, scalar

_rules = Rules(_shapes.rules | _mathematics.rules)
OPERATORS = {name.rstrip("_"): symbol for symbol, name in NAMES.items()}


def native(name: str, arguments: list[Code]) -> Code | None:
    if not arguments:
        return CONSTANTS.get(name)
    rule = _rules.get(name)
    return rule(name, arguments) if rule and not any(code.origin == "spread" for code in arguments) else None


@_rules(*OPERATORS)
def _operator(name: str, arguments: list[Code]) -> Code | None:
    return binary(OPERATORS[name], *arguments) if len(arguments) == 2 else None


@_rules("not", "transpose", "double")
def _unary(name: str, arguments: list[Code]) -> Code | None:
    x = arguments[0]
    if len(arguments) > 1 or not x.type.is_number:
        return None
    return negation(x) if name == "not" else transposed(x, False) if name == "transpose" else as_float(x)


@_rules("strcmp")
def _strcmp(_name: str, arguments: list[Code]) -> Code | None:
    if [code.type.kind for code in arguments] != [Kind.TEXT] * 2:
        return None
    return infix(arguments[0], "==", arguments[1], scalar(Kind.BOOL, python=True))


def plain_format(code: Code) -> Code:
    """A format whose `\\n` and `\\t` are Python's escapes, where that means the same."""
    if not isinstance(code.literal, str):
        return code
    text = code.literal.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r")
    return code if "\\" in text or "\\\\" in code.literal else string(text)
