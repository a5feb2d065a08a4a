"""The state of translating one function, script or anonymous function."""

import keyword
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from octave_compat.translate._code import Code, copied, plus
from octave_compat.translate._sizes import Size
from octave_compat.translate._types import Kind, Layout, Type, join
from octave_compat.translate._usage import Usage

if TYPE_CHECKING:
    from octave_compat.translate._program import Routine

Types = dict[str, Type]

# What translated code itself uses.
_RESERVED = {
    "np",
    "ml",
    "copy",
    "abs",
    "bool",
    "float",
    "int",
    "len",
    "locals",
    "max",
    "min",
    "print",
    "range",
}
_RESERVED |= {
    "Exception",
    "map",
    "vars",
    "fminunc",
    "load",
    "optimget",
    "optimoptions",
    "optimset",
    "__debug__",
    "_",
}


def python_name(name: str) -> str:
    stem = name.rstrip("_") or "_"
    return f"{name}_" if keyword.iskeyword(stem) or stem in _RESERVED or stem == "__debug" else name


@dataclass
class Lessons:
    """What one pass over a function found out too late. It is translated again until there is nothing new."""

    two_dimensional: set[str] = field(default_factory=set)  # variables that cannot be held as 1-D vectors
    preset: set[str] = field(default_factory=set)  # variables that are assigned into before they exist
    unsure: set[str] = field(default_factory=set)  # outputs that some path leaves unassigned
    turning: set[str] = field(default_factory=set)  # vectors whose empty slices must be as MATLAB has them
    general: set[str] = field(default_factory=set)  # anonymous functions called on more than real scalars

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))


@dataclass
class Loop:
    """The variables at each way out of a loop's body."""

    breaks: list[Types] = field(default_factory=list)
    continues: list[Types] = field(default_factory=list)
    foot: Types | None = None


@dataclass
class Scope:
    routine: "Routine"
    usage: Usage
    types: Types
    lessons: Lessons = field(default_factory=Lessons)
    optional: tuple[str, ...] = ()  # parameters that are None when the caller leaves them out
    shifted: frozenset[str] = frozenset()  # loop counters that run from 0 in the Python
    in_bounds: tuple[tuple[Size, Size | str], ...] = ()  # sizes, and indices read within them
    slices: dict[Size, str] = field(default_factory=dict)  # lengths of slices that may be empty, and of what
    mask: str = ""  # in `y(mask) = f(x(mask))`, where the order of the elements does not matter
    copied_into: object = None  # the right side of `x(i) = y(j)`, whose orientation does not matter
    end: Code | None = None  # what `end` means here
    checks_indices: bool = False  # a bad index must raise, as it does in MATLAB
    reachable: bool = True
    loops: list[Loop] = field(default_factory=list)
    assigned: list[tuple[str, Type]] = field(default_factory=list)  # all so far, for `catch` to look back on
    returns: list[list[Type | None]] = field(default_factory=list)
    position: int = 0  # of the statement in hand

    def name(self, variable: str) -> str:
        name = "_" if variable == "_" and not self.usage.reads["_"] else python_name(variable)
        if variable in self.usage.shared:
            return (
                f"ml.shared.{name}"
                if self.usage.shared[variable] == "global"
                else f"{self.routine.python_name}.{name}"
            )
        if variable in self.usage.variables and self.routine.find(variable):
            name += "_"  # the function may be called before the variable is made
        is_unused = not (self.usage.reads[variable] or self.usage.evaluates_text or self.routine.is_script)
        is_assigned = variable in self.usage.last_write and variable not in self.routine.parameters
        return (
            f"_{name}"
            if is_unused and is_assigned and name[0] != "_" and f"_{name}" not in self.usage.variables
            else name
        )

    def temporary(self, stem: str) -> str:
        """A Python name that no variable has."""
        while stem in self.usage.variables or stem in self.types or self.routine.find(stem):
            stem += "2"
        return stem

    def read(self, variable: str) -> Code:
        known = self.types.get(variable) or Type()
        if known.layout is Layout.CONFLICT:
            self.lessons.two_dimensional.add(variable)
            known = replace(known, layout=Layout.ANY)
        code = Code(self.name(variable), replace(known, unsure=False), shares=frozenset({variable}))
        return plus(Code(code.text, plus(code, -1).type), 1) if variable in self.shifted else code

    def set(self, variable: str, known: Type) -> None:
        self.types[variable] = known
        self.assigned.append((variable, known))

    def needs_orientation(self, *operands: Code) -> None:
        """Note an operation that can tell an empty row from an empty column."""
        if all(
            code.type.is_vector and code.origin != "block" and code.type.count in self.slices
            for code in operands
        ):
            self.lessons.turning.update(self.slices[code.type.count] for code in operands)

    def changes_later(self, variable: str) -> bool:
        return self.usage.last_change.get(variable, -1) > self.position

    def snapshot(self, code: Code, *, besides: str = "") -> Code:
        """`code`, safe from assignments in place to the variables that it came from."""
        for variable in code.shares - {besides}:
            known = self.types.get(variable)
            if known and (known.is_array or known.kind is Kind.STRUCT) and self.changes_later(variable):
                return copied(code)
        return code


def join_paths(paths: list[Types | None]) -> Types | None:
    """The variables where several paths meet. A path is None if it never gets there."""
    live = [types for types in paths if types is not None]
    if not live:
        return None
    joined = dict(live[0])
    for types in live[1:]:
        for name in joined.keys() - types.keys():
            joined[name] = replace(joined[name], unsure=True)
        for name, known in types.items():
            before = joined.get(name)
            if before is not known:
                joined[name] = join(before, known) if before else replace(known, unsure=True)
    return joined
