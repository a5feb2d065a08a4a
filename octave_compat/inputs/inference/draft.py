"""A declaration in the making: its sizes are settled, and its domains can still be changed."""

import re
from itertools import chain, count

from octave_compat.inputs.inference.hints import axis_name
from octave_compat.inputs.inference.priors import AXES
from octave_compat.inputs.inference.probing import Kinds, Probe
from octave_compat.inputs.inference.relations import Group, Relations, owner

_LARGEST = 8


class Draft:
    """`domains` holds what follows each parameter's name and shape. `lengths` has each axis's size."""

    def __init__(self, probe: Probe, kinds: Kinds, relations: Relations):
        self.kinds = dict(zip(probe.names, kinds, strict=True))
        self.relations = relations
        self.domains = dict.fromkeys(probe.names, "")
        self.lengths = {axis: str(length) for axis, length in relations.sizes.items()}
        self._limits: list[str] = []
        # A loop that recurses, as in expanding a determinant, takes factorial time.
        self._largest = 5 if probe.called >= {"recursion", "for"} else _LARGEST
        has_matrix = any(kind.form == "matrix" for kind in kinds)
        letters = chain("mn" if has_matrix else "nm", "kpqrs", (f"n{number}" for number in count(2)))
        self._fresh = (letter for letter in letters if letter not in probe.names)
        for axis, length in relations.sizes.items():
            if relations.is_count(axis):
                self.domains[owner(axis)] = f" in {{{length}}}"
        for group in sorted(relations.groups, key=self._rank):
            self._name(group)

    def _rank(self, group: Group) -> int:
        """The rows of the first matrix are `m`, and its columns `n`."""
        axes = [
            axis_name(name, k) for name, kind in self.kinds.items() if kind.form == "matrix" for k in (0, 1)
        ]
        return min((axes.index(axis) for axis in group.axes if axis in axes), default=len(axes))

    def _name(self, group: Group) -> None:
        sizes, is_count = self.relations.sizes, self.relations.is_count
        anchor = min(group.axes, key=lambda axis: (not is_count(axis), sizes[axis]))
        name = owner(anchor) if is_count(anchor) else next(self._fresh)
        least = sizes[anchor] - group.slack
        longest = group.longest if self._largest == _LARGEST else 0
        limit = f" in {0 if group.may_be_empty else least}:{max(self._largest, least + 4, longest)}"
        if is_count(anchor):
            self.domains[name] = limit
        elif limit != f" in 1:{_LARGEST}":
            self._limits.append(name + limit)
        for axis in group.axes + group.at_most + group.at_least:
            length = _plus(name, sizes[axis] - sizes[anchor])
            if axis in group.at_least:
                length = _plus(f"{name}+{next(self._fresh)}", sizes[axis] - sizes[anchor] - 1)
            if is_count(axis) and axis != anchor:
                self.domains[owner(axis)] = f" in 1:{length}" if axis in group.at_most else f" = {length}"
            self.lengths[axis] = owner(axis) if axis in group.at_most else length

    def shape(self, name: str) -> list[str]:
        kind = self.kinds[name]
        if kind.formula:
            length = re.sub(r"\w+__\d", lambda axis: self._factor(axis.group()), kind.formula)
            return [re.sub(r"\*1\b|\b1\*", "", length), "1"]
        if not AXES.get(kind.form):
            return []
        return [self.lengths.get(axis_name(name, axis), "1") for axis in range(max(2, len(AXES[kind.form])))]

    def _factor(self, axis: str) -> str:
        length = self.lengths.get(axis, "1")
        return length if re.fullmatch(r"\w+", length) else f"({length})"

    def text(self, **changed: str) -> str:
        """The declaration, with some domains changed. A domain may compute the parameter, `@1`, from `@0`.

        It may draw a second array of the same shape, as `@2@shape`.
        """
        items = []
        for name, domain in (self.domains | changed).items():
            shape = f"({','.join(self.shape(name))})" if self.shape(name) else ""
            if "@0" in domain:
                text = f"@0@shape{domain}".replace("@shape", shape).replace("@1", name)
                items.append(text.replace("@0", f"{name}_0").replace("@2", f"{name}_1"))
            else:
                items.append(name + shape + domain)
        return "; ".join(self._limits + items)


def _plus(name: str, offset: int) -> str:
    return f"{name}{offset:+d}" if offset else name
