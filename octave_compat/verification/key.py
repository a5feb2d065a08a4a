"""An answer key: cases, the reference's outputs, and how far from them rounding may reach."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Literal, NamedTuple, Protocol

import numpy as np

from octave_compat import wire
from octave_compat.errors import InputError
from octave_compat.inputs.case import Case
from octave_compat.text import MEGABYTE
from octave_compat.values import Array, Outcome, Value
from octave_compat.verification.compare import Leaf, Unlike, agree, leaves
from octave_compat.verification.signature import Rules, Signature

FORMAT = 1
SIZE_LIMIT = 1024 * MEGABYTE

# Rounding that needs no measuring: a share of the element, of its array, and of the output's typical size.
OF_ELEMENT, OF_ARRAY, OF_TYPICAL = 1e-10, 1e-12, 1e-13
OF_SINGLE = 1e-5


class Failure(NamedTuple):
    """Case number `case` of a key went wrong. For `stopped`, the outcome's error says how."""

    case: int
    kind: Literal["value", "shape", "changed", "raised", "stopped"]
    outcome: Outcome


class Measurer(Protocol):
    def widen(self, numbers: Sequence[int]) -> bool:
        """Measure the noise of these cases further, raising their tolerances. False if there is no more."""


class Key:
    """For each case, `numbers` has every number of the outputs in one row, and `tolerance` one for each.

    `scale` is the size of the output that each number belongs to. With a `measurer`, tolerances start narrow and
    grow only for the cases that a port misses. `typical` is each output's usual size.
    """

    def __init__(
        self,
        signature: Signature,
        rules: Rules,
        cases: list[Case],
        expected: list[tuple[Value, ...]],
        typical: Sequence[float] | None = None,
    ):
        self.signature, self.rules, self.cases, self.expected = signature, rules, cases, expected
        self.measurer: Measurer | None = None
        self._signless = rules.signless

        parts: list[Array] = []
        owners: list[int] = []
        ends = [0]
        for values in expected:
            end = ends[-1]
            for position, value in enumerate(values):
                for leaf in leaves([value], [value], [""]):
                    if leaf.expected.size:
                        parts.append(leaf.expected.ravel())
                        owners.append(position)
                        end += leaf.expected.size
            ends.append(end)
        sizes = np.array([part.size for part in parts], dtype=int)
        numbers = join(parts)
        size = np.nan_to_num(np.abs(numbers), nan=0, posinf=0)
        largest = np.maximum.reduceat(size, np.cumsum(sizes) - sizes) if parts else size
        owner = np.array(owners, dtype=int)
        self.typical = typical or [_typical(largest[owner == k]) for k in range(len(signature.outputs))]
        usual, largest = np.repeat(np.array(self.typical)[owner], sizes), np.repeat(largest, sizes)

        tolerance = OF_ELEMENT * size + OF_ARRAY * largest + OF_TYPICAL * np.minimum(usual, 100)
        tolerance[(numbers == np.rint(numbers)) & (size < 1e12) & (tolerance > 0.25)] = 0.25
        if (single := np.array([part.dtype.char in "fF" for part in parts], bool)).any():
            tolerance += np.repeat(single, sizes) * OF_SINGLE * np.maximum(largest, 1e-2 * usual)
        if rules.rtol is not None or rules.atol is not None:
            rtol = rules.rtol or 0.0
            tolerance = rtol * size + (rtol * np.minimum(usual, 1) if rules.atol is None else rules.atol)

        spans = [slice(*span) for span in pairwise(ends)]
        self.numbers, self.tolerance, self.scale, self.owner = (
            [row[span] for span in spans]
            for row in (numbers, tolerance, np.maximum(largest, usual), np.repeat(owner, sizes))
        )

    def __len__(self) -> int:
        return len(self.cases)

    def leaves(self, number: int, values: Sequence[Value]) -> list[Leaf]:
        return leaves(self.expected[number], values, self.signature.outputs, self._signless)

    def lined_up(self, number: int, outcome: Outcome) -> Array | None:
        """An outcome's numbers, in the order of `numbers[number]`; `None` if it has not the same ones."""
        if outcome.error:
            return None
        try:
            return join([leaf.got.ravel() for leaf in self.leaves(number, outcome.values)])
        except Unlike:
            return None

    def failures(self, numbers: Sequence[int], outcomes: Sequence[Outcome]) -> list[Failure]:
        """The cases among `numbers` whose outcome is wrong by more than the reference's rounding."""
        rows = [self.lined_up(*pair) for pair in zip(numbers, outcomes, strict=True)]
        missed = self._missed(numbers, rows, range(len(numbers)))
        # No rounding explains an error, unless the reference has run out of range too.
        raised = {at for at in missed if outcomes[at].error and np.isfinite(self.numbers[numbers[at]]).all()}
        while self.measurer and self.measurer.widen([numbers[at] for at in missed if at not in raised]):
            missed = self._missed(numbers, rows, missed)
        wrong = set(missed)
        found = []
        for at, (number, outcome) in enumerate(zip(numbers, outcomes, strict=True)):
            if outcome.changed:
                found.append(Failure(number, "changed", outcome))
            elif at in wrong:
                found.append(
                    Failure(
                        number,
                        "raised" if outcome.error else "shape" if rows[at] is None else "value",
                        outcome,
                    )
                )
        return found

    def _missed(self, numbers: Sequence[int], rows: list[Array | None], places: Sequence[int]) -> list[int]:
        lined = {at: row for at in places if (row := rows[at]) is not None}
        # Where the reference has no digits at all, an error or another size is no fault either.
        missed = [at for at in places if at not in lined and np.inf not in self.tolerance[numbers[at]]]
        expected, tolerance = (
            join([row[numbers[at]] for at in lined]) for row in (self.numbers, self.tolerance)
        )
        good = agree(expected, join(list(lined.values())), tolerance)
        if not good.all():
            owners = np.repeat(list(lined), [row.size for row in lined.values()])
            missed += np.unique(owners[~good]).tolist()
        return sorted(missed)

    def subset(self, numbers: Sequence[int]) -> "Key":
        cases, expected = [self.cases[n] for n in numbers], [self.expected[n] for n in numbers]
        key = Key(self.signature, self.rules, cases, expected, self.typical)
        key.tolerance = [self.tolerance[n] for n in numbers]
        return key

    def to_bytes(self) -> bytes:
        head = {
            "format": FORMAT,
            "signature": asdict(self.signature),
            "rules": asdict(self.rules),
            "typical": self.typical,
            "edges": [case.edge for case in self.cases],
        }
        rows = zip(self.cases, self.expected, self.tolerance, strict=True)
        values = [
            value for case, expected, tolerance in rows for value in (*case.arguments, *expected, tolerance)
        ]
        return zlib.compress(wire.encode([json.dumps(head), *values]), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Key":
        try:
            text, *values = wire.decode(zlib.decompressobj().decompress(data, SIZE_LIMIT))
            head = json.loads(text)
            if head["format"] != FORMAT:
                raise InputError(
                    f"These cases have format {head['format']}. Upgrade octave-compat to read them."
                )
            signature = Signature.from_json(head["signature"])
            inputs, width = len(signature.parameters), len(signature.parameters) + len(signature.outputs) + 1
            rows = [values[start : start + width] for start in range(0, len(values), width)]
            cases = [Case(tuple(row[:inputs]), edge) for row, edge in zip(rows, head["edges"], strict=True)]
            key = cls(
                signature,
                Rules(**head["rules"]),
                cases,
                [tuple(row[inputs:-1]) for row in rows],
                head["typical"],
            )
            key.tolerance = [
                row[-1].reshape(numbers.shape) for row, numbers in zip(rows, key.numbers, strict=True)
            ]
        except InputError:
            raise
        except (zlib.error, ValueError, KeyError, TypeError, IndexError, AttributeError, Unlike):
            raise InputError("The stored cases are damaged. Get or make a fresh copy.") from None
        return key


def join(rows: list[Array]) -> Array:
    """One row of doubles, or of complex doubles."""
    return np.concatenate([_NOTHING, *rows])


_NOTHING = np.zeros(0)


def _typical(sizes: Array) -> float:
    return float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0
