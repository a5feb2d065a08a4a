"""What a function takes and gives, and the user's own rules for comparing it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from octave_compat.errors import InputError
from octave_compat.values import Value


@dataclass(frozen=True)
class Rules:
    """Where the user knows better. `up_to_sign` is `True`, or names the outputs whose columns may be negated."""

    rtol: float | None = None
    atol: float | None = None
    up_to_sign: bool | Sequence[str] = False

    def __post_init__(self) -> None:
        for name, value in (("rtol", self.rtol), ("atol", self.atol)):
            if value is not None and not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise InputError(f"{name} is {value!r}. Give a finite number, 0 or more, such as 1e-6.")
        if not isinstance(self.up_to_sign, bool):
            names = self.up_to_sign.split(",") if isinstance(self.up_to_sign, str) else self.up_to_sign
            object.__setattr__(self, "up_to_sign", tuple(name.strip() for name in names))

    @property
    def signless(self) -> tuple[str, ...]:
        return () if isinstance(self.up_to_sign, bool) else tuple(self.up_to_sign)

    def describe(self) -> list[str]:
        stated = [
            f"{name} {value:g}"
            for name, value in (("rtol", self.rtol), ("atol", self.atol))
            if value is not None
        ]
        signs = [f"{', '.join(self.signless)} up to the sign of each column"] if self.signless else []
        return stated + signs


@dataclass(frozen=True)
class Form:
    """What one argument is in every case. `parts` has a struct's fields, or a cell's items under ""."""

    shape: Literal["scalar", "column", "row", "any"] = "any"
    whole: bool = False
    parts: dict[str, "Form"] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Sequence[Value]) -> "Form":
        if values and all(isinstance(value, dict) for value in values):
            names = dict.fromkeys(name for value in values for name in value)
            return cls(
                parts={name: cls.of([value[name] for value in values if name in value]) for name in names}
            )
        arrays = [value for value in values if isinstance(value, np.ndarray) and value.dtype.kind != "U"]
        if not arrays:
            return cls()
        shapes = {array.shape for array in arrays} - {(0, 0)}
        one_row, one_column = (
            all(len(shape) == 2 and shape[axis] == 1 for shape in shapes) for axis in (0, 1)
        )
        shape: Any = ("any", "column", "row", "scalar")[2 * one_row + one_column]
        if any(array.dtype == object for array in arrays):
            items = [item for array in arrays if array.dtype == object for item in array.flat]
            return cls("row" if shape == "scalar" else shape, parts={"": cls.of(items)})
        numbers = np.concatenate([array.ravel() for array in arrays])
        whole = numbers.dtype.kind == "f" and bool(
            np.all((numbers == np.rint(numbers)) & (abs(numbers) < 2**53))
        )
        return cls(shape, whole)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Form":
        return cls(
            data["shape"], data["whole"], {name: cls.from_json(part) for name, part in data["parts"].items()}
        )

    @property
    def has_vector(self) -> bool:
        return self.shape in ("column", "row") or any(part.has_vector for part in self.parts.values())


@dataclass(frozen=True)
class Signature:
    """`parameters` are those that the cases fill, and `forms` has one for each.

    Where handles among the arguments call the reference's `neighbours`, that has the Python of both, by name.
    """

    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    forms: tuple[Form, ...] = ()
    neighbours: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Signature":
        forms = tuple(map(Form.from_json, data["forms"]))
        names = tuple(data["parameters"]), tuple(data["outputs"])
        return cls(data["name"], *names, forms, data["neighbours"])

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"
