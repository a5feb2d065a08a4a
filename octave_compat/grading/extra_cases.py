"""Cases that marking adds to the drawn ones.

`verify` tries thousands of cases and shrinks a failure with the reference. Marking has about a hundred and no
reference, so it picks from a larger draw the few that the hundred would often lack.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from octave_compat import wire
from octave_compat.inputs.case import Case, size_in_bytes
from octave_compat.values import Array, Value
from octave_compat.verification.reference import Reference, constants_in

BY_HAND = "small whole numbers"  # the kind of case that is easiest to follow
THRESHOLDS = "the reference's constants"


def extra_cases(reference: Reference, code: str, seed: int, count: int) -> list[Case]:
    """`code` is the reference's, and `count` is the number of cases that these are added to."""
    assert reference.inputs
    takes_scalars = all(form.shape == "scalar" for form in reference.signature.forms)
    has_divisors = takes_scalars and bool(re.search(r"\b(mod|rem)\b", code))
    batches = reference.inputs.batches(seed, 12_000 if has_divisors else 2000 if takes_scalars else 600)
    drawn = [case for batch in islice(batches, None if takes_scalars else 2) for case in batch]
    by_hand = sorted((case for case in drawn if case.edge == BY_HAND), key=length)[:3]
    if not takes_scalars:
        return by_hand
    multiples = _multiples(drawn, code) if has_divisors else ()
    thresholds = _distinct([*multiples, *(case for case in drawn if case.edge == THRESHOLDS)])
    spread = _distinct(list(_spread([case for case in drawn if not case.edge], count // 5)))
    return [*by_hand, *thresholds[:150], *spread]


def length(case: Case) -> int:
    return size_in_bytes(case.arguments)


def _spread(ordinary: list[Case], count: int) -> Iterator[Case]:
    """Most ordinary numbers are small. Were they all, `score in [0,100]` would make an edge of every pass."""
    columns = _numbers(ordinary).T
    for column in columns:
        for place in np.linspace(column.min(), column.max(), max(1, count // len(columns)) + 2)[1:-1]:
            yield ordinary[np.argmin(np.abs(column - place))]


def _multiples(drawn: list[Case], code: str) -> Iterator[Case]:
    """What `mod(year, 100)` treats specially is not 100, but its multiples."""
    numbers = _numbers(drawn)
    for divisor in sorted((value for value in constants_in([code]) if value > 2), reverse=True)[:10]:
        hits = np.flatnonzero(((numbers % divisor == 0) & (numbers != 0)).any(axis=1))
        yield from _distinct([Case(drawn[hit].arguments, THRESHOLDS) for hit in hits])[:6]


def _numbers(cases: list[Case]) -> Array:
    """A row for each case. What is not one finite real number counts as 0."""

    def number(value: Value) -> float:
        is_real = isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "iuf"
        return value.item() if is_real and math.isfinite(value.item()) else 0

    return np.array([[*map(number, case.arguments)] for case in cases], dtype=float)


def _distinct(cases: list[Case]) -> list[Case]:
    return list({wire.encode(case.arguments): case for case in cases}.values())
