"""Child processes that run code under test, and the contract that a sandbox fulfils to isolate them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Room:
    """The folders of one child. It may read `inbox`; it starts in `work`, and may write only there."""

    inbox: Path
    work: Path


class Child(Protocol):
    """A running process. `stdin` and `stdout` are our ends of its pipes; its stderr joins its stdout."""

    stdin: int
    stdout: int

    def clock(self) -> float:
        """Seconds to charge it since its start. A sandbox leaves out time spent waiting for a free core."""

    def poll(self) -> int | None:
        """`None` while it runs, then its exit status, or minus the signal that ended it."""

    def kill(self) -> None:
        """End it and all that it started, and close the pipes. Safe to call twice."""


class Launcher(Protocol):
    """Starts children. A failure to start one is an `OctaveCompatError`, never a fault of the code."""

    def room(self) -> Room:
        """Make a new, empty room."""

    def clear(self, room: Room) -> None:
        """Delete a room whose children have been killed."""

    def python(self, room: Room) -> Child:
        """Start a child that runs `octave_compat.verification.worker.serve(room)`."""

    def program(self, room: Room, command: Sequence[str], environment: Mapping[str, str]) -> Child:
        """Start `command` (Octave), with `environment` added to whatever the launcher lets through."""
