"""The one comparison: line a port's outputs up with the reference's, then compare the numbers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from octave_compat.values import Array, Handle, Opaque, Value, cell


class Unlike(Exception):
    """Two values differ in size, type or text, so their numbers cannot be lined up."""


class Leaf(NamedTuple):
    """One numeric array inside the outputs, such as `grad` or `result.mean`. Both sides have one shape."""

    path: str
    expected: Array
    got: Array


def leaves(
    expected: Sequence[Value], got: Sequence[Value], names: Sequence[str], signless: Sequence[str] = ()
) -> list[Leaf]:
    """Row, column and 1-D count as one shape, and logical and double as one type. Raises `Unlike`."""
    found: list[Leaf] = []
    for name, want, have in zip(names, expected, got, strict=True):
        start = len(found)
        if _is_numeric(want) and _is_numeric(have) and want.shape == have.shape:
            found.append(Leaf(name, want, have))
        else:
            found += _pair(name, want, have)
        if name in signless:
            found[start:] = map(_match_signs, found[start:])
    return found


def agree(expected: Array, got: Array, tolerance: Array) -> Array:
    """Which elements agree. NaN agrees with NaN alone, unless the tolerance is infinite."""
    with np.errstate(all="ignore"):
        close = np.abs(got - expected) <= tolerance
    if close.all():
        return close
    return close | (got == expected) | (np.isnan(got) & np.isnan(expected)) | (tolerance == np.inf)


def _is_numeric(value: Value) -> bool:
    return type(value) is np.ndarray and value.dtype.kind not in "OU"


def _is_cell(value: Value) -> bool:
    return type(value) is np.ndarray and value.dtype.kind == "O"


def _is_empty(value: Value) -> bool:
    return value.size == 0 if type(value) is np.ndarray else isinstance(value, str) and not value


def _pair(path: str, want: Value, have: Value) -> Iterator[Leaf]:
    if _is_empty(want) and _is_empty(have):
        return
    if _is_numeric(want):
        have = _numbers_of(have, want) if _is_cell(have) else have
        if _is_numeric(have) and _fits(want, have):
            yield Leaf(path, want, have.reshape(want.shape))
            return
    elif isinstance(want, dict):
        have = have.flat[0] if _is_cell(have) and have.size == 1 else have
        if isinstance(have, dict) and want.keys() == have.keys():
            for name in want:
                yield from _pair(f"{path}.{name}", want[name], have[name])
            return
    elif _is_cell(want):
        have = _cell_of(have, want)
        if _is_cell(have) and _squeezed(want) == _squeezed(have):
            for number, items in enumerate(zip(want.ravel("F"), have.ravel("F"), strict=True), 1):
                yield from _pair(f"{path}{{{number}}}", *items)
            return
    elif (rows := _text_rows(want)) is not None and rows == _text_rows(have):
        return
    raise Unlike(f"{path} is {describe(have)}, and should be {describe(want)}")


def _squeezed(array: Array) -> list[int]:
    return [size for size in array.shape if size != 1]


def _fits(want: Array, have: Array) -> bool:
    """Dimensions of 1 may be dropped or added, but in more than a vector they may not move."""
    is_moved = want.ndim == have.ndim and want.shape != have.shape and len(_squeezed(want)) > 1
    return _squeezed(want) == _squeezed(have) and not is_moved


def _numbers_of(items: Array, want: Array) -> Value:
    """A tuple where one output was asked for: the numbers themselves, or else further outputs to drop."""
    parts = list(items.flat)
    if parts and all(_is_numeric(part) and part.shape == parts[0].shape for part in parts):
        stacked = np.stack(parts)
        if _squeezed(stacked) == _squeezed(want) or parts[0].size == 1 < want.size:
            return stacked
    return parts[0] if parts else items


def _cell_of(have: Value, want: Array) -> Value:
    """A list of equal arrays arrives stacked, and a table of items as a list of lists."""
    if _is_numeric(have) and _squeezed(have) == _squeezed(want):
        return cell([np.array([[number]]) for number in have.ravel("F")], want.shape)
    if _is_numeric(have) and have.ndim and len(have) == want.size:
        return cell([np.atleast_1d(row) for row in have])
    if _is_cell(have) and len(_squeezed(want)) == 2 and have.size == len(want):
        rows = [_cell_of(row, want[:1]) for row in have.flat]
        if all(_is_cell(row) and row.size == want.shape[1] for row in rows):
            return np.vstack([row.ravel() for row in rows])
    return cell([have]) if isinstance(have, dict) else have


def _text_rows(value: Value) -> list[str] | None:
    if isinstance(value, str):
        return [value]
    if type(value) is np.ndarray and value.dtype.kind == "U" and value.ndim == 2:
        return ["".join(row).rstrip(" ") for row in value]
    if _is_cell(value) and value.size > 1 and all(isinstance(row, str) for row in value.flat):
        return [row.rstrip(" ") for row in value.flat]
    return None


def _match_signs(leaf: Leaf) -> Leaf:
    with np.errstate(all="ignore"):
        overlap = np.sum(leaf.expected * np.conj(leaf.got * 1.0), axis=0, keepdims=True)
        overlap = overlap if np.iscomplexobj(leaf.expected) else overlap.real
        phase = np.where(np.isfinite(overlap) & (overlap != 0), overlap / np.abs(overlap), 1)
        return leaf._replace(got=leaf.got * phase)


def is_comparable(value: Value) -> bool:
    if isinstance(value, dict):
        return all(map(is_comparable, value.values()))
    return all(map(is_comparable, value.flat)) if _is_cell(value) else not isinstance(value, Opaque | Handle)


def describe(value: Value) -> str:
    """A value's size and kind, in words."""
    if isinstance(value, Opaque):
        return value.kind
    if isinstance(value, Handle):
        return "a function handle"
    if isinstance(value, str):
        return f"the text {value[:80]!r}"
    if isinstance(value, dict):
        return f"a struct with the fields {', '.join(value)[:200]}"
    if value.dtype.kind == "U":
        return f"the text {_text_rows(value)!r:.80}"
    size = f"1-D with {value.size} elements" if value.ndim == 1 else "x".join(map(str, value.shape))
    if _is_cell(value):
        return f"a list or cell array of {value.size}"
    return "a scalar" if value.size == 1 else "empty" if value.size == 0 else size


def form_notes(expected: Sequence[Value], got: Sequence[Value], names: Sequence[str]) -> list[str]:
    """The differences that do not count, in outputs that agree."""
    notes = []
    for name, want, have in zip(names, expected, got, strict=True):
        if not (_is_numeric(want) and _is_numeric(have)) or not want.size:
            continue
        if want.size > 1 and len(_squeezed(want)) == 1 and _orientation(want) != _orientation(have):
            notes.append(f"{name} is {_orientation(have)}, where the reference gives {_orientation(want)}.")
        if (want.dtype == bool) != (have.dtype == bool):
            kinds = ("logical", "numbers") if have.dtype == bool else ("numbers", "logical")
            notes.append(f"{name} comes back as {kinds[0]}, where the reference gives {kinds[1]}.")
    return notes


def _orientation(vector: Array) -> str:
    return "1-D" if vector.ndim == 1 else "a row" if vector.shape[0] == 1 else "a column"
