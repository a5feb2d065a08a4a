"""Name the cause of a port's failures, but only where a test confirms it."""

import re
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from octave_compat import wire
from octave_compat.values import Array, Outcome, Raised, Stopped, Value
from octave_compat.verification.display import number
from octave_compat.verification.key import Failure, Key
from octave_compat.verification.port import unreadable_cause
from octave_compat.verification.repair import CAUSES, Site, repaired
from octave_compat.verification.runners import PythonRunner, Runner
from octave_compat.verification.verdict import Cause

SAMPLE = 8  # failures on which an explanation is tried
SITES = 12  # single places tried for one kind of repair
_OWN_WORDS = {"global", "import", "prompt", "exit", "error"}


def diagnose(key: Key, runner: Runner, failures: list[Failure]) -> Cause | None:
    """`failures` are all of one kind."""
    first = failures[0]
    if first.kind == "changed":
        assert first.outcome.changed
        name = key.signature.parameters[first.outcome.changed[0]]
        return Cause(
            "alias",
            f"The port changes its argument {name}. A NumPy slice or `b = a` is no copy: use .copy().",
        )
    if first.outcome.error:
        cause = _error(runner, first.outcome.error, first.kind)
        is_index_error = first.outcome.error.identifier == "IndexError"
        return (is_index_error and _by_repair(key, runner, failures, ["index-base"])) or cause
    sample = failures[:: max(1, len(failures) // SAMPLE)][:SAMPLE]
    with np.errstate(all="ignore"):
        outputs = _Outputs(key, sample)
        return (
            outputs.plain_cause() or _by_repair(key, runner, failures, list(CAUSES)) or outputs.last_resort()
        )


def _error(runner: Runner, error: Raised, kind: str) -> Cause:
    if kind == "stopped":
        hint = " Look for a loop that never ends." if error.identifier in ("timeout", "flood") else ""
        return Cause(error.identifier, f"The port {error.message}.{hint}")
    if isinstance(runner, PythonRunner) and (named := re.search(r"name '(\w+)'", error.message)):
        for script in runner.scripts.values():
            if any(broken.name == named[1] for broken in script.unreadable):
                return unreadable_cause(script, named[1])
    identifier = error.identifier.removeprefix("octave_compat:")
    if identifier in ("nothing", "NotImplementedError"):
        cause = Cause("template", "The port returns nothing. It looks like a template that is not filled in.")
    elif identifier.startswith("outputs:"):
        cause = Cause("outputs", f"The port {error.message}, and no function for that was found beside it.")
    elif identifier == "parse":
        cause = Cause("syntax", f"The port has a {error.message}.")
    elif identifier in _OWN_WORDS or identifier != error.identifier:
        cause = Cause(
            {"input": "prompt", "keyboard": "prompt", "quit": "exit"}.get(identifier, identifier),
            f"The port {error.message}.",
        )
    else:
        cause = Cause("error", f"The port raises an error: {error.message}")
    return _located(cause, runner, error.file, error.line)


def _located(cause: Cause, runner: Runner, file: str, line: int) -> Cause:
    if not (file and line):
        return cause
    shown_file, shown_line = runner.place(file, line)
    return cause._replace(file=shown_file, line=shown_line, source=_line(runner.texts.get(file, ""), line))


def _line(text: str, line: int) -> str:
    return "".join(text.split("\n")[line - 1 : line]).strip()[:200]


def _by_repair(key: Key, runner: Runner, failures: list[Failure], kinds: list[str]) -> Cause | None:
    sites = list(runner.sites())
    failing = [failure.case for failure in failures]
    # The repair must mend these failures and break no other case. Edge cases may have a second fault.
    at_edge = bool(key.cases[failing[0]].edge)
    every = [number for number, case in enumerate(key.cases) if at_edge or not case.edge]
    try:
        for kind in kinds:
            for chosen in _groups([site for site in sites if site.kind == kind]):
                if _mends(key, runner, chosen, failing[:3]) and _mends(key, runner, chosen, every):
                    for site in chosen[:SITES] if len(chosen) > 1 else ():
                        rest = [other for other in chosen if other is not site]
                        chosen = rest if rest and _mends(key, runner, rest, failing[:SAMPLE]) else chosen
                    site = chosen[0]
                    same_line = [
                        other for other in chosen if (other.file, other.line) == (site.file, site.line)
                    ]
                    fix = _line(repaired(runner.texts, same_line)[site.file], site.line) if site.shown else ""
                    return _located(Cause(kind, CAUSES[kind], fix=fix), runner, site.file, site.line)
    except Stopped:  # a repair made a loop endless, and further tries could each take as long
        pass
    return None


def _groups(sites: list[Site]) -> Iterator[list[Site]]:
    """Each variant at all of its places, then single places."""
    groups = [
        [site for site in sites if site.variant == variant]
        for variant in dict.fromkeys(site.variant for site in sites)
    ]
    yield from groups
    yield from [[site] for group in groups if len(group) > 1 for site in group][:SITES]


def _mends(key: Key, runner: Runner, sites: list[Site], numbers: list[int]) -> bool:
    outcomes = runner.edited(repaired(runner.texts, sites)).run(
        [key.cases[number].arguments for number in numbers]
    )
    return not any(outcome.error for outcome in outcomes[:1]) and not key.failures(numbers, outcomes)


class _Outputs:
    """Explanations that can be tested on the wrong outputs alone."""

    def __init__(self, key: Key, failures: list[Failure]):
        self._key, self._failures = key, failures
        self._numbers = [failure.case for failure in failures]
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
        if self._mended_by(lambda got, want, _: got + float(not (want % 1).any())) and self._varies():
            return Cause(
                "index-base",
                f"{names} is 1 too small everywhere: it counts from 0, and MATLAB counts from 1.",
            )
        return self._intercept()

    def last_resort(self) -> Cause | None:
        names = self._names
        for orders in ("CF", "FC"):
            if self._mended_by(
                lambda got, want, _: got.ravel(orders[0]).reshape(want.shape, order=orders[1])
            ):  # noqa: B023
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

    def _varies(self) -> bool:
        return len({wire.encode(failure.outcome.values) for failure in self._failures}) > 1

    def _is_template(self) -> bool:
        values = [value for failure in self._failures for value in failure.outcome.values]
        is_zero = all(
            isinstance(value, np.ndarray) and value.dtype.kind in "fb" and not value.any() for value in values
        )
        cases = [self._key.cases[number] for number in self._numbers]
        return is_zero and len(cases) == SAMPLE and not any(case.edge for case in cases)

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


def _constant(values: Array) -> float:
    """The one real value that all of them have, or 0."""
    same = (
        values.size and np.isfinite(values).all() and np.allclose(values, values[0].real, rtol=1e-4, atol=0)
    )
    return float(np.median(values.real)) if same else 0.0
