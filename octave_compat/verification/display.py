"""Values as text that can be typed back in, in either language."""

import math
from collections.abc import Sequence

import numpy as np

from octave_compat.values import Handle, Opaque, Raised, Value

SHOWN = 100  # elements of one array


def number(value: complex) -> str:
    """The shortest text that gives the same double."""
    if isinstance(value, complex) and value.imag:
        return f"{number(value.real)}{'-' if value.imag < 0 else '+'}{number(abs(value.imag))}i"
    real = float(value.real)
    if not math.isfinite(real):
        return "NaN" if math.isnan(real) else "Inf" if real > 0 else "-Inf"
    return repr(real).removesuffix(".0")


def octave_literal(value: Value, most: int = SHOWN) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, Handle):
        captured = ", ".join(
            f"{name} = {octave_literal(item, most)}" for name, item in value.captured.items()
        )
        return value.source + (f" with {captured}" if captured else "")
    if isinstance(value, Opaque):
        return value.kind
    if isinstance(value, dict):
        fields = (f"'{name}', {{{octave_literal(item, most)}}}" for name, item in value.items())
        return f"struct({', '.join(fields)})"
    array = np.atleast_2d(value)
    if array.size > most:
        return f"<{'x'.join(map(str, array.shape))} array>"
    if array.size == 0:
        return f"zeros({', '.join(map(str, array.shape))})"
    if array.ndim > 2:
        return f"reshape({octave_literal(array.ravel('F'), most)}, {', '.join(map(str, array.shape))})"
    if array.dtype.kind == "U":
        return "[" + "; ".join(octave_literal("".join(row)) for row in array) + "]"
    if array.dtype == object:
        return "{" + "; ".join(", ".join(octave_literal(item, most) for item in row) for row in array) + "}"
    text = "; ".join(" ".join(map(number, row)) for row in array.tolist())
    text = text if array.size == 1 else f"[{text}]"
    kind = {"bool": "logical", "float32": "single", "complex64": "single"}.get(
        array.dtype.name, array.dtype.name
    )
    return text if array.dtype.char in "dD" else f"{kind}({text})"


def octave_call(name: str, arguments: Sequence[Value], most: int = SHOWN) -> str:
    return f"{name}({', '.join(octave_literal(value, most) for value in arguments)})"


def python_literal(value: object) -> str:
    """Source for a value as a port receives it. It needs `import numpy as np`."""
    if isinstance(value, np.ndarray):
        if value.size == 0:
            return f"np.zeros({value.shape})"
        maker = "np.matrix" if isinstance(value, np.matrix) else "np.array"
        dtype = "" if value.dtype.char in "dD?l" else f", dtype={value.dtype.name!r}"
        return f"{maker}({python_literal(value.tolist())}{dtype})"
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name!r}: {python_literal(item)}" for name, item in value.items()) + "}"
    if isinstance(value, Handle):
        return f"translate_handle(Handle({value.source!r}, {python_literal(value.captured)}))"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def place(error: Raised) -> str:
    return f" ({error.file}, line {error.line})" if error.file and error.line else ""


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"
