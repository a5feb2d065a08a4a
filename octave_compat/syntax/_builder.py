"""Make a node for each rule of the grammar, as the parser reduces it."""

import re
from typing import Any

import lark

from octave_compat.syntax import nodes as n
from octave_compat.syntax.lexer import Token

_SPELLING = {"~=": "!=", "~": "!", "**": "^", ".**": ".^", ".+": "+", ".-": "-"}
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|([\s\S]))")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}
_QUOTED = re.compile(r"""'(?:[^']|'')*+'|"(?:[^"\\]|\\[\s\S]|"")*+\"""")


class Misplaced(Exception):
    """A fault that the grammar lets through. The arguments are the reason and the offset in the source."""


def unescape(text: str) -> str:
    """Work out the backslash escapes of a double-quoted string or a format."""

    def character(match: re.Match[str]) -> str:
        octal, hexadecimal, letter = match.groups()
        if letter:
            return _ESCAPED.get(letter, letter)
        return chr(int(octal, 8) if octal else int(hexadecimal, 16))

    return _ESCAPE.sub(character, text)


def _unquote(text: str) -> str:
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    return unescape(re.sub(r'(\\[\s\S])|""', lambda match: match[1] or '"', text[1:-1]))


def _span(first: Any, last: Any) -> tuple[int, int, int]:
    return first.start, last.end, first.line


def _check_target(target: n.Expression) -> None:
    root = target
    while isinstance(root, n.Index | n.Field):
        root = root.target
    if not isinstance(root, n.Name | n.Tilde):
        raise Misplaced("this cannot be assigned to. To compare, use `==`.", target.start)


def _check_parameters(parameters: list[n.Expression]) -> list[n.Expression]:
    for parameter in parameters:
        name = parameter.targets[0] if isinstance(parameter, n.Assign) else parameter
        if not isinstance(name, n.Name | n.Tilde):
            raise Misplaced("a parameter or output must be a plain name.", parameter.start)
    return parameters


def _close(clauses: list[n.Clause], end: Token) -> list[n.Clause]:
    for clause, following in zip(clauses, [*clauses[1:], end], strict=False):
        clause.end = following.start  # type: ignore[attr-defined]
    return clauses


def _with_our_tokens(rule: Any, _name: str, children: list[Any], _meta: Any) -> Any:
    return rule(*[child.value if isinstance(child, lark.Token) else child for child in children])


@lark.v_args(wrapper=_with_our_tokens)
class Builder(lark.Transformer):  # type: ignore[type-arg]
    def start(self, block: list[n.Statement]) -> list[n.Statement]:
        return block

    def block(self, *items: Any) -> list[n.Statement]:
        for item, following in zip(items, items[1:], strict=False):
            if isinstance(item, n.Evaluate | n.Command):
                item.printed = following.text != ";"
        return [item for item in items if isinstance(item, n.Statement)]

    def evaluate(self, expression: n.Expression) -> n.Node:
        return n.Evaluate(*_span(expression, expression), expression)

    def command(self, name: Token, *words: Token) -> n.Node:
        texts = [_QUOTED.sub(lambda match: _unquote(match[0]), word.text) for word in words]
        return n.Command(*_span(name, words[-1]), name.text, texts)

    def clause(self, keyword: Token, *parts: Any) -> n.Node:
        return n.Clause(*_span(keyword, keyword), parts[0] if len(parts) == 2 else None, parts[-1])

    def if_(self, *parts: Any) -> n.Node:
        return n.If(*_span(parts[0], parts[-1]), _close(list(parts[:-1]), parts[-1]))

    def switch(self, keyword: Token, subject: n.Expression, stray: list[n.Statement], *parts: Any) -> n.Node:
        if stray:
            raise Misplaced("only `case` or `otherwise` can follow `switch`.", stray[0].start)
        return n.Switch(*_span(keyword, parts[-1]), subject, _close(list(parts[:-1]), parts[-1]))

    def for_(self, keyword: Token, head: n.Expression, body: list[n.Statement], end: Token) -> n.Node:
        if isinstance(head, n.Parenthesized):
            head = head.inner
        if not isinstance(head, n.Assign) or head.operator:
            raise Misplaced("a loop starts like `for i = 1:n`.", head.start)
        first, last = head.targets[0], head.targets[-1]
        target = first if first is last else n.Matrix(*_span(first, last), [head.targets])
        return n.For(*_span(keyword, end), target, head.value, body)

    def while_(self, keyword: Token, test: n.Expression, body: list[n.Statement], end: Token) -> n.Node:
        return n.While(*_span(keyword, end), test, body)

    def do_until(self, keyword: Token, body: list[n.Statement], _until: Token, test: n.Expression) -> n.Node:
        return n.DoUntil(*_span(keyword, test), body, test)

    def try_(self, keyword: Token, body: list[n.Statement], *parts: Any) -> n.Node:
        handler = parts[1] if len(parts) == 3 else []
        name = None
        match handler[:1]:
            case [n.Evaluate(expression=n.Name() as first)] if first.line == parts[0].line:
                name, handler = first.name, handler[1:]
        return n.Try(*_span(keyword, parts[-1]), body, name, handler, parts[0].start)

    def unwind(self, keyword: Token, body: list[n.Statement], *parts: Any) -> n.Node:
        return n.UnwindProtect(
            *_span(keyword, parts[-1]), body, parts[1] if len(parts) == 3 else [], parts[0].start
        )

    def declare(self, keyword: Token, *variables: n.Expression) -> n.Node:
        return n.Declare(*_span(keyword, variables[-1]), keyword.text, list(variables))

    def jump(self, keyword: Token) -> n.Node:
        return n.Jump(*_span(keyword, keyword), keyword.text)

    def header(self, *parts: Any) -> tuple[Any, ...]:
        outputs = []
        if isinstance(parts[0], n.Node):
            outputs = [parts[0]] if isinstance(parts[0], n.Name) else [o for r in parts[0].rows for o in r]  # type: ignore[attr-defined]
            parts = parts[2:]
        for output in outputs:
            if not isinstance(output, n.Name):
                raise Misplaced("an output must be a plain name.", output.start)
        parameters = _check_parameters(parts[2]) if len(parts) > 1 else []
        return parts[0].text, parameters, [output.name for output in outputs], parts[-1].end

    def function(self, keyword: Token, header: Any, body: list[n.Statement], end: Token) -> n.Node:
        name, parameters, outputs, header_end = header
        return n.Function(*_span(keyword, end), name, parameters, outputs, body, header_end)

    def assign(self, target: n.Expression, sign: Token, value: n.Expression) -> n.Node:
        targets = [target]
        if isinstance(target, n.Matrix) and not target.braces and len(target.rows) == 1:
            targets = target.rows[0]
        for each in targets:
            _check_target(each)
        operator = sign.text[:-1]
        return n.Assign(*_span(target, value), targets, _SPELLING.get(operator, operator), value)

    def lambda_(self, at: Token, *parts: Any) -> n.Node:
        return n.Lambda(*_span(at, parts[-1]), _check_parameters(parts[1]), parts[-1])

    def binary(self, left: n.Expression, sign: Token, right: n.Expression) -> n.Node:
        return n.Binary(*_span(left, right), _SPELLING.get(sign.text, sign.text), left, right, sign)

    def range_(self, *parts: Any) -> n.Node:
        return n.Range(*_span(parts[0], parts[-1]), parts[0], parts[2] if parts[3:] else None, parts[-1])

    def prefix(self, sign: Token, operand: n.Expression) -> n.Node:
        return n.Unary(*_span(sign, operand), _SPELLING.get(sign.text, sign.text), operand)

    def suffix(self, operand: n.Expression, sign: Token) -> n.Node:
        return n.Postfix(*_span(operand, sign), sign.text, operand)

    def subscript(self, target: n.Expression, opener: Token, *parts: Any) -> n.Node:
        span = _span(target, parts[-1])
        if opener.text == ".":
            return n.Field(*span, target, parts[0].text if len(parts) == 1 else parts[1])
        return n.Index(*span, target, parts[0], opener.text == "{")

    def arguments(self, *items: Any) -> list[n.Expression]:
        return list(items[::2])

    def matrix(self, *items: Any) -> n.Node:
        rows: list[list[n.Expression]] = [[]]
        for item in items[1:-1]:
            if isinstance(item, n.Expression):
                rows[-1].append(item)
            elif item.text in (";", "\n"):
                rows.append([])
        return n.Matrix(*_span(items[0], items[-1]), [row for row in rows if row], items[0].text == "{")

    def name(self, token: Token) -> n.Node:
        return (
            n.End(*_span(token, token)) if token.text == "end" else n.Name(*_span(token, token), token.text)
        )

    def number(self, token: Token) -> n.Node:
        return n.Number(*_span(token, token), token.text)

    def string(self, token: Token) -> n.Node:
        return n.String(*_span(token, token), _unquote(token.text), token.text[0] == '"')

    def handle(self, at: Token, name: Token) -> n.Node:
        return n.Handle(*_span(at, name), name.text)

    def parenthesized(self, opener: Token, inner: n.Expression, closer: Token) -> n.Node:
        return n.Parenthesized(*_span(opener, closer), inner)

    def colon(self, token: Token) -> n.Node:
        return n.Colon(*_span(token, token))

    def tilde(self, token: Token) -> n.Node:
        return n.Tilde(*_span(token, token))
