"""The one lexer and parser of MATLAB and Octave source.

`lexer.tokenize(text)` gives tokens. `parse(text, file)` gives a tree of `nodes`, or raises `ParseError`.
Lark is imported only when the parser is first used.
"""

from octave_compat.errors import InputError
from octave_compat.syntax import nodes
from octave_compat.syntax.nodes import walk

__all__ = ["ParseError", "nodes", "parse", "walk"]


class ParseError(InputError):
    """The text is not MATLAB or Octave. Lines and columns count from 1."""

    def __init__(self, reason: str, file: str = "", line: int = 1, column: int = 1):
        super().__init__(reason, file, line, column)
        self.reason, self.file, self.line, self.column = reason, file, line, column

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}"
        return f"{self.file}, {place}: {self.reason}" if self.file else f"{place}: {self.reason}"


def parse(text: str, file: str = "") -> nodes.File:
    """Parse a function file or a script. `file` is only for messages."""
    from octave_compat.syntax._parser import parse_file

    return parse_file(text, file)
