"""`[a, b]`, `[a; b]` and `cat`."""

import numpy as np

from octave_compat.values import Array, Value, cell

from ._arrays import (
    REAL_SCALARS,
    characters,
    empty,
    is_text,
    matrix,
    numbers,
    oriented,
    padded,
    size_text,
    text_block,
    text_rows,
    whole,
)
from ._errors import MatlabError
from ._subscripts import End, at_end


def horzcat(*parts: Value) -> Value:
    """`[a, b, ...]`."""
    if len(parts) > 1 and all(type(part) in REAL_SCALARS for part in parts):
        return np.array([parts], dtype=float)
    if parts and all(isinstance(part, str) for part in parts):
        return "".join(parts)
    if any(isinstance(part, End) for part in parts):
        return End(lambda end: horzcat(*(at_end(part, end) for part in parts)))
    return _join(parts, 1, lenient=True)


def vertcat(*parts: Value) -> Value:
    """`[a; b; ...]`. Rows of text are padded with blanks."""
    if parts and all(is_text(part) and np.ndim(part) <= 2 for part in parts):
        return oriented(text_block([row for part in parts for row in text_rows(matrix(part))]))
    if any(isinstance(part, End) for part in parts):
        return End(lambda end: vertcat(*(at_end(part, end) for part in parts)))
    return _join(parts, 0, lenient=True)


def cat(dim: Value, *parts: Value) -> Value:
    axis = whole(dim, "cat: the dimension") - 1
    if axis < 0:
        raise MatlabError("cat: DIM must be a valid dimension")
    return _join(parts, axis, lenient=False)


def _join(parts: tuple[Value, ...], axis: int, lenient: bool) -> Value:
    arrays = _same_type(parts)
    if not arrays:
        return empty()
    ndim = max(axis + 1, *(a.ndim for a in arrays))
    kept = arrays[:1]
    for a in arrays[1:]:
        if _across(kept[0], axis, ndim) == _across(a, axis, ndim):
            kept.append(a)
            continue
        # Empty parts that do not fit are left out: `[]` always, and in brackets 1x0 and 0x1 too.
        so_far = matrix(np.concatenate([padded(part, ndim) for part in kept], axis))
        thin = ((1, 0), (0, 1)) if lenient and ndim == 2 else ()
        if a.shape == (0, 0):
            continue
        if so_far.shape in thin:
            kept = [np.empty((0, 0), a.dtype) if a.shape in thin else a]
        elif so_far.shape == (0, 0):
            kept = [a]
        elif a.shape not in thin:
            direction = {0: "vertical", 1: "horizontal"}.get(axis, "cat:")
            raise MatlabError(
                f"{direction} dimensions mismatch ({size_text(so_far.shape)} vs {size_text(a.shape)})"
            )
    joined = np.concatenate([padded(a, ndim) for a in kept], axis)
    if joined.size == 1 and any(isinstance(part, dict) for part in parts):
        return joined.flat[0]
    return oriented(joined, *(part for part in parts if isinstance(part, np.ndarray)))


def _across(a: Array, axis: int, ndim: int) -> tuple[int, ...]:
    shape = padded(a, ndim).shape
    return shape[:axis] + shape[axis + 1 :]


def _same_type(parts: tuple[Value, ...]) -> list[Array]:
    arrays = [matrix(part) for part in parts]
    kinds = {a.dtype.kind for a in arrays}
    if "O" in kinds:
        pairs = zip(parts, arrays, strict=True)
        return [a if a.dtype.kind == "O" else cell([x]) for x, a in pairs if a.size or a.dtype.kind == "O"]
    if "U" in kinds:
        return [characters(a) for a in arrays]
    if kinds == {"b"}:
        return arrays
    return [numbers(a).astype(complex) if "c" in kinds else numbers(a) for a in arrays]
