"""How much of each reference output is rounding. It is measured case by case, and only as far as needed.

Two probes are used. *Shaking* (see `shake`) shows the rounding of the function's own arithmetic. *Moving* the
inputs shows that of builtins such as `inv` and `eig`. A move also breaks ties, so a large change under moves
counts as noise only if it is different every time: a tie has few ways to fall.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from octave_compat.octave import MFunction, Session
from octave_compat.values import Arguments, Array, Handle, Outcome, Stopped, Value
from octave_compat.verification.key import Key
from octave_compat.verification.shake import shake_octave

STAGES = ((1,), (-1, 2), (-2, 3, -3, 4, -4))  # the shakes of each stage; the second stage also moves
MOVES, MOVE = 8, 2.0**-47
SHAKE_MARGIN, MOVE_MARGIN = 4, 8
SMALL = 1e-6  # of an output's scale: a change that no tie would make
NO_DIGITS = 1e-3
_LINEAR_ALGEBRA = re.compile(r"\\|\b(det|inv|pinv|eig|svd|roots|polyfit|chol|lu|qr|expm|cond|i?fft)\b")


class Probes:
    """The runs that measure one reference. A probe under which it never ends is not used again."""

    def __init__(
        self, session: Session, function: MFunction, outputs: int, timeout: float, shakes: bool = True
    ):
        self._session, self._function, self._outputs, self.timeout = session, function, outputs, timeout
        self._shaken: MFunction | None = None
        self._stopped: set[str] = set() if shakes else {"shake"}
        # Whole numbers are mostly counts and indices, which cannot be moved.
        self.moves_wholes = any(_LINEAR_ALGEBRA.search(text) for text in function.program.files.values())

    def shake(self, cases: list[Arguments], shake: int) -> list[Outcome]:
        if self._shaken is None:
            files = self._function.program.files
            self._shaken = self._function.edited({name: shake_octave(text) for name, text in files.items()})
        return self._run("shake", self._shaken, [tuple(map(_shaken_handle, case)) for case in cases], shake)

    def move(self, cases: list[Arguments], wholes: bool) -> list[Outcome]:
        return self._run(f"move {wholes}", self._function, cases, 0)

    def _run(self, probe: str, function: MFunction, cases: list[Arguments], shake: int) -> list[Outcome]:
        if probe not in self._stopped:
            try:
                return self._session.call(function, cases, self._outputs, self.timeout, shake=shake)
            except Stopped:
                self._stopped.add(probe)
        return []


class Noise:
    """Raises the tolerances of one key. `blurred` says, for each case that has no digits left, why."""

    def __init__(self, key: Key, probes: Probes):
        self._key, self._probes = key, probes
        self._stage = [0] * len(key)
        self._loud: set[int] = set()
        self._first: dict[int, Array] = {}
        self.blurred: dict[int, str] = {}

    def widen(self, numbers: Sequence[int]) -> bool:
        waiting = {number: self._stage[number] for number in numbers if self._stage[number] < len(STAGES)}
        if not waiting:
            return False
        stage = min(waiting.values())
        chosen = [number for number, reached in waiting.items() if reached == stage]
        for number in chosen:
            self._stage[number] += 1
        if stage == len(STAGES) - 1:
            chosen = [number for number in chosen if number in self._loud]
        with np.errstate(all="ignore"):
            for shake in STAGES[stage]:
                self._shake(chosen, shake)
            if stage == 1:
                self._move(chosen, wholes=False)
            if stage == 1 and self._probes.moves_wholes:
                self._move(chosen, wholes=True)
        return True

    def _shake(self, numbers: list[int], shake: int) -> None:
        key = self._key
        outcomes = self._probes.shake([key.cases[number].arguments for number in numbers], shake)
        for number, outcome in zip(numbers, outcomes, strict=False):
            if outcome.error:
                continue
            expected, got = key.numbers[number], key.lined_up(number, outcome)
            if got is None:
                self._raise(number, np.full(expected.shape, np.inf))
                continue
            spread = np.abs(got - expected)
            if not np.isfinite(spread).all():
                spread[(got == expected) | (np.isnan(got) & np.isnan(expected))] = 0
                spread[np.isnan(spread)] = np.inf
                spoiled = ~np.isfinite(expected)
                if spoiled.any() and (outcome.saturated or spread[spoiled].any()):
                    spread[np.isin(key.owner[number], key.owner[number][spoiled])] = np.inf
                    self.blurred[number] = "the reference saturates to NaN or Inf"
            self._raise(number, SHAKE_MARGIN * spread)

    def _move(self, numbers: list[int], wholes: bool) -> None:
        key = self._key
        forms = key.signature.forms
        movable = [form.whole == wholes and not (wholes and form.shape == "scalar") for form in forms]
        if not any(movable):
            return
        # Eigenvectors of a zero matrix are arbitrary, and only moving its zeros shows that.
        zeros = bool(key.rules.signless)
        cases = [
            moved(key.cases[number].arguments, movable, run, zeros)
            for number in numbers
            for run in range(MOVES)
        ]
        outcomes = self._probes.move(cases, wholes)
        for place, number in enumerate(numbers):
            rows = [
                key.lined_up(number, outcome) for outcome in outcomes[place * MOVES : (place + 1) * MOVES]
            ]
            if lined_up := [row for row in rows if row is not None]:
                self._raise(number, MOVE_MARGIN * self._spread(number, np.array(lined_up)))

    def _spread(self, number: int, rows: Array) -> Array:
        scale = self._key.scale[number]
        change = np.nan_to_num(np.abs(rows - self._key.numbers[number]), nan=0, posinf=0)
        large = change > SMALL * scale
        if signless := self._key.rules.signless:  # which of two equal eigenvalues comes first is no tie rule
            large &= ~np.isin(self._key.signature.outputs, signless)[self._key.owner[number]]
        if large.any():
            gaps = np.diff(np.sort(rows.real + rows.imag * np.pi, axis=0), axis=0)
            scattered = (gaps > 1e-3 * SMALL * scale).all(axis=0) & (len(rows) > MOVES // 2)
            change[large & ~scattered] = 0
        return change.max(axis=0)

    def _raise(self, number: int, noise: Array) -> None:
        key = self._key
        if (noise * 100 > self._first.setdefault(number, key.tolerance[number])).any():
            self._loud.add(number)
            key.tolerance[number] = np.maximum(key.tolerance[number], noise)
            if (noise > NO_DIGITS * key.scale[number]).any():
                self.blurred.setdefault(number, "rounding leaves the reference too few digits")


def moved(arguments: Arguments, movable: list[bool], run: int, zeros: bool) -> Arguments:
    def move(value: Value, position: int) -> Value:
        if isinstance(value, dict):
            return {name: move(field, position + k) for k, (name, field) in enumerate(value.items())}
        if not isinstance(value, np.ndarray) or value.dtype.char not in "dD":
            return value
        shift = _shifts(run, position)(value.shape)
        if value.ndim == 2 and len(value) == value.shape[1] > 1 and np.array_equal(value, value.T.conj()):
            shift = (shift + shift.T) / 2
        return value + shift * (value + zeros * (value == 0))

    return tuple(move(value, at) if movable[at] else value for at, value in enumerate(arguments))


@cache
def _shifts(run: int, position: int) -> Callable[[tuple[int, ...]], Array]:
    """Fixed random moves, so that a case's tolerance does not depend on which others are measured with it."""
    table = np.random.default_rng([run, position]).uniform(-MOVE, MOVE, 4099)
    return lambda shape: np.resize(table[: np.prod(shape, dtype=int)], shape)


def _shaken_handle(value: Value) -> Value:
    """The arithmetic inside a handle is rounded too."""
    return Handle(_shaken_source(value.source), value.captured) if isinstance(value, Handle) else value


_shaken_source = cache(shake_octave)
