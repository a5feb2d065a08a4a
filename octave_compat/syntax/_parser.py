"""Feed the lexer's tokens to the grammar, and word the errors."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import lark

from octave_compat.syntax import ParseError, nodes
from octave_compat.syntax._builder import Builder, Misplaced
from octave_compat.syntax.lexer import KEYWORDS, Token, tokenize

_ENDS = {
    "if": "endif",
    "for": "endfor",
    "parfor": "endparfor",
    "while": "endwhile",
    "switch": "endswitch",
    "function": "endfunction",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_SPELLINGS = {
    "COMMA": ",",
    "SEMICOLON": ";",
    "LPAR": "(",
    "RPAR": ")",
    "LBRACKET": "[",
    "RBRACKET": "]",
    "LBRACE": "{",
    "RBRACE": "}",
    "DOT": ".",
    "AT": "@",
    "EQUALS": "=",
    "UPDATE": r"+= -= *= /= \= ^= **= |= &= .+= .-= .*= ./= .\= .^= .**=",
    "OROR": "||",
    "ANDAND": "&&",
    "OR": "|",
    "AND": "&",
    "COMPARE": "< <= == != ~= >= >",
    "COLON": ":",
    "SIGN": "+ - .+ .-",
    "TIMES": r"* / \ .* ./ .\ ",
    "NOT": "! ~",
    "STEP": "++ --",
    "TRANSPOSE": "' .'",
    "POWER": "^ ** .^ .**",
    "FOR": "parfor",
    "DECLARE": "global persistent",
    "JUMP": "break continue return",
    "END": " ".join(_ENDS.values()),
}
_TERMINALS = {word: word.upper() for word in KEYWORDS} | {
    text: terminal for terminal, texts in _SPELLINGS.items() for text in texts.split()
}


@cache
def _grammar() -> lark.Lark:
    source = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(source, parser="lalr", lexer="basic", transformer=Builder(), maybe_placeholders=False)


def parse_file(text: str, file: str) -> nodes.File:
    tokens = tokenize(text, file)
    parser = _grammar().parse_interactive("")
    token = last = Token("NEWLINE", "", len(text), len(text), text.count("\n") + 1, 1)
    try:
        for token in _balanced([t for t in tokens if t.kind not in ("COMMENT", "CONTINUATION")], last):
            parser.feed_token(lark.Token(_terminal(token), token))
        body = parser.feed_token(lark.Token("$END", last))
    except lark.UnexpectedToken:
        raise ParseError(_unexpected(token), file, token.line, token.column) from None
    except Misplaced as error:
        reason, start = error.args
        column = start - text.rfind("\n", 0, start)
        raise ParseError(reason, file, text.count("\n", 0, start) + 1, column) from None
    return nodes.File(0, len(text), 1, body, [t for t in tokens if t.kind == "COMMENT"])


def _terminal(token: Token) -> str:
    if token.kind in ("OP", "KEYWORD"):
        return _TERMINALS[token.text]
    return "COMMA" if token.kind == "GAP" else token.kind


def _balanced(tokens: list[Token], last: Token) -> Iterator[Token]:
    """Check that each block and bracket is closed, and supply the `end` that a function may leave out."""
    keywords = [token.text for token in tokens if token.kind == "KEYWORD"]
    all_ended = sum(word.startswith("end") for word in keywords) >= sum(word in _ENDS for word in keywords)
    opened: list[Token] = []
    for token in [*tokens, last]:
        word = token.text if token.kind in ("KEYWORD", "OP") else ""
        starts_anew = token is last or (word == "function" and not all_ended)
        if starts_anew and opened and opened[-1].text == "function":
            opened.pop()
            yield token._replace(kind="KEYWORD", text="end", end=token.start)
            yield token._replace(kind="NEWLINE", text="", end=token.start)
        if opened and (token is last or (token.kind == "KEYWORD" and opened[-1].kind == "OP")):
            closer = _BRACKETS.get(opened[-1].text, "end")
            raise Misplaced(
                f"this `{opened[-1].text}` is never closed. Add its `{closer}`.", opened[-1].start
            )
        if word in _ENDS or word in _BRACKETS:
            opened.append(token)
        elif opened and (word.startswith("end") or word in _BRACKETS.values()):
            opener = opened.pop()
            closer = (_ENDS | _BRACKETS)[opener.text]
            if word not in ("end", closer):
                reason = f"`{word}` cannot close the `{opener.text}` of line {opener.line}. Use `{closer}`."
                raise Misplaced(reason, token.start)
        yield token


def _unexpected(token: Token) -> str:
    if token.kind == "NEWLINE":
        return "the statement stops short. Finish it, or continue the line with `...`."
    if token.text == "classdef":
        return "`classdef` is not supported. Use functions and structs."
    if token.kind != "ERROR":
        return (
            f"did not expect `{token.text[:40] or ' '}` here. Look for a missing operator, comma or bracket."
        )
    character = token.text[0]
    if character in "'\"":
        return f"this text has no closing quote. Add a {character}."
    if character in "‘’“”′":
        return f"{character} is a typographic quote, as pasted from a web page. Retype it as ' or \"."
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    return f"the character {character!r} ({name}) is not part of the language. Delete or retype it."
