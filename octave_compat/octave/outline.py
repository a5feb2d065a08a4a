"""The functions that a `.m` file defines, read from its tokens, so that a file with a syntax error has them too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from octave_compat.syntax.lexer import Token, tokenize

_OPENERS = {"if", "for", "parfor", "while", "switch", "try", "do", "unwind_protect", "function"}
_DECLARATION = re.compile(r"\s*[%#]+\s*inputs\s*:\s*(.*?)\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """One function. Its text is `source[start:end]`."""

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    line: int
    start: int
    end: int
    help: str
    declaration: str | None


@dataclass(frozen=True)
class Outline:
    tokens: list[Token]
    functions: list[Header]
    is_script: bool
    terminated: bool  # whether its functions close with `end`


@lru_cache(maxsize=64)
def outline(text: str) -> Outline:
    tokens = tokenize(text)
    code = [token for token in tokens if token.kind not in ("COMMENT", "NEWLINE")]
    spans, terminated = _spans(tokens)
    functions = [header for first, last in spans if (header := _header(tokens, first, last))]
    return Outline(tokens, functions, not code or code[0].text != "function", terminated)


def code_of(text: str) -> str:
    """A file without its comments."""
    return " ".join(token.text for token in outline(text).tokens if token.kind != "COMMENT")


def _spans(tokens: list[Token]) -> tuple[list[tuple[int, int]], bool]:
    """The first and last token of each top-level function."""
    keywords = [(position, token.text) for position, token in enumerate(tokens) if token.kind == "KEYWORD"]
    spans, blocks = [], []
    for position, word in keywords:
        if word in _OPENERS:
            blocks.append((position, word))
        elif (word.startswith("end") or word == "until") and blocks:
            first, opener = blocks.pop()
            if opener == "function" and not blocks:
                spans.append((first, position))
    if not blocks:
        return spans, True
    firsts = [position for position, word in keywords if word == "function"]
    lasts = [*(first - 1 for first in firsts[1:]), len(tokens) - 1]
    return list(zip(firsts, lasts, strict=False)), False


def _header(tokens: list[Token], first: int, last: int) -> Header | None:
    before: list[str] = []  # the outputs, then the name
    parameters: list[str] = []
    depth = 0
    for position in range(first + 1, last + 1):
        token = tokens[position]
        if not depth and (token.kind in ("NEWLINE", "COMMENT") or token.text in (",", ";")):
            break
        if token.kind == "OP" and token.text in "([{":
            depth += 1
            if token.text == "(" and depth == 1:
                parameters = _parameters(tokens[position + 1 : last + 1])
                break
        elif token.kind == "OP" and token.text in ")]}":
            depth -= 1
        elif token.kind == "NAME":
            before.append(token.text)
    if not before:
        return None

    above = _comments(reversed(tokens[max(0, first - 400) : first]))[::-1]
    line_end = next(
        (at for at in range(position, last + 1) if tokens[at].kind in ("NEWLINE", "COMMENT")), last
    )
    below = _comments(tokens[line_end : last + 1])
    inside = [token for token in tokens[first : last + 1] if token.kind == "COMMENT"]
    while inside and tokens[last].kind != "KEYWORD" and inside[-1] in _trailing(tokens, last):
        inside.pop()  # these stand above the next function
    lines = [line for token in above + inside for line in token.text.splitlines()]
    declared = [match[1].rstrip(";") for line in lines if (match := _DECLARATION.match(line))]
    return Header(
        name=before[-1],
        parameters=tuple(parameters),
        outputs=tuple(before[:-1]),
        line=tokens[first].line,
        start=tokens[first].start,
        end=tokens[last].end,
        help=_help(below) or _help(above),
        declaration="; ".join(declared) if declared else None,
    )


def _trailing(tokens: list[Token], last: int) -> list[Token]:
    return [] if last == len(tokens) - 1 else _comments(reversed(tokens[max(0, last - 400) : last + 1]))


def _parameters(tokens: Iterable[Token]) -> list[str]:
    names: list[str] = []
    depth, expecting = 0, True
    for token in tokens:
        if token.kind == "OP" and token.text in ")]}" and (depth := depth - 1) < 0:
            break
        if token.kind == "OP" and token.text in "([{":
            depth += 1
        elif token.text == "," and not depth:
            expecting = True
        elif expecting and (token.kind == "NAME" or token.text == "~"):
            names.append(token.text if token.kind == "NAME" else f"unused{len(names) + 1}")
            expecting = False
    return names


def _comments(tokens: Iterable[Token]) -> list[Token]:
    """The comments before the first piece of code."""
    quiet = takewhile(lambda token: token.kind in ("COMMENT", "NEWLINE") or token.text == ";", tokens)
    return [token for token in quiet if token.kind == "COMMENT"]


def _help(comments: list[Token]) -> str:
    """The first unbroken run of comment lines, less the declaration."""
    lines: list[str] = []
    for token in comments:
        if token.line != comments[0].line + len(lines):
            break
        lines += token.text.splitlines()
    kept = [line for line in lines if not _DECLARATION.match(line)]
    return "\n".join(re.sub(r"^\s*[%#]+([{}]\s*$| ?)", "", line).rstrip() for line in kept).strip("\n")
