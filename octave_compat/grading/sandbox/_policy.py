"""What this system can enforce, and what a sandbox asks of it."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from octave_compat.errors import InputError
from octave_compat.grading.sandbox import _landlock, _seccomp, _users

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """What one child may use. Sizes are in bytes. It can start threads, but no process."""

    memory: int = 1024 * MIB  # beyond what Python or Octave needs to start
    file_size: int = 128 * MIB
    scratch: int = 256 * MIB  # all of its files together
    threads: int = 64

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not isinstance(value, int) or not 0 < value < 1 << 60:
                raise InputError(f"The limit on {name} is {value!r}. Give a whole number above 0.")


@dataclass(frozen=True)
class Means:
    """The means of isolation at hand."""

    landlock: int  # its version, or 0
    seccomp: bool
    users: bool

    @classmethod
    def find(cls) -> "Means":
        return cls(_landlock.abi(), _seccomp.available(), _users.can_change())

    @property
    def users_alone(self) -> bool:
        """Whether only file permissions stand between a child and our files."""
        return self.users and not self.landlock

    def lack(self) -> str | None:
        """Why these are not enough, if they are not."""
        if sys.platform != "linux":
            return "isolation needs Linux"
        if not self.seccomp:
            return "isolation needs seccomp filters and a 64-bit Python on x86_64 or aarch64"
        if not self.landlock and not self.users:
            return "isolation needs either Landlock (Linux 5.13 or later, with it enabled) or root"
        return None


@dataclass(frozen=True)
class Policy:
    """All that the zygote is told."""

    means: Means
    limits: Limits
    hidden: tuple[Path, ...]
    folder: Path  # holds the rooms
    entry: str


def describe_isolation() -> list[str]:
    """What is in force here, one sentence a line."""
    means = Means.find()
    if lack := means.lack():
        return [f"None: {lack}. `grade` runs only with --trusted."]
    if means.landlock:
        files = (
            f"Files: Landlock (version {means.landlock}). Student code reads only its inputs and installed "
            "software, and writes only in its scratch folder."
        )
    else:
        files = (
            "Files: permissions alone, as there is no Landlock. The reference, submissions and results "
            "must be closed to other users; `grade` checks that they are."
        )
    limits = Limits()
    return [
        files,
        "System calls: seccomp. No network, no new processes, no signals to other processes.",
        "User: an unprivileged one for each submission."
        if means.users
        else "User: yours, with no privileges.",
        f"Default limits: {limits.memory // MIB} MiB of memory, {limits.file_size // MIB} MiB a file, "
        f"{limits.scratch // MIB} MiB of files in all, {limits.threads} threads.",
    ]
