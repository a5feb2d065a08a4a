"""Fork a confined child from the zygote."""

import os
import pkgutil
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import NoReturn

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox._confine import confine, software_grants
from octave_compat.grading.sandbox._job import Job, clean_environment
from octave_compat.grading.sandbox._policy import Policy
from octave_compat.process import Room

_REPORT = 3
_CONFINED = b"\0"


def spawn(policy: Policy, job: Job, stdin: int, stdout: int) -> int:
    """The id of a confined, running child. Until then it reports on a pipe that its code never sees."""
    software = software_grants(policy, job)
    ours, theirs = os.pipe()
    with open(ours, "rb") as report:
        try:
            if (pid := os.fork()) == 0:
                _child(policy, job, software, (stdin, stdout, stdout, theirs))
        finally:
            os.close(theirs)
        said = report.read()
    if said == _CONFINED:
        return pid
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    raise OctaveCompatError(
        said.lstrip(_CONFINED).decode()
        or f"The sandbox's child ended with status {status} before it was ready."
    )


def _child(policy: Policy, job: Job, software: list[tuple[str, int]], files: tuple[int, ...]) -> NoReturn:
    status = 1
    try:
        _start_afresh(job, files)
        confine(policy, job, software)
        entry = None if job.command or job.trial else pkgutil.resolve_name(policy.entry)
        os.write(_REPORT, _CONFINED)
        if job.command:
            _execute(job)
    except BaseException as error:
        plain = isinstance(error, OctaveCompatError)
        message = str(error) if plain else f"The sandbox could not start its child: {error!r}"
        os.write(_REPORT, message.encode(errors="replace"))
    else:
        os.close(_REPORT)
        status = _run(entry, job.room) if entry else 0
    finally:
        os._exit(status)  # never back into the zygote's loop


def _start_afresh(job: Job, files: tuple[int, ...]) -> None:
    for number, file in enumerate(files):
        os.dup2(file, number, inheritable=number != _REPORT)
    os.closerange(_REPORT + 1, max(map(int, os.listdir("/dev/fd"))) + 1)
    os.setsid()
    environment = clean_environment(job.room.work) | job.environment
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.dont_write_bytecode = True


def _execute(job: Job) -> None:
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python, which a program would inherit
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execv(job.command[0], job.command)
    except OSError as error:
        raise OctaveCompatError(
            f"The sandbox could not start {job.command[0]}: {error.strerror}. Install it where any user can "
            "run it, such as /opt, and set OCTAVE_EXECUTABLE to its octave-cli."
        ) from None


def _run(entry: Callable[[Room], object], room: Room) -> int:
    """Run the entry point, and give the exit status that Python would."""
    try:
        entry(room)
    except SystemExit as leaving:
        return leaving.code & 0xFF if isinstance(leaving.code, int) else int(leaving.code is not None)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
