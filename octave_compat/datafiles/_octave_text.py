"""Octave's own text format, which a plain `save` writes: `# name:` and `# type:` lines above each value."""

import io
import math
import re
from pathlib import Path

import numpy as np

from octave_compat.datafiles._limits import Budget
from octave_compat.datafiles._mat import text_value
from octave_compat.errors import InputError
from octave_compat.text import decode
from octave_compat.values import Array, Handle, Value, cell

_KEYWORD = re.compile(rb"[#%] (\w+): ?(.*)")
_NUMERIC = re.compile(
    r"(?P<form>sparse |)(?P<type>bool|u?int(8|16|32|64)|(float )?(complex)?) ?"
    r"(?P<shape>scalar|matrix|diagonal matrix|)"
)
_DTYPES = {"": "float64", "float ": "float32", "complex": "complex128", "float complex": "complex64"}


def read_octave_text(data: bytes, path: Path) -> dict[str, Value]:
    if data[: data.find(b"\n")].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    reader = _Reader(data.removeprefix(b"\xef\xbb\xbf"), path)
    try:
        return reader.variables()
    except InputError:
        raise
    except (ValueError, IndexError, OverflowError) as error:
        line = data.count(b"\n", 0, reader.line_start) + 1
        raise InputError(
            f"{path}, line {line}: {error}. Correct it, or save it again in Octave with `save -v7 name.mat`."
        ) from None


class _Reader:
    def __init__(self, data: bytes, path: Path):
        self._stream = io.BytesIO(data)
        self._path = path
        self._budget = Budget(path)
        self.line_start = 0

    def variables(self) -> dict[str, Value]:
        found = {}
        while line := self._peek():
            if line[:1] in b"#%" and not line[1:].startswith(b" name:"):
                self._line()
            else:
                name, found[name] = self._variable(depth=0)
        return found

    def _line(self) -> bytes:
        """The next line that is not blank; empty at the end of the file."""
        while True:
            self.line_start = self._stream.tell()
            line = self._stream.readline()
            if line.strip() or not line:
                return line.strip()

    def _peek(self) -> bytes:
        line = self._line()
        self._stream.seek(self.line_start)
        return line

    def _has(self, keyword: str) -> bool:
        return self._peek()[2:].startswith(f"{keyword}:".encode())

    def _keyword(self, keyword: str) -> str:
        match = _KEYWORD.fullmatch(self._line())
        if not match or match[1].decode() != keyword:
            raise ValueError(f"'# {keyword}:' was expected")
        return match[2].decode()

    def _shape(self) -> tuple[int, ...]:
        if self._has("ndims"):
            self._keyword("ndims")
            shape = tuple(map(int, self._line().split()))
        else:
            shape = int(self._keyword("rows")), int(self._keyword("columns"))
        self._budget.numbers(shape)
        return shape

    def _variable(self, depth: int) -> tuple[str, Value]:
        self._budget.items(1, depth)
        name = self._keyword("name")
        kind = self._keyword("type").removeprefix("global ").removeprefix("null_")
        match kind:
            case "string" | "sq_string":
                return name, self._text()
            case "range" | "double_range":
                return name, self._range()
            case "permutation matrix":
                return name, self._permutation()
            case "cell":
                shape = self._shape()
                return name, cell([self._variable(depth + 1)[1] for _ in range(math.prod(shape))], shape)
            case "scalar struct":
                self._shape()
                return name, self._fields(depth)
            case "struct":
                return name, self._struct_array(depth)
            case "function handle":
                return name, self._handle(depth)
        return name, self._numeric(kind)

    def _numeric(self, kind: str) -> Array:
        parts = _NUMERIC.fullmatch(kind)
        if not parts:
            raise ValueError(f"a value of type {kind!r} cannot be read")
        dtype = np.dtype(_DTYPES.get(parts["type"], parts["type"]))
        if parts["form"]:
            return self._sparse(dtype)
        if parts["shape"] in ("", "scalar"):
            return self._rows(1, 1, dtype)
        by_column = self._has("ndims")
        shape = self._shape()
        if by_column:
            return self._rows(math.prod(shape), 1, dtype).reshape(shape, order="F")
        rows, columns = shape
        if parts["shape"] == "matrix":
            return self._rows(rows, columns, dtype)
        matrix = np.zeros(shape, dtype)
        np.fill_diagonal(matrix, self._rows(min(shape), 1, dtype))
        return matrix

    def _rows(self, rows: int, columns: int, dtype: np.dtype) -> Array:
        values = np.empty((rows, columns), dtype)
        convert = {"c": _complex, "f": _real}.get(dtype.kind, int)
        for row in range(rows if columns else 0):
            words = self._line().split()
            if not words or words[0] in b"#%":
                raise ValueError(f"the value ends after {row} of its {rows} lines")
            if len(words) != columns:
                raise ValueError(f"the row has {len(words)} values, not {columns}")
            values[row] = [convert(word) for word in words]
        return values

    def _sparse(self, dtype: np.dtype) -> Array:
        count = int(self._keyword("nnz"))
        matrix = np.zeros(self._shape(), dtype)
        for _ in range(count):
            row, column, value = self._line().split()
            if min(int(row), int(column)) < 1:
                raise ValueError("an index is below 1")
            matrix[int(row) - 1, int(column) - 1] = (_complex if dtype.kind == "c" else _real)(value)
        return matrix

    def _range(self) -> Array:
        self._line()
        base, limit, step = map(_real, self._line().split()[:3])
        # A limit that is missed only by rounding is reached, and never passed.
        count = max(0, math.floor((limit - base) / step * (1 + 3 * 2.0**-52)) + 1) if step else 0
        values = base + step * np.arange(self._budget.numbers((count,)))
        return (np.minimum if step > 0 else np.maximum)(values, limit)[np.newaxis]

    def _permutation(self) -> Array:
        size = int(self._keyword("size"))
        self._budget.numbers((size, size))
        by_column = self._keyword("orient") == "c"
        matrix = np.zeros((size, size))
        matrix[np.arange(size), self._rows(size, 1, np.dtype(int)).ravel() - 1] = 1
        return matrix.T if by_column else matrix

    def _text(self) -> Value:
        if self._has("ndims"):
            shape = self._shape()
            return _characters(self._bytes(math.prod(shape))).reshape(shape, order="F")
        rows = [self._bytes(int(self._keyword("length"))) for _ in range(int(self._keyword("elements")))]
        if len(rows) == 1:
            return rows[0].decode() if rows[0].isascii() else decode(rows[0], self._path)
        width = len(rows[0]) if rows else 0
        return text_value(_characters(b"".join(rows)).reshape(len(rows), width))

    def _bytes(self, count: int) -> bytes:
        text = self._stream.read(self._budget.numbers((count,)))
        if len(text) < count or self._stream.readline().strip():
            raise ValueError(f"the text is not {count} bytes long, as stated")
        return text

    def _fields(self, depth: int) -> dict[str, Value]:
        return dict(self._variable(depth + 1) for _ in range(int(self._keyword("length"))))

    def _struct_array(self, depth: int) -> Value:
        shape = self._shape()
        self._budget.items(math.prod(shape), depth)
        columns = self._fields(depth)
        if any(getattr(column, "shape", None) != shape for column in columns.values()):
            raise ValueError("a field does not have the size of its struct")
        flat = {name: column.ravel(order="F") for name, column in columns.items()}
        items = [{name: column[i] for name, column in flat.items()} for i in range(math.prod(shape))]
        return items[0] if shape == (1, 1) else cell(items, shape)

    def _handle(self, depth: int) -> Handle:
        while self._peek().startswith(b"#"):
            self._line()
        source = self._line().decode()
        if source != "@<anonymous>":
            return Handle(f"@{source}")
        return Handle(self._line().decode(), self._fields(depth) if self._has("length") else {})


def _characters(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8).astype(np.uint32).view("U1")


def _real(word: bytes) -> float:
    try:
        return math.nan if word == b"NA" else float(word)
    except ValueError:
        raise ValueError(f"{word[:40].decode(errors='replace')!r} is not a number") from None


def _complex(word: bytes) -> complex:
    real, _, imaginary = word.strip(b"()").partition(b",")
    return complex(_real(real), _real(imaginary or b"0"))
