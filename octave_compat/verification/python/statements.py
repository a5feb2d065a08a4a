"""Which top-level statements a function needs, and which of them are a script's work and must not run."""

import __future__

import ast
import dis
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import CodeType

from octave_compat.verification.python.script import may_be_function

_WORK = re.compile(
    r"""open | input | raw_input | exit | quit | system | Popen | sleep | urlopen | get_ipython | argv | stdin
    | load | load_\w+ | loadtxt | loadmat | genfromtxt | fromfile | imread | read | read_\w+ | readlines | fetch_\w+
    | save | savez | savetxt | savemat | savefig | tofile | to_csv | write | write_\w+ | unlink | mkdir | makedirs
    | plt | pyplot | plot | show | figure | subplots | subprocess | shutil | parse_args""",
    re.VERBOSE,
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


class Statement:
    def __init__(self, node: ast.stmt, file: str):
        self.node, self._file = node, file
        self.binds: set[str] = set()
        self.changes: set[str] = set()  # as `table[0] = 1` and `table.append(1)` do
        self.defines: set[str] = set()  # by `def`, `class` or `import`
        self.is_star = False
        self._scan(node)
        self.binds |= self.defines

    def _scan(self, top: ast.AST) -> None:
        pending = [top]
        while pending:
            node = pending.pop()
            if isinstance(node, _DEFINITIONS):
                self.defines.add(node.name)
            elif isinstance(node, _IMPORTS):
                self.defines |= {alias.asname or alias.name.split(".")[0] for alias in node.names}
                self.is_star |= node.names[0].name == "*"
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.binds.add(node.id)
            elif not isinstance(node, ast.Lambda | ast.comprehension):
                if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
                    self.changes.add(_root(node))
                elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                    self.changes.add(
                        _root(node.value.func) if isinstance(node.value.func, ast.Attribute) else ""
                    )
                pending.extend(ast.iter_child_nodes(node))

    @cached_property
    def code(self) -> CodeType:
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._compile(self.node)
        except SyntaxError as error:  # one that only compiling finds, such as a parameter named twice
            failing = ast.parse(f"raise SyntaxError({error.msg!r})").body[0]
            return self._compile(ast.increment_lineno(failing, (error.lineno or 1) - 1))

    def _compile(self, node: ast.stmt) -> CodeType:
        return compile(ast.Module([node], []), self._file, "exec", __future__.annotations.compiler_flag, True)

    @cached_property
    def reads(self) -> set[str]:
        loads = {dis.opmap["LOAD_GLOBAL"], dis.opmap["LOAD_NAME"]}
        steps = (step for code in _codes(self.code) for step in dis.get_instructions(code))
        return {step.argval for step in steps if step.opcode in loads}

    @cached_property
    def names(self) -> set[str]:
        """Every global and attribute that it mentions."""
        return {name for code in _codes(self.code) for name in code.co_names}

    @property
    def is_definition(self) -> bool:
        """Whether running it only makes or names a function."""
        node = self.node
        return bool(self.defines) or (isinstance(node, ast.Assign) and may_be_function(node.value))


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


class Module:
    def __init__(self, tree: ast.Module, file: str):
        outside = [Statement(node, file) for node in tree.body if not _is_main_block(node)]
        bound = set().union(*(statement.binds for statement in outside))
        blocks = [node for node in tree.body if isinstance(node, ast.If) and _is_main_block(node)]
        inside = [Statement(node, file) for block in blocks for node in block.body]
        self.statements = outside + [
            statement for statement in inside if not (statement.binds | statement.changes) & bound
        ]
        self.statements.sort(key=lambda statement: statement.node.lineno)
        defined = set().union(*(statement.defines for statement in self.statements))
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            # After `cost = cost(theta, X, y)` the name is a number, but the function is what is wanted.
            for name in (statement.binds | statement.changes) - (
                set() if statement.is_definition else defined
            ):
                self._binders[name].append(statement)

    def needed(self, names: Iterable[str], line: int = 0) -> list[Statement]:
        """The statements behind `names`, in order. A function at `line` is taken as it was until redefined."""
        pending = list(names)
        later = [
            s.node.lineno
            for name in pending
            for s in self._binders[name]
            if name in s.defines and s.node.lineno > line > 0
        ]
        stop = min(later, default=float("inf"))
        chosen = {statement for statement in self.statements if statement.is_star}
        seen: set[str] = set()
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                binders = self._binders[name]
                for statement in [s for s in binders if s.node.lineno < stop] or binders:
                    chosen.add(statement)
                    pending.extend(statement.reads)
        return [statement for statement in self.statements if statement in chosen]


def work_among(statements: list[Statement]) -> set[Statement]:
    """Those that read or write files, draw or ask, themselves or through a function that they call."""
    working = {statement for statement in statements if any(map(_WORK.fullmatch, statement.names))}
    working -= {statement for statement in working if isinstance(statement.node, _IMPORTS)}
    while True:
        functions = set().union(*(statement.binds for statement in working if statement.is_definition))
        callers = {statement for statement in statements if statement.reads & functions} - working
        if not callers:
            return {statement for statement in working if not statement.is_definition}
        working |= callers


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__main__" in [
        getattr(part, "value", None) for part in ast.walk(node.test)
    ]
