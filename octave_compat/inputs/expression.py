"""The arithmetic in sizes and in the ends of ranges, evaluated for many cases at once."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np

from octave_compat.errors import InputError

NESTING_LIMIT = 20

Formula: TypeAlias = Callable[[Mapping[str, Any]], Any]

_TOKEN = re.compile(
    r"""(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>[A-Za-z_]\w*)
    |(?P<text>'(?:[^']|'')*'|"[^"]*")|(?P<sign>\*\*|\.[*/^]|(?u:\S))""",
    re.VERBOSE | re.ASCII,
)
_CONSTANTS = {"pi": np.pi, "Inf": np.inf, "inf": np.inf, "NaN": np.nan, "nan": np.nan}
_CONSTANTS |= {"true": 1.0, "false": 0.0, "eps": 2.0**-52}
_FUNCTIONS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "floor": np.floor,
    "ceil": np.ceil,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "mod": np.mod,
}
_SUMS = {"+": np.add, "-": np.subtract}
_PRODUCTS = {"*": np.multiply, ".*": np.multiply, "/": np.divide, "./": np.divide}
_POWERS = {"^": np.power, ".^": np.power, "**": np.power}


@dataclass(frozen=True)
class Expression:
    """Arithmetic on numbers and names. `text` has no spaces, so equal sizes have equal texts."""

    text: str
    names: tuple[str, ...]
    formula: Formula = field(compare=False, repr=False)

    @classmethod
    def of(cls, number: float) -> "Expression":
        return cls(f"{number:.17g}", (), lambda _: float(number))

    def evaluate(self, numbers: Mapping[str, Any]) -> Any:
        """Its value, given a number or an array of numbers for each name."""
        with np.errstate(all="ignore"):
            return self.formula(numbers)

    @property
    def constant(self) -> float | None:
        """Its value, if it uses no names."""
        return None if self.names else float(self.evaluate({}))

    def __str__(self) -> str:
        return self.text


def error_at(text: str, place: int, message: str) -> InputError:
    """An error that shows the declaration, with a mark under the place."""
    start = max(0, place - 70)
    shown = re.sub(r"\s", " ", text[start : place + 40])
    lead = "..." if start else ""
    return InputError(f"{message}\n    {lead}{shown}\n    {' ' * (len(lead) + place - start)}^")


class Reader:
    """Reads a declaration's text, token by token."""

    def __init__(self, text: str, parameters: frozenset[str]):
        self.text = text
        self._parameters = parameters
        self._names: list[str] = []
        self._depth = 0
        self.move_to(0)

    def move_to(self, place: int) -> None:
        match = _TOKEN.search(self.text, place)
        self.token = match.group() if match else ""
        self.kind = match.lastgroup if match else "end"
        self.place = match.start() if match else len(self.text)

    def take(self) -> str:
        token = self.token
        self.move_to(self.place + len(token))
        return token

    def accept(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def expect(self, token: str, example: str) -> None:
        if not self.accept(token):
            self.expected(f"'{token}', as in {example}")

    def expected(self, what: str) -> NoReturn:
        found = repr(self.token) if self.token else "the end"
        self.fail(f"expected {what}, but found {found}.")

    def fail(self, message: str, place: int | None = None) -> NoReturn:
        raise error_at(self.text, self.place if place is None else place, f"In the inputs, {message}")

    def name(self) -> str:
        if self.kind != "name":
            self.expected("a name, as in X(m,n)")
        return self.spelling(self.take())

    def spelling(self, name: str) -> str:
        """The name as Octave spells it: a user who thinks in Python may write `lambda_` for `lambda`."""
        escaped = name.endswith("_") and name[:-1] in self._parameters and name not in self._parameters
        return name[:-1] if escaped else name

    def expression(self) -> Expression:
        start, self._names = self.place, []
        formula = self._sum()
        text = "".join(self.text[start : self.place].split())
        return Expression(text, tuple(dict.fromkeys(self._names)), formula)

    def _sum(self) -> Formula:
        return self._chain(_SUMS, lambda: self._chain(_PRODUCTS, self._power))

    def _power(self) -> Formula:
        return self._signed(lambda: self._chain(_POWERS, lambda: self._signed(self._atom)))

    def _chain(self, operators: Mapping[str, np.ufunc], operand: Callable[[], Formula]) -> Formula:
        first, rest = operand(), []
        while self.token in operators:
            rest.append((operators[self.take()], operand()))

        def formula(numbers: Mapping[str, Any]) -> Any:
            result = first(numbers)
            for operator, other in rest:
                result = operator(result, other(numbers))
            return result

        return formula if rest else first

    def _signed(self, operand: Callable[[], Formula]) -> Formula:
        negative = False
        while self.token in _SUMS:
            negative ^= self.take() == "-"
        inner = operand()
        return (lambda numbers: 0.0 - inner(numbers)) if negative else inner

    def _atom(self) -> Formula:
        place = self.place
        if self.kind == "number":
            number = float(self.take())
            return lambda _: number
        if self.token == "(":
            return self._bracketed(1)[0]
        if self.kind != "name" or self.token == "in":
            self.expected("a number or a name")
        name = self.name()
        if self.token == "(":
            if name not in _FUNCTIONS:
                self.fail(
                    f"a size or range can call only {', '.join(_FUNCTIONS)}. "
                    f"Compute anything else first, as in k = {name}(...).",
                    place,
                )
            operands = self._bracketed(_FUNCTIONS[name].nin)
            return lambda numbers: _FUNCTIONS[name](*(operand(numbers) for operand in operands))
        if name in _CONSTANTS and name not in self._parameters:
            return lambda _: _CONSTANTS[name]
        self._names.append(name)
        return lambda numbers: numbers[name]

    def _bracketed(self, count: int) -> list[Formula]:
        self._depth += 1
        if self._depth > NESTING_LIMIT:
            self.fail(f"brackets are nested more than {NESTING_LIMIT} deep. Simplify the expression.")
        operands = []
        for opener in "(" + "," * (count - 1):
            self.expect(opener, "min(m,n)")
            operands.append(self._sum())
        self.expect(")", "2*(n+1)")
        self._depth -= 1
        return operands
