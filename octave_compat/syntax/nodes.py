"""The syntax tree. `source[node.start:node.end]` is exactly the node's text.

Parentheses are a node of their own, so the span of an operation always holds whole operands. A statement's span
leaves out the `;` or `,` after it. Nodes compare and hash by identity.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from octave_compat.syntax.lexer import Token


@dataclass(eq=False)
class Node:
    start: int
    end: int
    line: int


class Expression(Node):
    pass


class Statement(Node):
    pass


@dataclass(eq=False)
class Number(Expression):
    text: str


@dataclass(eq=False)
class String(Expression):
    """`value` has no quotes, and the escapes of a double-quoted string are worked out."""

    value: str
    double_quoted: bool = False


@dataclass(eq=False)
class Name(Expression):
    name: str


class Colon(Expression):
    """The `:` of `x(:)`."""


class End(Expression):
    """The `end` of `x(end)`."""


class Tilde(Expression):
    """An ignored output or parameter."""


@dataclass(eq=False)
class Parenthesized(Expression):
    inner: Expression


@dataclass(eq=False)
class Unary(Expression):
    """`-x`, `+x`, `!x` (also for `~x`), `++x` or `--x`."""

    operator: str
    operand: Expression


@dataclass(eq=False)
class Postfix(Expression):
    """`x'`, `x.'`, `x++` or `x--`."""

    operator: str
    operand: Expression


@dataclass(eq=False)
class Binary(Expression):
    """`operator` has one spelling (`!=` for `~=`, `^` for `**`, `+` for `.+`); `token` is as written."""

    operator: str
    left: Expression
    right: Expression
    token: Token


@dataclass(eq=False)
class Range(Expression):
    first: Expression
    step: Expression | None
    last: Expression


@dataclass(eq=False)
class Index(Expression):
    """`target(arguments)`, which is a call or an index, or `target{arguments}`."""

    target: Expression
    arguments: list[Expression]
    braces: bool = False


@dataclass(eq=False)
class Field(Expression):
    """`target.name`, or `target.(name)` where `name` is an expression."""

    target: Expression
    name: str | Expression


@dataclass(eq=False)
class Matrix(Expression):
    """`[a b; c d]`, or the cell array `{a b; c d}`."""

    rows: list[list[Expression]]
    braces: bool = False


@dataclass(eq=False)
class Handle(Expression):
    name: str


@dataclass(eq=False)
class Lambda(Expression):
    parameters: list[Expression]
    body: Expression


@dataclass(eq=False)
class Assign(Expression):
    """`x = value` or `[a, b] = value`. `operator` is "" for `=`, "+" for `+=`, and so on."""

    targets: list[Expression]
    operator: str
    value: Expression


@dataclass(eq=False)
class Evaluate(Statement):
    """An expression or an assignment. It is `printed` unless a semicolon follows."""

    expression: Expression
    printed: bool = True


@dataclass(eq=False)
class Command(Statement):
    """`hold on`. The words have no quotes."""

    name: str
    words: list[str]
    printed: bool = True


@dataclass(eq=False)
class Clause(Node):
    """One arm of an `if` or `switch`, from its keyword to the next. `else` and `otherwise` have no test."""

    test: Expression | None
    body: list[Statement]


@dataclass(eq=False)
class If(Statement):
    clauses: list[Clause]


@dataclass(eq=False)
class Switch(Statement):
    subject: Expression
    clauses: list[Clause]


@dataclass(eq=False)
class For(Statement):
    target: Expression
    values: Expression
    body: list[Statement]


@dataclass(eq=False)
class While(Statement):
    test: Expression
    body: list[Statement]


@dataclass(eq=False)
class DoUntil(Statement):
    body: list[Statement]
    test: Expression


@dataclass(eq=False)
class Try(Statement):
    body: list[Statement]
    error_name: str | None
    handler: list[Statement]
    body_end: int


@dataclass(eq=False)
class UnwindProtect(Statement):
    body: list[Statement]
    cleanup: list[Statement]
    body_end: int


@dataclass(eq=False)
class Declare(Statement):
    """`global` or `persistent`. Each variable is a `Name`, or an `Assign` with its first value."""

    keyword: str
    variables: list[Expression]


@dataclass(eq=False)
class Jump(Statement):
    """`break`, `continue` or `return`."""

    keyword: str


@dataclass(eq=False)
class Function(Statement):
    """Each parameter is a `Name`, a `Tilde`, or an `Assign` with a default value."""

    name: str
    parameters: list[Expression]
    outputs: list[str]
    body: list[Statement]
    header_end: int


@dataclass(eq=False)
class File(Node):
    body: list[Statement]
    comments: list[Token]

    @property
    def is_script(self) -> bool:
        return not (self.body and isinstance(self.body[0], Function))


def children(node: Node) -> list[Node]:
    """The nodes directly below `node`, in the order of the source."""
    found: list[Node] = []
    _collect(vars(node).values(), found)
    return found


def _collect(items: Any, found: list[Node]) -> None:
    for item in items:
        if isinstance(item, Node):
            found.append(item)
        elif isinstance(item, list):
            _collect(item, found)


def walk(node: Node) -> Iterator[Node]:
    """`node` and all below it, parents first, in the order of the source. Any depth is safe."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))
