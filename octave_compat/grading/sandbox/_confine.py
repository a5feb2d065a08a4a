"""The steps between the zygote's fork and the first line of untrusted code. None can be undone."""

import os
import resource
import signal
import sys
from pathlib import Path

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox import _landlock, _paths, _permissions, _seccomp, _users
from octave_compat.grading.sandbox._job import Job
from octave_compat.grading.sandbox._kernel import prctl, status
from octave_compat.grading.sandbox._policy import MIB, Limits, Policy

_OPEN_FILES = 256
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_OCTAVE_DATA = 320 * MIB  # its own heap, and the two buffers of 128 MiB that OpenBLAS reserves
_SHARED_LIBRARIES = 768 * MIB  # addresses, not memory


def software_grants(policy: Policy, job: Job) -> list[tuple[str, int]]:
    """Asked for in the zygote, where the answer stays cached for later children."""
    if not policy.means.landlock:
        return []
    if job.command:
        return _paths.program_grants(job.command[0], job.environment.get("OCTAVE_HOME"), policy.hidden)
    return _paths.python_grants(policy.hidden)


def confine(policy: Policy, job: Job, software: list[tuple[str, int]]) -> None:
    means = policy.means
    os.chdir(job.room.work)
    os.umask(0o077)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, policy.limits.file_size)
    if sys.platform != "linux":
        return
    zygote = os.getppid()
    _volunteer_for_oom_killer()
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    _drop_privileges(policy, job)
    # After the change of user, which would clear it.
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != zygote:
        raise OctaveCompatError("The sandbox was closed.")
    _limit_memory(policy.limits, fresh=bool(job.command))
    _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    if means.landlock:
        own = [
            (str(job.room.inbox), _landlock.READ),
            (str(job.room.work), _landlock.WRITE),
            (os.devnull, _landlock.WRITE),
            (os.path.realpath("/proc/self"), _landlock.READ),
        ]
        _landlock.restrict(means.landlock, software + own)
    if means.seccomp:
        _seccomp.install(may_exec=bool(job.command))
    _check_reach(job)


def _drop_privileges(policy: Policy, job: Job) -> None:
    if job.user is None:
        _users.set_capabilities(0)
        return
    for pipe in (0, 1):
        os.fchown(pipe, job.user, -1)  # so that /dev/stdin and /dev/stdout can be opened
    if policy.means.landlock:
        _users.become(job.user, keep_reading=True)
    else:
        folders = [] if job.command else _paths.python_folders()
        handles = {folder: os.open(folder, os.O_PATH) for folder in folders}
        _users.become(job.user, keep_reading=False)
        _permissions.check_closed(policy.hidden, handles)
        _permissions.import_through(handles)
    # This counts all of a user's threads, so it suits only a user who runs nothing else.
    _limit(resource.RLIMIT_NPROC, policy.limits.threads)


def _check_reach(job: Job) -> None:
    """What the child cannot open now would later look like the student's mistake."""
    imports = [] if job.command else sys.path
    for folder in (job.room.inbox, job.room.work, *map(Path, imports)):
        try:
            os.close(os.open(folder, os.O_RDONLY))
        except PermissionError:
            raise OctaveCompatError(
                f"Student code needs {folder}, which is closed to it. Keep Python and TMPDIR apart from the "
                "reference, submissions and results, in folders that other users may enter."
            ) from None


def _volunteer_for_oom_killer() -> None:
    """Where the machine has less memory than the limit, the child is to die, and not the grader."""
    score = Path("/proc/self/oom_score_adj")
    if os.access(score, os.W_OK):
        score.write_bytes(b"1000")


def _limit_memory(limits: Limits, *, fresh: bool) -> None:
    # On top of what is loaded already, so that a child's share does not depend on what the zygote imported.
    data = _OCTAVE_DATA if fresh else int(status("VmData")) << 10
    addresses = _OCTAVE_DATA if fresh else int(status("VmSize")) << 10
    _limit(resource.RLIMIT_DATA, data + limits.memory)
    _limit(resource.RLIMIT_AS, addresses + limits.memory + _SHARED_LIBRARIES)
    _limit(resource.RLIMIT_STACK, 8 * MIB)


def _limit(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    if ceiling != resource.RLIM_INFINITY:
        value = min(value, ceiling)
    resource.setrlimit(kind, (value, value))
