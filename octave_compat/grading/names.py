"""Which names a student's function uses, by itself or through the student's other functions.

This reads the source and runs nothing, so it does not see a name that is put together at run time.
"""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple, TypeAlias

from octave_compat.syntax.lexer import Token, tokenize

# These take the name of a function, or code, as text.
_CALLS_BY_NAME = {"feval", "eval", "evalc", "evalin", "builtin", "str2func", "inline", "cellfun", "arrayfun"}
_CALLS_BY_NAME |= {"bsxfun", "getattr", "exec"}
_WORD = re.compile(r"[A-Za-z_]\w*")


class Use(NamedTuple):
    name: str
    file: str
    line: int
    own: bool = False  # the student defines it; otherwise it comes from the language or a library


@dataclass
class _Definition:
    file: str
    bare: dict[str, int] = field(default_factory=dict)  # each name, with its first line
    dotted: dict[tuple[str, str], int] = field(default_factory=dict)  # `owner.name`, or imported from `owner`


_Definitions: TypeAlias = dict[str, _Definition]


def uses(sources: Mapping[str, str], file: str, function: str) -> list[Use]:
    """All that `function` in `file` uses. `sources` holds the submission's code in that file's language."""
    octave = file.endswith(".m")
    definitions = cache(lambda name: (_in_octave if octave else _in_python)(sources[name], name))
    by_stem: dict[str, str] = {}
    for other in sorted(sources, key=lambda other: PurePosixPath(other).parent == PurePosixPath(file).parent):
        by_stem[PurePosixPath(other).stem] = other

    def find(name: str, home: str) -> _Definition | None:
        if name in definitions(home):
            return definitions(home)[name]
        stars = [owner for owner, _ in definitions(home).get("*", _Definition(home)).dotted]
        return next(filter(None, (member(owner, name) for owner in ([name] if octave else stars))), None)

    def member(owner: str, name: str) -> _Definition | None:
        return definitions(by_stem[owner]).get(name) if owner in by_stem else None

    found = []
    pending = [definition] if (definition := definitions(file).get(function)) else []
    seen = set(map(id, pending))
    while pending:
        user = pending.pop(0)
        targets = [(name, line, find(name, user.file)) for name, line in user.bare.items()]
        targets += [(name, line, member(owner, name)) for (owner, name), line in user.dotted.items()]
        for name, line, target in targets:
            found.append(Use(name, user.file, line, own=target is not None))
            if target and id(target) not in seen:
                seen.add(id(target))
                pending.append(target)
    return found


def _in_octave(text: str, file: str) -> _Definitions:
    definitions: _Definitions = {}
    current, variables = _Definition(file), set[str]()
    for statement in _statements(text):
        if statement[0].text != "function":
            _note_statement(statement, current, variables)
            continue
        equals = _assignment_at(statement)
        name = next((token.text for token in statement[equals + 1 :] if token.kind == "NAME"), "")
        current = _Definition(file)
        # Outputs become variables only when assigned: `std = std(x)` is a call.
        variables = {token.text for token in statement[equals + 1 :]} - {name}
        if not definitions:
            definitions[PurePosixPath(file).stem] = current
        definitions[name] = current
    return definitions


def _statements(text: str) -> Iterator[list[Token]]:
    statement: list[Token] = []
    depth = 0
    for token in tokenize(text):
        depth = max(0, depth + _nesting(token))
        ends = not depth and (token.kind == "NEWLINE" or token.text in (";", ","))
        if statement and (ends or token.kind == "KEYWORD"):
            yield statement
            statement = []
        if not ends and token.kind not in ("COMMENT", "CONTINUATION", "GAP"):
            statement.append(token)
    if statement:
        yield statement


def _nesting(token: Token) -> int:
    return (token.text in "([{") - (token.text in ")]}") if token.kind == "OP" else 0


def _assignment_at(statement: list[Token]) -> int:
    return next((position for position, token in enumerate(statement) if token.text == "="), -1)


def _note_statement(statement: list[Token], definition: _Definition, variables: set[str]) -> None:
    equals = _assignment_at(statement)
    declares = statement[0].text in ("global", "persistent") and equals < 0
    # In `if f(x) y = 1` the condition runs on into the assignment.
    targets = range(equals - 1 if statement[0].text in ("if", "elseif", "while", "case") else 0, equals)
    assigned, parameters = set(), set()
    opened: list[str] = []  # for each open bracket, the token before it
    for position, token in enumerate(statement):
        before = statement[position - 1].text if position else ""
        if _nesting(token) > 0:
            opened.append(before)
        elif _nesting(token) < 0:
            opened[-1:] = []
        elif token.kind == "STRING" and _CALLS_BY_NAME.intersection(opened):
            for word in set(_WORD.findall(token.text)) - variables:
                definition.bare.setdefault(word, token.line)
        elif token.kind == "NAME" and before != ".":
            if opened[-1:] == ["@"]:
                parameters.add(token.text)
            elif declares or (position in targets and set(opened) <= {"", "for", "parfor"}):
                assigned.add(token.text)
            elif before == "@" or not (token.text in variables or token.text in parameters):
                definition.bare.setdefault(token.text, token.line)
    variables |= assigned


def _in_python(text: str, file: str) -> _Definitions:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    definitions: _Definitions = {}
    for statement in _top_level(module.body):
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                definition = definitions.setdefault(alias.asname or alias.name, _Definition(file))
                definition.dotted[_last(statement.module), alias.name] = statement.lineno
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions[statement.name] = _python_definition(statement, file)
        elif isinstance(statement, ast.Assign):
            for target in statement.targets:
                if isinstance(target, ast.Name):
                    definitions[target.id] = _python_definition(statement.value, file)
    return definitions


def _top_level(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        if isinstance(statement, ast.If | ast.Try | ast.With):
            yield from _top_level(statement.body)
        else:
            yield statement


def _last(module: str | None) -> str:
    return (module or "").rpartition(".")[2]


def _python_definition(root: ast.AST, file: str) -> _Definition:
    definition = _Definition(file)
    local = set()
    for node in ast.walk(root):
        match node:
            case ast.Name(name, ast.Load()):
                definition.bare.setdefault(name, node.lineno)
            case ast.Name(name) | ast.arg(name):
                local.add(name)
            case ast.FunctionDef(name) if node is not root:
                local.add(name)
            case ast.Attribute(owner, name, ast.Load()) if getattr(owner, "id", "") != "self":
                definition.dotted.setdefault((getattr(owner, "id", ""), name), node.lineno)
            case ast.ImportFrom(module, aliases):
                definition.dotted.update({(_last(module), alias.name): node.lineno for alias in aliases})
            case ast.Call(ast.Name(caller), arguments) if caller in _CALLS_BY_NAME:
                texts = (str(argument.value) for argument in arguments if isinstance(argument, ast.Constant))
                definition.dotted.update({("", word): node.lineno for word in _WORD.findall(" ".join(texts))})
    definition.bare = {name: line for name, line in definition.bare.items() if name not in local}
    return definition
