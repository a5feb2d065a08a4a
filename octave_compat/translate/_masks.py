"""`Y(mask) = f(X(mask))` on matrices. NumPy picks by rows and MATLAB by columns, but here that cannot show."""

from octave_compat.syntax import nodes as n
from octave_compat.translate._expressions import expression
from octave_compat.translate._scope import Scope
from octave_compat.translate._types import Kind, Layout, Type
from octave_compat.translate._usage import bare, names


def shared_mask(scope: Scope, target: n.Expression, value: n.Expression) -> str:
    """The mask of `y(mask) = 2 * x(mask)`, if the value is made element by element from what it picks."""
    match target:
        case n.Index(target=n.Name(name=name), arguments=[n.Name() | n.Binary() as mask], braces=False):
            known = scope.types.get(name)
        case _:
            return ""
    text = scope.routine.source.text

    def is_scalar(node: n.Node) -> bool:
        return all(item in scope.types and scope.types[item].is_scalar for item in names(node))

    def is_elementwise(node: n.Expression) -> bool:
        match bare(node):
            case n.Index(target=n.Name(name=array), arguments=[only]) if array in scope.types:
                return text[only.start : only.end] == text[mask.start : mask.end] and _is_like(
                    scope.types[array], known
                )
            case n.Index(target=n.Name(name="exp" | "log" | "sqrt" | "abs" as function), arguments=[only]):
                return not scope.routine.find(function) and is_elementwise(only)
            case n.Unary(operand=operand):
                return is_elementwise(operand)
            case n.Binary(operator="+" | "-" | ".*" | "./" | ".^", left=left, right=right):
                return is_elementwise(left) and is_elementwise(right)
            case n.Binary(operator="*" | "/" as symbol, left=left, right=right):
                return (is_elementwise(left) and is_scalar(right)) or (
                    symbol == "*" and is_scalar(left) and is_elementwise(right)
                )
            case n.Name() | n.Number():
                return is_scalar(node)
        return False

    if not (known and known.layout is Layout.MATRIX and known.kind is Kind.REAL and is_elementwise(value)):
        return ""
    if any(isinstance(item, n.End) for item in n.walk(mask)):
        return ""
    code = expression(scope, mask)
    scope.mask = code.text
    is_real = expression(scope, value).type.is_real
    return code.text if is_real and code.type.kind is Kind.BOOL and _is_like(code.type, known) else ""


def _is_like(a: Type, b: Type | None) -> bool:
    return bool(b and a.is_array and (a.layout, a.rows, a.columns) == (b.layout, b.rows, b.columns))
