"""Our half of the batch driver in `m/`, and an Octave process that runs it without oct2py."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from octave_compat.errors import InputError
from octave_compat.exchange import Limit, Mailbox, Worker
from octave_compat.octave.locate import find_octave
from octave_compat.octave.program import MFunction
from octave_compat.process import Child, Launcher
from octave_compat.values import Arguments, Handle, Outcome, Value, cell

# One BLAS thread gives the same rounding on every run, and loads under a memory limit.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OCTAVE_PATH": ""}


@cache
def _driver_files() -> dict[str, str]:
    return {
        path.name: path.read_text(encoding="utf-8")
        for path in sorted((Path(__file__).parent / "m").glob("*.m"))
    }


def literal(text: object) -> str:
    """Octave source for any text, as its bytes, so that no character in a path has a meaning."""
    return f"char([{' '.join(map(str, str(text).encode()))}])"


def setup_code(mailbox: Mailbox) -> str:
    return f"addpath({literal(mailbox.room.inbox / mailbox.stage(_driver_files()))});"


def room_arguments(mailbox: Mailbox) -> str:
    return f"{literal(mailbox.room.inbox)}, {literal(mailbox.room.work)}"


def job(target: str, outputs: int, capture: bool = False, shake: float = 0.0) -> dict[str, Value]:
    return {
        "target": target if target.lstrip().startswith("@") else f"@{target}",
        "outputs": outputs,
        "capture": capture,
        "shake": shake,
    }


def sendable(cases: Sequence[Arguments]) -> list[Arguments]:
    return [tuple(map(_sendable, case)) for case in cases]


def _sendable(value: Value) -> Value:
    if type(value) is np.ndarray and value.ndim > 1 and value.dtype.char in "d?D":
        return value
    if isinstance(value, str):
        return value
    if isinstance(value, Handle):
        return Handle(value.source, _sendable(value.captured))
    if isinstance(value, dict):
        return {name: _sendable(item) for name, item in value.items()}
    array = np.asarray(value)
    if value is None or isinstance(value, np.ma.MaskedArray) or (array.dtype == object and array.ndim == 0):
        raise InputError(f"{value!r} has no form in Octave. Pass numbers, arrays, text or dicts of them.")
    if array.dtype.kind in "iu" and not isinstance(value, np.ndarray):
        array = array.astype(float)
    if array.dtype == object:
        array = cell([_sendable(item) for item in array.ravel("F")], array.shape)
    return array.reshape(-1, 1) if array.ndim < 2 else array


class OctaveProcess:
    """A bare Octave of its own, for code under test. It starts several times sooner than an oct2py session."""

    def __init__(self, launcher: Launcher):
        self._launcher = launcher
        self._worker = Worker(launcher, self._launch)
        self.start, self.close = self._worker.start, self._worker.close

    def _launch(self, mailbox: Mailbox) -> Child:
        octave = find_octave()
        code = f"{setup_code(mailbox)} octave_compat_serve({room_arguments(mailbox)});"
        command = [
            str(octave.executable),
            "--norc",
            "--quiet",
            "--no-history",
            "--no-window-system",
            "--eval",
            code,
        ]
        return self._launcher.program(mailbox.room, command, {**ENVIRONMENT, **octave.environment})

    def call(
        self, function: MFunction, cases: Sequence[Arguments], nargout: int, limit: Limit, shake: float = 0.0
    ) -> list[Outcome]:
        names = cell([name.removesuffix(".m") for name in function.staged])
        request = job(function.target, nargout, shake=shake) | {"names": names}
        return function.located(self._worker.run(function.staged, request, sendable(cases), limit))
