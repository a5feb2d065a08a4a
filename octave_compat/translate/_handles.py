"""Function handles. Whoever calls one passes it values in MATLAB's shapes, and gets them back so."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from octave_compat.syntax import nodes as n
from octave_compat.syntax import walk
from octave_compat.translate import _calls, _expressions, _library
from octave_compat.translate._code import (
    Binding,
    Code,
    Outputs,
    Refused,
    call,
    firm,
    string,
    without_integers,
)
from octave_compat.translate._operators import transposed
from octave_compat.translate._scope import Lessons, Scope
from octave_compat.translate._signatures import Closure, generalise
from octave_compat.translate._sizes import ONE
from octave_compat.translate._types import Kind, Layout, Type, join, scalar
from octave_compat.translate._usage import Usage, bare, names, parameter_name


def handle(scope: Scope, node: n.Lambda | n.Handle, types: Sequence[Type] = ()) -> Code:
    code = anonymous(scope, node, types) if isinstance(node, n.Lambda) else _named(scope, node)
    if scope.routine.program.names_handles and code.binding is Binding.LAMBDA:
        source = node.name if isinstance(node, n.Handle) else scope.routine.source.text[node.start : node.end]
        return call("ml.named", code, string(source), known=code.type)
    return code


def _named(scope: Scope, node: n.Handle) -> Code:
    known = Type(Kind.HANDLE, closures=(Closure(node),))
    callee = scope.routine.find(node.name)
    if not callee:
        if not (spelling := _library.attribute(node.name)):
            raise Refused(f"`{node.name}` is not a function in this folder or a supported builtin")
        return Code(f"ml.{spelling}", known)
    rest = Code("*arguments", Type(), origin="spread")
    result = _calls.call_with(
        scope, node.name, [rest] if callee.parameters else [], min(len(callee.outputs), 1)
    )
    text = _shaped(result)
    return (
        Code(callee.python_name, known)
        if text == result.text
        else Code(f"lambda *arguments: {text}", known, Binding.LAMBDA)
    )


def _shaped(result: Code | Outputs) -> str:
    if isinstance(result, Code):
        return _library.any_arguments([result])[0].text
    if not any(known.is_vector for known in result.types):
        return result.text
    rows = [position for position, known in enumerate(result.types) if known.layout is Layout.ROW]
    return f"ml.shaped({result.text}, rows={rows})" if rows else f"ml.shaped({result.text})"


def _inner_scope(scope: Scope, node: n.Lambda, captured: dict[str, Type], types: Sequence[Type]) -> Scope:
    parameters = [parameter_name(item, position) for position, item in enumerate(node.parameters)]
    if "varargin" in parameters or any(isinstance(item, n.Assign) for item in node.parameters):
        raise Refused("`varargin` or a default value in an anonymous function is not supported", node.line)
    operands = Usage([n.Evaluate(node.start, node.end, node.line, node.body)]).operands
    guesses = [
        Type(Kind.COMPLEX, python=True) if name in operands and not scope.routine.is_cautious else Type()
        for name in parameters
    ]
    inner = captured | dict(zip(parameters, [*types, *guesses[len(types) :]], strict=False))
    return replace(scope, types=inner, shifted=scope.shifted - set(parameters), end=None, in_bounds=())


def anonymous(scope: Scope, node: n.Lambda, types: Sequence[Type], *, as_is: bool = False) -> Code:
    """A Python lambda. `types` are its parameters', if they are known; `as_is` leaves vectors in its result 1-D."""
    parameters = [parameter_name(item, position) for position, item in enumerate(node.parameters)]
    captured = {
        name: scope.types[name] for name in sorted(names(node.body) - set(parameters)) if name in scope.types
    }
    inner = _inner_scope(scope, node, captured, types)
    body = bare(node.body)
    is_deal = isinstance(body, n.Index) and isinstance(body.target, n.Name) and body.target.name == "deal"
    if is_deal and not _expressions.is_variable(inner, "deal"):
        items = _library.any_arguments(_expressions.arguments(inner, body.arguments))  # type: ignore[attr-defined]
        text = "(" + "".join(f"{code}, " for code in items) + ")"
    else:
        result = _expressions.outputs(inner, body, 0 if _has_no_output(inner, body) else 1)
        text = result.text if as_is else _shaped(result)
    # MATLAB captures values, Python variables: those that change later are bound now.
    bound = [
        f"{scope.name(name)}={scope.snapshot(Code(scope.name(name), known, shares=frozenset({name})))}"
        for name, known in captured.items()
        if scope.usage.last_write.get(name, -1) > scope.position
    ]
    header = ", ".join([*map(inner.name, parameters), *(["*", *bound] if bound else [])])
    general = tuple((name, generalise([[known]], set())[0]) for name, known in captured.items())
    known = Type(Kind.HANDLE, closures=(Closure(node, general),))
    return Code(
        f"lambda {header}: {text}",
        known,
        Binding.LAMBDA,
        origin="lambda",
        parts=(Code(header, known), Code(text, known)),
    )


def _has_no_output(scope: Scope, body: n.Expression) -> bool:
    target = body.target if isinstance(body, n.Index) else body
    callee = scope.routine.find(target.name) if isinstance(target, n.Name) else None
    return bool(callee and not callee.outputs)


def scalar_parameters(scope: Scope, variable: str, node: n.Lambda) -> list[Type]:
    """Real scalars, for an anonymous function that is only ever called here, and only on those."""
    usage = scope.usage
    stays = usage.writes[variable] == 1 and usage.reads[variable] == usage.calls[variable] > 0
    if not stays or variable in scope.lessons.general or usage.evaluates_text:
        return []
    return [scalar(Kind.REAL, python=True) for _ in node.parameters]


def call_handle(scope: Scope, function: Code, arguments: list[Code], count: int) -> Code | Outputs:
    if not all(code.type.is_scalar and code.type.kind in (Kind.INT, Kind.REAL) for code in arguments):
        scope.lessons.general |= function.shares & scope.usage.variables
    passed = [
        scope.snapshot(code) if code.type.kind is Kind.STRUCT else code
        for code in _library.any_arguments(arguments)
    ]
    if count > 1:
        text = call("ml.call", function, *passed, f"nargout={count}", known=Type()).text
        return Outputs(text, [Type() for _ in range(count)])
    closures = function.type.closures
    known = reduce(join, [_result(scope, closure, arguments) for closure in closures]) if closures else Type()
    is_direct = closures and all(_is_plain(scope, closure) for closure in closures)
    shares = frozenset().union(*(code.shares for code in passed))
    if is_direct and all(closure.is_python for closure in closures):
        if vector := _mapped(scope, closures, arguments, known):
            return Code(
                call(function.atom, *map(without_integers, arguments), known=known).text,
                vector,
                shares=shares,
            )
        if not any(code.type.layout is Layout.ROW for code in arguments) and (
            known.is_scalar or ONE in (known.rows, known.columns)
        ):
            passed = [without_integers(code) for code in arguments]
    if is_direct and (known.is_scalar or firm(Code("f", known)).type.is_vector):
        return firm(Code(call(function.atom, *passed, known=known).text, known, shares=shares))
    return replace(call("ml.call", function, *passed, known=known), shares=shares)


def _mapped(scope: Scope, closures: Sequence[Closure], arguments: list[Code], known: Type) -> Type | None:
    """The 1-D result, if the one argument is a vector and the result is like it, row or column."""
    if len(arguments) != 1 or not arguments[0].type.is_vector or not known.is_number:
        return None
    for vector in (arguments[0], transposed(arguments[0], conjugate=False)):
        found = [_result(scope, closure, [vector]) for closure in closures]
        if any((item.rows, item.columns) != (vector.type.rows, vector.type.columns) for item in found):
            return None
    return arguments[0].type.holding(known.kind)


def _is_plain(scope: Scope, closure: Closure) -> bool:
    """Whether it calls none of the user's functions, which may return tuples and 1x1 arrays."""
    used = {item.name for item in walk(closure.node) if isinstance(item, n.Name | n.Handle)}
    return not any(scope.routine.find(name) or name == "deal" for name in used)


def _result(scope: Scope, closure: Closure, arguments: list[Code]) -> Type:
    """The kind and shape of what one function returns for these arguments."""
    if any(code.origin == "spread" for code in arguments):
        return Type()
    # The text is thrown away, so nothing is to be learnt from it about this function's variables.
    trial = replace(scope, lessons=Lessons(), shifted=frozenset())
    try:
        if isinstance(closure.node, n.Handle):
            found = _calls.call_with(trial, closure.node.name, arguments, 1)
        else:
            inner = _inner_scope(
                trial, closure.node, dict(closure.captured), [code.type for code in arguments]
            )
            found = _expressions.expression(inner, closure.node.body)
    except Refused:
        return Type()
    known = found.type if isinstance(found, Code) else found.types[0]
    if not known.is_number or (known.kind is Kind.INT and not known.is_scalar):
        return Type()
    kind = Kind.REAL if known.kind is Kind.INT else known.kind
    is_scalar = known.rows == known.columns == ONE
    python = isinstance(found, Code) and known.python
    return Type(kind, Layout.SCALAR if is_scalar else Layout.ANY, known.rows, known.columns, python=python)
