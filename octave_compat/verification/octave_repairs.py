"""The repairs to try on a `.m` port."""

from collections.abc import Iterator

from octave_compat.syntax import ParseError, nodes, parse, walk
from octave_compat.verification.repair import GUARD_LIMIT, Site

_TIES = {">": ">=", ">=": ">", "<": "<=", "<=": "<"}
_BEFORE_DIMENSION = {
    **dict.fromkeys(("sum", "mean", "prod", "cumsum", "any", "all", "median", "sumsq", "sort"), ""),
    "max": ", []",
    "min": ", []",
    "std": ", 0",
    "var": ", 0",
}


def sites(file: str, text: str) -> Iterator[Site]:
    try:
        tree = parse(text)
    except ParseError:
        return
    for node in walk(tree):
        for kind, variant, *edit in _repairs(node, text):
            yield Site(kind, variant, file, text.count("\n", 0, edit[0]) + 1, (tuple(edit),))  # type: ignore[arg-type]


def _repairs(node: nodes.Node, source: str) -> Iterator[tuple[str, str, int, int, str]]:
    if 0 < _value(node) <= GUARD_LIMIT or (isinstance(node, nodes.Name) and node.name in ("eps", "realmin")):
        yield "guard", "", node.start, node.end, "0"
    elif isinstance(node, nodes.Binary) and node.operator in _TIES:
        yield "tie", node.operator, node.token.start, node.token.end, _TIES[node.operator]
    elif isinstance(node, nodes.Range) and _value(node.first) in (1, 2, 3):
        for step in (1, -1):
            yield "index-base", str(step), node.first.start, node.first.end, f"{_value(node.first) + step:g}"
    elif isinstance(node, nodes.Index) and isinstance(node.target, nodes.Name) and node.arguments:
        name, last = node.target.name, node.arguments[-1]
        if name == "eye":
            yield "intercept", "", node.end, node.end, f" .* ((1:rows({source[node.start : node.end]})) > 1)"
        if name == "single":
            yield "precision", "", node.target.start, node.target.end, "double"
        if name in ("std", "var") and len(node.arguments) > 1 and _value(flag := node.arguments[1]) == 1:
            yield "std", "", flag.start, flag.end, "0"
        if name in _BEFORE_DIMENSION and len(node.arguments) == 1:
            for dimension in "12":
                yield "dimension", dimension, last.end, last.end, f"{_BEFORE_DIMENSION[name]}, {dimension}"
        elif name in _BEFORE_DIMENSION and _value(last) in (1, 2):
            yield "dimension", "other", last.start, last.end, f"{3 - _value(last):g}"


def _value(node: nodes.Node) -> float:
    is_decimal = isinstance(node, nodes.Number) and not set(node.text) - set("0123456789.eE+-")
    return float(node.text) if is_decimal else -1  # type: ignore[attr-defined]
