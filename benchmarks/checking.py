"""How long a student waits for `check`."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race

EXAMPLE = Path(__file__).parents[1] / "examples" / "class"


def run() -> Iterator[Row]:
    ours = (sys.executable, "-m", "octave_compat")
    with tempfile.TemporaryDirectory() as handout:
        command(*ours, "handout", EXAMPLE / "assignment.toml", "--out", handout)()
        times = race(
            command(*ours, "check", handout, EXAMPLE / "submissions" / "student02.py"),
            command(sys.executable, "-c", "import scipy.optimize"),
        )
    yield Row("check four right Python functions", "import scipy.optimize", times[0], times[1], target=0.5)
