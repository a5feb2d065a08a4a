"""What the source suggests about each parameter. Hints only order the guesses: Octave judges them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

_LONGEST = 100  # a greater length is more likely a limit of memory, and would make every case slow


@dataclass
class Hints:
    """How one parameter is used."""

    tags: set[str] = field(default_factory=set)
    options: list[str | float] = field(default_factory=list)  # what it is tested for being equal to
    thresholds: list[float] = field(default_factory=list)  # what it is tested for being above or below
    constants: list[float] = field(default_factory=list)  # other numbers that its values are measured against
    extents: dict[int, float] = field(
        default_factory=dict
    )  # by axis: a length beyond which something changes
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

    def extend(self, axes: Iterable[int], length: float) -> None:
        for axis in axes if length <= _LONGEST else ():
            self.extents[axis] = max(length, self.extents.get(axis, 0))


@dataclass(frozen=True)
class Flow:
    """What an expression has from the parameters."""

    part_of: str = ""  # it is this parameter, some of its elements, or it with more around it
    is_all: bool = False  # it is exactly that parameter
    shaped: frozenset[str] = frozenset()  # if it is a scalar, so are these
    valued: frozenset[str] = frozenset()  # its elements follow from theirs
    size: str = ""  # its value as arithmetic on the lengths of axes, such as `X__1+1`
    constant: float | str | None = None
    counts_to: str = ""  # it is, or runs through, 1:K for this parameter
    is_rounded: bool = False
    is_total: bool = False  # it is a sum, a norm or the like
    scaled: frozenset[str] = frozenset()  # it grows in proportion to these
    span: float = 0  # the largest number that went into it, as the 9 in max(1, i-9):i
    listed: frozenset[str] = frozenset()  # it is a list in brackets, with these among its elements
    factors: tuple[str, str] = ("", "")  # it is a product, with these parameters on its left and right


def axis_name(parameter: str, axis: int) -> str:
    """The name for the length of a parameter's axis. Axis 0 of a whole scalar stands for its value."""
    return f"{parameter}__{axis}"


def is_function_name(name: str) -> bool:
    return bool(re.fullmatch(r"d?[fgJ]|f?(fun|func|fn|fcn)\w*|f_?prime|\w*(Fun|_fun|Fn|_fn|Fcn)\w*", name))
