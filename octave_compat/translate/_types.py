"""What is known of a value while translating: its kind, its shape, and how the Python holds it."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from octave_compat.translate._sizes import ONE, Size, fresh


class Kind(Enum):
    """The first four have at most two dimensions, so NumPy's broadcasting is MATLAB's."""

    BOOL = auto()
    INT = auto()  # held as integers, to serve as sizes and indices
    REAL = auto()
    COMPLEX = auto()  # may be complex, and may be held as real
    TEXT = auto()  # a `str`
    STRUCT = auto()  # a `dict`
    HANDLE = auto()
    UNKNOWN = auto()


class Layout(Enum):
    SCALAR = auto()
    COLUMN = auto()  # 1-D, whatever its length
    ROW = auto()  # 1-D too
    MATRIX = auto()  # 2-D, even when it is 1x1
    ANY = auto()  # as `octave_compat.matlab` returns it: a scalar, or MATLAB's shape. Never 1-D
    CONFLICT = auto()  # 1-D on one path and otherwise on another: it cannot be read


REALS = (Kind.BOOL, Kind.INT, Kind.REAL)
NUMBERS = (*REALS, Kind.COMPLEX)
VECTORS = (Layout.COLUMN, Layout.ROW)


@dataclass(frozen=True)
class Type:
    kind: Kind = Kind.UNKNOWN
    layout: Layout = Layout.ANY
    rows: Size = field(default_factory=fresh)
    columns: Size = field(default_factory=fresh)
    value: Size | None = None  # of an INT scalar
    top: Size | None = None  # no element of this array is larger
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    python: bool = False  # may be a Python number, which raises when divided by zero
    unsure: bool = False  # not assigned on every path
    closures: tuple[Any, ...] = ()  # all the functions that a handle can be, if they are known
    parts: frozenset[tuple[str, str]] = frozenset()  # in samples of a container: each place, and what it held

    @property
    def is_scalar(self) -> bool:
        return self.layout is Layout.SCALAR

    @property
    def is_vector(self) -> bool:
        return self.layout in VECTORS

    @property
    def is_number(self) -> bool:
        return self.kind in NUMBERS

    @property
    def is_real(self) -> bool:
        return self.kind in REALS

    @property
    def is_array(self) -> bool:
        """Whether NumPy's own indexing and methods can be used on it."""
        return self.is_number and self.layout in (*VECTORS, Layout.MATRIX)

    @property
    def is_whole(self) -> bool:
        return self.whole or self.kind in (Kind.BOOL, Kind.INT)

    @property
    def count(self) -> Size:
        return self.rows * self.columns

    @property
    def never_scalar(self) -> bool:
        return any(size.at_least(2) or size.constant == 0 for size in (self.rows, self.columns))

    @property
    def bounds(self) -> tuple[float, float]:
        if self.kind is Kind.BOOL:
            return 0, 1
        floor = self.value.floor if self.value and self.low < 1 else None
        return (self.low if floor is None else max(self.low, floor)), self.high

    @property
    def never_zero(self) -> bool:
        low, high = self.bounds
        return low > 0 or high < 0

    def element(self) -> "Type":
        return self.resized(ONE, ONE)

    def resized(self, rows: Size, columns: Size) -> "Type":
        """The same elements in another shape, in the layout that suits it."""
        layout = layout_for(rows, columns)
        return replace(self, layout=layout, rows=rows, columns=columns, value=None, python=False)

    def holding(self, kind: Kind, **facts: Any) -> "Type":
        """Other elements in the same shape."""
        return Type(kind, self.layout, self.rows, self.columns, **facts)


def layout_for(rows: Size, columns: Size) -> Layout:
    if columns == ONE:
        return Layout.SCALAR if rows == ONE else Layout.COLUMN
    return Layout.ROW if rows == ONE else Layout.MATRIX


def shaped(kind: Kind, rows: Size, columns: Size, **facts: Any) -> Type:
    return Type(kind, layout_for(rows, columns), rows, columns, **facts)


def scalar(kind: Kind, **facts: Any) -> Type:
    return Type(kind, Layout.SCALAR, ONE, ONE, **facts)


def integer(value: Size) -> Type:
    return scalar(Kind.INT, value=value, python=True)


def common_kind(*kinds: Kind) -> Kind:
    """The kind of arithmetic on these."""
    if any(kind not in NUMBERS for kind in kinds):
        return Kind.UNKNOWN
    return Kind.COMPLEX if Kind.COMPLEX in kinds else Kind.REAL


def join(a: Type, b: Type, since: float = math.inf) -> Type:
    """A type that covers both. Repeated joins reach a fixed point.

    At the head of a loop, a symbol of `a` made after `since` stands for any value that the loop gives it.
    """
    if a is b:
        return a
    kind = _join_kinds(a, b)
    layout = a.layout
    if a.layout is not b.layout:
        clash = a.is_vector or b.is_vector or Layout.CONFLICT in (a.layout, b.layout)
        layout = Layout.CONFLICT if clash else Layout.ANY
    (a_low, a_high), (b_low, b_high) = a.bounds, b.bounds
    low, high = min(a_low, b_low), max(a_high, b_high)
    known = a.closures and b.closures
    return Type(
        kind,
        layout,
        _join_sizes(a.rows, b.rows, since),
        _join_sizes(a.columns, b.columns, since),
        value=_join_sizes(a.value, b.value, since) if a.value and b.value else None,
        top=a.top if a.top == b.top else None,
        low=low if a_low == b_low else next(bound for bound in (1, 0, -math.inf) if bound <= low),
        high=high if a_high == b_high else math.inf,
        whole=a.is_whole and b.is_whole,
        python=a.python or b.python,
        unsure=a.unsure or b.unsure,
        closures=a.closures + tuple(c for c in b.closures if c not in a.closures) if known else (),
    )


def _join_kinds(a: Type, b: Type) -> Kind:
    if a.kind is b.kind:
        return a.kind
    # An array of integers must not pass for doubles, nor a mask for numbers.
    if any(t.kind is Kind.BOOL or (t.kind is Kind.INT and not t.is_scalar) for t in (a, b)):
        return Kind.UNKNOWN
    return common_kind(a.kind, b.kind)


def _join_sizes(a: Size, b: Size, since: float) -> Size:
    if a == b:
        return a
    if a.symbol and a.symbol.serial > since and (a.symbol.low is None or b.at_least(a.symbol.low)):
        return a
    first, second = a.floor, b.floor
    return fresh(None if first is None or second is None else min(first, second))


def forget(known: Type, since: float) -> Type:
    """`known` outside the loop, or the function, that made the symbols newer than `since`."""

    def is_new(size: Size) -> bool:
        return any(symbol.serial > since for symbol in size.symbols)

    def general(size: Size) -> Size:
        return fresh(size.floor) if is_new(size) else size

    return replace(
        known,
        rows=general(known.rows),
        columns=general(known.columns),
        value=known.value and general(known.value),
        top=None if known.top and is_new(known.top) else known.top,
    )
