"""`load` on text files, beside `np.loadtxt`, which is told the separator."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks._timing import Row, race
from octave_compat import load

FILES = (
    ("300,000 by 10, commas, 17 digits", 300_000, "%.17g", ",", 1),
    ("300,000 by 10, commas, 4 decimals", 300_000, "%.4f", ",", 1),
    ("300,000 by 10, as `save -ascii` writes", 300_000, " %.8e", "", 1),
    ("300,000 by 10, lined up with spaces", 300_000, "%12.5f", "", None),
    ("100 by 10, commas", 100, "%.17g", ",", None),
)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for work, rows, form, separator, target in FILES:
            path = Path(folder) / "table.txt"
            np.savetxt(path, 50 * np.random.default_rng(0).normal(size=(rows, 10)), form, separator)
            yield Row(f"load, {work}", "np.loadtxt", *_time(path, separator or None), target)


def _time(path: Path, separator: str | None) -> list[float]:
    np.testing.assert_array_equal(load(path), np.loadtxt(path, delimiter=separator))
    return race(lambda: load(path), lambda: np.loadtxt(path, delimiter=separator), rounds=5)
