"""Follows the parameters through the source, and into the functions that it calls, to gather hints."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from octave_compat.inputs.inference.evidence import Evidence
from octave_compat.inputs.inference.hints import Flow, Hints, axis_name, is_function_name
from octave_compat.syntax import ParseError, nodes, parse

if TYPE_CHECKING:
    from octave_compat.octave import MFunction

_CALL_DEPTH = 3
_CALL_LIMIT = 40
_OF_A_MATRIX = re.compile(
    r"\b((each|every|per) (column|row)|(column|row)-?wise|of an? matrix)\b", re.IGNORECASE
)


def read_hints(function: "MFunction") -> tuple[dict[str, Hints], set[str]]:
    """The hints for each parameter, and all that is called on the way, with `while` and `.*` as calls."""
    reader = _Reader(function)
    flows = [
        Flow(name, True, frozenset({name}), frozenset({name}), axis_name(name, 0), scaled=frozenset({name}))
        for name in function.parameters
    ]
    # Where we cannot read the source, guessing goes on without its help.
    with suppress(ParseError, RecursionError):
        reader.load(function.text)
        reader.call(
            function.name if function.name in reader.functions else next(iter(reader.functions)), flows
        )
    hints = {name: reader.evidence.hints[name] for name in function.parameters}
    copied = [one for one in hints.values() if "copied" in one.tags]
    for one in copied if len(copied) > 1 else ():
        one.tags.add("vector")  # u = x(:) and v = y(:) line two vectors up
    if len(hints) == 1 and _OF_A_MATRIX.search(function.help):
        hints[function.parameters[0]].tags.add("along")
    return hints, reader.evidence.called


class _Reader:
    def __init__(self, function: "MFunction"):
        self.evidence = Evidence()
        self.functions: dict[str, nodes.Function] = {}
        self._files = function.program.files
        self._variables: dict[str, Flow] = {}
        self._stack: list[str] = []
        self._calls = 0

    def load(self, text: str) -> None:
        for node in nodes.walk(parse(text)):
            if isinstance(node, nodes.Function):
                self.functions.setdefault(node.name, node)

    def call(self, name: str, arguments: list[Flow]) -> None:
        """Follow the parameters into one of the user's functions."""
        if name in self._stack:
            self.evidence.called.add("recursion")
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

    def _run(self, body: list[nodes.Statement]) -> None:
        for statement in body:
            if not isinstance(statement, nodes.Function):
                self._statement(statement)

    def _statement(self, node: nodes.Node) -> None:
        match node:
            case nodes.For(target=nodes.Name(name=name)):
                values = self._flow(node.values)
                self.evidence.called.add("for")
                self.evidence.tag("row", values)
                self._variables[name] = Flow(
                    values.part_of,
                    valued=values.valued,
                    counts_to=values.counts_to,
                    scaled=values.scaled,
                    span=values.span,
                )
                self._run(node.body)
            case nodes.Switch():
                subject = self._flow(node.subject)
                self.evidence.tag("scalar", subject)
                self.evidence.tag("switch", subject)
                for clause in node.clauses:
                    self._compare(subject, clause.test)
                    self._run(clause.body)
            case nodes.While() | nodes.DoUntil() | nodes.Clause():
                self.evidence.called.add("if" if isinstance(node, nodes.Clause) else "while")
                if node.test:
                    self.evidence.condition(self._flow(node.test))
                self._run(node.body)
            case nodes.Expression():
                self._flow(node)
            case _:
                for child in nodes.children(node):
                    self._statement(child)

    def _compare(self, subject: Flow, other: nodes.Node | None) -> None:
        for node in nodes.walk(other) if other and subject.part_of else ():
            if (
                isinstance(node, nodes.String | nodes.Number)
                and (value := self._flow(node).constant) is not None
            ):
                self.evidence.hints[subject.part_of].options.append(value)

    def _flow(self, node: nodes.Node) -> Flow:
        match node:
            case nodes.Number() if re.fullmatch(r"[\d.]+(e[-+]?\d+)?", node.text, re.IGNORECASE):
                value = float(node.text)
                return Flow(constant=value, size=f"{value:.0f}" if value.is_integer() else "", span=value)
            case nodes.String():
                return Flow(constant=node.value)
            case nodes.Name():
                flow = self._variables.get(node.name, Flow())
                if flow.is_all:
                    self.evidence.hints[flow.part_of].uses += 1
                return flow
            case nodes.Parenthesized():
                inner = self._flow(node.inner)
                return replace(inner, size=inner.size and f"({inner.size})")
            case nodes.Unary() | nodes.Postfix():
                return self.evidence.unary(node.operator, self._flow(node.operand))
            case nodes.Binary():
                return self.evidence.binary(node.operator, self._flow(node.left), self._flow(node.right))
            case nodes.Range():
                return self._range(node)
            case nodes.Assign():
                return self._assign(node)
            case nodes.Index(target=nodes.Name(name=name)) if name not in self._variables:
                return self._function(name, node.arguments)
            case nodes.Index():
                return self._index(node)
            case nodes.Field():
                self.evidence.tag("struct", self._flow(node.target))
                return Flow()
        parts = [self._flow(child) for child in nodes.children(node)]
        owners = {part.part_of for part in parts if part.part_of}
        for part in parts if isinstance(node, nodes.Matrix) else ():
            self.evidence.tag("extended", part)
        if not isinstance(node, nodes.Matrix):
            return Flow()
        listed = frozenset().union(*(part.valued for part in parts if len(parts) > 1))
        return Flow(owners.pop() if len(owners) == 1 else "", listed=listed)

    def _range(self, node: nodes.Range) -> Flow:
        first, last = self._flow(node.first), self._flow(node.last)
        step = self._flow(node.step) if node.step else Flow(constant=1.0)
        is_whole = isinstance(step.constant, float) and step.constant.is_integer()
        for flow in (first, step, last):
            self.evidence.tag("count" if is_whole else "scalar", flow)
        return Flow(
            counts_to=(last.part_of if last.is_all else "?") if is_whole else "",
            span=max(first.span, step.span, last.span),
        )

    def _assign(self, node: nodes.Assign) -> Flow:
        value = self._flow(node.value)
        values = [value] if len(node.targets) == 1 and not node.operator else []
        match node.value:
            case nodes.Index(target=nodes.Name(name="size"), arguments=[array]) if len(node.targets) == 2:
                self.evidence.tag("matrix", flow := self._flow(array))
                values = [Flow(size=axis_name(flow.part_of, axis) if flow.is_all else "") for axis in (0, 1)]
            case nodes.Index(target=source, arguments=[nodes.Colon()]) if value.part_of:
                # x = x(:) is how a function takes any vector.
                is_itself = getattr(node.targets[0], "name", "") == getattr(source, "name", None)
                self.evidence.hints[value.part_of].tags.add("vector" if is_itself else "copied")
        for target, flow in zip(node.targets, [*values, *[Flow()] * len(node.targets)], strict=False):
            match target:
                case nodes.Name(name=name):
                    # A parameter is often given a default, or updated, on one path only.
                    old = self._variables.get(name)
                    if old and old.is_all and flow.part_of != old.part_of:
                        self.evidence.tag(
                            "defaulted", Flow() if old.part_of in flow.valued | flow.scaled else old
                        )
                    else:
                        self._variables[name] = flow
                case nodes.Index(target=nodes.Name(name=name)):
                    self._variables.setdefault(name, Flow())
                    self._index(target)
        return value

    def _index(self, node: nodes.Index) -> Flow:
        self.evidence.called.add("()")
        target = self._flow(node.target)
        subscripts = [self._flow(argument) for argument in node.arguments]
        if target.is_all:
            self.evidence.note_subscripts(self.evidence.hints[target.part_of], node, subscripts)
        if not (target.is_all and is_function_name(target.part_of)):
            for subscript in subscripts:
                self.evidence.tag("index", subscript)
        return Flow(target.part_of, valued=target.valued, scaled=target.scaled)

    def _function(self, name: str, argument_nodes: list[nodes.Expression]) -> Flow:
        arguments = [self._flow(node) for node in argument_nodes]
        self.evidence.called.add(name)
        if not arguments:
            return Flow()
        if name == "ismember" and isinstance(arguments[-1].constant, str):
            self.evidence.tag("text", arguments[0])  # the letters of a set are no option
        elif name.startswith(("strcmp", "strncmp")) or name in ("ismember", "isequal"):
            for argument, other in zip(arguments[:2], reversed(argument_nodes[:2]), strict=True):
                self._compare(argument, other)
        elif name == "reshape" and arguments[0].part_of:
            self._note_reshape(arguments[0].part_of, argument_nodes, arguments)
        elif any(argument.part_of or argument.valued for argument in arguments):
            self.call(name, arguments)
        if name not in self.functions:
            self.evidence.note_builtin(name, arguments)
        match argument_nodes:
            case [nodes.Index(target=nodes.Name(name=inner), arguments=[nodes.Name(name=array)])]:
                if inner == name and name in ("sum", "mean", "max", "min", "any", "all"):
                    self.evidence.tag("matrix", self._variables.get(array, Flow()))  # as in sum(sum(a))
        return self.evidence.call(name, arguments)

    def _note_reshape(self, name: str, argument_nodes: list[nodes.Expression], arguments: list[Flow]) -> None:
        match argument_nodes[1:]:
            case [nodes.Matrix(rows=[row])]:
                sizes = [self._flow(node).size for node in row]
            case others:
                sizes = [
                    "?" if isinstance(node, nodes.Matrix) else flow.size
                    for node, flow in zip(others, arguments[1:], strict=True)
                ]
        if (
            len(sizes) == 2
            and "1" in sizes
            and set(sizes) & {"?", f"{axis_name(name, 0)}*{axis_name(name, 1)}"}
        ):
            self.evidence.tag("flattened", arguments[0])
        elif len(sizes) > 1 and all(sizes) and not any(re.search(rf"\b{name}__", size) for size in sizes):
            factors = [size if re.fullmatch(r"[\w?*]+|\([^()]*\)", size) else f"({size})" for size in sizes]
            place = "" if arguments[0].is_all else str(argument_nodes[0].start)
            self.evidence.hints[name].pieces[place] = "*".join(factors).replace("?", axis_name(name, 0))
