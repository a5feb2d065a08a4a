"""A cause is confirmed by trying its repair: a small edit to a copy of the port that makes the failures go away."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from octave_compat.octave.program import apply_edits

GUARD_LIMIT = 1e-3  # a constant this small, or smaller, may be a guard

# Each kind of repair, in the order in which they are tried, and what it means if it works.
CAUSES = {
    "guard": "A small guard constant changes the function. The reference has none.",
    "precision": "The port works in single precision, and the reference in double.",
    "std": "The spread is divided by the wrong count: MATLAB's std and var use n - 1, and NumPy's use n.",
    "reshape-order": "The elements are taken in the wrong order: MATLAB goes column by column, and NumPy row by row.",
    "rounding": "Halves are rounded the wrong way: MATLAB rounds them away from zero, and NumPy to the even number.",
    "std-of-one": "The spread of a single number is 0 in MATLAB, and NaN in NumPy with ddof=1.",
    "complex": "The root or logarithm of a negative number is complex in MATLAB, and NaN in NumPy: see np.emath.",
    "negative-division": "MATLAB's rem and fix go towards zero, and Python's % and // go down.",
    "tie": "A tie goes the wrong way.",
    "broadcast": "A column meets a 1-D vector or a row, and the two broadcast into a matrix.",
    "dimension": "A reduction runs along the wrong dimension.",
    "index-base": "An index is off by one. MATLAB counts from 1, and Python from 0.",
    "intercept": "The port penalises the intercept. The reference leaves it out of the penalty.",
    "transposition": "A matrix is transposed where it should not be.",
    "product": "A product is taken element by element where the reference multiplies matrices.",
}


class Site(NamedTuple):
    """One place to repair. Sites of one `kind` and `variant` are also tried all together.

    `shown` is false where the edit only serves the test, and is not what a person would write.
    """

    kind: str
    variant: str
    file: str
    line: int
    edits: tuple[tuple[int, int, str], ...]
    shown: bool = True


def repaired(texts: Mapping[str, str], sites: Iterable[Site]) -> dict[str, str]:
    edits: dict[str, list[tuple[int, int, str]]] = {}
    for site in sites:
        edits.setdefault(site.file, []).extend(site.edits)
    return {file: apply_edits(texts[file], changes) for file, changes in edits.items()}
