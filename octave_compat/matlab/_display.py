"""What `disp`, and a statement with no semicolon, print."""

import textwrap

import numpy as np

from octave_compat.values import Array, Value

from ._arrays import is_struct, matrix, narrowed, numbers, option, size_text, text_rows
from ._errors import Unsupported
from ._number_layout import number_writer

_SCREEN_WIDTH = 80
_precision = 5


def format(style: str = "short") -> None:
    """Show 5 ("short") or 16 ("long") significant digits from now on."""
    global _precision
    _precision = 5 if option("format", style, ("short", "long")) == "short" else 16


def disp(x: Value) -> None:
    print(_body(x, 0), end="")


def display(x: Value, name: str = "ans") -> None:
    """Print `name = x`, as a statement with no semicolon does."""
    print(_named(x, name, 0), end="")


def _named(x: Value, name: str, depth: int) -> str:
    body, a = _body(x, depth), matrix(x)
    if isinstance(x, dict):
        return f"{name} =\n\n  scalar structure containing the fields:\n\n{body}\n"
    if a.dtype.kind == "O" and a.size and not is_struct(x):
        return f"{name} =\n{body}\n"
    if a.size == 0 or (a.size == 1 and a.dtype.kind != "O") or (a.dtype.kind == "U" and a.shape[:-1] == (1,)):
        return f"{name} = {body}"
    return f"{name} =\n\n{body}\n"


def _body(x: Value, depth: int) -> str:
    if callable(x):
        raise Unsupported("displaying a function handle")
    if isinstance(x, dict):
        return _indented("".join(_named(value, name, depth + 4) for name, value in x.items()), 4)
    a = matrix(x)
    if is_struct(a):
        names = "".join(f"    {name}\n" for name in a.flat[0])
        return f"  {size_text(a.shape)} struct array containing the fields:\n\n{names}"
    if a.dtype.kind == "O":
        return _cell(a, depth)
    if a.dtype.kind == "U":
        if a.ndim > 2 or (not a.size and a.shape not in ((0, 0), (1, 0))):
            raise Unsupported(f"displaying a {size_text(a.shape)} character array")
        return "\n".join(text_rows(a)) + "\n"
    if not a.size:
        return f"[]({size_text(a.shape)})\n"
    return _numbers(a, depth) if a.ndim == 2 else _pages(a, depth)


def _indented(text: str, spaces: int) -> str:
    return textwrap.indent(text, " " * spaces)


def _cell(c: Array, depth: int) -> str:
    if not c.size:
        return f"{{}}({size_text(c.shape)})\n"
    if c.ndim > 2:
        raise Unsupported("displaying a cell array of more than two dimensions")
    items = (_named(c[i, j], f"[{i + 1},{j + 1}]", depth + 2) for j, i in np.ndindex(c.shape[::-1]))
    return "{\n" + _indented("".join(items), 2) + "}\n"


def _pages(a: Array, depth: int) -> str:
    places = [place[::-1] for place in np.ndindex(a.shape[:1:-1])]
    pages = "".join(
        _named(a[(..., *place)], f"ans(:,:,{','.join(str(k + 1) for k in place)})", depth) for place in places
    )
    return pages.rstrip("\n") + "\n"


def _numbers(a: Array, depth: int) -> str:
    values = narrowed(numbers(a))
    write = number_writer(values, _precision)
    if a.size == 1:
        text = write(values.item())
        return f"{text if values.dtype == complex else text.lstrip()}\n"
    gap = " " if a.dtype == bool else "  "
    return _table(np.array([gap + write(value) for value in values.flat]).reshape(a.shape), depth)


def _table(cells: Array, depth: int) -> str:
    """Rows of written numbers, in blocks of as many columns as fit the screen."""
    count = cells.shape[1]
    fit = max((_SCREEN_WIDTH - depth) // len(cells[0, 0]), 1)
    blocks = []
    for start in range(0, count, fit):
        stop = min(start + fit, count)
        heading = _heading(start + 1, stop) if count > fit else ""
        blocks.append(heading + "".join("".join(row) + "\n" for row in cells[:, start:stop]))
    return "\n".join(blocks)


def _heading(first: int, last: int) -> str:
    if first == last:
        return f" Column {first}:\n\n"
    return f" Columns {first} {'and' if last == first + 1 else 'through'} {last}:\n\n"
