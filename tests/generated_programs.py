"""Random MATLAB functions, and a run of their translations against Octave."""

import contextlib
import io
import re
import warnings
from copy import copy

import numpy as np

from octave_compat.octave import MFunction
from octave_compat.translate import Refusal, translate, translate_handle
from octave_compat.values import Handle

PARAMETERS = "s, k, c, d, r, A, B, z"
SIZES = [(1, 1), (1, 3), (3, 1), (2, 2), (3, 2), (2, 4)]


def samples(rng, sizes=SIZES):
    """A scalar, an index, columns of m and n, a row of n, two m-by-n matrices and a complex column."""

    def numbers(*shape):
        return rng.integers(-8, 9, shape) / 4

    return [
        (
            numbers(1, 1),
            np.array([[float(rng.integers(1, n + 1))]]),
            numbers(m, 1),
            numbers(n, 1),
            numbers(1, n),
            numbers(m, n),
            numbers(m, n),
            numbers(m, 1) + 1j * (numbers(m, 1) + 0.125),
        )
        for m, n in sizes
    ]


# For each shape, ways to make it. S is a scalar, K an index up to n, C is m by 1, D n by 1, R 1 by n,
# M m by n, V any vector, X anything, T a test, and <c> a mask shaped like C.
_ELEMENTWISE = """({0} + {0})|({0} - S)|({0} .* {0})|(S * {0})|({0} / 4)|({0} .^ 2)|(-{0})|abs({0})|floor({0})
    |round({0})|max({0}, S)|min({0}, {0})|mod({0}, 3)|sign({0})|double({1})|({1} + {1})|(-{1})|({1} .* {0})
    |(1 - {1})|(2 .^ {1})|fix({0})|rem({0}, 2)|zeros(size({0}))|(1 ./ (1 + abs({0})))|real({0})|twice({0})"""
_SHAPED = {
    "S": """s|s|t|2|0.5|0|K|numel(X)|length(X)|size(X, 1)|size(X, 2)|sum(V)|sum(sum(M))|max(C)|min(R)|R(K)
        |D(end)|A(1, K)|A(end)|w(K)|(R * D)|(C' * C)|sum(X(:))|nnz(X)|prod(R)|dot(D, D)|median(C)|(2 ^ K)
        |(K * K)|(K - K)|(K / 2)|max(max(M))|sum(M(:) > 0)|isempty(X)|any(<r>)|all(<c>)|(S + S)|(S * S)|(-S)
        |T|mod(K, 2)|f(S)|trace(M' * M)""",
    "K": "k|k|1|numel(d)|size(A, 2)|min(k + 1, numel(r))|(numel(r) - k + 1)|ceil(k / 2)",
    "C": """c|c|u|(M * D)|M(:, K)|sum(M, 2)|max(M, [], 2)|sort(C)|cumsum(C)|C(end:-1:1)|ones(numel(c), 1)
        |flipud(C)|(1:numel(c))'""",
    "D": "d|d|R'|(M' * C)|R(:)|D(:)|sum(M, 1)'|[S; D(2:end)]|M(1, :)'|diag(M' * M)|sort(D, 'descend')",
    "R": "r|r|w|D'|M(end, :)|sum(M, 1)|(C' * M)|(1:numel(r))|[R(2:end), S]|cumsum(R)|fliplr(R)|min(M, [], 1)|R(1:end)",
    "M": """A|B|W|(C * R)|(M + C)|(M .* R)|(C - R)|repmat(R, numel(c), 1)|reshape(M(:), size(A))
        |M(:, end:-1:1)|[C, M(:, 2:end)]|[R; M(2:end, :)]|cumsum(M, 2)|cumsum(M)|bsxfun(@minus, M, R)|M''
        |eye(size(A))|triu(M)|sort(M)""",
    "V": "C|D|R|R(1:K)|R(K + 1:end)|[C; D]|[R, S]|[S, S, S]|[K; K]|(K:4)|(3:-1:K)|(0:0.5:K)|M(:)|R(1:2:end)|d(2:end)",
    "X": """S|V|M|v|v|sum(M)|max(M)|M(<m>)|C(<c>)|R(<r>)|find(<r>)|find(<m>)|M(:, <r>)|M(<c>, :)|M(<c>, <r>)
        |M'|[M; R]|[M, C]|[]|[X, X]|[X; X]|(X * X)|(X + X)|X'|sum(X)|X(:)|X(1)|X(end)|X(:, 1)|X(1, :)
        |D([1 1 1])|R([1; 1])|M(1:K)|M(:, [1 K])|M(:, 1:K)|zeros(K)|zeros(K - 2, 2)|size(X)|max(X)|any(<m>)
        |diff(V)|(V' * V)|(V * V')|z|z'|(z' * z)|(z .* C)|(z > C)|abs(z .^ 2)|sqrt(X)|(X .^ 0.5)|twice(X)
        |X(X > 0)|unique(X)|(X == X)|(!X)|<m>|<c>|numel(X)|f(X)|mean(M, 2)|mean(M)""",
    "T": "(S > S)|(S == 0)|(T && T)|(T or T)|(!T)|isempty(X)|any(<r>)|(K >= 2)",
    "c": "(C > S)|(!<c>)|(<c> & <c>)",
    "d": "(D <= 0)|(D != D)",
    "r": "(R > 0)|(<r> bar <r>)|(!R)",
    "m": "(M > 0)|(M >= R)|(C < R)|(!<m>)",
    "s": "T",
}
_STATEMENTS = """t = S;|u = C;|w = R;|W = M;|v = X;|v = X;|v = V;|t += S;|u = c;|W = A;|w = W(1, :);
    |u = W(:, 1);|v = W;|v = u;|w(K) = S;|u(1) = S;|u(end) = S;|W(:, K) = C;|W(1, :) = R;|W(1, K) = S;
    |W(<m>) = S;|u(<c>) = S;|w(1:K) = S;|W(:) = S;|W(W > 0) = 2 * W(W > 0) + A(W > 0);|w(r > 0) = -r(r > 0);
    |W(:, K) += C;|W(:, [1 K]) = W(:, [K 1]);|u(:) = C;|A(1) = S;|v(end + 1) = S;|v(K + 2) = S;
    |v(end + 1, :) = S;|v(:, end + 1) = C;|v(K, K) = S;|v = v(:); v(1) = [];|v = v(:); v(v > 0) = [];
    |v = [v, S];|v = [v; R];|v(:, 1) = [];|v(1) = 1i;|v(1:2) = S;|[t, v] = max(V);|[u, v] = sort(C);
    |[v, t] = size(X);|[~, w(K)] = min(C);|[u, v] = deal(C, u);|p.a = W; W(1) = S; v = p.a;
    |q = {u, S}; u(1) = S; v = q{1};|g = @() w; w(1) = S; v = g();|if T, BLOCK end;
    |if T, BLOCK else BLOCK end;|if X, BLOCK end;|for i = 1:K, w(i) = w(i) + i; BLOCK end;
    |for j = K:-1:1, v(j) = j; BLOCK end;|for e = X, t += sum(e); end;
    |for h = 2:K, BLOCK if T, break; end; BLOCK end;|n = 0; while n < 2, n++; BLOCK end;
    |switch K, case 1, BLOCK case {2, 3}, BLOCK end;|if T, return; end;"""


def _choices(text):
    return [choice.strip() for choice in text.split("|")]


def _fill(rng, template, depth):
    def choose(match):
        symbol = match[0]
        if symbol == "BLOCK":
            return _block(rng, 2, depth - 1) if depth > 0 else "t = t + 1;"
        options = _choices(_SHAPED[symbol.strip("<>")])
        if symbol in "SCDRM" and rng.random() < 0.3:
            options = _choices(_ELEMENTWISE.format(symbol, f"<{symbol.lower()}>"))
        if depth <= 0:
            return _LEAVES[symbol.strip("<>")]
        return _fill(rng, options[rng.integers(len(options))], depth - 1)

    return re.sub(r"BLOCK|<[cdrms]>|\b[SKCDRMVXT]\b", choose, template)


_LEAVES = {"S": "s", "K": "k", "C": "u", "D": "d", "R": "w", "M": "W", "V": "d", "X": "v", "T": "(s > 0)"}
_LEAVES |= {"c": "(c > 0)", "d": "(d > 0)", "r": "(r > 0)", "m": "(A > 0)", "s": "(s < 0)"}


def _block(rng, count, depth):
    options = _choices(_STATEMENTS)
    return " ".join(_fill(rng, options[rng.integers(len(options))], depth) for _ in range(count))


def program(rng, name):
    body = _block(rng, rng.integers(1, 4), 3).replace(" bar ", " | ").replace(" or ", " || ")
    start = _fill(rng, f"v = {rng.choice(['S', 'V', 'M', '[]'])};", 1)
    return (
        f"function [t, u, w, W, v] = {name}({PARAMETERS})\n"
        f"t = s; u = c; w = r; W = B; v = []; f = @(x) x .* s + 1; {start}\n{body}\nend\n"
        "function y = twice(x)\ny = 2 * x;\nend\n"
    )


def same(expected, got):
    """Whether a port gave Octave's value. A vector may be 1-D, and empty arrays are alike."""
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and expected.keys() == got.keys()
            and all(same(expected[k], got[k]) for k in got)
        )
    if isinstance(expected, str):
        return isinstance(got, str) and expected == got
    got = np.asarray(got)
    if got.ndim < 2 and 1 in expected.shape and got.size == expected.size:
        got = got.reshape(expected.shape)
    if expected.size == 0 or expected.shape != got.shape:
        return expected.size == got.size == 0
    if expected.dtype.kind in "OU":
        return all(map(same, expected.flat, got.flat))
    return np.allclose(got, expected, rtol=1e-9, atol=1e-12, equal_nan=True)


def differences(octave, text, python, cases):
    """How a translation of a one-file function differs from Octave, and on how many cases they were compared."""
    function = MFunction.from_text(text)
    count = len(function.outputs)
    namespace = {}
    exec(python, namespace)
    found, compared = [], 0
    for case, outcome in zip(cases, octave.call(function, cases, nargout=count), strict=True):
        if outcome.error:
            continue
        compared += 1
        passed = [translate_handle(value) if isinstance(value, Handle) else copy(value) for value in case]
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            try:
                got = namespace[function.name](*passed)
            except Exception as error:
                found.append(f"{[np.shape(value) for value in case]}: {error!r}")
                continue
        for name, want, have in zip(
            function.outputs, outcome.values, got if count > 1 else [got], strict=True
        ):
            if not same(want, have):
                found.append(f"{[np.shape(value) for value in case]}: {name} is {have!r}, not {want!r}")
        if not all(same(a, b) for a, b in zip(case, passed, strict=True) if isinstance(a, np.ndarray)):
            found.append("an argument was changed")
    return found, compared


def run_generated(octave, seed, count, cautious=False):
    """Yield each program, its translation, their differences and the number of cases compared."""
    rng = np.random.default_rng(seed)
    cases = samples(rng, SIZES if seed % 2 == 0 else [(2, 2), (3, 2), (2, 4)])
    files = {f"p{number}.m": program(rng, f"p{number}") for number in range(count)}
    results = translate(files, {name[:-2]: cases for name in files}, cautious=files if cautious else ())
    for name, result in results.items():
        if isinstance(result, Refusal):
            yield files[name], "", [str(result)], 0
        else:
            yield files[name], result.text, *differences(octave, files[name], result.text, cases)
