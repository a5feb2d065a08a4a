"""Translate an expression of the syntax tree."""

from dataclasses import replace

from octave_compat.syntax import nodes as n
from octave_compat.translate import _arrays, _calls, _handles, _indexing, _operators
from octave_compat.translate._code import (
    COLON,
    Code,
    Outputs,
    Refused,
    as_any,
    call,
    constant,
    helper,
    string,
)
from octave_compat.translate._scope import Scope
from octave_compat.translate._sizes import Size
from octave_compat.translate._subscripts import extent, for_helper
from octave_compat.translate._types import Kind, Type
from octave_compat.translate._usage import bare


def expression(scope: Scope, node: n.Expression) -> Code:
    """One value."""
    code = outputs(scope, node, 1)
    return first(code) if isinstance(code, Outputs) else code


def first(found: Outputs) -> Code:
    if not found.types:
        raise Refused(f"`{found.text.partition('(')[0]}` has no output, but its value is used")
    return Code(f"{found.text}[0]", found.types[0], shares=found.shares)


def outputs(scope: Scope, node: n.Expression, count: int) -> Code | Outputs:
    """What `node` gives when `count` outputs are asked of it. A function may give more."""
    match node := bare(node):
        case n.Number(text=text):
            return _number(text)
        case n.String(value=value):
            return string(value)
        case n.Name(name=name):
            return scope.read(name) if is_variable(scope, name) else _calls.call_name(scope, name, [], count)
        case n.Colon():
            return COLON
        case n.End() if scope.end:
            return scope.end
        case n.Unary(operator="-" | "+" | "!" as symbol, operand=operand):
            return _unary(symbol, expression(scope, operand))
        case n.Postfix(operator="'" | ".'" as symbol, operand=operand):
            return _operators.transposed(expression(scope, operand), conjugate=symbol == "'")
        case n.Binary(operator="&&" | "||"):
            return _short_circuit(scope, node, in_test=False)
        case n.Binary(operator=symbol, left=left, right=right):
            a, b = expression(scope, left), expression(scope, right)
            if symbol == "*":
                scope.needs_orientation(a, b)
            return _calls.nargin_test(scope, symbol, a, b) or _operators.binary(symbol, a, b)
        case n.Range():
            return _arrays.range_(*range_bounds(scope, node))
        case n.Matrix(rows=rows, braces=braces):
            items = [arguments(scope, row, in_brackets=True) for row in rows]
            if braces:
                return _arrays.cell_array([[scope.snapshot(code) for code in row] for row in items])
            return _arrays.brackets(items)
        case n.Index():
            return _index(scope, node, count)
        case n.Field(target=target):
            return _field(expression(scope, target), field_name(scope, node))
        case n.Lambda() | n.Handle():
            return _handles.handle(scope, node)
    raise Refused(_REFUSALS.get(type(node), "`++` or `--` inside an expression is not supported"), node.line)


_REFUSALS: dict[type, str] = {
    n.Assign: "an assignment inside an expression is not supported",
    n.End: "`end` is used outside an index of a variable",
    n.Tilde: "`~` is used outside a list of outputs",
}


def is_variable(scope: Scope, name: str) -> bool:
    return name in scope.types or (name in scope.usage.variables and not _calls.is_function(scope, name))


def _number(text: str) -> Code:
    text = text.lower().replace("_", "")
    if text.startswith(("0x", "0b")):
        raise Refused(f"`{text}` is of an integer class, which is not supported")
    value = float(text.rstrip("ij").replace("d", "e"))
    if text[-1] in "ij":
        return constant(complex(0, value))
    return constant(int(text) if text.isdigit() and value < 2**31 and len(text) < 20 else value)


def _unary(symbol: str, code: Code) -> Code:
    if symbol == "+":
        return (
            code
            if code.type.is_number and code.type.kind is not Kind.BOOL
            else helper("uplus", code, known=Type())
        )
    return _operators.negative(code) if symbol == "-" else _operators.negation(code)


def range_bounds(scope: Scope, node: n.Range) -> list[Code]:
    bounds = [expression(scope, part) if part else constant(1) for part in (node.first, node.step, node.last)]
    return [
        code.parts[0] if code.origin == "size" else code for code in bounds
    ]  # `1:size(x)` takes the first


def test(scope: Scope, node: n.Expression) -> Code:
    """The condition of an `if` or a `while`."""
    node = bare(node)
    if isinstance(node, n.Binary) and node.operator in ("&&", "||", "&", "|"):
        return _short_circuit(scope, node, in_test=True)
    return _operators.truth(expression(scope, node))


def _short_circuit(scope: Scope, node: n.Binary, in_test: bool) -> Code:
    def operand(part: n.Expression) -> Code:
        inner = bare(part)
        is_chain = isinstance(inner, n.Binary) and inner.operator in ("&&", "||", "&", "|")
        return _short_circuit(scope, inner, True) if is_chain and in_test else expression(scope, part)  # type: ignore[arg-type]

    a = operand(node.left)
    certain = scope.in_bounds
    b = operand(node.right)
    scope.in_bounds = certain
    # In a test, Octave's `|` and `&` stop early too if they are given scalars.
    if len(node.operator) == 2 or (a.type.is_scalar and b.type.is_scalar):
        return _operators.short_circuit(node.operator, a, b, in_test and len(node.operator) == 2)
    return _operators.binary(node.operator, a, b)


def arguments(scope: Scope, nodes: list[n.Expression], *, in_brackets: bool = False) -> list[Code]:
    """The items of a list, in which `c{:}` and `[s.name]` may stand for any number of values."""
    codes = []
    for node in nodes:
        if isinstance(node, n.Index) and node.braces:
            codes.append(_contents(scope, node, spread=True))
        elif isinstance(node, n.Field) and in_brackets and len(nodes) == 1:
            target, name = expression(scope, node.target), field_name(scope, node)
            spread = Code(f"*ml.fields({target}, {name})", Type(), origin="spread")
            codes.append(_field(target, name) if target.type.kind is Kind.STRUCT else spread)
        else:
            codes.append(expression(scope, node))
    return codes


def subscripts(scope: Scope, target: Code, nodes: list[n.Expression]) -> list[Code]:
    outer, codes = scope.end, []
    for axis, node in enumerate(nodes):
        if len(nodes) == 1 or (len(nodes) == 2 and target.type.is_number):
            end = extent(target, axis if len(nodes) == 2 else None)
        else:
            sizes = f"ml.size({as_any(target)}, nargout={len(nodes)})[{axis}]"
            end = Code(sizes, replace(constant(0).type, value=None, high=float("inf")))
        scope.end = end if end.literal is not None else replace(end, origin="end")
        codes += arguments(scope, [node])
    scope.end = outer
    if any(code.origin == "spread" for code in codes):
        raise Refused("a list such as `c{:}` as an index is not supported")
    return codes


def _index(scope: Scope, node: n.Index, count: int) -> Code | Outputs:
    if node.braces:
        if count <= 1:
            return _contents(scope, node, spread=False)
        return Outputs(
            _contents(scope, node, spread=True).text[1:], [Type() for _ in range(count)], whole=False
        )
    if isinstance(node.target, n.Name) and not is_variable(scope, node.target.name):
        return _calls.call_name(scope, node.target.name, node.arguments, count)
    target = expression(scope, node.target)
    if target.type.kind is Kind.HANDLE or count > 1:
        return _handles.call_handle(scope, target, arguments(scope, node.arguments), count)
    indices = subscripts(scope, target, node.arguments)
    return _indexing.read(scope, target, indices, any_orientation=node is scope.copied_into)


def _contents(scope: Scope, node: n.Index, spread: bool) -> Code:
    target = expression(scope, node.target)
    indices = subscripts(scope, target, node.arguments)
    is_one = all(code.type.count == Size.of(1) and code.type.kind is not Kind.BOOL for code in indices)
    if spread and not is_one and any(code.type.is_number or code.origin == "colon" for code in indices):
        return replace(call("*ml.contents", target, *map(for_helper, indices), known=Type()), origin="spread")
    return call("ml.content", target, *map(for_helper, indices), known=Type())


def field_name(scope: Scope, node: n.Field) -> Code:
    return string(node.name) if isinstance(node.name, str) else expression(scope, node.name)


def _field(target: Code, name: Code) -> Code:
    if target.type.kind is Kind.STRUCT:
        return Code(f"{target.atom}[{name}]", Type())
    return call("ml.getfield", target, name, known=Type())
