"""Calls by name: of the user's own functions, of builtins that look at the program, and of all others."""

from dataclasses import replace
from typing import TYPE_CHECKING

from octave_compat.syntax import nodes as n
from octave_compat.translate import _builtins, _expressions, _handles, _library, _operators
from octave_compat.translate._code import (
    Code,
    Outputs,
    Refused,
    as_any,
    as_float,
    boolean,
    call,
    in_layout,
    without_integers,
)
from octave_compat.translate._rules import CONSTANTS
from octave_compat.translate._scope import Scope
from octave_compat.translate._signatures import bind, data_type, instantiate
from octave_compat.translate._sizes import fresh
from octave_compat.translate._types import Kind, Layout, Type, integer, scalar
from octave_compat.translate._usage import bare

if TYPE_CHECKING:
    from octave_compat.translate._program import Routine

FROM_PACKAGE = ("fminunc", "load", "optimget", "optimoptions", "optimset")
_SPECIAL = ("nargin", "exist", "eval", *FROM_PACKAGE)
_KEEP_ARGUMENTS = ("struct", "setfield", "deal", "cellfun", "arrayfun", "horzcat", "vertcat", "cat")


def is_function(scope: Scope, name: str) -> bool:
    return bool(scope.routine.find(name) or name in _SPECIAL or name in CONSTANTS or _library.attribute(name))


def call_name(scope: Scope, name: str, nodes: list[n.Expression], count: int) -> Code | Outputs:
    if not scope.routine.find(name):
        match name, [bare(node) for node in nodes]:
            case "fminunc", [objective, *rest] if rest:
                return _fminunc(scope, objective, _expressions.arguments(scope, rest))
            case "bsxfun", [n.Handle(name=operator), a, b] if (
                operator in _builtins.OPERATORS and not scope.routine.find(operator)
            ):
                return call_with(scope, operator, _expressions.arguments(scope, [a, b]), count)
    return call_with(scope, name, _expressions.arguments(scope, nodes), count)


def call_with(scope: Scope, name: str, arguments: list[Code], count: int) -> Code | Outputs:
    if callee := scope.routine.find(name):
        return _call_routine(scope, callee, arguments, count)
    if name in ("size", "rows", "columns", "vecnorm", "mtimes", "dot"):
        scope.needs_orientation(*arguments[:1])
    if special := _special(scope, name, arguments, count):
        return special
    if count <= 1 and (code := _builtins.native(name, arguments)):
        return code
    if not _library.attribute(name):
        raise Refused(f"`{name}` is not a variable, a function in this folder, or a supported builtin")
    if name in _KEEP_ARGUMENTS:
        arguments = [scope.snapshot(code) for code in _library.any_arguments(arguments)]
    if name in ("fprintf", "printf", "sprintf") and arguments:
        arguments = [_builtins.plain_format(arguments[0]), *arguments[1:]]
    return _library.library_call(name, arguments, count)


def _special(scope: Scope, name: str, arguments: list[Code], count: int) -> Code | Outputs | None:
    match name, arguments:
        case "nargin", [] if not scope.routine.is_script:
            return Code("nargin", integer(fresh()), origin="nargin")
        case "exist", [Code(literal=str(what)), *rest]:
            return _exists(scope, what, [code.literal for code in rest])
        case "exist", _:
            raise Refused("`exist` of a computed name is not supported")
        case "eval", [source] if count:
            keywords = [f"nargout={count}"] if count > 1 else []
            code = call("ml.evaluate", source, "locals()", *keywords, known=Type())
            return Outputs(code.text, [Type() for _ in range(count)]) if count > 1 else code
        case "eval", _:
            raise Refused("`eval` is supported only to get the value of a call, as in `y = eval('f(x)')`")
        case "feval", [function, *rest] if function.origin != "spread":
            if isinstance(function.literal, str):
                return call_with(scope, function.literal, rest, count)
            return _handles.call_handle(scope, function, rest, count)
        case "size", [x] if count == 2 and x.type.is_array and (size := _builtins.native("size", [x])):
            text = (
                f"{x.atom}.shape" if x.type.layout is Layout.MATRIX else f"{size.parts[0]}, {size.parts[1]}"
            )
            return Outputs(text, [part.type for part in size.parts[:2]])
        case "deal", _ if count == len(arguments) > 1 and all(code.origin != "spread" for code in arguments):
            codes = [scope.snapshot(code) for code in arguments]
            shares = frozenset().union(*(code.shares for code in codes))
            return Outputs(
                ", ".join(code.text for code in codes),
                [code.type for code in codes],
                shares,
                may_coincide=True,
            )
        case "load", [path]:
            return replace(call("load", path, known=_loaded(scope, path.literal)), origin="load")
        case "csvread" | "dlmread", _ if count <= 1:
            return call(f"ml.{name}", *map(as_any, arguments), known=Type(Kind.REAL, Layout.MATRIX))
        case "load" | "optimget" | "optimoptions" | "optimset", _:
            return call(name, *map(as_any, arguments), known=Type())
    return None


def _loaded(scope: Scope, path: str | None) -> Type:
    contents = scope.routine.program.contents(path) if isinstance(path, str) else None
    if contents is None or isinstance(contents, dict):
        return Type()
    return replace(data_type(contents), layout=Layout.MATRIX)


def _exists(scope: Scope, name: str, options: list[object]) -> Code:
    if name in scope.optional and options in ([], ["var"]):
        return _operators.is_given(scope.read(name))
    if name == "OCTAVE_VERSION":  # Octave is the judge
        return boolean(True)
    known = scope.types.get(name)
    if (known and not known.unsure and options in ([], ["var"])) or (not known and options == ["var"]):
        return boolean(bool(known))
    raise Refused(
        f"`exist` is supported for parameters and for variables that surely exist, not for `{name}`"
    )


def nargin_test(scope: Scope, symbol: str, a: Code, b: Code) -> Code | None:
    """`nargin < 3` as `tol is None`, if the third parameter has not been assigned since the call."""
    if a.origin != "nargin" or type(b.literal) is not int or symbol not in ("<", "<=", ">", ">=", "=="):
        return None
    parameters = scope.routine.parameters
    position = b.literal - (symbol in ("<", ">=", "=="))
    if not 0 <= position < len(parameters) or (symbol == "==" and b.literal != len(parameters)):
        return None
    name = parameters[position]
    if name not in scope.optional or scope.usage.first_write.get(name, scope.position + 1) < scope.position:
        return None
    return _operators.is_given(Code(scope.name(name), Type()), symbol in (">", ">=", "=="))


def _fminunc(scope: Scope, objective: n.Expression, rest: list[Code]) -> Outputs:
    start = as_float(rest[0])
    if isinstance(objective, n.Lambda) and start.type.is_array:
        point = start.type.holding(Kind.REAL)
        function = _handles.anonymous(scope, objective, [point], as_is=True)
    else:
        function, start = _expressions.expression(scope, objective), as_any(start)
        point = Type(Kind.REAL, rows=start.type.rows, columns=start.type.columns)
    number = scalar(Kind.REAL, python=True)
    text = call("fminunc", function, start, *rest[1:], known=Type()).text
    return Outputs(text, [point, number, number, Type(), point, Type()])


def _call_routine(scope: Scope, callee: "Routine", arguments: list[Code], count: int) -> Code | Outputs:
    callee.check_call(scope.routine, sum(code.origin != "spread" for code in arguments), count)
    types = [without_integers(code).type for code in arguments]
    if spreads := [position for position, code in enumerate(arguments) if code.origin == "spread"]:
        types = types[: spreads[0]] + [Type() for _ in callee.parameters[spreads[0] :]]
    signature, results = callee.called_with(scope.routine, types[: len(callee.parameters)])
    bound, _ = bind(signature, types)
    results = [instantiate(result, bound) for result in results]
    plain = spreads[0] if spreads else len(signature)
    passed = [_passed(code, known, callee) for code, known in zip(arguments[:plain], signature, strict=False)]
    passed += _library.any_arguments(arguments[plain:])
    if not all(result.is_number for result in results):
        passed = [scope.snapshot(code) for code in passed]  # the result may hold them
    keywords = [f"nargout={count}"] if "nargout" in callee.usage.reads else []
    text = call(callee.python_name, *passed, *keywords, known=Type()).text
    shares = frozenset().union(*(code.shares for code in passed if not code.type.is_scalar))
    return (
        Code(text, results[0], shares=shares)
        if len(results) == 1
        else Outputs(text, results, shares, may_coincide=True)
    )


def _passed(code: Code, parameter: Type, callee: "Routine") -> Code:
    """An argument as the function expects it. One that can be called from outside converts its own."""
    if callee.is_public:
        is_misread = code.type.layout is Layout.ROW and parameter.layout is not Layout.ROW
        return as_any(code) if is_misread else code
    return in_layout(without_integers(code), parameter.layout)
