import pytest

from octave_compat.errors import InputError
from octave_compat.inputs import infer_declaration
from octave_compat.octave import MFunction

LOGISTIC = "theta(n,1); X(m,n); y(m,1) in {0,1}"
SQUASH = "function g = squash(z)\n  g = 1 ./ (1 + exp(-z));\nend\n"

# Each entry is a header, a body and the declaration to find.
FUNCTIONS = {
    "vectorised cost": (
        "J = f(theta, X, y, lambda)",
        "h = squash(X*theta); J = mean(-y.*log(h) - (1-y).*log(1-h)) + lambda*sumsq(theta(2:end));",
        LOGISTIC + "; lambda in [0,10]",
    ),
    "cost in loops": (
        "J = f(theta, X, y)",
        "J = 0; for i = 1:length(y), z = 0; for j = 1:size(X,2), z += theta(j)*X(i,j); end;"
        "if y(i) == 1, J -= log(squash(z)); else J -= log(squash(-z)); end; end",
        LOGISTIC,
    ),
    "names that say nothing": (
        "g = f(p, q, r, s)",
        "h = squash(q*p); g = q'*(r.*log(h) + (1-r).*log(1-h)) + s*sum(p.^2)*p;",
        "p(n,1); q(m,n); r(m,1) in {0,1}; s",
    ),
    "elementwise": ("g = f(z)", "g = z; for i = 1:numel(z), g(i) = 1/(1 + exp(-z(i))); end", "z(m,n)"),
    "two features": ("F = f(X1, X2)", "F = [ones(size(X1)) X1 X1.*X2];", "X1(n,1); X2(n,1)"),
    "layers": (
        "Y = f(A, B, X)",
        "e = ones(rows(X), 1); Y = [e squash([e X]*A')]*B';",
        "A(m,n+1); B(k,m+1); X(p,n)",
    ),
    "an intercept in loops": (
        "p = f(theta, X)",
        "X = [ones(rows(X),1) X]; p = 0; for j = 1:length(theta), p += theta(j)*X(:,j); end",
        "theta(n+1,1); X(m,n)",
    ),
    "unrolled": (
        "E = f(v, Y, r, c, k)",
        "A = reshape(v(1:r*k), r, k); B = reshape(v(r*k+1:end), c, k); E = A*B' - Y;",
        "v(r*k+c*k,1); Y(r,c); r in 1:8; c in 1:8; k in 1:8",
    ),
    "a row, not a broadcast": (
        "d = f(X, c)",
        "for i = 1:rows(X), d(i) = norm(X(i,:) - c); end",
        "X(m,n); c(1,n)",
    ),
    "fixed size": ("c = f(a, b)", "c = a(1)*b(2) - a(2)*b(1);", "a(2,1); b(2,1)"),
    "checked size": ("s = f(x)", "if numel(x) ~= 5, error('five'); end; s = sum(x);", "x(5,1)"),
    "square": ("q = f(A, x)", "q = x'*A*x;", "A(m,m); x(m,1)"),
    "a count up to a size": ("Z = f(X, U, K)", "Z = X*U(:,1:K);", "X(m,n); U(n,k); K in 1:k"),
    "indices": ("y = f(x, idx)", "y = x(idx);", "x(n,1); idx(m,1) in 1:n"),
    "classes": (
        "s = f(x, group, K)",
        "for k = 1:K, s(k) = sum(x .* (group == k)); end",
        "x(n,1); group(n,1) in 1:K; K in 1:8",
    ),
    "positive": ("h = f(p)", "h = -sum(p.*log(p));", "p(n,1) in [0.1,10]"),
    "meant to be complex": ("x = f(a, b, c)", "x = (-b + sqrt(b^2 - 4*a*c))/(2*a);", "a; b; c"),
    "definite": ("R = f(S)", "R = chol(S);", "S_0(m,m) in [-2,2]; S = S_0*S_0' + eye(rows(S_0))"),
    "a far threshold": ("t = f(pay)", "top = 400; if pay > top, t = 1; else t = 0; end", "pay in [-500,500]"),
    "options": (
        "s = f(A, how, d)",
        "switch how, case 'sum', s = sum(A, d); case 'top', s = max(A, [], d); otherwise, error('no'); end",
        "A(m,n); how in {'sum','top'}; d in {1,2}",
    ),
    "struct": (
        "y = f(net, x)",
        "y = net.W*x + sum(net.x);",
        "W(m,n); net_x(k,1); x(n,1); net = struct('W', W, 'x', net_x)",
    ),
    "handle": ("d = f(fun, x)", "d = fun(x + 1) - fun(x);", "fun = @(x) x.^3 - 2*x + 0.5; x(m,n)"),
    "hangs on a wrong guess": (
        "s = f(n)",
        "s = 0; while n ~= 0, s += mod(n, 2) == 0; n = floor(n/2); end",
        "n in 0:40",
    ),
    "a modulus": ("y = f(a)", "y = mod(a + 180, 360) - 180;", "a(m,n) in [-500,500]"),
    "nested limits": ("y = f(x)", "y = min(max(x, 0), 2^8);", "x(m,n) in [-400,400]"),
    "a far limit of a logarithm": ("y = f(x)", "y = log(x) + min(x, 80);", "x(m,n) in [0.1,100]"),
    "a constant beside an exponential": ("y = f(x)", "y = exp(x) + 900;", "x(m,n)"),
    "a whole modulus": ("t = f(year)", "t = mod(year,4) == 0 && mod(year,400) ~= 0;", "year in -500:500"),
    "digits": (
        "s = f(n)",
        "s = 0; while n > 0, s += mod(n,10); n = floor(n/10); end",
        "n in -2000:2000",
    ),
    "a mass": ("E = f(m, v)", "E = 0.5*m*v^2;", "m; v"),
    "a gain": ("y = f(x, k)", "y = k*x;", "x(m,n); k"),
    "an exponent": ("y = f(x, k)", "y = x.^k;", "x(m,n); k in 0:8"),
    "a count, says the help": ("y = f(x, k)", "% k is the number of copies.\ny = k*x;", "x(m,n); k in 0:8"),
    "a fraction raises": ("y = f(x, k)", "assert(floor(k) >= k); y = k*x;", "x(m,n); k in 0:8"),
    "empty": ("y = f(x)", "if isempty(x), y = 0; else y = mean(x); end", "n in 0:8; x(n,1)"),
    "empty is refused": ("y = f(x)", "if isempty(x), error('no'); end; y = mean(x);", "x(n,1)"),
    "empty asks for a default": ("y = f(x)", "if isempty(x), x = [1; 2]; end; y = mean(x);", "x(n,1)"),
    "NaN": (
        "y = f(x)",
        "y = mean(x(~isnan(x)));",
        "x_0(n,1); x = merge(x_0 == -1 & any(x_0 ~= -1), NaN, x_0)",
    ),
    "NaN is refused": ("y = f(x)", "if any(isnan(x)), error('no'); end; y = mean(x);", "x(n,1)"),
    "complex": ("y = f(z)", "y = z'*imag(z);", "z_0(n,1); z_1(n,1); z = complex(z_0, z_1)"),
    "a long branch": (
        "y = f(x)",
        "if numel(x) > 10, y = median(x); else y = mean(x); end",
        "n in 1:17; x(n,1)",
    ),
    "too long is refused": ("y = f(x)", "if numel(x) > 10, error('no'); end; y = mean(x);", "x(n,1)"),
    "a window": (
        "y = f(x)",
        "for i = 1:numel(x), from = max(1, i-9); y(i) = mean(x(from:i)); end",
        "n in 1:15; x(n,1)",
    ),
    "either case": ("t = f(how)", "t = strcmp(lower(how), 'up');", "how in {'up','UP','other'}"),
    "flattened": ("y = f(a)", "y = a(:);", "a(m,n)"),
    "flattened by reshape": ("y = f(a)", "y = reshape(a, [], 1);", "a(m,n)"),
    "flattened and counted": ("y = f(a)", "y = sum(a(:)) / numel(a);", "a(m,n)"),
    "summed twice": ("y = f(a)", "y = sum(sum(a));", "a(m,n)"),
    "a matrix, says the help": ("y = f(x)", "% Centre each column.\ny = x - mean(x);", "x(m,n)"),
    "a column, says the help": ("y = f(x)", "% x is a column of data.\ny = x - mean(x);", "x(n,1)"),
    "a plain mean": ("y = f(x)", "y = x - mean(x);", "x(n,1)"),
    "any vector": ("y = f(x)", "x = x(:); y = cumsum(x);", "x(n,1)"),
    "a coefficient": ("y = f(x, a)", "y = filter(a, [1 a-1], x);", "x(n,1); a"),
    "a bias for each column": ("Y = f(X, W, b)", "Y = tanh(X*W + b);", "X(m,n); W(n,k); b(1,k)"),
    "a bias for each row": ("Y = f(W, X, b)", "Y = W*X + b;", "W(m,n); X(n,k); b(m,1)"),
    "one bias": ("y = f(X, w, b)", "y = tanh(X*w + b);", "X(m,n); w(n,1); b"),
    "nothing": ("A = f()", "A = eye(2);", ""),
}


def inferred(octave, header, body):
    function = MFunction.from_text(f"function {header}\n{body}\nend\n", neighbours={"squash.m": SQUASH})
    return infer_declaration(octave, function).text


@pytest.mark.parametrize("name", FUNCTIONS)
def test_finds_the_general_declaration(octave, name):
    header, body, declaration = FUNCTIONS[name]
    assert inferred(octave, header, body) == declaration


def test_a_set_of_letters_is_no_option(octave):
    assert "'UPPER_lower-case'" in inferred(octave, "n = f(s)", "n = sum(ismember(lower(s), 'aeiou'));")


def test_a_syntax_error_is_reported_as_one(octave):
    with pytest.raises(InputError, match=r"^Octave cannot read f: f\.m, line 2: .*syntax error"):
        inferred(octave, "y = f(x)", "y = (x+;")


def test_a_local_function(octave, tmp_path):
    path = tmp_path / "outer.m"
    path.write_text(
        "function outer()\nend\nfunction d = gap(X, c)\n  d = norm(X(1,:) - c) + X(end,2);\nend\n"
    )
    assert infer_declaration(octave, MFunction.read(f"{path}::gap")).text == "n in 2:8; X(m,n); c(1,n)"


@pytest.mark.parametrize(
    ("header", "body", "words"),
    [
        ("y = f(x)", "error('never works');", "line 2: never works"),
        ("y = f(x, w)", "y = missing_helper(x'*w);", "missing_helper"),
        ("y = f(c)", "y = c{1};", "c is a cell array"),
        ("y = f(varargin)", "y = nargin;", "only varargin"),
    ],
)
def test_says_why_not_and_how_to_declare(octave, header, body, words):
    with pytest.raises(InputError, match=f"(?s){words}.*% inputs:"):
        inferred(octave, header, body)
