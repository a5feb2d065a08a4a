"""Sizes and whole numbers as polynomials in symbols, and proofs of inequalities between them.

This is how the translator knows that `X * theta` conforms, or that `x(i) = 0` cannot grow `x`.
"""

import itertools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

_serials = itertools.count()
_LARGEST = 8  # terms, and factors in a term: anything longer is forgotten, so that proofs stay quick


def now() -> int:
    """Symbols made from here on have a larger serial number."""
    return next(_serials)


@dataclass(eq=False)
class Symbol:
    """A whole number. Its bounds mention only older symbols. It is `vague` if inference lost track of it."""

    low: "Size | None"
    high: "Size | None"
    vague: bool
    serial: int = field(default_factory=now)


Term = tuple[Symbol, ...]


@dataclass(frozen=True)
class Size:
    terms: frozenset[tuple[Term, int]]

    @staticmethod
    def of(value: "Size | int") -> "Size":
        return value if isinstance(value, Size) else _sum({(): value})

    def __add__(self, other: "Size | int") -> "Size":
        total = dict(self.terms)
        for term, factor in Size.of(other).terms:
            total[term] = total.get(term, 0) + factor
        return _sum(total)

    def __sub__(self, other: "Size | int") -> "Size":
        return self + Size(frozenset((term, -factor) for term, factor in Size.of(other).terms))

    def __mul__(self, other: "Size | int") -> "Size":
        if other in (1, ONE):
            return self
        total: defaultdict[Term, int] = defaultdict(int)
        for (left, a), (right, b) in itertools.product(self.terms, Size.of(other).terms):
            total[tuple(sorted(left + right, key=lambda symbol: symbol.serial))] += a * b
        return _sum(total)

    @cached_property
    def constant(self) -> int | None:
        return None if self.symbols else sum(factor for _, factor in self.terms)

    @cached_property
    def symbols(self) -> set[Symbol]:
        return {symbol for term, _ in self.terms for symbol in term}

    @property
    def symbol(self) -> Symbol | None:
        """The symbol that this is, if it is nothing more."""
        if len(self.terms) != 1:
            return None
        ((term, factor),) = self.terms
        return term[0] if len(term) == factor == 1 else None

    @property
    def vague(self) -> bool:
        return any(symbol.vague for symbol in self.symbols)

    @cached_property
    def floor(self) -> int | None:
        """The best lower bound among those that matter: not empty, and not a single element."""
        return next((bound for bound in (2, 1, 0) if self.at_least(bound)), None)

    def at_least(self, other: "Size | int") -> bool:
        """Whether this is provably `other` or more."""
        return _is_natural(self - other, 10)

    def substitute(self, values: Mapping[Symbol, "Size"]) -> "Size":
        total = ZERO
        for term, factor in self.terms:
            product = Size.of(factor)
            for symbol in term:
                product *= values.get(symbol) or _alone(symbol)
            total += product
        return total


def _alone(symbol: Symbol) -> Size:
    return Size(frozenset({((symbol,), 1)}))


def fresh(low: Size | int | None = 0, high: Size | None = None, *, vague: bool = True) -> Size:
    """A number of which only bounds are known."""
    return _alone(Symbol(None if low is None else Size.of(low), high, vague))


def _sum(terms: Mapping[Term, int]) -> Size:
    kept = frozenset((term, factor) for term, factor in terms.items() if factor)
    if len(kept) > _LARGEST or any(len(term) > _LARGEST or abs(factor) > 2**53 for term, factor in kept):
        return fresh(None)
    return Size(kept)


def _is_natural(size: Size, depth: int) -> bool:
    """Replace the newest symbol by its worst bound until a constant is left."""
    if size.constant is not None:
        return size.constant >= 0
    if depth == 0:
        return False
    newest = max(size.symbols, key=lambda symbol: symbol.serial)
    if any(term.count(newest) > 1 for term, _ in size.terms):
        rises = all(factor > 0 for term, factor in size.terms if newest in term)
        natural = all(_is_natural(_alone(symbol), depth // 2) for symbol in size.symbols)
        bound = (
            newest.low if rises and natural and newest.low and _is_natural(newest.low, depth // 2) else None
        )
    else:
        slope = size.substitute({newest: ONE}) - size.substitute({newest: ZERO})
        if _is_natural(slope, depth // 2):
            bound = newest.low
        else:
            bound = newest.high if _is_natural(slope * -1, depth // 2) else None
    return bound is not None and _is_natural(size.substitute({newest: bound}), depth - 1)


ZERO = Size.of(0)
ONE = Size.of(1)
