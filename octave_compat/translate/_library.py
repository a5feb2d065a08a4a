"""Calls of `octave_compat.matlab`, and what is known of their results."""

import inspect
from dataclasses import replace

from octave_compat import matlab
from octave_compat.translate._code import Code, Outputs, Refused, as_any, as_float, call, helper
from octave_compat.translate._operators import elementwise
from octave_compat.translate._sizes import ONE, fresh
from octave_compat.translate._types import Kind, Type, common_kind, integer, scalar


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The library has these for translated code; they are no builtins of MATLAB's.
_NOT_BUILTINS = _words(
    """assign assign_content assign_path cell_array content contents delete fields index iterate matches truth
    END MatlabError Unsupported as_array as_column as_int as_matrix as_row as_scalar as_value call evaluate
    grow named shaped display given"""
)
# As statements, these show nothing even without a semicolon.
SILENT = _words(
    """assert axis bar box cla clc clf close colorbar colormap contour contourf disp drawnow error errorbar
    fclose fdisp fflush figure fill format fplot fprintf fputs grid hist hold image imagesc legend line loglog
    mesh more pause plot plot3 printf puts rng scatter scatter3 semilogx semilogy set shading stairs stem
    subplot surf text tic title toc view warning xlabel xlim xticks ylabel ylim yticks zlabel zlim"""
)
_COUNTS = _words("numel length ndims rows columns nnz rank")
_TESTS = _words(
    """is_function_handle isa iscell iscellstr ischar iscolumn iscomplex isempty isequal isfloat isinteger
    islogical ismatrix isnumeric isreal isrow isscalar issquare isstruct issymmetric isvector"""
)
_ELEMENTWISE = _words(
    """atan2 atand cbrt ceil cos cosd cosh cot csc deg2rad erf erfc exp expm1 factorial fix floor gamma hypot
    mod nthroot rad2deg rem round sec sech sign sin sind sinh tan tand tanh"""
)
_MAY_BE_COMPLEX = _words("sqrt log log2 log10 log1p acos asin acosh atanh complex conj")
_REDUCTIONS = _words("max min mean median mode prod range std sum sumsq var vecnorm")
# Doubles from doubles, in two dimensions at most.
_ARITHMETIC = _REDUCTIONS | _words(
    """chol conv cov cross cummax cummin cumprod cumsum cumtrapz det diff dot expm eye filter hilb interp1 inv kron
    linspace logspace lu magic null orth pinv polyder polyfit polyint polyval qr svd trace trapz"""
)
_REARRANGING = _words("circshift diag flip fliplr flipud sort sortrows tril triu unique")
_SECOND_IS_INDEX = _words("max min sort sortrows")
_TEXT = _words("sprintf mat2str func2str class")
_TEXT_FROM_TEXT = _words("lower upper strtrim strrep regexprep")


def attribute(name: str) -> str | None:
    """The library's name for a builtin, if it has one."""
    spelling = f"{name}_" if name in ("and", "or", "not", "class", "assert") else name
    return spelling if spelling in matlab.__all__ and name not in _NOT_BUILTINS else None


def library_call(name: str, arguments: list[Code], count: int) -> Code | Outputs:
    """One value, or for several outputs the text of the call and their types."""
    spelling = attribute(name)
    assert spelling
    if name in SILENT and count == 0:
        return call(f"ml.{spelling}", *arguments, known=Type())
    if name in _REARRANGING:
        arguments = (
            [as_float(arguments[0]) if arguments[0].type.kind is Kind.INT else arguments[0], *arguments[1:]]
            if arguments
            else []
        )
    types = [code.type for code in arguments]
    if count <= 1:
        if types and all(known.is_number for known in types) and len(types) <= 2:
            if name in _MAY_BE_COMPLEX:
                return elementwise(name, Kind.COMPLEX, *arguments)
            if name in _ELEMENTWISE:
                whole = name in ("round", "sign") or (
                    name in ("mod", "rem") and all(t.is_whole for t in types)
                )
                kind = common_kind(*(known.kind for known in types))
                low = 0 if name in ("mod", "round") and types[-1].bounds[0] > 0 else -float("inf")
                return elementwise(name, kind, *arguments, whole=whole and kind is Kind.REAL, low=low)
        return helper(spelling, *arguments, known=_result(name, arguments))
    if "nargout" not in inspect.signature(getattr(matlab, spelling)).parameters:
        raise Refused(f"`{name}` with {count} outputs is not supported")
    code = helper(spelling, *arguments, known=_result(name, arguments), keywords=f"nargout={count}")
    first = code.type
    if name in _SECOND_IS_INDEX and first.is_number:
        value = fresh(1, types[0].count) if first.is_scalar else None
        return Outputs(code.text, [first, first.holding(Kind.INT, low=1, value=value)])
    if name == "size":
        return Outputs(code.text, [integer(fresh()) for _ in range(count)])
    is_plain = name in ("svd", "lu", "qr", "meshgrid", "eig") and len(types) <= 2 and types[0].is_number
    return Outputs(
        code.text,
        [
            Type(first.kind if name != "meshgrid" else Kind.REAL)
            if is_plain and (count < 3 or name != "meshgrid")
            else Type()
            for _ in range(count)
        ],
    )


def _result(name: str, arguments: list[Code]) -> Type:
    types = [code.type for code in arguments]
    first = types[0] if types else Type()
    kind = (
        common_kind(*(known.kind for known in types if known.kind is not Kind.TEXT))
        if first.is_number
        else Kind.UNKNOWN
    )
    if name in _COUNTS or (name == "size" and len(types) == 2 and types[1].is_scalar):
        return integer(fresh())
    if name in _TESTS or (
        name in ("strcmp", "strcmpi", "isfield")
        and types[-1:]
        and types[-1].kind is Kind.TEXT
        and (name == "isfield" or first.kind is Kind.TEXT)
    ):
        return scalar(Kind.BOOL, python=True)
    if name in ("norm", "cond", "rcond") and all(
        known.kind is not Kind.TEXT or code.literal in ("fro", "inf")
        for known, code in zip(types, arguments, strict=True)
    ):
        return scalar(Kind.REAL, low=0)
    if name in _TEXT or (name in _TEXT_FROM_TEXT and first.kind is Kind.TEXT):
        return Type(Kind.TEXT)
    if name in ("num2str", "int2str") and first.is_scalar:
        return Type(Kind.TEXT)
    if (
        name in ("rand", "randn", "randperm")
        and len(types) <= 2
        and all(t.is_scalar and t.is_real for t in types)
    ):
        sizes = [known.value or fresh() for known in types] or [ONE]
        return Type(Kind.REAL, rows=ONE if name == "randperm" else sizes[0], columns=sizes[-1])
    if name == "size" and first.is_number and len(types) == 1:
        return Type(Kind.INT, rows=ONE, columns=ONE + 1)
    if kind is Kind.UNKNOWN:
        return Type()
    if name in ("det", "trace"):
        return scalar(kind)
    if name in _REDUCTIONS:
        return _reduced(name, kind, arguments)
    if name in ("inv", "pinv"):
        return Type(kind, rows=first.columns, columns=first.rows)
    if (
        name in ("sort", "fliplr", "flipud", "flip", "circshift", "tril", "triu", "cumsum", "cumprod")
        and first.kind is not Kind.BOOL
    ):
        return Type(kind, rows=first.rows, columns=first.columns)
    if (
        name == "repmat"
        and len(types) == 3
        and types[1].is_scalar
        and types[2].is_scalar
        and first.kind in (Kind.REAL, Kind.COMPLEX)
        and not first.python
    ):
        return Type(
            kind,
            rows=first.rows * (types[1].value or fresh()),
            columns=first.columns * (types[2].value or fresh()),
        )
    if name in ("eig", "roots", "fft", "ifft", "sqrtm"):
        return Type(Kind.COMPLEX)
    if name == "find":
        return Type(Kind.INT, low=1)
    return (
        Type(kind)
        if name in _ARITHMETIC or (name in _REARRANGING and first.kind is not Kind.BOOL)
        else Type()
    )


def _reduced(name: str, kind: Kind, arguments: list[Code]) -> Type:
    """The result of `sum` or its like, whose direction depends on the shape unless it is given."""
    array = arguments[0].type
    if name in ("max", "min", "mode") and array.kind is Kind.BOOL:
        return Type()
    position = 2 if name in ("max", "min", "std", "var", "vecnorm") else 1
    low = 0 if name in ("std", "var", "sumsq", "vecnorm") else -float("inf")
    known = Type(Kind.REAL if low == 0 else kind, low=low)
    needs_elements = name not in ("sum", "prod", "sumsq", "mean", "vecnorm")
    if (name in ("max", "min") and len(arguments) == 2) or (needs_elements and not array.count.at_least(1)):
        return known
    if len(arguments) > position:
        dimension = arguments[position].literal
        shapes = {1: (ONE, array.columns), 2: (array.rows, ONE)}
        return known.resized(*shapes[dimension]) if dimension in shapes else known
    if ONE in (array.rows, array.columns):
        return known.element()
    return replace(known, rows=ONE, columns=array.columns if array.rows.at_least(2) else fresh())


def any_arguments(arguments: list[Code]) -> list[Code]:
    """Arguments for a function that is not known, as MATLAB would pass them: doubles, not integers."""
    return [
        as_any(as_float(code) if code.type.kind is Kind.INT and not code.type.is_scalar else code)
        for code in arguments
    ]
