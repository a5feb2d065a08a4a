import pytest

from octave_compat.errors import InputError
from octave_compat.inputs import Choice, Computed, Reals, Wholes, parse_declaration


def test_shapes_and_domains_can_be_read():
    text = (
        "m in 2:20; A(m,n); X = [ones(m,1) A]; theta(n + 1,1); K in 2:5; y(m,1) in 1:K; mode in {'a;b',2}; w"
    )
    declaration = parse_declaration(text, ["theta", "X", "y", "K", "mode", "w"])
    assert declaration.text == text
    assert [size.text for size in declaration["theta"].shape] == ["n+1", "1"]
    assert declaration["theta"].shape[0].evaluate({"n": 3}) == 4
    assert declaration["X"].domain == Computed("[ones(m,1) A]", ("m", "A"))
    assert isinstance(declaration["y"].domain, Wholes) and declaration["y"].domain.high.names == ("K",)
    assert declaration["mode"].domain == Choice(("a;b", 2.0))
    assert isinstance(declaration["w"].domain, Reals) and declaration["w"].ends({}) == (-10, 10)
    assert declaration["n"].ends({}) == (1, 8)


@pytest.mark.parametrize(
    ("text", "parameters", "given"),
    [
        ("x; lambda_ in [0,1]", "x lambda", "x lambda"),
        ("x(n,1)", "x tolerance verbose", "x"),
        ("X(m,n)", "X n", "X n"),
        ("a; k in 1:3; b(k,1); c", "a varargin", "a b c"),
        (" x ;;\n y\u00a0; ", "y x", "y x"),
        ("x; k", "x unused2 k", "x unused2 k"),
        ("A(n,n); A = A' + A; s = 'it''s; (ok'", "A s", "A s"),
        ("", "", ""),
    ],
)
def test_parameters_that_get_a_value(text, parameters, given):
    assert parse_declaration(text, parameters.split()).parameters == tuple(given.split())


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^-1", 0.5), ("2^3^2", 64), ("7-2-1", 4), ("1+2*3/4", 2.5), ("max(2,floor(pi))", 3)],
)
def test_arithmetic_is_octaves(text, value):
    assert parse_declaration(f"x in [{text},100]", ["x"])["x"].ends({})[0] == value


def test_a_range_with_a_step_is_a_set():
    assert parse_declaration("x in 0:0.5:1", ["x"])["x"].domain == Choice((0, 0.5, 1))


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("X(m,n)|, y", "';' between items"),
        ("X(m|); y", "X(m,1) is a column"),
        ("X(m,n|; y", "expected ')'"),
        ("X(|2.5,1); y", "whole number"),
        ("X; y in |[3,1]", "empty"),
        ("X; y in [0 |1]", "expected ','"),
        ("X; y in |[0,Inf]", "finite"),
        ("X; y in |0.5:2", "[0.5,2]"),
        ("X; y in |(0, 1)", "Write [0,1]"),
        ("X; y in |[0,1)", "Write [0,1]"),
        ("X; y in |5", "a:b for whole numbers"),
        ("X; y in {|row}", "text in quotes"),
        ("X; y in {|‘a’}", "‘"),
        ("X; |y(2,1) in {'a'}", "only a scalar"),
        ("X; y = |[1 2", "never closed"),
        ("X; y = [1 2|)", "no matching"),
        ("X; y =|", "an expression"),
        ("X; y(2,1) |= 3", "takes its size"),
        ("X; y; |X", "twice"),
        ("|x(m,n); y", "Did you mean X?"),
        ("y|", "do not declare X"),
        ("X(2,2); |y(X,1)", "one number"),
        ("|m in [1,2]; X(m,1); y", "m in a:b"),
        ("|X in 1:y; y in 1:X", "no value yet"),
        ("X(|size(y),1); y", "Compute anything else first"),
        ("m in 1:9000; |X(m,m); y", "5,000,000 elements"),
    ],
)
def test_an_error_points_at_the_place(marked, words):
    with pytest.raises(InputError) as caught:
        parse_declaration(marked.replace("|", ""), ["X", "y"])
    message, shown, mark = str(caught.value).split("\n")
    assert words in message
    assert shown.strip() == marked.replace("|", "")
    assert mark == " " * (4 + marked.index("|")) + "^"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x;" + " " * 10_000, "10,000 characters"),
        ("x(" + "(" * 500 + "1" + ")" * 500 + ",1)", "nested"),
        ("x = " + "[" * 500 + "]" * 500, "nested"),
        ("x(" + "1," * 9 + "1)", "8 dimensions"),
        ("x in [0," + "+".join(f"n{k}" for k in range(300)) + "]", "200 names"),
    ],
)
def test_limits(text, words):
    with pytest.raises(InputError, match=words):
        parse_declaration(text, ["x"])


def test_a_long_sum_is_not_a_deep_one():
    assert parse_declaration("x in [0," + "+".join(["1"] * 3000) + "]", ["x"])["x"].ends({})[1] == 3000
