"""MATLAB's operators: NumPy's own where the types show that they agree, a helper elsewhere."""

import math
from dataclasses import replace

from octave_compat.translate._code import (
    Binding,
    Code,
    as_any,
    as_float,
    boolean,
    call,
    constant,
    firm,
    helper,
    in_layout,
    infix,
    plus,
    split_offset,
)
from octave_compat.translate._sizes import ONE, Size, fresh
from octave_compat.translate._types import Kind, Layout, Type, common_kind, scalar, shaped

NAMES = {
    "+": "plus",
    "-": "minus",
    ".*": "times",
    "./": "rdivide",
    ".\\": "ldivide",
    ".^": "power",
    "*": "mtimes",
    "/": "mrdivide",
    "\\": "mldivide",
    "^": "mpower",
    "==": "eq",
    "!=": "ne",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
    "&": "and_",
    "|": "or_",
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def binary(symbol: str, a: Code, b: Code) -> Code:
    if not (a.type.is_number and b.type.is_number):
        return helper(NAMES[symbol], a, b, known=Type())
    if symbol in COMPARISONS:
        return _compare(symbol, a, b)
    if symbol in ("&", "|"):
        a, b, shape = broadcast(_mask(a), _mask(b))
        return infix(a, symbol, b, shape.holding(Kind.BOOL, python=shape.python))
    if symbol == "*" and not (a.type.is_scalar or b.type.is_scalar):
        return _product(a, b)
    if symbol == ".\\" or (symbol == "\\" and a.type.is_scalar):
        return binary("./", b, a)
    if symbol == "\\":
        return _solve(a, b)
    if symbol == ".^" or (symbol == "^" and a.type.is_scalar and b.type.is_scalar):
        return _power(a, b)
    if symbol == "^" or (symbol == "/" and not b.type.is_scalar):
        return helper(
            NAMES[symbol],
            a,
            b,
            known=Type(Kind.COMPLEX if symbol == "^" and not b.type.is_whole else _kind(a, b)),
        )
    return _arithmetic(symbol[-1], a, b)


def _kind(*codes: Code) -> Kind:
    return common_kind(*(code.type.kind for code in codes))


def broadcast(a: Code, b: Code) -> tuple[Code, Code, Type]:
    """The operands laid out so that NumPy broadcasts them as MATLAB does, and the shape of the result."""
    rows, columns = _stretch(a.type.rows, b.type.rows), _stretch(a.type.columns, b.type.columns)
    if a.type.is_vector != b.type.is_vector and ONE in (rows, columns):
        a, b = (code if code.type.is_scalar else firm(code) for code in (a, b))
    layouts = {a.type.layout, b.type.layout} - {Layout.SCALAR} or {Layout.SCALAR}
    if len(layouts) > 1:
        keeps_rows = layouts != {Layout.ROW, Layout.ANY}
        a, b = (code if keeps_rows and code.type.layout is Layout.ROW else as_any(code) for code in (a, b))
        layouts = {Layout.MATRIX}
    return a, b, Type(Kind.UNKNOWN, layouts.pop(), rows, columns, python=a.type.python and b.type.python)


def _stretch(a: Size, b: Size) -> Size:
    if a == b or b == ONE or a.at_least(2):
        return a
    if a == ONE or b.at_least(2):
        return b
    return fresh(1 if a.at_least(1) and b.at_least(1) else 0)


def _arithmetic(symbol: str, a: Code, b: Code) -> Code:
    integers = a.type.kind is b.type.kind is Kind.INT
    if integers and symbol in "+-" and a.type.is_scalar and b.type.is_scalar:
        return _integer_sum(symbol, a, b)
    may_overflow = integers and symbol == "*" and not (a.type.is_scalar or b.type.is_scalar)
    if a.type.kind is b.type.kind is Kind.BOOL or may_overflow:
        a = as_float(a)
    a, b, shape = broadcast(a, b)
    kind = _kind(a, b)
    if symbol != "/" and {a.type.kind, b.type.kind} <= {Kind.BOOL, Kind.INT}:
        kind = Kind.INT
    low, high = _bounds(symbol, a.type, b.type) if kind is not Kind.COMPLEX else (-math.inf, math.inf)
    whole = symbol != "/" and a.type.is_whole and b.type.is_whole
    value = a.type.value * b.type.value if symbol == "*" and a.type.value and b.type.value else None
    known = shape.holding(kind, low=low, high=high, whole=whole, value=value, python=shape.python)
    if symbol == "/" and known.python and not b.type.never_zero:
        return call("np.divide", a, b, known=replace(known, python=False))
    return infix(a, symbol, b, known)


def _integer_sum(symbol: str, a: Code, b: Code) -> Code:
    sign = 1 if symbol == "+" else -1
    if b.literal is not None:
        return plus(a, sign * b.literal)
    if a.literal is not None and sign > 0:
        return plus(b, a.literal)
    (first, first_offset), (second, second_offset) = split_offset(a), split_offset(b)
    offset = first_offset + sign * second_offset
    low, high = _bounds(symbol, a.type, b.type)
    value = a.type.value + b.type.value * sign if a.type.value and b.type.value else None
    known = scalar(Kind.INT, value=value, low=low, high=high, python=True)
    if first.literal is not None:
        return infix(constant(first.literal + offset), symbol, second, known)
    return plus(infix(first, symbol, second, plus(Code("", known), -offset).type), offset)


def _bounds(symbol: str, a: Type, b: Type) -> tuple[float, float]:
    """Interval arithmetic: it shows that `log(1 - sigmoid(z))` is real."""
    (a_low, a_high), (b_low, b_high) = a.bounds, b.bounds
    if symbol in "+-":
        ends = [a_low + b_low, a_high + b_high] if symbol == "+" else [a_low - b_high, a_high - b_low]
    elif symbol == "*" or b.never_zero:
        factors = (b_low, b_high) if symbol == "*" else (1 / b_low, 1 / b_high)
        ends = [float(x) * y if x and y else 0 for x in (a_low, a_high) for y in factors]
    else:
        ends = [0 if a_low >= 0 and b_low >= 0 else -math.inf, math.inf]
    return (-math.inf, math.inf) if any(map(math.isnan, ends)) else (min(ends), max(ends))


def _product(a: Code, b: Code) -> Code:
    known = shaped(_kind(a, b), a.type.rows, b.type.columns)
    # MATLAB scales by a 1x1 operand, where `@` would raise.
    conforms = a.type.columns == b.type.rows or (a.type.never_scalar and b.type.never_scalar)
    if not conforms:
        return helper("mtimes", a, b, known=Type(known.kind))
    a, b = (_as_array(code) for code in (a, b))
    if _kind(a, b) is Kind.REAL and Kind.REAL not in (a.type.kind, b.type.kind):
        a = as_float(a)
    layouts = (a.type.layout, b.type.layout)
    if Layout.SCALAR in layouts:
        return _arithmetic("*", a, b)
    if layouts == (Layout.COLUMN, Layout.ROW):
        return call("np.outer", a, b, known=known)
    if layouts[0] is Layout.COLUMN or layouts[1] is Layout.ROW:
        return infix(as_any(a), "@", as_any(b), replace(known, layout=Layout.MATRIX))
    is_square = layouts == (Layout.ROW, Layout.COLUMN) and a.text == b.text and a.type.is_real
    return infix(a, "@", b, replace(known, low=0) if is_square else known)


def _as_array(code: Code) -> Code:
    code = firm(code)
    return in_layout(code, Layout.MATRIX) if code.type.layout is Layout.ANY else code


def _solve(a: Code, b: Code) -> Code:
    if not (a.type.rows == b.type.rows or a.type.never_scalar):
        return helper("mldivide", a, b, known=Type(_kind(a, b)))
    known = shaped(_kind(a, b), a.type.columns, b.type.columns)
    if a.type.layout is Layout.MATRIX and b.type.layout in (Layout.COLUMN, Layout.MATRIX):
        return call("ml.solve", a, b, known=replace(known, layout=b.type.layout))
    return firm(helper("mldivide", a, b, known=known))


def _power(a: Code, b: Code) -> Code:
    if a.text == "np.e":
        return call(
            "np.exp",
            as_float(b) if b.type.kind is Kind.BOOL else b,
            known=b.type.holding(_kind(b), low=0 if b.type.is_real else -math.inf),
        )
    positive = a.type.is_real and a.type.bounds[0] >= 0
    if not (b.type.is_whole or (positive and b.type.is_real)):
        return elementwise("power", Kind.COMPLEX, a, b)
    if a.type.kind is Kind.INT and a.type.is_scalar and b.literal == 2:
        value = a.type.value and a.type.value * a.type.value
        return infix(a, "**", constant(2), scalar(Kind.INT, value=value, low=a.type.never_zero, python=True))
    a, b, shape = broadcast(as_float(a), b)
    even = isinstance(b.literal, int | float) and b.literal % 2 == 0 and a.type.is_real
    low = 1 if a.type.bounds[0] >= 1 and b.type.bounds[0] >= 0 else 0 if positive or even else -math.inf
    whole = a.type.is_whole and b.type.is_whole and b.type.bounds[0] >= 0
    known = shape.holding(_kind(a), low=low, whole=whole, python=shape.python)
    if known.python and not (a.type.never_zero or b.type.bounds[0] >= 0):
        return call("np.float_power", a, b, known=replace(known, python=False))
    return infix(a, "**", b, known)


def elementwise(name: str, kind: Kind, *operands: Code, **facts: float) -> Code:
    """A helper that works element by element on one or two arrays of numbers."""
    _, _, shape = broadcast(operands[0], operands[-1])
    known = shape.holding(kind, **facts)
    if shape.is_vector and all(code.type.layout in (shape.layout, Layout.SCALAR) for code in operands):
        result = call(f"ml.{name}", *operands, known=known)
        return result if known.never_scalar else call("np.ravel", result, known=known)
    return helper(name, *operands, known=known)


def _compare(symbol: str, a: Code, b: Code) -> Code:
    if symbol not in ("==", "!=") and _kind(a, b) is Kind.COMPLEX:
        return elementwise(NAMES[symbol], Kind.BOOL, a, b)
    if a.origin == b.origin == "offset" and a.offset == b.offset and a.type.kind is b.type.kind is Kind.INT:
        a, b = plus(a, -a.offset), plus(b, -b.offset)  # two loop counters, each counting from 0
    a, b, shape = broadcast(a, b)
    return infix(a, symbol, b, shape.holding(Kind.BOOL, python=shape.python))


def _mask(code: Code) -> Code:
    return code if code.type.kind is Kind.BOOL else _compare("!=", code, constant(0))


def negative(code: Code) -> Code:
    if not code.type.is_number:
        return helper("uminus", code, known=Type())
    if isinstance(code.literal, int | float) and code.literal:
        return constant(-code.literal)
    if code.type.kind is Kind.BOOL:
        code = as_float(code)
    low, high = code.type.bounds
    value = code.type.value and code.type.value * -1
    known = replace(code.type, low=-high, high=-low, value=value, top=None)
    return Code(f"-{code.within(Binding.POWER)}", known, Binding.SIGN)


def negation(code: Code) -> Code:
    known = code.type.holding(Kind.BOOL)
    if code.literal is not None and code.type.is_number:
        return boolean(not code.literal)
    if code.origin in ("is None", "is not None"):
        return is_given(code.parts[0], code.origin == "is None")
    if code.origin == "not" and code.parts[0].type.kind is Kind.BOOL:
        return code.parts[0]
    if known.is_scalar:
        text = f"not {code.within(Binding.BIT_OR)}"
        return Code(text, replace(known, python=True), Binding.NOT, origin="not", parts=(code,))
    if not code.type.is_number:
        return helper("not_", code, known=Type())
    if code.type.kind is Kind.BOOL and code.type.is_array:
        return Code(f"~{code.within(Binding.POWER)}", known, Binding.SIGN)
    return call("np.logical_not", code, known=known)


def is_given(parameter: Code, given: bool = True) -> Code:
    test = "is not None" if given else "is None"
    known = scalar(Kind.BOOL, python=True)
    return Code(f"{parameter} {test}", known, Binding.COMPARE, origin=test, parts=(parameter,))


def transposed(code: Code, conjugate: bool) -> Code:
    code = (
        firm(code) if code.type.layout is Layout.ANY and ONE in (code.type.rows, code.type.columns) else code
    )
    before = code.type
    known = replace(before, rows=before.columns, columns=before.rows)
    if not before.is_number or before.layout is Layout.ANY:
        name = "ctranspose" if conjugate and not before.is_real else "transpose"
        return helper(name, code, known=known if before.is_number else Type())
    if conjugate and not before.is_real:
        code = call("np.conj", code, known=before)
    if before.layout is Layout.MATRIX:
        return code.view(f"{code.atom}.T", known)
    if before.is_scalar:
        return code
    known = replace(known, layout=Layout.ROW if before.layout is Layout.COLUMN else Layout.COLUMN)
    return replace(code, type=known, origin="" if code.origin == "ravel" else code.origin)


def truth(code: Code) -> Code:
    """What `if` makes of a value."""
    if code.type.is_scalar:
        return code
    if code.type.is_array and code.type.count.at_least(1):
        return call("np.all", code, known=scalar(Kind.BOOL))
    return call("ml.truth", code, known=scalar(Kind.BOOL, python=True))


def short_circuit(symbol: str, a: Code, b: Code, in_test: bool) -> Code:
    """`a && b` or `a || b`. Outside a test the result must be a logical, not one of the operands."""
    a, b = truth(a), truth(b)
    word = "and" if symbol[0] == "&" else "or"
    if isinstance(a.literal, bool) and (b.type.kind is Kind.BOOL or in_test):
        return b if a.literal == (word == "and") else a
    result = infix(a, word, b, scalar(Kind.BOOL, python=True))
    return (
        result
        if in_test or a.type.kind is b.type.kind is Kind.BOOL
        else call("bool", result, known=result.type)
    )
