"""Split MATLAB and Octave source into tokens.

Three things depend on context, and are settled here so that the grammar need not know of them:
whether `'` is a transpose, whether a space inside brackets separates elements, and command syntax.
"""

import re
from typing import Literal, NamedTuple

Kind = Literal[
    "NAME",  # also a keyword used as a field, and `end` inside an index
    "KEYWORD",
    "NUMBER",
    "STRING",  # with its quotes
    "OP",  # operators, brackets and separators
    "COMMENT",  # with its `%` or `#`; a whole block comment is one token
    "NEWLINE",  # only where it ends a statement or a row
    "CONTINUATION",  # `...` or `\`, to the start of the next line
    "GAP",  # empty: stands before an element of `[a b]` that has no comma
    "WORD",  # an argument in command syntax: `on` in `hold on`
    "ERROR",
]


class Token(NamedTuple):
    """`text` is `source[start:end]`. Lines and columns count from 1."""

    kind: Kind
    text: str
    start: int
    end: int
    line: int
    column: int


KEYWORDS = frozenset(
    """break case catch classdef continue do else elseif end end_try_catch end_unwind_protect endfor
    endfunction endif endparfor endswitch endwhile for function global if otherwise parfor persistent
    return switch try until unwind_protect unwind_protect_cleanup while""".split()  # noqa: SIM905
)
_BEFORE_STATEMENT = {"else", "try", "do", "otherwise", "unwind_protect", "unwind_protect_cleanup"}
_NEVER_COMMANDS = {"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"}
_VALUE_ENDS = {")", "]", "}", "'", ".'"}

_OPERATOR = r"""\.\*\*=? | \*\*=? | \.[-+*/\\^]=? | \.' | \+\+ | -- | && | \|\| | [-+*/\\^|&<>=~!]=? | :"""
_SINGLE = r"'(?:[^'\n]|'')*+'"
_DOUBLE = r'"(?:[^"\\\n]|\\[\s\S]|"")*+"'
_TOKEN = re.compile(
    rf"""(?P<SPACE>[ \t\r\f]+)
    | (?P<NEWLINE>\n)
    | (?P<NAME>[A-Za-z_][A-Za-z0-9_]*)
    | (?P<COMMENT>[%\#][^\n]*)
    | (?P<CONTINUATION>\.\.\.[^\n]*\n? | \\[ \t\r]*(?:[%\#][^\n]*)?\n)
    | (?P<NUMBER>0[xX][0-9a-fA-F][0-9a-fA-F_]* | 0[bB][01][01_]*
        | (?:[0-9][0-9_]*(?:\.(?![*/\\^']|\.\.)[0-9_]*)? | \.[0-9][0-9_]*) (?:[eEdD][-+]?[0-9]+)? [ijIJ]?)
    | (?P<STRING>{_SINGLE} | {_DOUBLE})
    | (?P<OP>{_OPERATOR} | [][(){{}},;@.])
    | (?P<ERROR>['"][^\n]* | .)""",
    re.VERBOSE,
)
_STARTS_ELEMENT = re.compile(r"""[\w'"([{@] | \.[0-9] | [~!](?!=) | (?>\+\+|--|[-+])(?![\s=])""", re.VERBOSE)
_STARTS_ARGUMENTS = re.compile(
    rf"""[ \t]++ (?! [(=,;%\#\r\n] | \.\.\. | \\\s | (?>{_OPERATOR})\s | \Z)""", re.VERBOSE
)
_WORD = re.compile(rf"""[ \t]*+((?:{_SINGLE}|{_DOUBLE}|\([^()\n]*+\)|(?!\.\.\.)[^\s,;%\#'"])++)""")
_BLOCK_MARK = re.compile(r"^[ \t]*[%#]([{}])[ \t\r]*$", re.MULTILINE)


def tokenize(text: str, file: str = "") -> list[Token]:
    """All the tokens of `text`. This never raises: what cannot be read becomes an ERROR token."""
    return _Lexer(text).run()


class _Lexer:
    def __init__(self, text: str):
        self.text = text
        self.tokens: list[Token] = []
        self.position = 0
        self.line = 1
        self.line_start = 0
        # What is open: "(" (also an index in braces), "[" (also a cell literal), "@(" and "body" of a handle.
        self.open: list[str] = []
        self.previous = Token("NEWLINE", "", 0, 0, 1, 1)  # comments and continuations do not count
        self.after_value = False
        self.at_statement = True
        self.declaring = False
        self.variables = set(_NEVER_COMMANDS)

    def run(self) -> list[Token]:
        while match := _TOKEN.match(self.text, self.position):
            kind, end = match.lastgroup, match.end()
            if kind == "SPACE":
                self.position = end
            elif kind == "COMMENT":
                self.comment(end)
            elif kind == "CONTINUATION":
                self.emit("CONTINUATION", end)
            elif kind == "NEWLINE" and self.in_parentheses():
                self.advance(end)
            else:
                self.significant(kind, end)  # type: ignore[arg-type]
        return self.tokens

    def advance(self, end: int) -> None:
        if newlines := self.text.count("\n", self.position, end):
            self.line += newlines
            self.line_start = self.text.rindex("\n", self.position, end) + 1
        self.position = end

    def emit(self, kind: Kind, end: int) -> Token:
        start = self.position
        token = Token(kind, self.text[start:end], start, end, self.line, start - self.line_start + 1)
        self.tokens.append(token)
        self.advance(end)
        return token

    def in_parentheses(self) -> bool:
        return next((mark for mark in reversed(self.open) if mark != "body"), "[") != "["

    def comment(self, end: int) -> None:
        alone = not self.text[self.line_start : self.position].strip()
        first = _BLOCK_MARK.match(self.text, self.line_start)
        if first and first[1] == "{":
            depth, end = 0, len(self.text)
            for mark in _BLOCK_MARK.finditer(self.text, self.line_start):
                depth += 1 if mark[1] == "{" else -1
                if depth == 0:
                    end = mark.end()
                    break
        self.emit("COMMENT", end)
        if alone and self.previous.kind != "NEWLINE":
            # A line of comment does not end a statement that is being continued.
            self.advance(min(end + 1, len(self.text)))

    def significant(self, kind: Kind, end: int) -> None:
        start = self.position
        spaced = self.open[-1:] == ["["] and start > self.previous.end
        if spaced and self.after_value and _STARTS_ELEMENT.match(self.text, start):
            self.emit("GAP", start)
            self.after_value = False
        if self.text[start] == "'" and self.after_value:
            kind, end = "OP", start + 1
        text = self.text[start:end]
        if kind == "NAME" and text in KEYWORDS and self.previous.text != ".":
            kind = "NAME" if text == "end" and self.open not in ([], ["body"]) else "KEYWORD"
        token = self.emit(kind, end)
        if kind == "NAME" and self.at_statement and self.is_command(token):
            while word := _WORD.match(self.text, self.position):
                self.position = word.start(1)
                token = self.emit("WORD", word.end())
        self.track(token)

    def is_command(self, name: Token) -> bool:
        return name.text not in self.variables and bool(_STARTS_ARGUMENTS.match(self.text, name.end))

    def track(self, token: Token) -> None:
        """Note what the next token needs to know of this one."""
        kind, text = token.kind, token.text
        is_value = kind in ("NAME", "NUMBER", "STRING") or (kind == "OP" and text in _VALUE_ENDS)
        separates = kind == "NEWLINE" or text in (",", ";")
        if separates or text in (")", "]", "}"):
            while self.open[-1:] == ["body"]:
                self.open.pop()
        if text == "(":
            self.open.append("@(" if self.previous.text == "@" else "(")
        elif text in ("[", "{"):
            self.open.append("(" if text == "{" and self.after_value else "[")
        elif text in (")", "]", "}") and self.open and self.open.pop() == "@(":
            is_value = False
            if self.open[-1:] != ["body"]:
                self.open.append("body")
        elif text == "=" and self.previous.kind == "NAME":
            self.variables.add(self.previous.text)
        elif kind == "NAME" and self.declaring:
            self.variables.add(text)
        ends_statement = separates and not self.open
        self.declaring = text in ("global", "persistent") or (self.declaring and not ends_statement)
        self.at_statement = ends_statement or (kind == "KEYWORD" and text in _BEFORE_STATEMENT)
        self.after_value = is_value or (self.after_value and text in ("++", "--"))
        self.previous = token
