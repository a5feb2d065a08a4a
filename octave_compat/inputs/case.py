"""One set of arguments, and the conversion of a user's own Python values into one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from octave_compat.errors import InputError
from octave_compat.values import Arguments, Handle, Value, cell

FIRST_BATCH = 200
NESTING_LIMIT = 20


@dataclass(slots=True, eq=False)
class Case:
    """The arguments of one call. `edge` says what is unusual in them, and is empty if nothing is."""

    arguments: Arguments
    edge: str = ""
    origin: Any = None  # what its maker needs in order to shrink it


Fails: TypeAlias = Callable[[list[Case]], list[bool]]


def as_case(arguments: Any) -> Case:
    """Make a case of a tuple of Python values: whole numbers become doubles, and 1-D becomes a column."""
    if not isinstance(arguments, tuple | list):
        raise InputError(
            f"A case must be a tuple with one value for each parameter, not {type(arguments).__name__}. "
            "For one parameter, write (x,) or st.tuples(...)."
        )
    return Case(tuple(_convert(value, f"Argument {k}", 0) for k, value in enumerate(arguments, 1)))


def _convert(value: Any, place: str, depth: int) -> Value:
    if depth > NESTING_LIMIT:
        raise InputError(f"{place} of a case is nested more than {NESTING_LIMIT} deep. Flatten it.")
    if isinstance(value, str | Handle):
        return value
    if isinstance(value, dict):
        if not all(isinstance(key, str) and key.isidentifier() and key.isascii() for key in value):
            raise InputError(f"{place} of a case has keys that cannot name a struct's fields. Rename them.")
        return {key: _convert(field, place, depth + 1) for key, field in value.items()}
    if isinstance(value, np.ma.MaskedArray):
        raise InputError(f"{place} of a case is a masked array, which Octave lacks. Use .filled(np.nan).")
    if isinstance(value, np.ndarray) and value.dtype == object:
        items = [_convert(item, place, depth + 1) for item in value.ravel(order="F")]
        return cell(items, value.shape if value.ndim > 1 else None)
    if isinstance(value, list | tuple) and any(isinstance(item, str | dict) for item in value):
        return cell([_convert(item, place, depth + 1) for item in value])
    return _numbers(value, place)


def _numbers(value: Any, place: str) -> Value:
    try:
        array = np.array(float(value) if type(value) is int else value)
    except (ValueError, OverflowError):
        raise InputError(
            f"{place} of a case is not a rectangular array of doubles. For a cell array, use dtype=object."
        ) from None
    if array.dtype.kind not in "biufc":
        kind = "None" if value is None else f"a {type(value).__name__} that does not hold plain numbers"
        raise InputError(
            f"{place} of a case is {kind}, which cannot be sent to Octave. Use arrays, text or dicts."
        )
    array = array.astype({"b": bool, "c": complex}.get(array.dtype.kind, float))
    return array.reshape(-1, 1) if array.ndim < 2 else array


def size_in_bytes(value: Value) -> int:
    """Roughly the memory that a value, or a tuple of values, takes."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.nbytes
    if isinstance(value, dict):
        return size_in_bytes(tuple(value.values()))
    if isinstance(value, tuple | np.ndarray):
        return sum(map(size_in_bytes, value if isinstance(value, tuple) else value.flat))
    return len(value) if isinstance(value, str) else 8
