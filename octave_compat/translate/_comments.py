"""Carry comments, help text and blank lines over to the Python."""

import re
import textwrap
from bisect import bisect_left

from octave_compat.syntax.lexer import Token

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Comments that would switch off, or on, a Python tool.
_PRAGMA = re.compile(r"(?i)#(\s*)(?=(noqa|fmt\s*:|type\s*:|ruff\s*:|isort\s*:|yapf\s*:|flake8\s*:|pragma))")


def _lines(comment: Token) -> list[str]:
    """The text after the comment marks, with nothing in it that could end a line of Python."""
    lines = comment.text.split("\n")
    lines = lines[1:-1] if len(lines) > 1 else [lines[0].lstrip("%#")]
    return ["".join(c if c.isprintable() else " " for c in line.expandtabs(4)).rstrip() for line in lines]


def _python(line: str) -> str:
    return _PRAGMA.sub(r"#\1- ", f"#{line}" if line[:1] in ("", " ") else f"# {line}")


def docstring(text: str) -> list[str]:
    escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    first, *rest = escaped.split("\n")
    return [f'"""{first}', *rest, '"""'] if rest else [f'"""{first} """']


class Comments:
    def __init__(self, text: str, comments: list[Token]):
        self._text = text
        self._comments = comments
        self._starts = [comment.start for comment in comments]
        self._taken: set[int] = set()  # by docstrings

    def _within(self, start: int, end: int) -> list[Token]:
        found = self._comments[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [comment for comment in found if comment.start not in self._taken]

    def take_help(self, start: int, end: int) -> str:
        """The first run of comment lines between two offsets, which is then left out everywhere else."""
        run: list[Token] = []
        for comment in self._within(start, end):
            if run and _BLANK_LINE.search(self._text, run[-1].end, comment.start):
                break
            run.append(comment)
        self._taken.update(comment.start for comment in run)
        first, *rest = [line for comment in run for line in _lines(comment)] or [""]
        return f"{first.strip()}\n{textwrap.dedent(chr(10).join(rest))}".strip()

    def trailing(self, start: int, end: int) -> tuple[str, int]:
        """The comment on the rest of the line from `start`, and where it ends."""
        position = bisect_left(self._starts, start)
        for comment in self._comments[position : position + 1]:
            if (
                comment.start < end
                and comment.start not in self._taken
                and "\n" not in self._text[start : comment.end]
            ):
                text = _lines(comment)[0]
                return f"  {_python(text)}" if text else "", comment.end
        return "", start

    def between(self, start: int, end: int, *, blanks: bool = True) -> list[str]:
        """The comments and blank lines between two offsets."""
        lines = []
        for comment in self._within(start, end):
            lines += [""] * bool(blanks and _BLANK_LINE.search(self._text, start, comment.start))
            lines += map(_python, _lines(comment))
            start = comment.end
        return lines + [""] * bool(blanks and _BLANK_LINE.search(self._text, start, end))
