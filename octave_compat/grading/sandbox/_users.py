"""When we are root, each room's children run as a user of their own, who owns nothing else."""

import errno
import os
import socket
import struct
import sys
from pathlib import Path

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox._kernel import call, prctl, status
from octave_compat.grading.sandbox._scratch import strays

# Above login accounts, below systemd's dynamic users, and within the 65,536 ids that a container is given.
GROUP = 60_706
USERS = range(60_707, 61_184)

_CHOWN, _DAC_OVERRIDE, _DAC_READ_SEARCH, _FOWNER = 0, 1, 2, 3
_KILL, _SETGID, _SETUID, _SETPCAP = 5, 6, 7, 8
_PR_SET_SECUREBITS, _NO_SETUID_FIXUP = 28, 1 << 2
_PR_CAP_AMBIENT, _RAISE = 47, 2
_CAPABILITY_VERSION = 0x20080522


def can_change() -> bool:
    """Whether we are root enough, which the root of a container may not be."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return False
    needed = (_CHOWN, _DAC_OVERRIDE, _FOWNER, _KILL, _SETGID, _SETUID, _SETPCAP)
    return all(map(_holds, needed)) and _mapped("uid_map") and _mapped("gid_map")


def _holds(capability: int) -> bool:
    return bool(int(status("CapEff"), 16) >> capability & 1)


def _mapped(name: str) -> bool:
    path = Path("/proc/self", name)
    if not path.exists():  # a kernel without user namespaces
        return True
    spans = ([int(word) for word in line.split()] for line in path.read_text().splitlines())
    return any(first <= GROUP and USERS.stop <= first + count for first, _, count in spans)


def lease(*, owning_nothing: bool) -> tuple[int, socket.socket]:
    """A user id that no other sandbox has, ours until the socket is closed or this process ends.

    Whoever will delete that user's temporary files afterwards must ask for one `owning_nothing` now.
    """
    for user in USERS:
        claim = socket.socket(socket.AF_UNIX)
        if _bind(claim, user) and not _has_account(user) and not (owning_nothing and any(strays(user))):
            return user, claim
        claim.close()
    raise OctaveCompatError(f"User ids {USERS[0]} to {USERS[-1]} are all in use. Grade with fewer jobs.")


def _bind(claim: socket.socket, user: int) -> bool:
    try:
        claim.bind(f"\0octave-compat-user-{user}")
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True


def _has_account(user: int) -> bool:
    import pwd  # absent on Windows, where `doctor` still imports this module

    try:
        pwd.getpwuid(user)
    except KeyError:
        return False
    return True


def become(user: int, *, keep_reading: bool) -> None:
    """Change user. `keep_reading` leaves reading to Landlock, so that software in /root still works."""
    # Docker's root lacks the narrower of these two.
    kept = _DAC_READ_SEARCH if _holds(_DAC_READ_SEARCH) else _DAC_OVERRIDE
    if keep_reading:
        prctl(_PR_SET_SECUREBITS, _NO_SETUID_FIXUP)
    os.setgroups([])
    os.setresgid(GROUP, GROUP, GROUP)
    os.setresuid(user, user, user)
    set_capabilities(1 << kept if keep_reading else 0)
    if keep_reading:
        prctl(_PR_CAP_AMBIENT, _RAISE, kept)


def set_capabilities(mask: int) -> None:
    call("capset", struct.pack("=Ii", _CAPABILITY_VERSION, 0), struct.pack("=6I", mask, mask, mask, 0, 0, 0))
