"""What the source suggests about each parameter. Hints only order the guesses: Octave judges them."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from octave_compat.syntax import ParseError, nodes, parse

if TYPE_CHECKING:
    from octave_compat.octave import MFunction

_CALL_DEPTH = 3
_CALL_LIMIT = 40
_LOGS = {"log", "log2", "log10", "log1p"}
_ROUNDING = {"floor", "ceil", "round", "fix"}
_ELEMENTWISE = _LOGS | _ROUNDING | {"abs", "sqrt", "exp", "double", "sin", "cos", "tan", "tanh", "mod", "rem"}
_BUILDERS = {"zeros", "ones", "eye", "rand", "randn", "cell", "true", "false", "NaN", "nan", "Inf", "inf"}
_REDUCTIONS = {"sum", "mean", "prod", "cumsum", "cumprod", "median", "sumsq", "any", "all", "sort"}
_ORDERINGS = {"<", ">", "<=", ">="}

# The tag that a builtin gives to its arguments: to all of them, or to those from a position on.
_ARGUMENT_TAGS: list[tuple[str, slice, set[str]]] = [
    ("count", slice(None), _BUILDERS | {"randperm", "factorial", "primes", "magic", "hilb"}),
    ("count", slice(1, None), {"reshape", "repmat", "nchoosek", "circshift"}),
    ("count", slice(2, None), {"linspace", "logspace"}),
    ("scalar", slice(2), {"linspace", "logspace"}),
    ("whole", slice(None), {"gcd", "lcm", "isprime", "factor", "bitand", "bitor", "bitxor", "dec2bin"}),
    ("index", slice(1), {"accumarray"}),
    ("index", slice(1, None), {"sub2ind"}),
    ("vector", slice(None), {"length", "numel", "dot", "polyval", "conv", "trapz", "interp1", "isvector"}),
    (
        "matrix",
        slice(1),
        {"det", "inv", "pinv", "trace", "eig", "svd", "chol", "qr", "lu", "rank", "columns"},
    ),
    ("matrix", slice(1), {"triu", "tril", "cov", "expm", "conv2"}),
    ("array", slice(1), _REDUCTIONS | {"norm", "std", "var", "find", "diff", "mode", "unique", "rows"}),
    ("dimension", slice(1, 2), _REDUCTIONS | {"size"}),
    ("dimension", slice(2, 3), {"max", "min", "std", "var"}),
    ("text", slice(1), {"upper", "lower", "strsplit", "strtrim", "regexprep", "regexp", "strrep", "strtok"}),
    ("handle", slice(1), {"feval", "arrayfun", "fminunc", "fzero", "quad", "integral"}),
]


@dataclass
class Hints:
    """How one parameter is used."""

    tags: set[str] = field(default_factory=set)
    options: list[str | float] = field(default_factory=list)  # what it is tested for being equal to
    thresholds: list[float] = field(default_factory=list)  # what it is tested for being above or below
    subscripts: set[float] = field(default_factory=set)  # the literal ones
    pieces: dict[str, str] = field(default_factory=dict)  # the length of each part of it that is reshaped
    prefix_axes: set[int] = field(default_factory=set)  # those of which it uses only 1:count
    lengths: set[float] = field(default_factory=set)  # what its size is compared with
    bound: str = ""  # the parameter K, where it is compared with each of 1:K
    uses: int = 0
    literal_uses: Counter[int] = field(default_factory=Counter)  # by axis: how many have a literal subscript

    def is_read_whole(self, axis: int) -> bool:
        """Whether any use of it goes beyond literal subscripts along an axis."""
        return self.literal_uses[axis] < self.uses


@dataclass(frozen=True)
class _Flow:
    """What an expression has from the parameters."""

    part_of: str = ""  # it is this parameter, some of its elements, or it with more around it
    is_all: bool = False  # it is exactly that parameter
    shaped: frozenset[str] = frozenset()  # if it is a scalar, so are these
    valued: frozenset[str] = frozenset()  # its elements follow from theirs
    size: str = ""  # its value as arithmetic on the lengths of axes, such as `X__1+1`
    constant: float | str | None = None
    counts_to: str = ""  # it is, or runs through, 1:K for this parameter
    is_rounded: bool = False


def axis_name(parameter: str, axis: int) -> str:
    """The name for the length of a parameter's axis. Axis 0 of a whole scalar stands for its value."""
    return f"{parameter}__{axis}"


def read_hints(function: "MFunction") -> tuple[dict[str, Hints], set[str]]:
    """The hints for each parameter, and all that is called on the way, with `while` and `.*` as calls."""
    reader = _Reader(function)
    flows = [
        _Flow(name, True, frozenset({name}), frozenset({name}), axis_name(name, 0))
        for name in function.parameters
    ]
    # Where we cannot read the source, guessing goes on without its help.
    with suppress(ParseError, RecursionError):
        reader.load(function.text)
        reader.call(
            function.name if function.name in reader.functions else next(iter(reader.functions)), flows
        )
    return {name: reader.hints[name] for name in function.parameters}, reader.called


class _Reader:
    def __init__(self, function: "MFunction"):
        self.hints: dict[str, Hints] = defaultdict(Hints)
        self.called: set[str] = set()
        self.functions: dict[str, nodes.Function] = {}
        self._files = function.program.files
        self._variables: dict[str, _Flow] = {}
        self._stack: list[str] = []
        self._calls = 0

    def load(self, text: str) -> None:
        for node in nodes.walk(parse(text)):
            if isinstance(node, nodes.Function):
                self.functions.setdefault(node.name, node)

    def call(self, name: str, arguments: list[_Flow]) -> None:
        """Follow the parameters into one of the user's functions."""
        if name in self._stack:
            self.called.add("recursion")
        if name in self._stack or len(self._stack) > _CALL_DEPTH or self._calls > _CALL_LIMIT:
            return
        if name not in self.functions and f"{name}.m" in self._files:
            with suppress(ParseError):
                self.load(self._files[f"{name}.m"])
        if function := self.functions.get(name):
            names = [getattr(parameter, "name", "") for parameter in function.parameters]
            outer, self._variables = self._variables, dict(zip(names, arguments, strict=False))
            self._calls += 1
            self._stack.append(name)
            self._run(function.body)
            self._stack.pop()
            self._variables = outer

    def _tag(self, tag: str, flow: _Flow) -> None:
        if tag in ("scalar", "divisor", "count"):
            names = flow.shaped
        else:
            names = frozenset({flow.part_of} if flow.is_all or tag in ("index", "whole") else ())
        for name in names:
            self.hints[name].tags.add("scalar" if tag == "count" and flow.is_rounded else tag)

    def _run(self, body: list[nodes.Statement]) -> None:
        for statement in body:
            if not isinstance(statement, nodes.Function):
                self._statement(statement)

    def _statement(self, node: nodes.Node) -> None:
        match node:
            case nodes.For(target=nodes.Name(name=name)):
                values = self._flow(node.values)
                self._tag("row", values)
                self._variables[name] = _Flow(
                    values.part_of, valued=values.valued, counts_to=values.counts_to
                )
                self._run(node.body)
            case nodes.Switch():
                subject = self._flow(node.subject)
                self._tag("scalar", subject)
                self._tag("switch", subject)
                for clause in node.clauses:
                    self._compare(subject, clause.test)
                    self._run(clause.body)
            case nodes.While() | nodes.DoUntil() | nodes.Clause():
                self.called.add("if" if isinstance(node, nodes.Clause) else "while")
                if node.test:
                    self._condition(self._flow(node.test))
                self._run(node.body)
            case nodes.Expression():
                self._flow(node)
            case _:
                for child in nodes.children(node):
                    self._statement(child)

    def _condition(self, flow: _Flow) -> None:
        self._tag("scalar", flow)
        self._tag("flag", flow)

    def _compare(self, subject: _Flow, other: nodes.Node | None) -> None:
        for node in nodes.walk(other) if other and subject.part_of else ():
            if (
                isinstance(node, nodes.String | nodes.Number)
                and (value := self._flow(node).constant) is not None
            ):
                self.hints[subject.part_of].options.append(value)

    def _flow(self, node: nodes.Node) -> _Flow:
        match node:
            case nodes.Number() if re.fullmatch(r"[\d.]+(e[-+]?\d+)?", node.text, re.IGNORECASE):
                value = float(node.text)
                return _Flow(constant=value, size=f"{value:.0f}" if value.is_integer() else "")
            case nodes.String():
                return _Flow(constant=node.value)
            case nodes.Name():
                flow = self._variables.get(node.name, _Flow())
                if flow.is_all:
                    self.hints[flow.part_of].uses += 1
                return flow
            case nodes.Parenthesized():
                inner = self._flow(node.inner)
                return replace(inner, size=inner.size and f"({inner.size})")
            case nodes.Unary() | nodes.Postfix():
                return self._unary(node.operator, self._flow(node.operand))
            case nodes.Binary():
                return self._binary(node.operator, self._flow(node.left), self._flow(node.right))
            case nodes.Range():
                return self._range(node)
            case nodes.Assign():
                return self._assign(node)
            case nodes.Index(target=nodes.Name(name=name)) if name not in self._variables:
                return self._function(name, node.arguments)
            case nodes.Index():
                return self._index(node)
            case nodes.Field():
                self._tag("struct", self._flow(node.target))
                return _Flow()
        parts = [self._flow(child) for child in nodes.children(node)]
        owners = {part.part_of for part in parts if part.part_of}
        return _Flow(owners.pop()) if isinstance(node, nodes.Matrix) and len(owners) == 1 else _Flow()

    def _unary(self, operator: str, flow: _Flow) -> _Flow:
        if "'" in operator:
            self._tag("array", flow)
            return _Flow(flow.part_of, False, flow.shaped, flow.valued, counts_to=flow.counts_to)
        if operator == "!":
            self._tag("flag", flow)
        constant = -flow.constant if operator == "-" and isinstance(flow.constant, float) else None
        return _Flow(shaped=flow.shaped, valued=flow.valued, constant=constant)

    def _binary(self, operator: str, left: _Flow, right: _Flow) -> _Flow:
        self.called.add(operator)
        shaped, valued = left.shaped | right.shaped, left.valued | right.valued
        for one, other in ((left, right), (right, left)):
            if operator in ("==", "!="):
                self._equality(one, other)
            elif operator in _ORDERINGS:
                self._threshold(one, other)
            elif operator in ("&&", "||"):
                self._condition(one)
            elif operator in ("&", "|"):
                self._tag("flag", one)
            elif operator == "-" and other.constant == 1 and one.part_of:
                self.hints[one.part_of].tags.add("complement")
            elif operator == "^":
                self._tag("divisor" if one is left else "scalar", one)
            elif one.part_of:
                self.hints[one.part_of].tags.add("arithmetic")
        if operator == "/":
            self._tag("divisor", right)
        if operator in ("*", "\\") and left.constant is None and right.constant is None:
            shaped = frozenset()
        if operator not in ("+", "-", "*", "/", "^", ".*", "./", ".^"):
            return _Flow(shaped=shaped)
        size = f"{left.size}{operator}{right.size}" if left.size and right.size and operator in "+-*^" else ""
        rounded = left.is_rounded or right.is_rounded
        return _Flow(shaped=shaped, valued=valued, size=size if len(size) < 500 else "", is_rounded=rounded)

    def _equality(self, one: _Flow, other: _Flow) -> None:
        if isinstance(other.constant, float) and not one.is_all and "__" in one.size:
            self.hints[one.size.split("__")[0].lstrip("(")].lengths.add(other.constant)
        if one.part_of and other.constant is not None:
            self.hints[one.part_of].options.append(other.constant)
        elif one.part_of and other.counts_to:
            self.hints[one.part_of].tags.add("label")
            self.hints[one.part_of].bound = other.counts_to
        elif other.constant == 0 and one.is_rounded:
            for name in one.valued:
                self.hints[name].tags.add("whole")  # as in mod(n, 2) == 0

    def _threshold(self, one: _Flow, other: _Flow) -> None:
        for name in one.valued if isinstance(other.constant, float) else ():
            self.hints[name].thresholds.append(other.constant)  # type: ignore[arg-type]

    def _range(self, node: nodes.Range) -> _Flow:
        first, last = self._flow(node.first), self._flow(node.last)
        step = self._flow(node.step) if node.step else _Flow(constant=1.0)
        is_whole = isinstance(step.constant, float) and step.constant.is_integer()
        for flow in (first, step, last):
            self._tag("count" if is_whole else "scalar", flow)
        return _Flow(counts_to=(last.part_of if last.is_all else "?") if is_whole else "")

    def _assign(self, node: nodes.Assign) -> _Flow:
        value = self._flow(node.value)
        values = [value] if len(node.targets) == 1 and not node.operator else []
        match node.value:
            case nodes.Index(target=nodes.Name(name="size"), arguments=[array]) if len(node.targets) == 2:
                self._tag("matrix", flow := self._flow(array))
                values = [_Flow(size=axis_name(flow.part_of, axis) if flow.is_all else "") for axis in (0, 1)]
            case nodes.Index(arguments=[nodes.Colon()]) if value.part_of:
                self.hints[value.part_of].tags.add("vector")  # x = x(:) is how a function takes any vector
        for target, flow in zip(node.targets, [*values, *[_Flow()] * len(node.targets)], strict=False):
            match target:
                case nodes.Name(name=name):
                    # A parameter is often given a default, or updated, on one path only.
                    old = self._variables.get(name)
                    if not (old and old.is_all and flow.part_of != old.part_of):
                        self._variables[name] = flow
                case nodes.Index(target=nodes.Name(name=name)):
                    self._variables.setdefault(name, _Flow())
                    self._index(target)
        return value

    def _index(self, node: nodes.Index) -> _Flow:
        target = self._flow(node.target)
        subscripts = [self._flow(argument) for argument in node.arguments]
        if target.is_all:
            self._note_subscripts(self.hints[target.part_of], node, subscripts)
        if not (target.is_all and is_function_name(target.part_of)):
            for subscript in subscripts:
                self._tag("index", subscript)
        return _Flow(target.part_of, valued=target.valued)

    def _note_subscripts(self, hints: Hints, node: nodes.Index, subscripts: list[_Flow]) -> None:
        constants = [subscript.constant for subscript in subscripts]
        hints.subscripts.update(constant for constant in constants if isinstance(constant, float))
        for axis, constant in enumerate(constants * (2 if len(constants) == 1 else 1)):
            hints.literal_uses[axis] += constant is not None
        if node.braces:
            hints.tags.add("cell")
        elif len(subscripts) == 1:
            hints.tags.add("flattened" if isinstance(node.arguments[0], nodes.Colon) else "vector")
        elif len(subscripts) == 2:
            hints.tags.add("array" if constants[1] == 1 else "row" if constants[0] == 1 else "matrix")
        elif subscripts:
            hints.tags.add("pages")
        for axis, (argument, subscript) in enumerate(zip(node.arguments, subscripts, strict=True)):
            if isinstance(argument, nodes.Range) and subscript.counts_to not in ("", "?"):
                hints.prefix_axes.add(axis)

    def _function(self, name: str, argument_nodes: list[nodes.Expression]) -> _Flow:
        arguments = [self._flow(node) for node in argument_nodes]
        self.called.add(name)
        if not arguments:
            return _Flow()
        for tag, which, names in _ARGUMENT_TAGS:
            for argument in arguments[which] if name in names else ():
                self._tag(tag, argument)
        first, last = arguments[0], arguments[-1]
        if name in _LOGS:
            for parameter in first.valued:
                self.hints[parameter].tags.add("logged")
        if name in _ELEMENTWISE:
            if name in ("mod", "rem") and "while" in self.called:
                self._tag("whole", first)
                self._tag("whole", last)
            rounded = name in _ROUNDING or name in ("mod", "rem")
            return _Flow("", False, first.shaped, first.valued, is_rounded=rounded)
        if name in ("lower", "upper"):
            return first
        if name in ("size", "numel", "length", "rows", "columns"):
            return self._size(name, first, last)
        if name.startswith(("strcmp", "strncmp")) or name in ("ismember", "isequal"):
            for argument, other in zip(arguments[:2], reversed(argument_nodes[:2]), strict=True):
                self._compare(argument, other)
        elif name in ("min", "max") and len(arguments) == 2:
            self._threshold(first, last)
            self._threshold(last, first)
        elif name in ("min", "max") or name in _REDUCTIONS:
            self._tag("array", first)
            for parameter in first.shaped if len(arguments) > 1 and last.constant in (1, 2) else ():
                self.hints[parameter].tags.add("along")
        elif name == "reshape" and first.part_of:
            self._note_reshape(first.part_of, argument_nodes, arguments)
        elif any(argument.part_of or argument.valued for argument in arguments):
            self.call(name, arguments)
        return _Flow()

    def _size(self, name: str, array: _Flow, dimension: _Flow) -> _Flow:
        if not array.is_all:
            return _Flow()
        self.hints[array.part_of].uses -= 1  # asking its size reads none of it
        self.hints[array.part_of].tags.add("measured")
        rows, columns = axis_name(array.part_of, 0), axis_name(array.part_of, 1)
        if name in ("numel", "length"):
            return _Flow(size=f"{rows}*{columns}")
        if name == "columns" or dimension.constant == 2:
            self._tag("along", array)
            return _Flow(size=columns)
        self._tag("array", array)
        if name == "rows" or dimension.constant == 1:
            self._tag("rows", array)
            return _Flow(size=rows)
        return _Flow()

    def _note_reshape(
        self, name: str, argument_nodes: list[nodes.Expression], arguments: list[_Flow]
    ) -> None:
        match argument_nodes[1:]:
            case [nodes.Matrix(rows=[row])]:
                sizes = [self._flow(node).size for node in row]
            case others:
                sizes = [
                    "?" if isinstance(node, nodes.Matrix) else flow.size
                    for node, flow in zip(others, arguments[1:], strict=True)
                ]
        if len(sizes) > 1 and all(sizes) and not any(re.search(rf"\b{name}__", size) for size in sizes):
            factors = [size if re.fullmatch(r"[\w?*]+|\([^()]*\)", size) else f"({size})" for size in sizes]
            place = "" if arguments[0].is_all else str(argument_nodes[0].start)
            self.hints[name].pieces[place] = "*".join(factors).replace("?", axis_name(name, 0))


def is_function_name(name: str) -> bool:
    return bool(re.fullmatch(r"d?[fgJ]|f?(fun|func|fn|fcn)\w*|f_?prime|\w*(Fun|_fun|Fn|_fn|Fcn)\w*", name))
