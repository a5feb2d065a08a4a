"""What is known of the results of `octave_compat.matlab`'s functions. To know nothing is always right."""

import math
from dataclasses import replace

from octave_compat.translate._code import Code
from octave_compat.translate._sizes import ONE, fresh
from octave_compat.translate._types import Kind, Type, common_kind, integer, scalar


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COUNTS = words("numel length ndims rows columns nnz rank")
_TESTS = words(
    """is_function_handle isa iscell iscellstr ischar iscolumn iscomplex isempty isequal isfloat isinteger
    islogical ismatrix isnumeric isreal isrow isscalar issquare isstruct issymmetric isvector"""
)
_TEXT = words("sprintf mat2str func2str class")
_TEXT_FROM_TEXT = words("lower upper strtrim strrep regexprep")
_REDUCTIONS = words("max min mean median mode prod range std sum sumsq var vecnorm")
_SAME_SHAPE = words("circshift cummax cummin cumprod cumsum flip fliplr flipud sort tril triu")
# Real from real, in two dimensions at most.
_ARITHMETIC = words(
    """chol conv cov cross diag diff dot expm eye filter hilb interp1 inv kron linspace logspace lu magic null
    orth pinv polyder polyfit polyint polyval qr sortrows svd trapz unique"""
)
_MAY_BE_COMPLEX = words("eig fft ifft roots sqrtm")


def results(name: str, arguments: list[Code], count: int) -> list[Type]:
    """The types of the first `count` outputs."""
    types = [code.type for code in arguments]
    first = _of_anything(name, arguments) or _of_numbers(name, arguments)
    if count <= 1:
        return [first]
    if name == "size":
        return [integer(fresh()) for _ in range(count)]
    if name in ("max", "min", "sort") and first.is_number:
        value = fresh(1, types[0].count) if first.is_scalar else None
        return [first, first.holding(Kind.INT, low=1, value=value)]
    if name == "meshgrid" and count == 2 and all(known.is_real for known in types):
        return [Type(Kind.REAL), Type(Kind.REAL)]
    return [Type(first.kind if name in ("svd", "eig", "lu", "qr") else Kind.UNKNOWN) for _ in range(count)]


def _of_anything(name: str, arguments: list[Code]) -> Type | None:
    types = [code.type for code in arguments]
    kinds = [known.kind for known in types]
    if name in _COUNTS or (name == "size" and len(types) == 2 and types[1].is_scalar):
        return integer(fresh())
    compares_text = name in ("strcmp", "strcmpi") and kinds == [Kind.TEXT, Kind.TEXT]
    if name in _TESTS or compares_text or (name == "isfield" and kinds[1:] == [Kind.TEXT]):
        return scalar(Kind.BOOL, python=True)
    if name in ("norm", "cond", "rcond"):
        options = {code.literal for code in arguments[1:] if not code.type.is_number}
        return scalar(Kind.REAL, low=0) if options <= {"fro", "inf"} else None
    if name in _TEXT or (name in _TEXT_FROM_TEXT and kinds[:1] == [Kind.TEXT]):
        return Type(Kind.TEXT)
    if name in ("num2str", "int2str") and types and types[0].is_scalar:
        return Type(Kind.TEXT)
    if name in ("rand", "randn", "randperm") and len(types) <= 2 and all(known.is_scalar for known in types):
        sizes = [known.value or fresh() for known in types] or [ONE]
        return Type(Kind.REAL, rows=ONE if name == "randperm" else sizes[0], columns=sizes[-1])
    return None


def _of_numbers(name: str, arguments: list[Code]) -> Type:
    types = [code.type for code in arguments]
    kind = common_kind(*(known.kind for known in types if known.kind is not Kind.TEXT))
    if not types or not types[0].is_number or kind is Kind.UNKNOWN:
        return Type()
    first = types[0]
    if name == "find":
        return Type(Kind.INT, low=1)
    if name in _MAY_BE_COMPLEX:
        return Type(Kind.COMPLEX)
    if first.kind is Kind.BOOL:  # some keep logicals, and some do not
        return Type()
    if name in _REDUCTIONS:
        return _reduced(name, kind, arguments)
    if name in ("det", "trace"):
        return scalar(kind)
    if name in ("inv", "pinv") and first.count.at_least(1):
        return Type(kind, rows=first.columns, columns=first.rows)
    if name in _SAME_SHAPE:
        return Type(kind, rows=first.rows, columns=first.columns)
    if name == "repmat" and [known.is_scalar for known in types[1:]] == [True, True]:
        down, across = (
            size if (size := known.value) and size.at_least(0) else fresh() for known in types[1:]
        )
        return Type(kind, rows=first.rows * down, columns=first.columns * across)
    return Type(kind) if name in _ARITHMETIC else Type()


def _reduced(name: str, kind: Kind, arguments: list[Code]) -> Type:
    """The result of `sum` or its like, whose direction depends on the shape unless it is given."""
    array = arguments[0].type
    is_size = name in ("std", "var", "sumsq", "vecnorm")
    known = Type(Kind.REAL if is_size else kind, low=0 if is_size else -math.inf)
    is_pairwise = name in ("max", "min") and len(arguments) == 2
    if is_pairwise or not (name in ("sum", "prod", "sumsq") or array.count.at_least(1)):
        return known
    position = 2 if name in ("max", "min", "std", "var", "vecnorm") else 1
    if len(arguments) > position:
        shape = {1: (ONE, array.columns), 2: (array.rows, ONE)}.get(arguments[position].literal)
        return known.resized(*shape) if shape and array.count.at_least(1) else known
    if ONE in (array.rows, array.columns):
        return known.element()
    return replace(known, rows=ONE, columns=array.columns if array.rows.at_least(2) else fresh())
