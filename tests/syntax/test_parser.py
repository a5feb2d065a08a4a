import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_compat.syntax import ParseError, nodes, parse, walk
from octave_compat.syntax.lexer import tokenize


def kinds(text):
    return " ".join(f"{token.kind}:{token.text}" for token in tokenize(text))


def grouped(node, text):
    """The source of an expression with its grouping, and its separators, written out."""
    match node:
        case nodes.Binary():
            return f"({grouped(node.left, text)} {node.operator} {grouped(node.right, text)})"
        case nodes.Unary():
            return f"({node.operator}{grouped(node.operand, text)})"
        case nodes.Postfix():
            return f"({grouped(node.operand, text)}{node.operator})"
        case nodes.Range():
            return "(" + ":".join(grouped(part, text) for part in nodes.children(node)) + ")"
        case nodes.Parenthesized():
            return f"({grouped(node.inner, text)})"
        case nodes.Matrix():
            return "[" + ";".join(",".join(grouped(item, text) for item in row) for row in node.rows) + "]"
        case nodes.Index():
            return f"{grouped(node.target, text)}({','.join(grouped(item, text) for item in node.arguments)})"
    return text[node.start : node.end]


def expression_of(text):
    source = f"y = {text};"
    return grouped(parse(source).body[0].expression.value, source)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = b' + 'c'", "NAME:a OP:= NAME:b OP:' OP:+ STRING:'c'"),
        ("a = 1.*b.+2.'", "NAME:a OP:= NUMBER:1 OP:.* NAME:b OP:.+ NUMBER:2 OP:.'"),
        ("a = b .** 2 \\\n+ 1", "NAME:a OP:= NAME:b OP:.** NUMBER:2 CONTINUATION:\\\n OP:+ NUMBER:1"),
        ("hold on % it's", "NAME:hold WORD:on COMMENT:% it's"),
        ("s.end = x(end)", "NAME:s OP:. NAME:end OP:= NAME:x OP:( NAME:end OP:)"),
        ("%{\nif\n%{\n%}\n%}\nend", "COMMENT:%{\nif\n%{\n%}\n%} NEWLINE:\n KEYWORD:end"),
        ("a = $", "NAME:a OP:= ERROR:$"),
    ],
)
def test_tokens(text, expected):
    assert kinds(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[1 -2]", "[1,(-2)]"),
        ("[1 - 2]", "[(1 - 2)]"),
        ("[a (1)]", "[a,(1)]"),
        ("[a' 'b']", "[(a'),'b']"),
        ("[1 2 % note\n 3 ...\n % note\n 4]", "[1,2;3,4]"),
        ("-2^-a'", "(-((2 ^ (-a))'))"),
        ("!a ~= b", "((!a) != b)"),
        ("1:n+1", "(1:(n + 1))"),
        ("f(x)(2)", "f(x)(2)"),
    ],
)
def test_grouping(text, expected):
    assert expression_of(text) == expected


def test_every_statement():
    text = """1; x += 1; x++, global g h = 2
    do x--; until x < 0
    switch x, case {1, 2}, disp one; otherwise return; endswitch
    try, error("a\\tb"); catch err, rethrow(err); end_try_catch
    unwind_protect, for (k = 1:2) continue; endfor, unwind_protect_cleanup, while 0, end, end_unwind_protect
    if (x) [~, y] = deal(1, 2); elseif x, else, end
    function f(), persistent p, end"""
    tree = parse(text)
    found = {type(node) for node in walk(tree)}
    assert found >= set(nodes.Statement.__subclasses__())
    assert tree.is_script
    assert [node.printed for node in tree.body[:3]] == [False, False, True]
    assert [node.error_name for node in walk(tree) if isinstance(node, nodes.Try)] == ["err"]
    assert [node.value for node in walk(tree) if isinstance(node, nodes.String)] == ["a\tb"]


@pytest.mark.parametrize("end", ["", "end\n", "endfunction\n"])
def test_functions_with_and_without_end(end):
    tree = parse(f"function [a b] = f(x, ~)\nif x, a = 1; end\n{end}function g\nb = 2;\n{end}")
    assert [(node.name, node.outputs, len(node.body)) for node in tree.body] == [
        ("f", ["a", "b"], 1),
        ("g", [], 1),
    ]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("x = 1;\ny = ‘a’;", 2, 5, "typographic quote"),
        ("x = 1 − 2", 1, 7, "minus sign"),
        ("x = 'abc", 1, 5, "no closing quote"),
        ("x = (1 + 2\nif x, end", 1, 5, "never closed"),
        ("for i = 1:2\n  x = 1;\n", 1, 1, "never closed"),
        ("for i = 1:2\nendif", 2, 1, "cannot close the `for` of line 1"),
        ("x = 1 +\n2", 1, 8, "stops short"),
        ("1 = x", 1, 1, "cannot be assigned"),
    ],
)
def test_errors_give_the_place_and_the_cause(text, line, column, words):
    with pytest.raises(ParseError, match=re.escape(words)) as caught:
        parse(text, "f.m")
    assert str(caught.value).startswith(f"f.m, line {line}, column {column}: ")


def test_generated_expressions_are_grouped_as_octave_groups_them(octave):
    space = st.sampled_from(["", " "])
    operators = st.sampled_from(
        ["+", "-", "*", "/", ".*", "^", ".^", "<", "==", "!=", "&", "|", "&&", "||", ":"]
    )

    def joined(*parts):
        return st.tuples(*(st.just(part) if isinstance(part, str) else part for part in parts)).map("".join)

    def larger(inner):
        return st.one_of(
            joined(inner, space, operators, space, inner),
            joined(inner, space, operators, space, inner),
            joined(st.sampled_from("-+!~"), space, inner),
            joined(inner, st.sampled_from(["'", ".'"])),
            joined("(", inner, ")"),
            joined("[", inner, st.sampled_from([" ", ", ", ";", " -", " - "]), inner, "]"),
        )

    texts = set()

    @settings(max_examples=600)
    @given(st.recursive(st.sampled_from(["2", "3", "0", "0.5", "a", "v(2)", "v (1)"]), larger, max_leaves=6))
    def collect(text):
        if "++" not in text and "--" not in text:
            texts.add(text)

    collect()
    pairs = []
    for text in sorted(texts):
        try:
            pairs.append((text, expression_of(text)))
        except ParseError:
            pairs.append((text, "error('not parsed')"))
    run = "@(text, a, v) mat2str(double(eval(text)))"
    ours, theirs = (octave.apply(run, [(pair[side], 1.5, [2.0, 4.0]) for pair in pairs]) for side in (1, 0))
    valid = [
        (pair, mine.values, real.values)
        for pair, mine, real in zip(pairs, ours, theirs, strict=True)
        if not real.error
    ]
    assert len(valid) > 200
    assert [item for item in valid if item[1] != item[2]] == []


PIECES = "if end for function do until try catch case".split()  # noqa: SIM905
PIECES += "x = ( ) [ ] { } ' \" , ; : @ . ~ + ++ ^ 1 ... % %{ %} \\ é".split()  # noqa: SIM905


@settings(max_examples=800)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", "\n"]), max_size=25).map("".join) | st.text(max_size=30))
def test_any_text_gives_a_tree_or_a_clear_error(text):
    assert all(text[token.start : token.end] == token.text for token in tokenize(text))
    try:
        tree = parse(text)
    except ParseError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert all(0 <= node.start <= node.end <= len(text) for node in walk(tree))


def test_any_depth_is_safe():
    tree = parse("x = " + "(" * 5000 + "1" + ")" * 5000)
    assert sum(isinstance(node, nodes.Parenthesized) for node in walk(tree)) == 5000
