"""The sandbox as the grader sees it: rooms, and confined children in them."""

import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from octave_compat.bundled import bundled
from octave_compat.errors import OctaveCompatError
from octave_compat.grading.sandbox import _permissions, _scratch, _users
from octave_compat.grading.sandbox._job import Job
from octave_compat.grading.sandbox._link import Link
from octave_compat.grading.sandbox._policy import Limits, Means, Policy
from octave_compat.process import Child, Room

_ALWAYS_WARM = ("numpy", "numpy.random", "scipy.special", "scipy.linalg", "scipy.optimize", "scipy.io")
# A fixed list, because the zygote imports these unconfined, and students choose the names that `warm` gets.
_WARM_ON_REQUEST = {
    "matplotlib": ("matplotlib.pyplot",),
    "pylab": ("matplotlib.pyplot",),
    "mpl_toolkits": ("matplotlib.pyplot",),
    "pandas": ("pandas",),
    "seaborn": ("seaborn",),
    "sklearn": ("sklearn.linear_model", "sklearn.preprocessing", "sklearn.svm"),
    "scipy.stats": ("scipy.stats",),
}


class Sandbox:
    """A `Launcher` whose children are isolated, for use in a `with` block. Threads may share one.

    Children cannot read the `hidden` paths, even inside a folder of installed software. Where this system
    cannot isolate them, entering raises `OctaveCompatError`, unless the code is `trusted`.
    `entry` names the function that a Python child calls with its room.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        hidden: Iterable[str | os.PathLike[str]] = (),
        trusted: bool = False,
        entry: str = "octave_compat.verification.worker:serve",
    ) -> None:
        self._limits = limits or Limits()
        self._hidden = tuple(Path(os.path.realpath(path)) for path in (*hidden, bundled("reference_m")))
        self._trusted = trusted
        self._entry = entry

    def __enter__(self) -> Self:
        self._means = self._choose_means()
        self._leases: dict[Room, tuple[int, socket.socket]] = {}
        self._loaded: set[str] = set()
        with ExitStack() as stack, _explained("start"):
            self._folder = Path(tempfile.mkdtemp(prefix="octave-compat-")).resolve()
            stack.callback(self._tidy)
            if self._means.users:
                self._folder.chmod(0o711)
            if self._means.users_alone:
                _permissions.shut_out(bundled("reference_m"))
            self._link = Link(Policy(self._means, self._limits, self._hidden, self._folder, self._entry))
            stack.callback(self._link.close)
            # Refuse now, not at the first submission.
            room = self.room()
            self._start(Job(room, self._user(room), trial=True)).kill()
            self.clear(room)
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def room(self) -> Room:
        with _explained("make a folder"):
            folder = Path(tempfile.mkdtemp(prefix="room-", dir=self._folder))
            room = Room(inbox=folder / "inbox", work=folder / "work")
            room.inbox.mkdir()
            room.work.mkdir(mode=0o700)
            if self._means.users:
                self._leases[room] = _users.lease(owning_nothing=self._means.users_alone)
                self._hand_over(room, self._leases[room][0])
        return room

    def clear(self, room: Room) -> None:
        with _explained("delete a folder"):
            if room.work.parent.exists():
                _scratch.remove(room.work.parent)
            self._release(room)

    def warm(self, imported: Iterable[str]) -> None:
        """Load once, for all later Python children, the slow libraries among these dotted module names."""
        self._load(
            module
            for name in imported
            for library, modules in _WARM_ON_REQUEST.items()
            if f"{name}.".startswith(f"{library}.")
            for module in modules
        )

    def python(self, room: Room) -> Child:
        self._load([*_ALWAYS_WARM, self._entry.partition(":")[0]])
        return self._start(Job(room, self._user(room)))

    def program(self, room: Room, command: Sequence[str], environment: Mapping[str, str]) -> Child:
        if not (found := shutil.which(command[0])):
            raise OctaveCompatError(f"{command[0]} is not a program. Run `octave-compat doctor`.")
        words = (os.path.abspath(found), *command[1:])
        return self._start(Job(room, self._user(room), words, dict(environment)))

    def _choose_means(self) -> Means:
        if os.name != "posix":
            raise OctaveCompatError("Grading needs Linux or macOS. On Windows, run it in WSL 2.")
        means = Means.find()
        if (lack := means.lack()) and not self._trusted:
            raise OctaveCompatError(
                f"Student code cannot be isolated here: {lack}. It could read the answers and change your "
                "files. Grade on a system that has this, or pass --trusted if you trust the code."
            )
        # Without Landlock, a change of user can be refused over file permissions. Trusted code always runs.
        return replace(means, users=False) if self._trusted and means.users_alone else means

    def _load(self, modules: Iterable[str]) -> None:
        # Apple's numerical libraries are not safe to use after a fork, so there each child imports its own.
        new = [module for module in dict.fromkeys(modules) if module not in self._loaded]
        if new and sys.platform == "linux":
            self._link.ask("load", new)
            self._loaded.update(new)

    def _start(self, job: Job) -> Child:
        with _explained("start a process"), ExitStack() as theirs, ExitStack() as ours:
            their_stdin, stdin = os.pipe()
            theirs.callback(os.close, their_stdin)
            ours.callback(os.close, stdin)
            stdout, their_stdout = os.pipe()
            theirs.callback(os.close, their_stdout)
            ours.callback(os.close, stdout)
            pid = self._link.ask("start", job, [their_stdin, their_stdout])
            return _Confined(self._link, pid, stdin, stdout, ours.pop_all())

    def _user(self, room: Room) -> int | None:
        return self._leases[room][0] if self._means.users else None

    def _hand_over(self, room: Room, user: int) -> None:
        # Owning a folder does not let the child change it, since it cannot call chmod.
        for folder, mode in ((room.work.parent, 0o500), (room.inbox, 0o500), (room.work, 0o700)):
            os.chown(folder, user, _users.GROUP)
            if folder == room.inbox and self._means.users_alone:
                _permissions.keep_readable(folder)
            folder.chmod(mode)

    def _release(self, room: Room) -> None:
        if room in self._leases:
            user, claim = self._leases.pop(room)
            with claim:
                for stray in _scratch.strays(user) if self._means.users_alone else ():
                    _scratch.remove(stray)

    def _tidy(self) -> None:
        if self._folder.exists():  # the zygote died before it could delete it
            _scratch.remove(self._folder)
        for room in list(self._leases):
            self._release(room)


class _Confined:
    def __init__(self, link: Link, pid: int, stdin: int, stdout: int, pipes: ExitStack) -> None:
        self.pid, self.stdin, self.stdout = pid, stdin, stdout
        self._link = link
        self._pipes = pipes
        self._seconds = 0.0
        self._status: int | None = None

    def clock(self) -> float:
        if self._status is None:
            self._seconds = self._link.ask("clock", self.pid)
        return self._seconds

    def poll(self) -> int | None:
        if self._status is None:
            self._status = self._link.ask("poll", self.pid)
        return self._status

    def kill(self) -> None:
        # A zygote that is gone has taken its children with it, and `poll` goes on saying so.
        with self._pipes, suppress(OctaveCompatError):
            if self._status is None:
                self._status = self._link.ask("kill", self.pid)


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OctaveCompatError(
            f"The sandbox could not {action}: {error}. Check that the temporary folder (TMPDIR) has room, "
            "or use fewer jobs."
        ) from error
