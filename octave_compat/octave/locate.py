"""Which Octave to use: the one in `OCTAVE_EXECUTABLE`, else the one on `PATH`, else the private copy."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from octave_compat.errors import OctaveError


@dataclass(frozen=True)
class Installation:
    """An Octave program, how it was found, and the environment variables that it needs."""

    executable: Path
    origin: str
    environment: dict[str, str] = field(default_factory=dict)


def private_prefix() -> Path:
    """Where `install-octave` puts its copy."""
    return user_cache_path("octave-compat") / "octave"


def private_executable() -> Path:
    return private_prefix() / "bin" / "octave-cli"


def finished_marker() -> Path:
    """Written last by `install-octave`, so that an interrupted install is never taken for a finished one."""
    return private_prefix() / "octave-compat-finished"


def find_octave() -> Installation:
    if named := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(named):
            return _installation(Path(found), "OCTAVE_EXECUTABLE")
        raise OctaveError(
            f"OCTAVE_EXECUTABLE is {named!r}, which is not a program. "
            "Set it to the path of octave-cli, or unset it."
        )
    if found := shutil.which("octave-cli") or shutil.which("octave"):
        return _installation(Path(found), "PATH")
    if finished_marker().exists():
        return _installation(private_executable(), "the private copy")
    raise OctaveError(
        "GNU Octave was not found. Run `octave-compat install-octave`, or set OCTAVE_EXECUTABLE to its path."
    )


def _installation(executable: Path, origin: str) -> Installation:
    # A conda build finds its own functions only through OCTAVE_HOME.
    prefix = executable.resolve().parent.parent
    environment = {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}
    return Installation(executable.absolute(), origin, environment)
