"""How soon the command answers."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race


def run() -> Iterator[Row]:
    ours, theirs = race(
        command(Path(sys.executable).with_name("octave-compat"), "--help"),
        command(sys.executable, "-c", "import scipy.optimize"),
    )
    yield Row("`octave-compat --help`", "`import scipy.optimize`", ours, theirs, 2)
