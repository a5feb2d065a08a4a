"""The quick way through a large, regular table.

The careful reader works out the layout from the head of the file. The libraries used here then accept only
rows of that layout, and round as `float` does. At anything else they give up, and the careful reader takes
the whole file: so they change the time that a file takes, and never its result or its error message.
"""

from pathlib import Path

import numpy as np

from octave_compat.datafiles._fields import SPACES
from octave_compat.datafiles._table import Table, read_table
from octave_compat.errors import InputError
from octave_compat.text import decode
from octave_compat.values import Array

_WIDEST_FOR_ARROW = 200  # it pays for each column of each block, and NumPy is quicker on wider tables


def read_large_table(path: Path, head: bytes) -> Array | None:
    """The table whose first whole lines are `head`, or `None` if it needs the careful reader."""
    try:
        sample = read_table(decode(head, path), path)
    except InputError:
        return None
    if sample.layout.separator == SPACES and b"\t\t" in head:  # these may be empty cells
        return None
    values = _with_arrow(path, head, sample) if sample.layout.width <= _WIDEST_FOR_ARROW else None
    return _with_numpy(path, sample) if values is None else values


def _with_arrow(path: Path, head: bytes, sample: Table) -> Array | None:
    lines = head.splitlines(keepends=True)
    titles, first_row = lines[: sample.layout.line - 1], lines[sample.layout.line - 1]
    separator = sample.layout.separator
    # Columns that are empty in the first row, as after the leading space of `save -ascii`, must stay empty.
    filled = [bool(field.strip()) for field in first_row.split(separator.encode())]
    if sum(filled) != sample.layout.width or (separator == SPACES and b"  " in head[-1000:]):
        return None

    import pyarrow
    from pyarrow import csv

    types = {str(column): pyarrow.float64() if used else pyarrow.null() for column, used in enumerate(filled)}
    numeric = [column for column, used in enumerate(filled) if used]
    try:
        with pyarrow.OSFile(str(path)) as stream:
            stream.seek(sum(map(len, titles)))
            table = csv.read_csv(
                stream,
                csv.ReadOptions(column_names=list(types)),
                csv.ParseOptions(delimiter=separator, quote_char=False),
                csv.ConvertOptions(column_types=types, null_values=[""], decimal_point=sample.decimal_mark),
            )
        blocks = [block for block in table.select(numeric).to_batches() if block.num_rows]
        # An empty field has become a null, which `to_tensor` refuses.
        return np.concatenate([block.to_tensor(row_major=True).to_numpy() for block in blocks])
    except (pyarrow.ArrowException, UnicodeError):
        return None


def _with_numpy(path: Path, sample: Table) -> Array | None:
    """For columns lined up with runs of spaces, and for very wide tables."""
    separator = sample.layout.separator
    try:
        return np.loadtxt(
            path,
            delimiter=None if separator == SPACES else separator,
            skiprows=sample.layout.line - 1,
            comments=None,
            encoding="utf-8-sig",
            ndmin=2,
        )
    except (ValueError, OSError):
        return None
