"""What a child is to run, and the environment that it starts with."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from octave_compat.grading.sandbox._paths import library_path
from octave_compat.process import Room


@dataclass(frozen=True)
class Job:
    """With no `command`, the child runs the Python entry point. A `trial` is confined, then exits."""

    room: Room
    user: int | None
    command: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    trial: bool = False


def clean_environment(home: Path) -> dict[str, str]:
    """Of the user's variables, only the path to shared libraries gets through."""
    # Each BLAS thread reserves a large buffer, and OpenBLAS hangs or exits when it cannot.
    pools = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
    libraries = os.pathsep.join(library_path())
    return {
        "HOME": str(home),
        "TMPDIR": str(home),
        "USER": "student",
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # a regrade sees sets in the same order
        "MPLBACKEND": "Agg",
        "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's n_jobs would start processes
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MiB of addresses
        **dict.fromkeys(pools, "1"),
        **({"LD_LIBRARY_PATH": libraries} if libraries else {}),
    }
