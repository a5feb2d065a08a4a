"""Isolation without Landlock, where a child is another user and file permissions do the work."""

import os
import stat
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox._kernel import status
from octave_compat.grading.sandbox._users import GROUP

# A default access list of rwxr-xr-x, as Linux stores it: a version, then (tag, rights, id) for each class.
_READABLE = struct.pack("<I" + "HHi" * 3, 2, 0x01, 7, -1, 0x04, 5, -1, 0x20, 5, -1)


def shut_out(folder: Path) -> None:
    """Close one of our own folders to children alone, by giving it to their group, with no rights."""
    with suppress(OSError):  # `check_closed` reports it, if it matters
        os.chown(folder, -1, GROUP)
        folder.chmod(folder.stat().st_mode & ~stat.S_IRWXG)


def keep_readable(inbox: Path) -> None:
    """Have the files that we put in `inbox` readable by its child, whatever our umask."""
    try:
        os.setxattr(inbox, "system.posix_acl_default", _READABLE)
    except OSError:
        with suppress(IndexError):  # not every kernel shows the umask
            if int(status("Umask"), 8) & 0o005:
                raise OctaveCompatError(
                    "Student code could not read its inputs under this umask. Run `umask 022` first."
                ) from None


def check_closed(hidden: Iterable[Path], handles: dict[Path, int]) -> None:
    """As the child, try each hidden path from the root and from each folder that it holds open."""
    for path in hidden:
        routes = [(os.path.relpath(path, folder), handle) for folder, handle in handles.items()]
        if any(_is_open(route, handle) for route, handle in [(str(path), None), *routes]):
            raise OctaveCompatError(
                f"This system has no Landlock, and {path} is not closed to other users, so student code "
                "could reach it. Make sure that it exists and run `chmod o-rwx` on it, or pass --trusted if "
                "you trust the code."
            )


def _is_open(route: str, handle: int | None) -> bool:
    try:
        os.stat(route, dir_fd=handle)
    except PermissionError:
        return False
    except FileNotFoundError:
        return True  # nothing says that it will be closed once it is made
    return any(os.access(route, right, dir_fd=handle) for right in (os.R_OK, os.W_OK, os.X_OK))


def import_through(handles: dict[Path, int]) -> None:
    """Import by way of folders opened while we were root: their own paths may lead through /root."""
    detours = {str(folder): f"/proc/self/fd/{handle}" for folder, handle in handles.items()}
    for folder, detour in detours.items():
        if not os.access(detour, os.R_OK | os.X_OK):
            raise OctaveCompatError(
                f"This system has no Landlock, so student code runs as another user, who cannot read "
                f"{folder}. Run `chmod -R o+rX` on it."
            )
    closed = {folder: detour for folder, detour in detours.items() if not os.access(folder, os.R_OK)}

    def reroute(path: str) -> str:
        for folder, detour in closed.items():
            if path == folder or path.startswith(folder + "/"):
                return detour + path.removeprefix(folder)
        return path

    if closed:
        sys.path[:] = map(reroute, sys.path)
        for module in list(sys.modules.values()):
            if isinstance(paths := getattr(module, "__dict__", {}).get("__path__"), list):
                paths[:] = map(reroute, paths)
