"""Chooses each parameter's range: the widest on which the reference neither raises nor turns complex."""

import math
import re
from typing import NamedTuple

import numpy as np

from octave_compat.errors import InputError
from octave_compat.inputs import numbers
from octave_compat.inputs.drawing import Drawing
from octave_compat.inputs.edges import Edge
from octave_compat.inputs.inference.draft import Draft
from octave_compat.inputs.inference.hints import axis_name
from octave_compat.inputs.inference.priors import Kind
from octave_compat.inputs.inference.probing import Probe, harmless, is_finite, numbers_in
from octave_compat.inputs.inference.relations import owner
from octave_compat.inputs.parsing import parse_declaration
from octave_compat.values import Arguments, Outcome, Value

_ORDINARY = [Edge()] * 8
_EXTREME = [Edge("large", numbers.large)] * 6 + [Edge("ends", numbers.ends)] * 6

_NARROWER = [" in [0,10]", " in [0.1,10]", " in [-1,1]", " in [0,1]", " in [0.01,0.99]", " in [1,10]"]
_SYMMETRIC = "; @1 = (@0 + @0') / 2"
_DEFINITE = " in [-2,2]; @1 = @0*@0' + eye(rows(@0))"
_RISING = " in [0.1,2]; @1 = cumsum(@0)"
_COMPLEX = "; @2@shape; @1 = complex(@0, @2)"
# Only edges hold an exact -1, so ordinary cases stay finite. Each column keeps a number.
_GAPS = "; @1 = merge(@0 == -1 & any(@0 ~= -1), {}, @0)"
_GAP = "; @1 = merge(@0 == -1, {}, @0)"
_MODERATE = 1e6
_MODERATE_COUNT = 100

# Scalars that mean nothing outside a range, though the reference runs there.
_USUAL_RANGES = [
    (r"lambda_?|lam|reg\w*", " in [0,10]"),
    (r"sigma\w*|temperature|bandwidth|radius", " in [0.1,10]"),
    (r"tol\w*", " in [1e-8,1e-3]"),
    (r"lr|learning_?rate|step_?size|dt", " in [0.001,0.1]"),
]


class Trial(NamedTuple):
    """How the reference fared on some cases of a declaration."""

    working: float  # the share of the ordinary cases that ran
    raises: bool
    is_complex: bool
    is_finite: bool


class Domains:
    def __init__(self, probe: Probe, draft: Draft):
        self._probe = probe
        self._draft = draft
        self._kinds = tuple(draft.kinds.values())
        self._sizes = draft.relations.sizes
        self._base = probe.arguments(self._kinds, self._sizes)

    def settle(self) -> float:
        """Fill in the draft's domains, and return the share of its ordinary cases that run."""
        working = self._settle_ranges()
        for name in self._draft.kinds:
            if unusual := self._unusual(name):
                trial = self._try(self._draft.text(**{name: unusual}))
                if trial.working >= working and self._takes_gaps(name):
                    self._draft.domains[name] = unusual
        return working

    def _unusual(self, name: str) -> str:
        """A domain with the complex values, NaN or Inf that the source asks about, or nothing."""
        kind, domain, tags = self._draft.kinds[name], self._draft.domains[name], self._probe.hints[name].tags
        if kind.values or kind.whole or not re.fullmatch(r"( in \[-[^;]*)?", domain):
            return ""
        if "complex" in tags:
            return domain + _COMPLEX
        gap = self._gap(name)
        return gap and domain + (_GAP if kind.form == "scalar" else _GAPS).format(gap)

    def _gap(self, name: str) -> str:
        return next((gap for gap in ("NaN", "Inf") if gap in self._probe.hints[name].tags), "")

    def _takes_gaps(self, name: str) -> bool:
        """False if the source looks for NaN or Inf only to refuse it."""
        if not (gap := self._gap(name)):
            return True
        value = self._base[self._probe.names.index(name)].copy()
        value.flat[0] = float(gap)
        return not self._probe.run([self._with(name, value)])[0].error

    def _settle_ranges(self) -> float:
        draft = self._draft
        ladders = {name: self._ladder(name, kind) for name, kind in draft.kinds.items()}
        draft.domains |= {name: ladder[0] for name, ladder in ladders.items() if ladder}
        wide = self._try(draft.text())
        ladders = {name: ladder for name, ladder in ladders.items() if len(ladder) > 1}
        if not ladders or not (wide.raises or wide.is_complex):
            return wide.working
        known = wide if len(ladders) == 1 else None  # no need to wait for the same hang twice
        narrowed = {name: self._climb(name, ladder, known) for name, ladder in ladders.items()}
        if draft.text(**narrowed) == draft.text():
            return wide.working
        narrow = self._try(draft.text(**narrowed))
        # Narrowing that cures nothing would only hide faults: a quadratic's roots are meant to be complex.
        if (narrow.raises, narrow.is_complex, -narrow.working) < (
            wide.raises,
            wide.is_complex,
            -wide.working,
        ):
            draft.domains |= narrowed
            return narrow.working
        return wide.working

    def _ladder(self, name: str, kind: Kind) -> list[str]:
        """The domains to try, the widest first. Nothing, if it is settled already."""
        labels = self._probe.labels[name]
        if kind.values:
            return [f" = {kind.values[0]}" if kind.form == "handle" else self._choice(name, kind.values)]
        if kind.form == "scalar" and kind.whole:
            return self._counts(name)
        if kind.form != "scalar" and labels:
            return [_set_of(labels)]
        if kind.whole and "whole" not in self._probe.hints[name].tags:
            return [f" in 1:{self._largest_index(name)}"]
        if kind.whole:
            high = self._reach(name, 20, _MODERATE) or 20
            return [f" in {low}:{high}" for low in (-high, 0, 1)]
        shape = self._draft.shape(name)
        widest = self._widest(name, kind)
        reach = widest.startswith(" in [-") and self._reach(name, 10, _MODERATE)
        ladder = [widest, *(f" in [{low},{reach}]" for low in (0, 0.1) if reach), *_NARROWER]
        if not shape or shape[0] != shape[1] or shape[0] == "1":
            return ladder + [_RISING] * ("1" in shape) + [" in 1:8"]
        # Narrow ranges make the eigenvalues of a few small matrices real by luck, so structure comes first.
        return (
            [_DEFINITE] if "chol" in self._probe.called else [ladder[0], _SYMMETRIC, _DEFINITE, *ladder[1:]]
        )

    def _widest(self, name: str, kind: Kind) -> str:
        is_iterative = (
            any(k.form == "scalar" and k.whole for k in self._kinds) or "while" in self._probe.called
        )
        usual = _USUAL_RANGES + [(r"alpha|eta", " in [0.001,0.1]")] * is_iterative
        matches = [domain for pattern, domain in usual if re.fullmatch(pattern, name, re.IGNORECASE)]
        if matches and kind.form == "scalar" and not self._reach(name, 10, 0):
            return matches[0]
        reach = self._reach(name, 10, _MODERATE)
        return f" in [-{reach},{reach}]" if reach else ""

    def _reach(self, name: str, default: float, moderate: float) -> int:
        """A round number beyond its thresholds and its constants up to `moderate`, or 0 if `default` is."""
        hints = self._probe.hints[name]
        met = [abs(value) for value in hints.constants if abs(value) <= moderate]
        largest = max([0, *met, *(abs(value) for value in hints.thresholds if abs(value) < 1e9)])
        if largest < default:
            return 0
        unit = 10 ** math.floor(math.log10(largest))
        return int(math.ceil(1.25 * largest / unit) * unit)

    def _with(self, name: str, value: Value, base: Arguments | None = None) -> Arguments:
        return tuple(
            value if other == name else old
            for other, old in zip(self._probe.names, base or self._base, strict=True)
        )

    def _choice(self, name: str, values: tuple[Value, ...]) -> str:
        outcomes = self._probe.run([self._with(name, value) for value in values])
        working = [value for value, outcome in zip(values, outcomes, strict=True) if not outcome.error]
        return _set_of(tuple(working) or values[:1])

    def _counts(self, name: str) -> list[str]:
        """A whole scalar that is tied to no size may be larger than sizes are, and perhaps 0."""
        axis = axis_name(name, 0)
        if axis not in self._sizes:
            high = self._reach(name, 40, _MODERATE) or 40
            return [*(f" in {low}:{high}" for low in (-high, 0, 1)), " in 1:8"]
        group = next((group for group in self._draft.relations.groups if group.axes == [axis]), None)
        others = self._draft.text(**{name: ""})
        is_labels_end = any(k.whole and k.form != "scalar" for k in self._kinds)
        if not group or group.at_most or is_labels_end or len(re.findall(rf"\b{name}\b", others)) > 1:
            return []
        least = self._sizes[axis] - group.slack
        if least == 1:
            outcome = self._probe.run([self._with(name, 0)])[0]
            least -= is_finite(outcome) and all(value.size for value in numbers_in(outcome))
        usual = self._lone_count_end() if len(self._kinds) == 1 else 8
        moderate = 0 if "recursion" in self._probe.called else _MODERATE_COUNT
        high = max(self._reach(name, 8, 0) or usual, self._reach(name, 8, moderate))
        return [f" in {least}:{end:.0f}" for end in dict.fromkeys([max(high, least + 4), least + 4])]

    def _lone_count_end(self) -> int:
        """A function of one count has few cases, so go as far as it stays quick and exact."""
        if self._probe.called & {"recursion", "^", ".^"}:
            return 12
        outcome = self._probe.run([(12,)])[0]
        is_modest = all(value.size < 200 and (np.abs(value) < 1e4).all() for value in numbers_in(outcome))
        return 50 if is_modest and not outcome.error else 12

    def _largest_index(self, name: str) -> str:
        """The size that bounds an array of indices or labels."""
        draft, position = self._draft, self._probe.names.index(name)
        sizes = draft.relations.spread()
        base = self._probe.arguments(self._kinds, sizes)
        lengths = sorted({*sizes.values(), max(sizes.values()) + 3})
        values = sorted({*lengths, *(length + 1 for length in lengths)})
        outcomes = self._probe.run([self._with(name, np.full_like(base[position], v), base) for v in values])
        works = {value: not outcome.error for value, outcome in zip(values, outcomes, strict=True)}
        for axis, length in sizes.items():
            if works[length] and not works[length + 1]:
                return draft.lengths[axis]
        counts = [owner(axis) for axis in sizes if draft.relations.is_count(axis)]
        bound = self._probe.hints[name].bound
        if bound in counts or len(counts) == 1:
            return bound if bound in counts else counts[0]
        return "8" if all(works.values()) else str(max([2, *(v for v in values if works[v])]))

    def _climb(self, name: str, ladder: list[str], first: Trial | None) -> str:
        """The first of the domains that fares best, with the other real arguments harmless."""
        best = (True, True), ladder[0]
        for domain in ladder:
            trial = first or self._try(self._draft.text(**{name: domain}), only=name)
            first = None
            # Where 0 is the end that matters, log(0) is a reason to stay clear of it.
            if domain.startswith(" in [0,") and domain != ladder[0] and not trial.is_finite:
                continue
            faults = (trial.raises, trial.is_complex)
            if faults < best[0]:
                best = faults, domain
            if not any(faults):
                break
        return best[1]

    def _try(self, text: str, only: str = "") -> Trial:
        probe = self._probe
        try:
            declaration = parse_declaration(text, probe.function.parameters)
            rng = np.random.default_rng(0)
            special = numbers.special_values([])
            cases = Drawing(declaration, probe.session, rng, _ORDINARY + _EXTREME, special).cases()
        except InputError:
            cases = []
        calls = [self._harmless(case.arguments, only) if only else case.arguments for case in cases]
        outcomes = probe.run(calls, together=True)
        labelled = list(zip((case.edge for case in cases), outcomes, strict=True))
        return Trial(
            working=sum(not (edge or outcome.error) for edge, outcome in labelled) / len(_ORDINARY),
            raises=not cases or any(outcome.error and edge != "ends" for edge, outcome in labelled),
            is_complex=any(map(_is_complex, outcomes)),
            is_finite=all(map(is_finite, outcomes)),
        )

    def _harmless(self, arguments: Arguments, only: str) -> Arguments:
        calm = list(arguments)
        for position, (name, kind) in enumerate(list(self._draft.kinds.items())[: len(arguments)]):
            if name == only or kind.values:
                continue
            if not kind.whole and not self._probe.labels[name]:
                calm[position] = harmless(position, arguments[position].shape)
            elif "whole" in self._probe.hints[name].tags:
                calm[position] = np.abs(arguments[position]) + 1
        return tuple(calm)


def _is_complex(outcome: Outcome) -> bool:
    return any(value.dtype.kind == "c" for value in numbers_in(outcome))


def _set_of(values: tuple[Value, ...]) -> str:
    texts = [
        "'" + value.replace("'", "''") + "'" if isinstance(value, str) else f"{value:.15g}"
        for value in values
    ]
    return f" in {{{','.join(texts)}}}"
