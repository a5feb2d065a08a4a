"""The one binary form of values: between processes, and in stored cases. It is plain data, never code.

A *table* of N values is a run of little-endian doubles: N, then N kinds, N row counts, N column counts, and
each value's elements column by column. The common kinds need nothing more, so that Octave can read and write a
whole batch in a few vectorised calls. Any other value is *packed* into a row: its class, whether it is
complex, its dimension count, its dimensions, and its contents. `octave/m/` holds the Octave half.
"""

import math
from collections.abc import Sequence

import numpy as np

from octave_compat.values import Array, Handle, Opaque, Value, cell

DOUBLE, LOGICAL, TEXT, PACKED, FLAT = range(5)  # FLAT, a 1-D array, comes only from Python ports
CLASSES = (
    *("float64", "float32", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("char", "cell", "struct", "handle", "opaque"),
)
NESTING_LIMIT = 32

_FLOAT = np.dtype("<f8")


def encode(values: Sequence[Value]) -> bytes:
    return _table(values, 0).tobytes()


def decode(data: bytes) -> list[Value]:
    """Read a table. The arrays are read-only. Raises `ValueError` on anything that is not a table."""
    try:
        with np.errstate(all="ignore"):
            return _untable(np.frombuffer(data, _FLOAT), 0)
    except (IndexError, KeyError, OverflowError, TypeError) as error:
        raise ValueError(f"not a table of values: {error}") from None


def _table(values: Sequence[Value], depth: int) -> Array:
    if depth > NESTING_LIMIT:
        raise ValueError(f"a value is nested more than {NESTING_LIMIT} deep")
    heads, parts = [], []
    for value in values:
        if type(value) is np.ndarray and value.ndim == 2 and value.dtype.char in "d?":
            heads.append((DOUBLE if value.dtype.char == "d" else LOGICAL, *value.shape))
            parts.append(value.ravel("F"))
            continue
        if type(value) is np.ndarray and value.ndim == 1 and value.dtype.char == "d":
            kind, row = FLAT, value
        elif isinstance(value, int | float):
            kind, row = LOGICAL if isinstance(value, bool) else DOUBLE, np.array([value], _FLOAT)
        elif isinstance(value, str):
            kind, row = TEXT, np.frombuffer(value.encode(errors="replace"), np.uint8)
        else:
            kind, row = PACKED, _pack(value, depth + 1)
        heads.append((kind, int(kind != TEXT or row.size > 0), row.size))
        parts.append(row)
    return np.concatenate([[len(heads)], np.array(heads).ravel("F"), *parts], dtype=_FLOAT)


def _pack(value: Value, depth: int) -> Array:
    shape: tuple[int, ...] = (1, 1)
    is_complex = False
    if isinstance(value, dict):
        name, contents = "struct", _table([*value, *value.values()], depth)
    elif isinstance(value, Handle):
        name, contents = "handle", _table([value.source, value.captured], depth)
    elif isinstance(value, Opaque):
        name, contents = "opaque", _table([value.kind], depth)
    else:
        array = np.asarray(value)
        shape, flat, is_complex = array.shape, array.ravel("F"), array.dtype.kind == "c"
        if array.dtype == object:
            name, contents = "cell", _table(flat.tolist(), depth)
        elif array.dtype.kind == "U":
            name, contents = "char", flat.astype("U1").view(np.uint32)
        else:
            name = flat.real.dtype.name
            contents = np.concatenate([flat.real, flat.imag]) if is_complex else flat
            if name in ("int64", "uint64"):  # doubles cannot hold these, so they go as two halves
                contents = np.ascontiguousarray(contents).view(np.uint32)
    return np.concatenate([[CLASSES.index(name), is_complex, len(shape), *shape], contents], dtype=_FLOAT)


def _untable(data: Array, depth: int) -> list[Value]:
    count = int(data[0])
    start = 1 + 3 * count
    if depth > NESTING_LIMIT or not 0 < start <= data.size:
        raise ValueError("not a table of values")
    kinds, rows, columns = data[1:start].astype(np.int64).reshape(3, count).tolist()
    values: list[Value] = []
    for kind, height, width in zip(kinds, rows, columns, strict=True):
        end = start + height * width
        if height < 0 or width < 0 or end > data.size:
            raise ValueError("a value is cut short")
        part = data[start:end]
        if kind == DOUBLE:
            values.append(part.reshape(width, height).T)
        elif kind == LOGICAL:
            values.append((part != 0).reshape(width, height).T)
        elif kind == TEXT:
            values.append(part.astype(np.uint8).tobytes().decode(errors="replace") if end > start else "")
        else:
            values.append(part if kind == FLAT else _unpack(part, depth + 1))
        start = end
    return values


def _unpack(row: Array, depth: int) -> Value:
    name, is_complex, dimensions = CLASSES[int(row[0])], row[1], int(row[2])
    shape = tuple(int(size) for size in row[3 : 3 + dimensions])
    contents = row[3 + dimensions :]
    if name == "char":
        return contents.clip(0, 255).astype(np.uint32).view("U1").reshape(shape, order="F")
    if name in ("cell", "struct", "handle", "opaque"):
        return _container(name, shape, _untable(contents, depth))
    if name in ("int64", "uint64"):
        return contents.astype(np.uint32).view(name).reshape(shape, order="F")
    flat = contents.astype(name)
    if is_complex:
        flat = np.ascontiguousarray(flat.reshape(2, -1).T).view(np.result_type(flat, np.complex64))
    return flat.reshape(shape, order="F")


def _container(name: str, shape: tuple[int, ...], items: list[Value]) -> Value:
    if name == "cell":
        return cell(items, shape)
    if name == "handle":
        return Handle(str(items[0]), dict(items[1]))
    if name == "opaque":
        return Opaque(str(items[0]))
    # A struct's table holds the field names, then the fields of each element in turn.
    count = math.prod(shape)
    if not 0 <= count <= max(len(items), 1):
        raise ValueError("a struct is cut short")
    width = len(items) // (count + 1)
    names = [str(name) for name in items[:width]]
    records = [dict(zip(names, items[width * n : width * (n + 1)], strict=True)) for n in range(1, count + 1)]
    return records[0] if count == 1 else cell(records, shape)
