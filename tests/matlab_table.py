"""Every calling form of `octave_compat.matlab` that is compared with Octave."""

import numpy as np
from hypothesis import strategies as st
from matlab_cases import WORD_CELLS, WORDS, arrays, forms, of, printed, statements, written

from octave_compat import matlab as ml
from octave_compat.matlab import END
from octave_compat.values import cell

NOTHING = np.zeros((0, 0))
ANY = arrays("any", "real", "whole", "logical", "complex")
REAL = arrays("any", "real", "whole", "logical")
NUMBERS = arrays("any", "real", "finite", "complex")
FINITE = arrays("any", "finite", "logical", "complex")
FILLED = arrays("solid", "real", "whole")
SAMPLE = arrays("solid", "real", "finite", "complex")
COMPARABLE = st.one_of(NUMBERS, arrays("solid", "logical"))
PLANE = arrays("plane", "finite", "complex")
FULL = arrays("full", "finite", "complex")
REAL_FULL = arrays("full", "finite")
VECTOR = arrays("vector", "finite", "complex")
REAL_VECTOR = arrays("vector", "finite", "whole")
ROW = arrays([(1, 3), (1, 2), (1, 5)], "whole")
COUNTS = arrays("full", "count")
PLACES = arrays("vector", "place")
NUMBER = arrays("one", "real")
DIM, SMALL, SHIFT = of(1, 2, 3), of(2, 0, 1, 3), of(1, -1, 0, 2, -5)
TEXT_BLOCK = arrays([(2, 3), (3, 2)], "letter")
CELLS = of(
    cell([1.0, "ab", NOTHING]),
    cell([1.0, 2.0, "c", np.eye(2)], (2, 2)),
    cell([], (0, 0)),
    cell(["a", 1.0], (2, 1)),
)
STRUCTS = of({"a": 1.0, "b": "xy"}, {"a": np.eye(2)}, {"b": {"a": 2.0}})
VALUES = st.one_of(ANY, WORDS, TEXT_BLOCK, CELLS, STRUCTS)
SUBSCRIPT = st.one_of(
    of(1, 2, 3, ":", ":", 5, 0, 1.5),
    arrays([(1, 2), (2, 1), (2, 2), (1, 3), (0, 0), (1, 0)], "place"),
    arrays([(1, 1), (1, 2), (3, 1), (1, 3), (2, 3)], "logical"),
)
TARGET = st.one_of(ANY, ANY, of(NOTHING, "abc"), CELLS)
STORED = st.one_of(of(9, True, "z", 2j), arrays([(1, 2), (2, 1), (1, 3), (2, 2), (3, 1)], "finite"))


def _spread(seed, shape, kind):
    """A matrix of full rank with distinct singular values, whose factors are well defined."""
    random = np.random.default_rng(seed)
    return random.normal(size=shape) + (1j * random.normal(size=shape) if kind == "complex" else 0)


def _matrices(*shapes):
    return st.builds(_spread, st.integers(0, 999), of(*shapes), of("real", "real", "complex"))


GENERAL = _matrices((3, 3), (4, 2), (2, 4), (1, 3), (3, 1), (1, 1), (3, 2))
SQUARE = _matrices((3, 3), (2, 2), (1, 1), (4, 4))
SYMMETRIC = SQUARE.map(lambda a: a + a.conj().T)
DEFINITE = SQUARE.map(lambda a: a + a.conj().T + 12 * np.eye(len(a)))
SINGULAR = of(
    np.ones((2, 2)), np.zeros((3, 3)), np.array([[1.0, 2], [2, 4]]), np.triu(np.ones((3, 3)), 1), NOTHING
)
ALIKE = FULL.map(lambda a: (a, a[::-1, ::-1] * 2 + 1))
POINTS = st.builds(
    lambda x, y: (np.array([x], dtype=float), y[:, : len(x)]),
    of([0, 1, 2, 4, 5], [3, 1, 0, -2], [-1, 0, 2], [0, 1]),
    arrays([(1, 5)], "finite"),
)
QUERIES = arrays("full", "finite")
FORMATS = of(
    *("%d", "%5d|", "%-5d|", "%05.1f ", "%g, ", "%e\\n", "%+.2f", "%d and %d\\n", "%i%%", "%G"),
    *("%10.4g|", "%x ", "no conversion", "%s=%d;", "%c", "%5s|%-5s|", "a\\tb\\\\%u", "% d", "%.3d", "%E "),
)
PRINTABLE = st.one_of(arrays("plane", "real", "whole"), st.text("ab c", max_size=3))
SHOWN = st.one_of(
    arrays("any", "real", "whole", "logical", "complex"),
    arrays("full", "wide"),
    arrays("one", "wide"),
    arrays([(2, 2, 2), (1, 2, 2, 2)], "wide", "finite"),
    arrays("long", "finite", "whole", "logical"),
    WORDS,
    TEXT_BLOCK,
    CELLS,
    STRUCTS,
)

INDEXING = [
    *written("index", "@(x, i) x(i)", ml.index, TARGET, SUBSCRIPT),
    *written("index", "@(x, i, j) x(i, j)", ml.index, TARGET, SUBSCRIPT, SUBSCRIPT),
    *written("index", "@(x, i, j, k) x(i, j, k)", ml.index, ANY, SUBSCRIPT, SUBSCRIPT, of(1, 2, ":")),
    *written("index", "@(x) x(x > 1)", lambda x: ml.index(x, ml.gt(x, 1)), REAL),
    *written("END", "@(x) x(end - 1)", lambda x: ml.index(x, END - 1), ANY),
    *written("END", "@(x) x(2:end, end)", lambda x: ml.index(x, ml.colon(2, END), END), ANY),
    *written("END", "@(x) x([1, end / 2])", lambda x: ml.index(x, ml.horzcat(1, END / 2)), ANY),
    *written("END", "@(x) x(min(end, 3))", lambda x: ml.index(x, lambda end: min(end, 3)), ANY),
    *written(
        "assign", "@(x, i, v) subsasgn(x, substruct('()', {i}), v)", ml.assign, TARGET, SUBSCRIPT, STORED
    ),
    *written(
        "assign",
        "@(x, i, j, v) subsasgn(x, substruct('()', {i, j}), v)",
        ml.assign,
        *(TARGET, SUBSCRIPT, SUBSCRIPT, STORED),
    ),
    *written(
        "assign",
        "@(x, i, j, k, v) subsasgn(x, substruct('()', {i, j, k}), v)",
        ml.assign,
        *(st.one_of(NUMBERS, of(NOTHING)), of(":", 1), of(":", 2), of(1, 3, ":"), STORED),
    ),
    *written("content", "@(c, i) c{i}", ml.content, CELLS, of(1, 2, 4, 9)),
    *written("contents", "@(c) {c{:}, 0}", lambda c: ml.cell_array([*ml.contents(c, ":"), 0]), CELLS),
    *written(
        "cell_array", "@(a, b) {a, b; 1, 'x'}", lambda a, b: ml.cell_array([a, b], [1, "x"]), WORDS, STRUCTS
    ),
    *written(
        "assign_content",
        "@(c, i, v) subsasgn(c, substruct('{}', {i}), v)",
        ml.assign_content,
        *(CELLS, of(1, 2, 6), st.one_of(WORDS, CELLS, STRUCTS)),
    ),
    *written(
        "fields",
        "@(c) [struct('a', c).a]",
        lambda c: ml.horzcat(*ml.fields(ml.struct("a", c), "a")),
        WORD_CELLS,
    ),
    *forms("getfield isfield rmfield", STRUCTS, of("a", "b", "z")),
    *forms("isfield", VALUES, of("a", cell(["a", "z"]))),
    *forms("setfield", STRUCTS, of("a", "z"), WORDS),
    *forms("fieldnames struct2cell", STRUCTS),
    *forms("struct", "a", of(1.0, "x", cell([1.0, 2.0]), cell(["y", "z"])), "b", WORDS),
    *forms("num2cell", of(np.eye(2), "abc", NOTHING)),
    *written(
        "cell2mat", "@(a) cell2mat({a, a; a, a})", lambda a: ml.cell2mat(ml.cell_array([a, a], [a, a])), FULL
    ),
    *forms("deal", WORDS, WORDS, nargout=2),
]


def _caught(function):
    def outcome(*arguments):
        try:
            function(*arguments)
        except ml.MatlabError as error:
            return ml.cell_array([ml.getfield(error, "message"), ml.getfield(error, "identifier")])
        return 0

    return outcome


def _nested(i):
    x = ml.assign_path(None, "a", (i,), "b", [3], "v")
    x = ml.assign_path(x, "a", (1,), "c", (2, 2), 7)
    return ml.assign_path(x, "d", [2], (i,), 1)


_CATCH = "x = 0; try, {}; catch e, x = {{e.message, e.identifier}}; end"
MESSAGES = of(("got %d\n", 3), ("my:id", "got it"), ("no: id %d", 1), ("100%% of %s", "x"))
LABELS = of(1, 2, "a", "ab", NOTHING, "", cell([2.0, "ab"]))

STATEMENTS = [
    *statements("delete", "x, i", "x(i) = [];", ml.delete, VECTOR, PLACES),
    *statements("delete", "x, i", "x(i) = [];", ml.delete, TARGET, SUBSCRIPT),
    *statements("delete", "x, i, j", "x(i, j) = [];", ml.delete, FULL, SUBSCRIPT, of(":", ":", 1)),
    *statements("delete", "x, i, j", "x(i, j) = [];", ml.delete, FULL, of(":", ":", 1), SUBSCRIPT),
    *statements(
        "delete",
        "x, k",
        "x(:, :, k) = [];",
        lambda x, k: ml.delete(x, ":", ":", k),
        arrays([(2, 3, 2), (1, 2, 3)], "real"),
        DIM,
    ),
    *statements("assign", "x, v", "x(end+1) = v;", lambda x, v: ml.assign(x, END + 1, v), TARGET, NUMBER),
    *statements(
        "assign", "x, v", "x(end+1, :) = v;", lambda x, v: ml.assign(x, END + 1, ":", v), PLANE, STORED
    ),
    *statements("assign", "i, v", "x(i) = v;", lambda i, v: ml.assign(None, i, v), SMALL, of(2, True, "z")),
    *statements("assign_path", "i", "x.a(i).b{3} = 'v'; x.a(1).c(2, 2) = 7; x.d{2}(i) = 1;", _nested, DIM),
    *statements("truth", "c", "x = false; if c, x = true; end", ml.truth, st.one_of(ANY, NUMBER, WORDS)),
    *statements(
        "iterate",
        "a",
        "x = cell(1, 0); for k = a, x{end+1} = k; end",
        lambda a: cell(list(ml.iterate(a))),
        st.one_of(SAMPLE, WORDS, CELLS),
    ),
    *statements(
        "matches",
        "v, c",
        "x = false; switch v, case c, x = true; end",
        ml.matches,
        of(1, 2, "a", "ab", "", 97, NOTHING),
        LABELS,
    ),
    *statements("error", "a, b", _CATCH.format("error(a, b)"), _caught(ml.error), MESSAGES),
    *statements(
        "error",
        "a",
        _CATCH.format("error(a)"),
        _caught(ml.error),
        of("plain", "100%%", "5% %d", "a:b c", "a\\nb", "end\n", ""),
    ),
    *statements(
        "assert_",
        "c",
        _CATCH.format("assert(c, 'got %d', 3)"),
        _caught(lambda c: ml.assert_(c, "got %d", 3)),
        of(True, False, np.array([[True, False]])),
    ),
    *statements(
        "rethrow",
        "s",
        _CATCH.format("rethrow(s)"),
        _caught(ml.rethrow),
        of({"message": "m", "identifier": "a:b"}),
    ),
]

OPERATORS = [
    *forms("plus minus times rdivide ldivide eq ne lt le gt ge", FINITE, FINITE),
    *forms("plus minus times rdivide eq ne lt ge mod rem atan2 hypot max min", NUMBER, NUMBER),
    *forms("plus times rdivide eq lt and_ or_ xor", REAL, REAL),
    *forms("power", st.one_of(arrays("one", "finite"), of(np.inf, np.nan)), arrays("one", "finite")),
    *forms("plus eq", WORDS, of(1, "a")),
    *forms("power", arrays("any", "finite", "logical"), of(2, -1, 0.5, 0, 3, np.array([[1.0, 0.5, 2]]))),
    *forms("power", FULL, of(2, 3, 0.5)),
    *forms("not_ uminus uplus transpose ctranspose", ANY),
    *forms("transpose", st.one_of(WORDS, CELLS, TEXT_BLOCK)),
    *forms("mtimes", PLANE, PLANE),
    *forms("mldivide mrdivide", GENERAL, GENERAL),
    *forms("mldivide", SINGULAR, of(np.array([[1.0], [2]]), np.array([[1.0], [2], [4]]))),
    *forms("mpower", SQUARE, of(2, 0, -1, 3, -2)),
    *written("horzcat", "@(a, b, c) [a, b, c]", ml.horzcat, ANY, ANY, of(NOTHING, np.zeros((1, 0)), 1)),
    *written("vertcat", "@(a, b, c) [a; b; c]", ml.vertcat, ANY, ANY, of(NOTHING, np.zeros((1, 0)), 1)),
    *written("horzcat", "@(a, b) [a, b]", ml.horzcat, *[st.one_of(WORDS, CELLS, of(65, NOTHING))] * 2),
    *written("vertcat", "@(a, b) [a; b]", ml.vertcat, of("ab", "", "abc"), of("cd", "", NOTHING)),
    *forms("cat", DIM, SAMPLE, SAMPLE),
    *written("colon", "@(a, b) [a:b]", ml.colon, *[arrays("one", "finite")] * 2),
    *written(
        "colon",
        "@(a, s, b) [a:s:b]",
        ml.colon,
        *(
            of(0, 1, -0.3, 0.1, 1.8),
            of(0.1, -0.1, 0.05, 1 / 3, 0, 2, 0.2),
            of(0.3, 1, 0.7, -1, 1.9, 0.6, np.nan),
        ),
    ),
    *written("colon", "@() 'a':'e'", lambda: ml.colon("a", "e")),
]

ELEMENTWISE = [
    *forms("abs sign real imag conj floor ceil fix round double isnan isinf isfinite", ANY),
    *forms("sqrt exp expm1 log log2 log10 log1p sin cos tan sec sinh cosh tanh sech atan asinh", FINITE),
    *forms("asin acos acosh atanh angle arg", FINITE),
    *forms("sqrt exp log sin cos tan atan tanh cbrt erf erfc erfinv gamma logical", REAL),
    *forms("sqrt exp log log2 log10 log1p sin asin acos atanh floor ceil fix round abs", NUMBER),
    *forms("round", of(0.49999999999999994, -0.5, 2.5, 2.0**52 + 1, np.array([[0.49999999999999994, -1.5]]))),
    *forms("csc cot asind acosd atand deg2rad rad2deg eps", REAL_FULL),
    *forms("sind cosd tand", REAL_FULL.map(lambda a: a * 90)),
    *forms("mod rem atan2 atan2d hypot", arrays("any", "real", "finite"), arrays("any", "finite")),
    *forms("complex", REAL_FULL, of(0, 2)),
    *forms("nthroot", REAL_FULL, of(3, 2, 5, -3)),
    *forms("factorial isprime gammaln", COUNTS),
    *forms("gcd lcm bitand bitor bitxor", COUNTS, of(6, 0, 5)),
    *forms("primes factor", of(1, 2, 12, 97, 360, 0)),
    *forms("nchoosek", of(5, 30, 2, np.array([[1.0, 2, 4, 8]])), of(2, 1, 3)),
]

REDUCTIONS = [
    *forms("sum prod sumsq cumsum cumprod any all nnz", ANY),
    *forms("max min", COMPARABLE),
    *forms("sum prod sumsq cumsum cumprod", ANY, DIM),
    *forms("any all", FINITE, DIM),
    *forms("max min", COMPARABLE, nargout=2),
    *forms("max min", COMPARABLE, NOTHING, DIM, nargout=2),
    *forms("max min", REAL, REAL),
    *forms("max min", FULL, of(1.5, 2j)),
    *forms("cummax cummin median range", FILLED),
    *forms("cummax cummin median range", FILLED, DIM),
    *forms("mode", arrays("solid", "whole", "finite"), nargout=2),
    *forms("mode", arrays("solid", "whole", "finite"), of(1, 2), nargout=2),
    *forms("mean diff", st.one_of(SAMPLE, arrays([(2, 3), (1, 4)], "logical"))),
    *forms("mean", SAMPLE, DIM),
    *forms("mean", of(NOTHING, np.zeros((0, 1)))),
    *forms("var std", arrays("solid", "finite", "complex")),
    *forms("var std", arrays("solid", "finite"), of(0, 1, NOTHING), DIM),
    *forms("diff", SAMPLE, of(1, 2), of(1, 2)),
    *forms("diff", NUMBERS, 2),
    *forms("dot", ALIKE),
    *forms("dot", VECTOR, VECTOR),
    *forms("dot", ALIKE, DIM),
    *forms("cross", *[arrays([(1, 3), (3, 1), (3, 2)], "finite", "complex")] * 2),
    *forms("cov", REAL_FULL, of(0, 1)),
    *forms("cov corr corrcoef", _matrices((4, 2), (5, 3), (4, 1)).map(np.real)),
    *forms("corr", *[_matrices((4, 2), (4, 1)).map(np.real)] * 2),
    *forms("corrcoef", *[_matrices((4, 1)).map(np.real)] * 2),
    *forms("histc", FILLED, np.array([[0.0, 1, 3, 5]]), nargout=2),
    *forms("hist", REAL_VECTOR, of(4, 3, np.array([[0.0, 1, 3]])), nargout=2),
    *forms("accumarray", arrays([(4, 1), (4, 2)], "place"), st.one_of(of(1), arrays([(4, 1)], "finite"))),
    *written(
        "accumarray",
        "@(i, v) accumarray(i, v, [5 1], @mean, -1)",
        lambda i, v: ml.accumarray(i, v, [5, 1], ml.mean, -1),
        *(arrays([(4, 1)], "place"), arrays([(4, 1)], "finite")),
    ),
]

SETS = arrays("full", "whole", "place")
TABLES = arrays([(4, 2), (3, 2), (1, 2)], "place")
SORTING = [
    *forms("sort unique find nonzeros issorted", NUMBERS),
    *forms("sort", st.one_of(ANY, WORDS, WORD_CELLS), nargout=2),
    *forms("sort", ANY, of(1, 2), of("ascend", "descend"), nargout=2),
    *forms("sortrows", st.one_of(TABLES, arrays("full", "real"), TEXT_BLOCK), nargout=2),
    *forms("sortrows", TABLES, of(2, -1, np.array([[-2.0, 1]])), nargout=2),
    *forms("find", arrays("plane", "real", "logical"), nargout=3),
    *forms("find", ANY, of(1, 2), of("first", "last")),
    *forms("unique", st.one_of(WORDS, WORD_CELLS)),
    *forms("unique", st.one_of(FILLED, WORD_CELLS), nargout=3),
    *forms("unique", SETS, of("first", "last"), nargout=3),
    *forms("unique", SETS, "stable"),
    *forms("unique", TABLES, "rows", nargout=3),
    *forms("ismember", REAL, REAL, nargout=2),
    *forms("ismember", st.one_of(WORD_CELLS, of("a", "ab")), WORD_CELLS, nargout=2),
    *forms("ismember", TABLES, TABLES, "rows", nargout=2),
    *forms("union intersect setdiff setxor", *[st.one_of(SETS, of(NOTHING))] * 2),
    *forms("union intersect setdiff", WORD_CELLS, WORD_CELLS),
    *forms("union intersect setdiff", TABLES, TABLES, "rows"),
]

SHAPING = [
    *forms("size numel length ndims rows columns class_", VALUES),
    *forms("isempty isscalar isvector isrow iscolumn ismatrix issquare issymmetric isnumeric", VALUES),
    *forms("isfloat isinteger islogical isreal iscomplex ischar iscell iscellstr isstruct", VALUES),
    *forms("is_function_handle", VALUES),
    *forms("isa", VALUES, of("double", "numeric", "char", "logical")),
    *forms("isequal", VALUES, VALUES),
    *forms("isequal", VALUES.map(lambda x: (x, x))),
    *forms("size", ANY, DIM),
    *forms("size", ANY, nargout=2),
    *forms("size", ANY, nargout=3),
    *forms("reshape", ANY, of(NOTHING, 1, 2, 3), of(NOTHING, 1, 2, 3)),
    *forms("reshape", SAMPLE, of(np.array([[3.0, 2]]), np.array([[1.0, 3, 1]]), np.array([[2.0, 1, 2]]))),
    *forms("repmat", st.one_of(ANY, WORDS, CELLS), SMALL, SMALL),
    *forms("repmat", ANY, of(2, np.array([[1.0, 2, 2]]))),
    *forms("repelem", VECTOR, of(2, 1)),
    *forms("repelem", FULL, of(2, 1), of(3, 1)),
    *forms("permute", ANY, of(np.array([[2.0, 1]]), np.array([[3.0, 1, 2]]))),
    *forms("squeeze flip fliplr flipud rot90 diag", ANY),
    *forms("tril triu diag rot90 circshift", FULL, SHIFT),
    *forms("circshift", SAMPLE, SHIFT, of(1, 2)),
    *forms("circshift", FULL, np.array([[1.0, -1]])),
    *forms("sub2ind", np.array([[3.0, 4]]), PLACES.map(lambda a: (a, a[::-1, ::-1]))),
    *forms("ind2sub", of(np.array([[2.0, 2]]), np.array([[1.0, 2, 3]])), PLACES, nargout=2),
    *forms("zeros ones true false nan NaN inf Inf eye cell pi e", of(2, 0, 1, -1, np.array([[2.0, 3]]))),
    *forms("zeros ones eye cell", SMALL, SMALL),
    *forms("zeros true", SMALL, SMALL, SMALL),
    *forms("pi e eps realmax realmin flintmax nan inf true false zeros newline cell"),
    *forms("linspace logspace", *[arrays("one", "finite")] * 2, of(5, 2, 1, 4)),
    *forms("linspace logspace", 0, 1),
    *forms("meshgrid ndgrid", REAL_VECTOR, REAL_VECTOR, nargout=2),
    *forms("meshgrid ndgrid", REAL_VECTOR, nargout=2),
    *forms("meshgrid", ROW, ROW, ROW, nargout=3),
    *forms("vander toeplitz", VECTOR),
    *forms("toeplitz", ROW.map(lambda a: (a, a[:, :2] * [1, 3]))),
    *forms("magic hilb", of(*range(1, 11), 14)),
    *forms("blkdiag kron", FULL, FULL),
]

LINEAR_ALGEBRA = [
    *forms("norm", arrays("plane", "real", "finite", "complex")),
    *forms("norm", PLANE, of(1, 2, np.inf, "fro", "inf")),
    *forms("norm", VECTOR, of(3, -np.inf, 0, 0.5)),
    *forms("norm", of(np.array([[3e200, 4e200]]), np.array([[3e-200, 4e-200]]))),
    *forms("vecnorm", FULL),
    *forms("vecnorm", FULL, of(1, 2, np.inf), of(1, 2)),
    *forms("trace det inv rcond", st.one_of(SQUARE, SINGULAR, DEFINITE)),
    *forms("pinv rank svd", st.one_of(GENERAL, SINGULAR)),
    *forms("cond lu", GENERAL),
    *forms("null", GENERAL),
    *forms("cond", SQUARE, of(1, np.inf)),
    *forms("expm", SQUARE),
    *forms("sqrtm chol", DEFINITE),
    *forms("chol", DEFINITE, "lower"),
    *forms("chol", SYMMETRIC, nargout=2),
    *forms("rref", arrays("full", "whole"), nargout=2),
    *forms("svd lu qr", GENERAL, nargout=3),
    *forms("svd", GENERAL, of(0, "econ"), nargout=3),
    *forms("lu qr", GENERAL, nargout=2),
    *forms("qr", GENERAL, 0, nargout=2),
    *forms("eig", st.one_of(SQUARE, SYMMETRIC)),
    *forms("eig", st.one_of(SQUARE, SYMMETRIC).map(np.real), nargout=2),
]

ANALYSIS = [
    *forms("polyval", VECTOR, PLANE),
    *forms("polyfit", POINTS, of(1, 0, 2)),
    *forms("roots", _matrices((1, 3), (4, 1), (1, 2), (1, 1))),
    *forms("roots", of(np.array([[0.0, 1, -3, 2, 0]]), NOTHING, np.zeros((1, 2)))),
    *forms("poly", st.one_of(VECTOR, SYMMETRIC)),
    *forms("polyder polyint", ROW),
    *forms("conv", VECTOR, VECTOR, of("full", "same", "valid")),
    *forms("conv2", FULL, FULL, of("full", "same", "valid")),
    *forms("deconv", ROW, ROW.map(lambda a: a + 0.5), nargout=2),
    *forms("filter", ROW, of(1, 2, np.array([[2.0, -1]])), FULL),
    *forms("trapz cumtrapz fft ifft fftshift ifftshift", FULL),
    *forms("trapz cumtrapz", ALIKE, of(1, 2)),
    *forms(
        "trapz cumtrapz",
        st.one_of(of(0.5), arrays("three", "finite")),
        arrays([(3, 2), (1, 3), (3, 1)], "finite"),
    ),
    *forms("fft ifft", FULL, of(NOTHING, 2, 5), of(1, 2)),
    *written("ifft", "@(x) ifft(fft(x))", lambda x: ml.ifft(ml.fft(x)), REAL_FULL),
    *forms("gradient", ROW, of(1, 0.5)),
    *forms("gradient", POINTS.map(lambda points: points[::-1])),
    *forms("gradient", arrays([(3, 4), (2, 2)], "finite"), nargout=2),
    *forms("interp1 spline pchip", POINTS, QUERIES),
    *forms("interp1", POINTS, QUERIES, of("linear", "nearest", "spline", "pchip"), of("extrap", 0)),
    *forms("interp1", POINTS.filter(lambda points: points[0][0, 0] <= 0), QUERIES, of("previous", "next")),
    *forms("interp1", np.array([[0.0, 1, 3]]), arrays([(3, 2)], "finite"), QUERIES),
    *(
        form
        for name in ("integral", "quad", "quadgk")
        for form in written(
            name,
            f"@(b) {name}(@(x) exp(-x.^2), 0, b)",
            lambda b, name=name: getattr(ml, name)(lambda x: np.exp(-(x**2)), 0, b),
            of(1, -2, 0.5),
        )
    ),
    *written(
        "fzero",
        "@(a) fzero(@(x) x^3 - a, [0 2])",
        lambda a: ml.fzero(lambda x: x**3 - a, [0, 2]),
        of(1, 2, 9),
    ),
    *written(
        "bsxfun", "@(a, b) bsxfun(@minus, a, b)", lambda a, b: ml.bsxfun(ml.minus, a, b), FINITE, FINITE
    ),
    *written(
        "bsxfun",
        "@(a, b) bsxfun(@(p, q) p + 2 * q, a, b)",
        lambda a, b: ml.bsxfun(lambda p, q: p + 2 * q, a, b),
        *(FULL, FULL),
    ),
    *written(
        "arrayfun", "@(a) arrayfun(@(x) x > 1, a)", lambda a: ml.arrayfun(lambda x: x > 1, a), REAL_FULL
    ),
    *written(
        "arrayfun",
        "@(a, b) arrayfun(@(x, y) [x y], a, b, 'UniformOutput', false)",
        lambda a, b: ml.arrayfun(ml.horzcat, a, b, "UniformOutput", False),
        ALIKE,
    ),
    *forms("cellfun", of("isempty", "length", "numel", "ischar"), WORD_CELLS),
    *forms("cellfun", "min", of(cell([np.eye(2), 3.0])), "UniformOutput", False, nargout=2),
    *forms("feval", "max", FULL, nargout=2),
    *written(
        "func2str str2func",
        "@(f) func2str(str2func(f))",
        lambda f: ml.func2str(ml.str2func(f)),
        of("sin", "sum"),
    ),
]

PATTERNS = of("a+", "[A-Z]", r"(\w)(\w)", r"\s", "^a", r"(\d),", "b|B")
TEXT = [
    *forms("sprintf", FORMATS),
    *forms("sprintf", FORMATS, PRINTABLE),
    *forms("sprintf", FORMATS, PRINTABLE, PRINTABLE),
    *forms("sprintf", of("%d ", "%g ", "%.2f ", "%e "), arrays("full", "wide")),
    *written(
        "format",
        "@(x) evalc('format long; x, format short')",
        printed(lambda x: (ml.format("long"), ml.display(x, "x"), ml.format("short"))),
        st.one_of(arrays("one", "wide", "real"), arrays("full", "wide", "real", "whole")),
    ),
    *forms("sprintf", of("%*d|", "%.*f|"), SMALL, 7),
    *written("fprintf", "@(f, x) evalc('fprintf(f, x)')", printed(ml.fprintf), FORMATS, PRINTABLE),
    *written(
        "fprintf stdout",
        "@(x) evalc('fprintf(stdout, ''%g'', x)')",
        printed(lambda x: ml.fprintf(ml.stdout(), "%g", x)),
        NUMBER,
    ),
    *written("printf", "@(f, x) evalc('printf(f, x)')", printed(ml.printf), FORMATS, PRINTABLE),
    *written("puts", "@(x) evalc('puts(x);')", printed(ml.puts), WORDS),
    *written("disp", "@(x) evalc('disp(x)')", printed(ml.disp), SHOWN),
    *written("display", "@(x) evalc('x')", printed(lambda x: ml.display(x, "x")), SHOWN),
    *forms("num2str int2str mat2str", arrays("plane", "real", "whole", "wide", "logical")),
    *forms("num2str mat2str", arrays("one", "wide", "real", "complex")),
    *forms("num2str", REAL_FULL, of(3, 8, "%6.2f", "%g ")),
    *forms("mat2str", FULL, of(3, 8)),
    *forms("num2str lower upper strtrim deblank double char cellstr strsplit", WORDS),
    *forms("isspace isletter isalpha isdigit isupper islower", WORDS),
    *forms("lower upper strtrim deblank char strjoin", WORD_CELLS),
    *forms("strcmp strcmpi", *[st.one_of(of("a", "A", "ab", "", 97), of(cell(["a", "Ab"])))] * 2),
    *forms("strncmp strncmpi", of("abc", "ABd", "a"), of("abd", "a", cell(["ab", "AB"])), of(1, 2, 3)),
    *forms("strfind", st.one_of(WORDS, WORD_CELLS, of("aaa")), of("a", "aa", " ")),
    *forms("strrep", st.one_of(WORDS, WORD_CELLS, of("aaa")), of("a", "aa", " "), of("", "xy")),
    *forms("strtok", WORDS, nargout=2),
    *forms("strtok", WORDS, ",a", nargout=2),
    *forms("strsplit", WORDS, of(",", "ab", cell([",", " "]))),
    *forms("strjoin", WORD_CELLS, of(", ", "\\n")),
    *forms("strcat", WORDS, st.one_of(WORDS, WORD_CELLS)),
    *forms("char", WORDS, WORDS),
    *forms("cellstr", TEXT_BLOCK),
    *forms("blanks", SMALL),
    *forms(
        "str2double",
        of("1.5", " -2e3 ", "abc", "", "1,000", "Inf", "-inf", "1d2", ".5", "1 2", "1_0", cell(["1", "x"])),
    ),
    *forms("dec2bin", COUNTS),
    *forms("bin2dec", of("101", "0", "1 1")),
    *forms("regexprep", WORDS, PATTERNS, of("", "x", "<$1>", "\\n")),
    *forms("regexprep", WORD_CELLS, PATTERNS, "x", of("once", "ignorecase")),
    *forms("regexp", WORDS, PATTERNS, nargout=2),
    *forms("regexp", WORDS, PATTERNS, of("match", "tokens", "split")),
    *forms("regexp", WORDS, PATTERNS, of("match", "start"), "once"),
    *forms("sscanf", of("1 2.5 -3", "12abc", "", "1,2,3", "x"), of("%d", "%f", "%f,", "%s", "%c", "%d%s")),
    *forms("gray hsv", of(3, 8)),
]

TABLE = [
    *INDEXING,
    *STATEMENTS,
    *OPERATORS,
    *ELEMENTWISE,
    *REDUCTIONS,
    *SORTING,
    *SHAPING,
    *LINEAR_ALGEBRA,
    *ANALYSIS,
    *TEXT,
]
