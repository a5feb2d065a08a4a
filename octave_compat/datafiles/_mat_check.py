"""Unpack a version 5 to 7 `.mat` file within the limits, and check its structure.

SciPy trusts the sizes and type codes that a file declares: a few bytes can make it take all memory, or crash.
The layout is that of MathWorks' "MAT-File Format": nested elements, each with a tag of type and length.
"""

import math
import struct
import zlib
from collections.abc import Iterator
from itertools import islice

from octave_compat.datafiles._limits import FILE_BYTES, ITEMS, Budget

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _HANDLE, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX_FLAG = 0x800

Element = tuple[int, memoryview]


def unpack_and_check(data: bytes, budget: Budget) -> bytes:
    """Return the same file without compression. Raise `ValueError` if it is damaged."""
    order = "<" if data[126:128] == b"IM" else ">"
    variables = list(islice(_elements(memoryview(data)[_HEADER:], order), ITEMS + 1))
    budget.items(len(variables), 0)
    sizes = [_unpacked_size(variable, order) for variable in variables]
    if sum(sizes) > FILE_BYTES:
        raise budget.exceeded(f"{FILE_BYTES / 2**30:g} GB once unpacked")

    parts: list[bytes | memoryview] = [data[:_HEADER]]
    for (kind, body), size in zip(variables, sizes, strict=True):
        if kind == _COMPRESSED:
            kind, body = next(_elements(memoryview(_inflate(body, size)), order))
        _check_matrix((kind, body), order, budget, depth=0)
        parts += [struct.pack(f"{order}II", kind, len(body)), body]
    return b"".join(parts)


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    position = 0
    while position < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, position)
        if kind >> 16:  # up to four bytes of data share a tag's eight bytes
            kind, size, start, step = kind & 0xFFFF, kind >> 16, position + 4, 8
        else:
            start, step = position + 8, 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if start + size > min(len(data), position + step):
            raise ValueError("it ends too soon")
        yield kind, data[start : start + size]
        position += step


def _unpacked_size(element: Element, order: str) -> int:
    kind, body = element
    if kind != _COMPRESSED:
        return len(body)
    return 8 + struct.unpack(f"{order}II", zlib.decompressobj().decompress(body[:4096], 8))[1]


def _inflate(body: memoryview, size: int) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(body, size + 8)
    if not stream.eof:
        raise ValueError("a compressed variable has the wrong length")
    return data


def _check_matrix(element: Element, order: str, budget: Budget, depth: int) -> None:
    kind, body = element
    if kind != _MATRIX:
        raise ValueError("a variable was expected")
    if not body:
        return
    data, children = [], []
    for part in islice(_elements(body, order), ITEMS + 1):
        if part[0] == _MATRIX:
            children.append(part)
        elif part[0] in _DATA_TYPES and not children:
            data.append(part[1])
        else:
            raise ValueError("an unknown kind of data")
    budget.items(len(children), depth)
    if (len(data), len(children)) != _expected_parts(data, order, budget, depth):
        raise ValueError("a variable does not match its size")
    for child in children:
        _check_matrix(child, order, budget, depth + 1)


def _expected_parts(data: list[memoryview], order: str, budget: Budget, depth: int) -> tuple[int, int]:
    """How many elements of data, and how many inner variables, a variable's own header promises."""
    flags, _ = struct.unpack(f"{order}II", data[0])
    kind, imaginary = flags & 0xFF, bool(flags & _COMPLEX_FLAG)
    if kind == _OPAQUE:
        return 4, 1
    shape = struct.unpack(f"{order}{len(data[1]) // 4}i", data[1])
    if len(shape) < 2 or not _CELL <= kind <= _HANDLE:
        raise ValueError("a variable has no size or class")
    count = budget.numbers(shape)
    if kind == _HANDLE:
        return 3, 1
    if kind == _CELL:
        return 3, count
    if kind in (_STRUCT, _OBJECT):
        (name_length,) = struct.unpack(f"{order}i", data[-2])
        if name_length <= 0:
            raise ValueError("a struct has no field names")
        fields = len(data[-1]) // name_length
        budget.items(0 if fields and count else max(fields, math.prod(shape)), depth)
        return (5 if kind == _STRUCT else 6), count * fields
    return (4 if kind == _CHAR else (6 if kind == _SPARSE else 4) + imaginary), 0
