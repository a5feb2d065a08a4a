"""The forms in which a Python port may expect Octave's values."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from octave_compat.values import Handle, Value
from octave_compat.verification.signature import Form, Signature

FLAT, KEPT, TURNED = "f", "k", "t"  # a vector as 1-D, as Octave has it, or transposed
_NUMBERS = {
    "int": "whole scalars as int",
    "float": "",
    "ints": "whole numbers as ints",
    "numpy": "NumPy scalars",
    "1x1": "scalars as 1x1 arrays",
}
_COMBINED_LIMIT = 3  # vectors whose forms are all combined; of more, one at a time may differ


class Layout(NamedTuple):
    """`vectors` has a letter for each argument. `container` is "array", "matrix" or "list"."""

    vectors: str
    numbers: str = "int"
    container: str = "array"

    def describe(self, signature: Signature) -> str:
        groups: dict[str, list[str]] = {}
        for name, form, letter in zip(signature.parameters, signature.forms, self.vectors, strict=True):
            if form.has_vector:
                is_row = (form.shape == "row") != (letter == TURNED)
                groups.setdefault("1-D" if letter == FLAT else "row" if is_row else "column", []).append(name)
        parts = [f"{kind} {', '.join(names)}" for kind, names in groups.items()]
        if self.numbers != "int" or any(form.whole and form.shape == "scalar" for form in signature.forms):
            parts.append(_NUMBERS[self.numbers])
        parts.append({"matrix": "np.matrix", "list": "lists"}.get(self.container, ""))
        return "; ".join(filter(None, parts)) or "plain arrays and floats"


def plain_layouts(forms: Sequence[Form]) -> list[Layout]:
    """The usual ones, the most usual first."""
    return [
        Layout(vectors, numbers)
        for numbers in _number_forms(forms)
        for vectors in _vectors(forms, FLAT + KEPT)
    ]


def unusual_layouts(forms: Sequence[Form]) -> list[Layout]:
    """These change what operators mean, so they could make a wrong port look right."""
    numbers = [name for name in _number_forms(forms) if name in ("int", "ints")]
    found = [
        Layout(vectors, name, "matrix")
        for name in numbers
        for vectors in _vectors(forms, KEPT + TURNED + FLAT)
    ]
    found += [Layout(vectors) for vectors in _vectors(forms, FLAT + KEPT + TURNED) if TURNED in vectors]
    found += [Layout(FLAT * len(forms), name, "list") for name in numbers]
    if any(form.shape == "scalar" for form in forms):
        found.append(Layout(KEPT * len(forms), "1x1"))
    return found


def _number_forms(forms: Sequence[Form]) -> list[str]:
    every = list(_nested(forms))
    scalars = [form for form in every if form.shape == "scalar"]
    wanted = {
        "int": True,
        "float": any(form.whole for form in scalars),
        "ints": any(form.whole and form.shape != "scalar" for form in every),
        "numpy": bool(scalars),
    }
    return [name for name, is_wanted in wanted.items() if is_wanted]


def _nested(forms: Sequence[Form]) -> Iterator[Form]:
    for form in forms:
        yield form
        yield from _nested(list(form.parts.values()))


def _vectors(forms: Sequence[Form], letters: str) -> list[str]:
    count = sum(form.has_vector for form in forms)
    choices = [(letter,) * count for letter in letters]
    if count <= _COMBINED_LIMIT:
        choices += product(letters, repeat=count)
    else:
        choices += [
            (a,) * k + (b,) + (a,) * (count - k - 1) for a in letters for b in letters for k in range(count)
        ]
    filled = ((iter(choice), forms) for choice in dict.fromkeys(choices))
    return ["".join(next(choice) if form.has_vector else FLAT for form in forms) for choice, forms in filled]


def prepare(value: Value, form: Form, letter: str, layout: Layout, handle: Callable[[Handle], Any]) -> Any:
    """A fresh copy of one argument, in a layout."""
    if type(value) is not np.ndarray:
        if isinstance(value, dict):
            return {
                name: prepare(item, form.parts.get(name, Form()), letter, layout, handle)
                for name, item in value.items()
            }
        return handle(value) if isinstance(value, Handle) else value
    kind = value.dtype.kind
    if kind == "U":
        return ["".join(row) for row in value]
    if kind == "O":
        items = np.empty(value.shape, object)
        for at, item in np.ndenumerate(value):
            items[at] = prepare(item, form.parts.get("", Form()), letter, layout, handle)
        return items if letter != FLAT else items.tolist() if form.shape == "any" else items.ravel().tolist()

    as_int = form.whole and layout.numbers != "float" and (layout.numbers == "ints" or form.shape == "scalar")
    if as_int and kind == "f" and (value % 1 == 0).all():
        value = value.astype(int)
    if form.shape == "scalar" and value.size == 1 and layout.numbers != "1x1":
        return value.flat[0] if layout.numbers == "numpy" else value.item()
    if form.shape in ("column", "row") and value.size in (0, max(value.shape)):
        value = value.ravel() if letter == FLAT else value.T if letter == TURNED else value
    if layout.container == "list":
        return value.tolist()
    value = value.copy(order="C")
    return value.view(np.matrix) if layout.container == "matrix" and value.ndim == 2 else value
