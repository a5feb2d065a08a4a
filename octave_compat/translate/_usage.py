"""How one function or script uses its variables, as far as the syntax shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from octave_compat.syntax import nodes as n
from octave_compat.syntax import walk

_TAKE_SIZES = frozenset({"zeros", "ones", "eye", "reshape", "true", "false", "NaN", "nan", "Inf", "inf"})
_PURE = _TAKE_SIZES | {"size", "length", "numel", "rows", "columns"}
_ARITHMETIC = frozenset({"+", "-", "*", "/", "^", ".*", "./", ".^"})


_FARTHEST = 50  # variables that are followed before the answer is taken to be yes


def bare(node: n.Expression) -> n.Expression:
    while isinstance(node, n.Parenthesized):
        node = node.inner
    return node


def root(target: n.Expression) -> n.Expression:
    while isinstance(target, n.Index | n.Field):
        target = target.target
    return target


def names(node: n.Node) -> set[str]:
    return {item.name for item in walk(node) if isinstance(item, n.Name)}


def parameter_name(node: n.Expression, position: int) -> str:
    node = node.targets[0] if isinstance(node, n.Assign) else node
    return node.name if isinstance(node, n.Name) else f"_unused{position + 1}"


def as_assignment(node: n.Expression) -> n.Expression:
    """`x++` as `x += 1`; anything else as it is."""
    if isinstance(node, n.Unary | n.Postfix) and node.operator in ("++", "--"):
        place = (node.start, node.end, node.line)
        return n.Assign(*place, [node.operand], node.operator[0], n.Number(*place, "1"))
    return node


def is_deletion(target: n.Expression, value: n.Expression) -> bool:
    """`x(i) = []` or `x(i) = ''`."""
    match target, value:
        case n.Index(braces=False), n.Matrix(rows=[], braces=False) | n.String(value=""):
            return True
    return False


class Usage:
    def __init__(
        self, body: Sequence[n.Statement], parameters: Sequence[str] = (), outputs: Sequence[str] = ()
    ):
        self.variables = set(parameters) | set(outputs)
        self.reads = Counter(outputs)
        self.calls: Counter[str] = Counter()  # reads of the form `name(...)`
        self.writes = Counter(parameters)
        # Where a variable is last assigned, and last changed in place; in a loop, where the loop ends.
        self.last_write: dict[str, int] = {}
        self.first_write: dict[str, int] = {}  # in a loop, 0
        self.last_change: dict[str, int] = {}
        self.growing: set[str] = (
            set()
        )  # made from itself in a loop, so that an integer could outgrow a double
        self.operands: set[str] = set()
        self.structs: set[str] = set()  # a field is taken of them, or of an element
        self.shared: dict[str, str] = {}  # "global" or "persistent", for each variable that is
        self.as_index: Counter[str] = Counter()  # reads of the form `x(i)` or `x(i + 1)`
        self.public_counters = set(outputs)  # used outside the `for` loops over them, or assigned in one
        self._subscripts: dict[str, set[str]] = defaultdict(set)
        self._bounds: set[str] = set()
        self._feeds: dict[str, set[str]] = defaultdict(set)  # what each variable is made from, in loops
        self._sources: dict[str, set[str]] = defaultdict(set)
        for statement in body:
            self._visit(statement, 0, frozenset())
        self.subscripts = self._with_sources(
            {name for target, found in self._subscripts.items() if target in self.variables for name in found}
        )
        self.growing = set(filter(self._feeds_itself, self.growing))
        self.integers = self._with_sources(self.subscripts | self._bounds)
        self.evaluates_text = "eval" in self.reads and "eval" not in self.variables

    def _with_sources(self, found: set[str]) -> set[str]:
        pending = list(found)
        while pending:
            new = self._sources[pending.pop()] - found
            found |= new
            pending += new
        return found

    def _feeds_itself(self, name: str) -> bool:
        found = self._feeds[name]
        while name not in found and len(found) < _FARTHEST:
            further = found.union(*(self._feeds[item] for item in found))
            if further == found:
                return False
            found = further
        return True

    def _visit(self, node: n.Node, loop_end: int, counters: frozenset[str]) -> None:
        below = n.children(node)
        if isinstance(node, n.For | n.While | n.DoUntil):
            loop_end = loop_end or node.end
        match as_assignment(node) if isinstance(node, n.Expression) else node:
            case n.For(target=n.Name(name=name)) as loop:
                self._write(name, loop_end)
                self.public_counters |= counters & {name}
                self._visit(loop.values, loop_end, counters)
                values = bare(loop.values)
                if isinstance(values, n.Range) and not any("." in text for text in _numbers(values)):
                    self._bounds.update(_terms(values) if values.step is None else ())
                below, counters = list(loop.body), counters | {name}
            case n.Assign() as assignment:
                below = [assignment.value, *self._assignment(assignment, loop_end)]
            case n.Declare(keyword=keyword, variables=variables):
                for position, variable in enumerate(variables):
                    self.shared[parameter_name(variable, position)] = keyword
                self.variables |= self.shared.keys()
            case n.Try(error_name=str(name)):
                self._write(name, loop_end or node.end)
            case n.Field(target=target):
                self.structs |= names(root(target))
            case n.Name(name=name):
                self.reads[name] += 1
                self.public_counters |= {name} - counters
            case n.Index(target=target, arguments=arguments):
                name = target.name if isinstance(target, n.Name) else ""
                self.calls[name] += 1
                if name in self.variables:
                    self.as_index.update(filter(None, map(_index_name, arguments)))
                sizes = arguments[name == "reshape" :]
                found = self._bounds if name in _TAKE_SIZES else self._subscripts[name]
                found.update(term for argument in sizes for term in _terms(argument))
            case n.Binary(operator=symbol, left=left, right=right) if symbol in _ARITHMETIC:
                self.operands.update(x.name for x in (bare(left), bare(right)) if isinstance(x, n.Name))
            case n.Unary(operator="-", operand=n.Name(name=name)):
                self.operands.add(name)
        for child in below:
            self._visit(child, loop_end, counters)

    def _write(self, name: str, end: int) -> None:
        self.variables.add(name)
        self.writes[name] += 1
        self.last_write[name] = end

    def _assignment(self, node: n.Assign, loop_end: int) -> Iterator[n.Expression]:
        """Note what is written, and yield the targets that are read too."""
        for target in node.targets:
            variable = root(target)
            if not isinstance(variable, n.Name):
                continue
            name = variable.name
            self._write(name, loop_end or node.end)
            self.first_write.setdefault(name, 0 if loop_end else node.start)
            self.public_counters.add(name)
            if target is not variable and not is_deletion(target, node.value):
                self.last_change[name] = loop_end or node.end
            elif target is variable:
                self._sources[name].update(_terms(node.value))
                if loop_end and not _counts(name, node):
                    self.growing.add(name)
            if loop_end:
                self._feeds[name] |= names(node.value) | ({name} if node.operator else set())
            if target is not variable or node.operator:
                yield target

    def is_pure(self, node: n.Expression) -> bool:
        """Whether leaving `node` out can change nothing but an error."""
        return names(node) <= self.variables | _PURE and not any(
            isinstance(item, n.Assign) or (isinstance(item, n.Index) and names(item.target) & self.variables)
            for item in walk(node)
        )


def _numbers(node: n.Node) -> list[str]:
    return [item.text for item in walk(node) if isinstance(item, n.Number)]


def _terms(node: n.Expression) -> Iterator[str]:
    """The variables that must be whole numbers for `node` to be one."""
    node = bare(node)
    if isinstance(node, n.Name):
        yield node.name
    elif isinstance(node, n.Range | n.Matrix | n.Unary) or (
        isinstance(node, n.Binary) and node.operator in "+-*"
    ):
        for child in n.children(node):
            yield from _terms(child)  # type: ignore[arg-type]


def _counts(name: str, node: n.Assign) -> bool:
    """Whether this assignment cannot make its variable grow quickly: `k = k + 1`, `k = j`, `k = 0`."""
    value = bare(node.value)
    if node.operator:
        return node.operator in "+-" and isinstance(value, n.Number)
    if isinstance(value, n.Binary):
        return value.operator in "+-" and isinstance(value.right, n.Number) and isinstance(value.left, n.Name)
    return isinstance(value, n.Number | n.Name) or (
        isinstance(value, n.Index) and names(value.target) <= _PURE
    )


def _index_name(node: n.Expression) -> str | None:
    match bare(node):
        case n.Name(name=name) | n.Binary(operator="+" | "-", left=n.Name(name=name), right=n.Number()):
            return name
    return None
