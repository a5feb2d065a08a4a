"""Rewrite a function so that each inexact operation rounds a little differently.

How far its outputs then move is its own rounding noise. Moving the inputs cannot show all of that: in
`log(1 - 1/(1 + exp(-30)))` the sum swallows any small move. Exact operations are left alone, so a tie such as
`sigmoid(0) >= 0.5` stays a tie, and a wrong threshold is never excused.
"""

import ast
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from octave_compat.octave.program import apply_edits
from octave_compat.syntax import ParseError, nodes, parse, walk

Edit = tuple[int, int, str]

# The kinds are those of `octave_compat_shaken.m`: + and - are sums, * may overflow, f is an elementary function,
# s solves a system, and r only rounds.
_OPERATIONS = {
    "+": ("+", "plus"),
    "-": ("-", "minus"),
    "*": ("*", "mtimes"),
    ".*": ("*", "times"),
    "/": ("*", "mrdivide"),
    "./": ("*", "rdivide"),
    "^": ("*", "mpower"),
    ".^": ("*", "power"),
    "\\": ("s", "mldivide"),
}
_FUNCTIONS = {
    "f": "exp tanh erf erfc cos cosh sinh expm1",
    "*": "prod cumprod factorial gamma power",
    "s": "inv",
    "r": """sum cumsum mean std var cov norm vecnorm sumsq dot trace trapz hypot sqrt log log2 log10 log1p sin tan
        asin acos atan atan2 nthroot pinv det polyval conv linspace bsxfun""",
}
_CALLS = {name: kind for kind, names in _FUNCTIONS.items() for name in names.split()}
_PYTHON_CALLS = {*_CALLS, "matmul", "einsum", "solve", "cdist", "square", "multiply", "divide", "expit"}


@lru_cache(maxsize=64)
def shake_octave(text: str) -> str:
    """The text is returned as it is where it cannot be parsed."""
    try:
        tree = parse(text)
    except ParseError:
        return text
    every = list(walk(tree))
    # A variable may have a builtin's name, and a call may be asked for several outputs.
    assigns = [node for node in every if isinstance(node, nodes.Assign)]
    targets = [part for node in assigns for target in node.targets for part in walk(target)]
    taken = {node.name for node in targets if isinstance(node, nodes.Name)}
    for node in every:
        if isinstance(node, nodes.Function | nodes.Lambda):
            taken |= {part.name for part in node.parameters if isinstance(part, nodes.Name)}
    skipped = {node.value for node in assigns if len(node.targets) > 1}
    opening: list[Edit] = []
    closing: list[Edit] = []
    for node in every:
        if isinstance(node, nodes.Binary) and node.operator in _OPERATIONS:
            kind, name = _OPERATIONS[node.operator]
            if name not in taken and not any(isinstance(part, nodes.End) for part in (node.left, node.right)):
                opening.append((node.start, node.start, f"octave_compat_shaken('{kind}', @{name}, "))
                opening.append((node.token.start, node.token.end, ","))
                closing.append((node.end, node.end, ")"))
        elif isinstance(node, nodes.Index) and isinstance(node.target, nodes.Name) and node.arguments:
            name = node.target.name
            kind = _CALLS.get(name, "")
            if kind and name not in taken and node not in skipped and not node.braces:
                after = text.index("(", node.target.end) + 1
                opening.append((node.start, node.start, f"octave_compat_shaken('{kind}', @"))
                opening.append((node.target.end, after, ", "))
    return apply_edits(text, closing + opening)


def shake_python(text: str, statements: Iterable[ast.AST], offset: Callable[[int, int], int]) -> str:
    """Wrap arithmetic in calls of `__shake__`, which the worker supplies. `offset(line, column)` is a place."""
    opening: list[Edit] = []
    closing: list[Edit] = []
    pending = list(statements)
    while pending:
        node = pending.pop()
        called = (
            getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if isinstance(node, ast.Call)
            else ""
        )
        if isinstance(node, ast.BinOp | ast.Call) and (
            isinstance(node, ast.BinOp) or called in _PYTHON_CALLS
        ):
            start, end = (
                offset(node.lineno, node.col_offset),
                offset(node.end_lineno or 0, node.end_col_offset or 0),
            )
            opening.append((start, start, " __shake__("))
            closing.append((end, end, ")"))
        if not isinstance(node, ast.JoinedStr | ast.pattern):
            pending.extend(ast.iter_child_nodes(node))
    # At the start of a statement, the space would change its indentation.
    opening = [(at, at, new.lstrip() if not text[at - 1 : at].isalnum() else new) for at, _, new in opening]
    return apply_edits(text, closing + opening)


def shaken(value: Any, shake: float) -> Any:
    """Python's half of `octave_compat_shaken.m`: move the numbers that have too many digits to be exact."""
    if not isinstance(value, float | complex | np.ndarray) or np.asarray(value).dtype.char not in "dD":
        return value
    plain = np.asarray(value)
    size = np.abs(plain.real) + np.abs(plain.imag)
    fraction = np.frexp(size)[0]
    inexact = (fraction * 2**32 % 1 > 0) & ((size % 1 > 0) | (size > 2**53))
    u = (fraction * 2**53 % 8191 * (abs(shake) + 1.3) ** 0.5 + abs(shake) * 0.382) % 1 - 0.5
    moved = value.copy() if isinstance(value, np.ndarray) else np.array(value)
    np.asarray(moved)[...] = np.where(
        inexact, plain * (1 + np.sign(shake) * 2.0**-51 * (np.sign(u) + 4 * u)), plain
    )
    return moved if isinstance(value, np.ndarray) else type(value)(moved)
