"""From one set of sizes that runs to all of them: which lengths are tied, which are free, which are fixed.

Lengths are tied if they can grow only together. Both directions are tried, since a loop over one array does
not notice that another is too long.
"""

import pickle
from dataclasses import dataclass, field
from itertools import combinations

from octave_compat.inputs.inference.hints import axis_name
from octave_compat.inputs.inference.priors import SIZE_NAME
from octave_compat.inputs.inference.probing import Kinds, Probe, Sizes, is_finite

_STEP = 2
_PASSED = 6  # the default sizes go well past a length up to this
_ALL_SUBSETS = 12


@dataclass
class Group:
    """Axes whose lengths differ by constants."""

    axes: list[str]
    at_most: list[str] = field(default_factory=list)  # counts that may be anything up to the others
    at_least: list[str] = field(default_factory=list)  # axes that may be any longer than the others
    slack: int = 0  # how much shorter than in the first working sizes it can be
    may_be_empty: bool = False
    longest: int = 0  # how long it must get to pass a length that the source names


class Relations:
    """An axis in no group has a fixed length, which is in `sizes`."""

    def __init__(self, probe: Probe, kinds: Kinds, sizes: Sizes):
        self.sizes = dict(sizes)
        self._probe = probe
        self._kinds = kinds
        self._growing = self._find_growing()
        self._movable = frozenset().union(*self._growing)
        free = [subset for subset in self._growing if self._grows(self._movable - subset)]
        tied = dict.fromkeys(
            self._movable.intersection(*(s for s in free if axis in s)) for axis in self._ordered
        )
        self.groups = [Group([axis for axis in sizes if axis in subset]) for subset in tied]
        for group in self.groups:
            self._loosen(group)
        self._tighten()
        self._find_slack()
        for group in self.groups:
            self._find_extremes(group)

    @property
    def _ordered(self) -> list[str]:
        return [axis for axis in self.sizes if axis in self._movable]

    def is_count(self, axis: str) -> bool:
        return self._kinds[self._probe.names.index(owner(axis))].form == "scalar"

    def moved(self, axes: list[str] | frozenset[str], by: int, start: Sizes | None = None) -> Sizes:
        return {axis: max(0, n + by * (axis in axes)) for axis, n in (start or self.sizes).items()}

    def spread(self) -> Sizes:
        """Working sizes in which each group has lengths of its own."""
        sizes = self.sizes
        for number, group in enumerate(self.groups):
            sizes = self.moved(group.axes + group.at_most + group.at_least, _STEP * number, sizes)
        return sizes

    def _find_growing(self) -> list[frozenset[str]]:
        """Every set of axes that can grow together. A union of such sets is taken on trust."""
        axes = list(self.sizes)
        counts = range(1, len(axes) + 1) if len(axes) <= _ALL_SUBSETS else [1, 2, 3, len(axes)]
        growing: list[frozenset[str]] = []
        atoms: list[frozenset[str]] = []
        for count in counts:
            unknown: list[frozenset[str]] = []
            for subset in map(frozenset, combinations(axes, count)):
                (growing if _is_union(subset, atoms) else unknown).append(subset)
            results = self._probe.works(self._kinds, [self.moved(subset, _STEP) for subset in unknown])
            found = [subset for subset, works in zip(unknown, results, strict=True) if works]
            atoms += found
            growing += found
        self._atoms = atoms
        return growing

    def _grows(self, axes: frozenset[str]) -> bool:
        return _is_union(axes, self._atoms)

    def _loosen(self, group: Group) -> None:
        """Find the ties that are only inequalities, as in X * U(:, 1:K)."""
        for axis in reversed(list(group.axes)):
            others = [other for other in group.axes if other != axis]
            if others and self._may_be_less(axis, others):
                group.axes.remove(axis)
                group.at_most.append(axis)
        for axis in list(group.axes):
            others = [other for other in group.axes if other != axis]
            if others and self._may_be_more(axis, others):
                group.axes.remove(axis)
                group.at_least.append(axis)

    def _may_be_less(self, axis: str, others: list[str]) -> bool:
        if not self.is_count(axis) or not self._grows(frozenset(others)):
            return False
        bounds_labels = any(hints.bound == owner(axis) for hints in self._probe.hints.values())
        return bounds_labels or all(map(self.is_count, others)) or not SIZE_NAME.fullmatch(owner(axis))

    def _may_be_more(self, axis: str, others: list[str]) -> bool:
        if self.is_count(axis) or not self._grows(frozenset({axis})):
            return False
        is_sliced = int(axis[-1]) in self._probe.hints[owner(axis)].prefix_axes
        return is_sliced or (owner(axis) in map(owner, others) and self._is_read(axis))

    def _is_read(self, axis: str) -> bool:
        """Whether the entries that an axis gains by growing alone make a difference."""
        position = self._probe.names.index(owner(axis))
        arguments = self._probe.arguments(self._kinds, self.moved([axis], _STEP))
        changed = arguments[position].copy()
        changed.swapaxes(0, int(axis[-1]))[-1] /= 2
        before, after = self._probe.run(
            [arguments, (*arguments[:position], changed, *arguments[position + 1 :])]
        )
        return pickle.dumps(before) != pickle.dumps(after)

    def _tighten(self) -> None:
        """After `X = [ones(m,1) X]`, a loop over the weights runs though X is a column too wide."""
        for axis in (axis for group in self.groups if len(group.axes) > 1 for axis in group.axes):
            is_suspect = "extended" in self._probe.hints[owner(axis)].tags and self._grows(frozenset({axis}))
            if is_suspect and self._probe.works(self._kinds, [self.moved([axis], -1)])[0]:
                self.sizes[axis] -= 1

    def _find_slack(self) -> None:
        start = self.spread()
        for group in list(self.groups):
            axes = group.axes + group.at_most + group.at_least
            shortest = min(self.sizes[axis] for axis in group.axes)
            lowered = start | {axis: self.sizes[axis] for axis in axes}
            slacks = [slack for slack in range(shortest - 1, 0, -1) if slack < 4 or shortest - slack < 4]
            trials = [self.moved(axes, -slack, lowered) for slack in [*slacks, 0]]
            outcomes = self._probe.run([self._probe.arguments(self._kinds, sizes) for sizes in trials])
            for slack, outcome in zip(slacks, outcomes, strict=False):
                if is_finite(outcome) or not (outcome.error or is_finite(outcomes[-1])):
                    group.slack = slack
                    break
            if self._is_spelt_out(group, shortest - group.slack):
                self.sizes = self.moved(axes, -group.slack)
                self.groups.remove(group)

    def _find_extremes(self, group: Group) -> None:
        """Reach the branches that the source has for empty arrays and for long ones, if they run."""
        axes = group.axes + group.at_most + group.at_least
        shortest = min(self.sizes[axis] for axis in group.axes)
        arrays = [(axis, self._probe.hints[owner(axis)]) for axis in group.axes if not self.is_count(axis)]

        def runs(length: int) -> bool:
            sizes = self.moved(axes, length - shortest)
            return is_finite(self._probe.run([self._probe.arguments(self._kinds, sizes)])[0])

        # An empty argument that is replaced stands for one left out, which a port may well spell None.
        is_tested = any(
            hints.tags & {"empty", "defaulted"} == {"empty"}
            and (axis.endswith("0") or axis_name(owner(axis), 0) not in self.sizes)
            for axis, hints in arrays
        )
        group.may_be_empty = is_tested and shortest - group.slack == 1 and runs(0)
        extent = max((hints.extents.get(int(axis[-1]), 0) for axis, hints in arrays), default=0)
        if extent > max(_PASSED, shortest - group.slack) and runs(longest := int(1.5 * extent) + 2):
            group.longest = longest

    def _is_spelt_out(self, group: Group, length: int) -> bool:
        """Whether the source names each element, as a cross product does, and would ignore any more."""
        named = [self._probe.hints[owner(axis)] for axis in group.axes]
        return length > 1 and all(
            hints.subscripts >= set(range(1, length + 1)) and not hints.is_read_whole(int(axis[-1]))
            for axis, hints in zip(group.axes, named, strict=True)
        )


def owner(axis: str) -> str:
    """The parameter that an axis belongs to."""
    return axis.removesuffix(axis_name("", int(axis[-1])))


def _is_union(subset: frozenset[str], atoms: list[frozenset[str]]) -> bool:
    return subset == frozenset().union(*(atom for atom in atoms if atom <= subset))
