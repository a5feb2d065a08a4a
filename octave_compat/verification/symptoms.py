"""Causes that show in a port's wrong outputs alone: a sign, a factor, a transposition, a penalised intercept."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from octave_compat.values import Array, Outcome, Value
from octave_compat.verification.display import number
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.repair import CAUSES
from octave_compat.verification.verdict import Cause

SAMPLE = 8  # failures on which an explanation is tried


class WrongOutputs:
    """Explanations that can be tested on the wrong outputs alone."""

    def __init__(self, key: Key, failures: list[Failure]):
        self._key, self._failures = key, failures[:: max(1, len(failures) // SAMPLE)][:SAMPLE]
        self._numbers = [failure.case for failure in self._failures]
        ordinary = sum(not case.edge for case in key.cases)
        self._is_usual = not key.cases[failures[0].case].edge
        self._count = len(failures)
        self._is_always = self._is_usual and self._count == ordinary
        every = range(len(key.signature.outputs))
        self._wrong = [
            at
            for at in every
            if not self._mended_by(lambda got, want, _: want, [k for k in every if k != at])
        ]
        self._names = " and ".join(key.signature.outputs[at] for at in self._wrong)

    def _mended_by(
        self, mend: Callable[[Value, Value, int], Value], positions: list[int] | None = None
    ) -> bool:
        positions = self._wrong if positions is None else positions
        outcomes = []
        for case, _, outcome in self._failures:
            pairs = enumerate(zip(outcome.values, self._key.expected[case], strict=True))
            try:
                outcomes.append(
                    Outcome(tuple(mend(*pair, case) if at in positions else pair[0] for at, pair in pairs))
                )
            except (TypeError, ValueError, AttributeError):  # it is no numeric array
                return False
        return not self._key.failures(self._numbers, outcomes)

    def _pairs(self, position: int) -> list[tuple[int, Array, Array]]:
        """Each failure's case, and the port's and the reference's numbers for one output."""
        key = self._key
        rows = [
            (case, key.lined_up(case, outcome), key.owner[case] == position)
            for case, _, outcome in self._failures
        ]
        return [
            (case, row[own], key.numbers[case][own])
            for case, row, own in rows
            if row is not None and own.any()
        ]

    def plain_cause(self) -> Cause | None:
        names = self._names
        if self._is_template():
            return Cause(
                "template", "The port returns only zeros. It looks like a template that is not filled in."
            )
        if self._mended_by(lambda got, *_: -1.0 * got):
            return Cause("sign", f"{names} has the wrong sign.")
        if self._mended_by(lambda got, *_: got.conj()):
            return Cause(
                "conjugate",
                f"{names} is the complex conjugate. MATLAB's ' conjugates, and NumPy's .T does not.",
            )
        if self._mended_by(lambda got, *_: got.T):
            return Cause("transposition", f"{names} is transposed.")
        if self._is_always and self._mended_by(lambda got, want, _: got + _are_indices(want)):
            return Cause(
                "index-base",
                f"{names} is 1 too small everywhere: it counts from 0, and MATLAB counts from 1.",
            )
        return self._intercept()

    def last_resort(self) -> Cause | None:
        names = self._names
        for read, fill in ("CF", "FC"):
            if self._mended_by(partial(_reordered, read, fill)):
                return Cause("reshape-order", CAUSES["reshape-order"])
        if self._mended_by(
            lambda got, *_: np.diag(got) if got.ndim == 2 and len(got) == got.shape[1] else got
        ):
            return Cause("broadcast", f"{names} is a square matrix. {CAUSES['broadcast']}")
        if factor := self._factor():
            return Cause("factor", f"{names} is {factor} times what it should be.")
        if any(
            getattr(outcome.values[at], "dtype", None) in (np.float32, np.complex64)
            for _, _, outcome in self._failures
            for at in self._wrong
        ):
            near = all(
                np.allclose(got, want, 1e-3, 1e-4) for at in self._wrong for _, got, want in self._pairs(at)
            )
            return Cause("precision", CAUSES["precision"]) if near else None
        return None

    def _is_template(self) -> bool:
        values = [value for failure in self._failures for value in failure.outcome.values]
        is_zero = all(
            isinstance(value, np.ndarray) and value.dtype.kind in "fb" and not value.any() for value in values
        )
        nonzero = sum(
            row.any() and not case.edge for row, case in zip(self._key.numbers, self._key.cases, strict=True)
        )
        return is_zero and self._is_usual and self._count == nonzero

    def _counts(self) -> dict[str, Callable[[int], float]]:
        """The sizes that a sum may be divided by, each with its value in a case."""
        key = self._key
        found: dict[str, Callable[[int], float]] = {"": lambda case: 1}
        for (at, name), (axis, word) in product(
            enumerate(key.signature.parameters), enumerate(("rows", "columns"))
        ):
            found[f"{word}({name})"] = lambda case, at=at, axis=axis: (
                *np.shape(key.cases[case].arguments[at]),
                1,
                1,
            )[axis]  # type: ignore[misc]
        return found

    def _factor(self) -> str:
        pairs = [pair for at in self._wrong for pair in self._pairs(at)]
        for (name, count), power in product(self._counts().items(), (1, -1)):
            ratios = [(got / want / np.float64(count(case)) ** power)[want != 0] for case, got, want in pairs]
            if len(pairs) > 2 and (ratio := _constant(np.concatenate(ratios))):
                if not self._mended_by(lambda got, _, case: got / ratio / count(case) ** power):  # noqa: B023
                    continue
                shown = number(float(f"{ratio:.10g}"))
                if shown == "1" and not name:
                    return ""
                return f"{shown} {'*/'[power < 0]} {name}".removeprefix("1 * ") if name else shown
        return ""

    def _intercept(self) -> Cause | None:
        """Whether the error is the penalty on a vector's first element: a multiple of `lambda * theta(1)^p / m`."""
        key = self._key
        forms = list(enumerate(key.signature.forms))
        vectors = [at for at, form in forms if form.shape in ("column", "row") and not form.parts]
        scalars = [at for at, form in forms if form.shape == "scalar"]

        def explains(
            position: int, vector: int, scalar: int, power: int, count: Callable[[int], float]
        ) -> bool:
            ratios = []
            for case, got, want in self._pairs(position):
                arguments = key.cases[case].arguments
                if not (
                    np.size(arguments[vector])
                    and np.size(arguments[scalar])
                    and np.allclose(got[1:], want[1:])
                ):
                    return False
                ratios.append(
                    (got[0] - want[0])
                    * count(case)
                    / (arguments[scalar].flat[0] * arguments[vector].flat[0] ** power)
                )
            return len(ratios) > 2 and _constant(np.array(ratios)) > 0

        for vector, scalar in product(vectors, scalars):
            ways = list(product((1, 2), self._counts().values()))
            if self._wrong and all(
                any(explains(at, vector, scalar, *way) for way in ways) for at in self._wrong
            ):
                name = key.signature.parameters[vector]
                return Cause(
                    "intercept",
                    f"The port penalises the intercept, {name}(1). The reference leaves it out of the penalty.",
                )
        return None


def _are_indices(numbers: Array) -> bool:
    return bool(np.all((numbers % 1 == 0) & (numbers > 0)))


def _reordered(read: Any, fill: Any, got: Array, want: Array, _: int) -> Array:
    return got.ravel(read).reshape(want.shape, order=fill)


def _constant(values: Array) -> float:
    """The one real value that all of them have, or 0."""
    same = (
        values.size and np.isfinite(values).all() and np.allclose(values, values[0].real, rtol=1e-4, atol=0)
    )
    return float(np.median(values.real)) if same else 0.0
