"""Calls of `octave_compat.matlab`."""

import inspect
import math
from dataclasses import replace

from octave_compat import matlab
from octave_compat.translate._code import (
    Code,
    Outputs,
    Refused,
    as_any,
    as_float,
    call,
    helper,
    without_integers,
)
from octave_compat.translate._operators import elementwise
from octave_compat.translate._results import results, words
from octave_compat.translate._types import Kind, Layout, Type, common_kind, layout_for

_NAMES = frozenset(dir(matlab))
# The library has these for translated code; they are no builtins of MATLAB's.
_NOT_BUILTINS = words(
    """END MatlabError Unsupported as_array as_column as_int as_matrix as_row as_scalar as_value assign
    assign_content assign_path call cell_array content contents delete display evaluate fields given grow
    index iterate matches named range_end shaped shared solve truth"""
)
# As statements, these show nothing even without a semicolon.
SILENT = words(
    """assert axis bar box cla clc clf close colorbar colormap contour contourf disp drawnow error errorbar
    fclose fdisp fflush figure fill format fplot fprintf fputs grid hist hold image imagesc legend line loglog
    mesh more pause plot plot3 printf puts rethrow rng scatter scatter3 semilogx semilogy set shading stairs
    stem subplot surf text tic title toc view warning xlabel xlim xticks ylabel ylim yticks zlabel zlim"""
)
_ELEMENTWISE = words(
    """atan2 atand cbrt ceil cos cosd cosh cot csc deg2rad erf erfc exp expm1 factorial fix floor gamma hypot
    mod nthroot rad2deg rem round sec sech sign sin sind sinh tan tand tanh"""
)
_MAY_BE_COMPLEX = words("sqrt log log2 log10 log1p acos asin acosh atanh complex conj")
# Given one vector and no dimension, these do the same to a row as to a column.
_EITHER_WAY = words(
    "cummax cummin cumprod length max mean median min mode nnz norm numel range sort std sumsq var vecnorm"
)


def attribute(name: str) -> str | None:
    """The library's name for a builtin, if it has one."""
    spelling = f"{name}_" if name in ("and", "or", "not", "class", "assert") else name
    return spelling if spelling in _NAMES and name not in _NOT_BUILTINS else None


def library_call(name: str, arguments: list[Code], count: int) -> Code | Outputs:
    spelling = attribute(name)
    assert spelling
    if name in SILENT and count == 0:
        return call(f"ml.{spelling}", *arguments, known=Type())
    if count <= 1 and (code := _elementwise(name, arguments)):
        return code
    if count > 1 and "nargout" not in inspect.signature(getattr(matlab, spelling)).parameters:
        raise Refused(f"`{name}` with {count} outputs is not supported")
    found = results(name, arguments, count)
    if found[0].kind is Kind.REAL and arguments and arguments[0].type.kind is Kind.INT:
        arguments = [
            as_float(arguments[0]) if name not in _EITHER_WAY - {"sort"} else arguments[0],
            *arguments[1:],
        ]
    is_vector = all(
        known.is_number and layout_for(known.rows, known.columns) in (Layout.COLUMN, Layout.ROW)
        for known in found
    )
    found = [helper(name, known=known).type for known in found]
    texts = [("[]" if code.origin == "empty" else as_any(code).text) for code in arguments]
    if _takes_flat(name, arguments) and (is_vector or all(known.is_scalar for known in found)):
        texts[0] = arguments[0].text
    elif count <= 1:
        return helper(spelling, *arguments, known=found[0])
    text = call(f"ml.{spelling}", *texts, *[f"nargout={count}"] * (count > 1), known=Type()).text
    if is_vector:
        found = [replace(known, layout=layout_for(known.rows, known.columns)) for known in found]
        text = f"map(np.ravel, {text})" if count > 1 else f"np.ravel({text})"
    return Outputs(text, found) if count > 1 else Code(text, found[0])


def _takes_flat(name: str, arguments: list[Code]) -> bool:
    if name not in _EITHER_WAY or not arguments or not arguments[0].type.is_vector:
        return False
    rest = arguments[1:]
    return all(code.type.kind is Kind.TEXT for code in rest) or (
        len(rest) == 1 and name in ("norm", "std", "var") and rest[0].type.is_scalar
    )


def _elementwise(name: str, arguments: list[Code]) -> Code | None:
    types = [code.type for code in arguments]
    if len(types) not in (1, 2) or not all(known.is_number for known in types):
        return None
    if name in _MAY_BE_COMPLEX:
        return elementwise(name, Kind.COMPLEX, *arguments)
    if name not in _ELEMENTWISE:
        return None
    kind = common_kind(*(known.kind for known in types))
    whole = name == "round" or (name in ("mod", "rem") and all(known.is_whole for known in types))
    low = 0 if name in ("mod", "round") and types[-1].bounds[0] > 0 else -math.inf
    return elementwise(name, kind, *arguments, whole=whole and kind is Kind.REAL, low=low)


def any_arguments(arguments: list[Code]) -> list[Code]:
    """Arguments for a function that is not known, as MATLAB would pass them: arrays of doubles, in 2-D."""
    return [as_any(without_integers(code)) for code in arguments]
