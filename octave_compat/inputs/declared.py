"""The cases that a declaration describes."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from octave_compat.errors import InputError
from octave_compat.inputs import numbers
from octave_compat.inputs.case import FIRST_BATCH, Case, Fails, size_in_bytes
from octave_compat.inputs.declaration import DEFAULT_REACH, Declaration
from octave_compat.inputs.drawing import Drawing
from octave_compat.inputs.edges import Edge, edges_of
from octave_compat.inputs.sheet import Origin
from octave_compat.inputs.shrinking import Shrinker
from octave_compat.inputs.variation import Variation, palette, realise
from octave_compat.values import Value

if TYPE_CHECKING:
    from octave_compat.octave import Session

LARGEST_BATCH = 2000
BATCH_BYTES = 8 * 2**20
FIRST_BATCH_BYTES = 32 * 2**20
_FRUITLESS_TRIES = 3
_FARTHEST = 1000
_FARTHEST_EXPONENT = 36  # exp(-36) is lost beside 1, so a clip further out only guards against overflow
_EXPONENTIAL = re.compile(r"exp|(sin|cos|tan)h")
_BEYOND = "values beyond the default range"


class DeclaredInputs:
    """Draws, searches and shrinks cases. `constants` are numbers that the reference may treat specially."""

    def __init__(self, declaration: Declaration, session: "Session", constants: Iterable[float] = ()):
        self.declaration = declaration
        self.text = declaration.text
        self._session = session
        self._constants = sorted({float(constant) for constant in constants})
        self._special = numbers.special_values(self._constants)
        self._edges = edges_of(declaration, bool(len(self._special.values)))

    def batches(self, seed: int, count: int) -> Iterator[list[Case]]:
        """`count` cases in all. Ordinary cases and edges take turns, so a short run has both."""
        rng = np.random.default_rng(seed)
        edges = chain.from_iterable((Edge(), edge) for edge in cycle(self._edges))
        size = self._fitting(FIRST_BATCH, FIRST_BATCH_BYTES)
        while count > 0:
            batch = self._draw(rng, edges, min(size, count))
            count -= len(batch)
            size = self._fitting(LARGEST_BATCH, BATCH_BYTES)
            yield batch

    def search(self, seed: int, count: int) -> list[Case]:
        """Up to `count` cases in which Hypothesis has put special values and sizes into drawn ones."""
        from octave_compat.inputs import searching

        items = self.declaration.items
        open_items = [position for position, item in enumerate(items) if item.is_numeric]
        count = self._fitting(count, FIRST_BATCH_BYTES)
        if not open_items or count <= 0:
            return []
        starts = next(self.batches(seed + 1, min(count, searching.CHOICES)))
        variations = []
        for start, changes in searching.generate(searching.changes(len(starts)), seed, count):
            origin = starts[start].origin
            values = list(origin.values)
            for which, place, choice, reach in changes:
                position = open_items[which % len(open_items)]
                array = values[position] = values[position].copy()
                options = palette(items[position], self._constants)
                first = place * array.size // searching.CHOICES
                array.reshape(-1)[first : first + reach] = options[choice % len(options)]
            variations.append(Variation(Origin(tuple(values), origin.seed)))
        cases = realise(self.declaration, self._session, variations, "special values")
        return [case for case in cases if case and self._is_sane(case)]

    def beyond(self, seed: int, count: int, code: str) -> list[Case]:
        """Up to `count` cases in which a real with no range of its own passes the constants, found in `code`."""
        farthest = _FARTHEST_EXPONENT if _EXPONENTIAL.search(code) else _FARTHEST
        near = [constant for constant in self._constants if DEFAULT_REACH <= constant < farthest]
        count = self._fitting(count, FIRST_BATCH_BYTES)
        if not (near and self.declaration.unranged and count):
            return []
        reach = min([np.ceil(1.25 * near[-1]), *(c for c in self._constants if c >= farthest)])
        wide = DeclaredInputs(self.declaration.widened(reach), self._session, self._constants)
        styles = (numbers.large, numbers.ends, numbers.constants)
        edges = [Edge(_BEYOND, style, only=k) for style in styles for k in self.declaration.unranged]
        cases = wide._draw(np.random.default_rng(seed), cycle(edges), count)
        return [case for case in cases if self._reach(case) > DEFAULT_REACH]

    def _reach(self, case: Case) -> float:
        return max(
            (np.abs(case.origin.values[k]).max(initial=0) for k in self.declaration.unranged), default=0
        )

    def shrink(self, case: Case, fails: Fails, seconds: float) -> Case:
        """The simplest failing case found in the time. A case that was not drawn here comes back as it is."""
        if not isinstance(case.origin, Origin):
            return case
        reach = self._reach(case)
        declaration = self.declaration.widened(np.ceil(reach)) if reach > DEFAULT_REACH else self.declaration

        def make(variations: list[Variation]) -> list[Case | None]:
            made = realise(declaration, self._session, variations, case.edge)
            return [one if one and self._is_sane(one) else None for one in made]

        return Shrinker(declaration, make, fails, seconds, case).run()

    def _draw(
        self, rng: np.random.Generator, edges: Iterator[Edge], count: int, sift: bool = True
    ) -> list[Case]:
        cases: list[Case] = []
        fruitless = 0
        while len(cases) < count:
            # After a round that gave nothing, ask for more: the declaration may allow few of the draws.
            wanted = max(count - len(cases), 20**fruitless)
            drawing = Drawing(
                self.declaration, self._session, rng, list(islice(edges, wanted)), self._special
            )
            made = drawing.cases()
            if sift and self._computed:
                made = [self._relabelled(case) for case in made if self._is_sane(case)]
            fruitless = 0 if made else fruitless + 1
            if fruitless == _FRUITLESS_TRIES:
                raise drawing.sheet.problem or InputError(
                    f"The inputs {self.text} give values that are not finite. Narrow their ranges."
                )
            cases += made
        return cases[:count]

    @cached_property
    def _sample(self) -> list[Case]:
        """A few ordinary cases, which show how large a case is and what its computed values are like."""
        rng, ordinary = np.random.default_rng(0), cycle([Edge()])
        first = self._draw(rng, ordinary, 1, sift=False)
        more = min(15, BATCH_BYTES // (8 * size_in_bytes(first[0].origin.values) + 1))
        return first + self._draw(rng, ordinary, more, sift=False)

    def _fitting(self, most: int, limit: int) -> int:
        size = max(size_in_bytes(case.origin.values) for case in self._sample)
        return min(most, max(1, limit // (size + 1)))

    @cached_property
    def _computed(self) -> list[int]:
        """The positions of the arguments that are computed."""
        declaration = self.declaration
        return [k for k, name in enumerate(declaration.parameters) if declaration[name].is_computed]

    @cached_property
    def _finite(self) -> list[int]:
        if re.search(r"\b(nan|inf|na)\b", self.text, re.IGNORECASE):
            return []
        return [k for k in self._computed if all(_is_finite(case.arguments[k]) for case in self._sample)]

    def _is_sane(self, case: Case) -> bool:
        """Whether no edge has made a NaN by accident, as zeros do in `p = x / sum(x)`."""
        return all(_is_finite(case.arguments[k]) for k in self._finite)

    @cached_property
    def _oblong(self) -> list[int]:
        return [k for k in self._computed if not all(_is_square(case.arguments[k]) for case in self._sample)]

    def _relabelled(self, case: Case) -> Case:
        """A computed array can be square though the sizes differ, as `[ones(m,1) A]` is where m = n+1."""
        if not case.edge and any(_is_square(case.arguments[k]) for k in self._oblong):
            case.edge = "square"
        return case


def _is_finite(value: Value) -> bool:
    return not (isinstance(value, np.ndarray) and value.dtype.kind in "fc") or bool(np.isfinite(value).all())


def _is_square(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.shape[0] == value.shape[1]
