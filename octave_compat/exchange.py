"""Batches of calls to a child process, in either language, under a watchdog.

We write `inbox/request`: a table of a random id, a job, and the arguments of every case. The child appends a
byte to `work/progress` as it begins each case, and writes `work/reply`: the id, a flag for each case, an error
for each, a remark for each (what it printed, or the argument that it changed), and the outputs. A child that we
start ourselves waits for a byte on standard input, and prints `READY` whenever it is idle.

The child is not trusted. We keep its two files open from before it starts, so that it cannot swap in a link.
"""

import hashlib
import os
import secrets
import select
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from octave_compat import wire
from octave_compat.errors import OctaveCompatError
from octave_compat.process import Child, Launcher, Room
from octave_compat.text import MEGABYTE
from octave_compat.values import Arguments, Outcome, Raised, Stopped, Value

READY = b"\x01ready\x01\n"
SINGULAR, SATURATED = 1, 2
REPLY_LIMIT = 512 * MEGABYTE
FLOOD_LIMIT = 16 * MEGABYTE  # printed during one case
START_SECONDS = 120
TICK = 0.05


@dataclass(frozen=True)
class Limit:
    """Seconds for each case, and for the whole batch."""

    case: float = 10.0
    total: float = float("inf")


class Mailbox:
    """The files through which one child gets code and requests, and gives replies."""

    def __init__(self, room: Room):
        self.room = room
        self._reply, self._progress = (self._create(name) for name in ("reply", "progress"))
        self._staged: set[str] = set()
        self._id = self._count = self._begun = 0

    def _create(self, name: str) -> int:
        descriptor = os.open(self.room.work / name, os.O_RDWR | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o666)  # a sandbox may run the child as another user
        return descriptor

    def close(self) -> None:
        os.close(self._reply)
        os.close(self._progress)

    def stage(self, files: Mapping[str, str | bytes]) -> str:
        """Put files in a folder named for their contents, so that no stale version can run. Returns its name."""
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        digest = hashlib.sha256()
        for name, data in contents.items():
            digest.update(f"{name}\0{len(data)}\0".encode() + data)
        folder = digest.hexdigest()[:16]
        if folder not in self._staged:
            self._write(f"{folder}/.staged", b"")
            for name, data in contents.items():
                self._write(f"{folder}/{name}", data)
            self._staged.add(folder)
        return folder

    def _write(self, name: str, data: bytes) -> None:
        path = self.room.inbox / name
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True)
            path.parent.chmod(0o755)
        path.write_bytes(data)
        path.chmod(0o644)

    def post(self, job: dict[str, Value], cases: Sequence[Arguments]) -> None:
        self._id, self._count = secrets.randbits(48), len(cases)
        job = {**job, "count": len(cases), "width": len(cases[0])}
        # ext4 writes a file to disk at once if it was emptied, so the request is new, and the reply keeps a byte.
        (self.room.inbox / "request").unlink(missing_ok=True)
        self._write("request", wire.encode([self._id, job, *(value for case in cases for value in case)]))
        os.ftruncate(self._reply, 1)
        self._begun = os.fstat(self._progress).st_size

    def index(self) -> int:
        """The case that the child has begun."""
        return max(0, min(os.fstat(self._progress).st_size - self._begun, self._count) - 1)

    def watch(self, answered: Callable[[], bool], clock: Callable[[], float], limit: Limit) -> None:
        """Return once `answered()`, which waits a moment itself; raise `Stopped` when time is up."""
        began = case_began = clock()
        index = 0
        while not answered():
            now = clock()
            if (current := self.index()) > index:
                index, case_began = current, now
            if now - case_began > limit.case or now - began > limit.total:
                raise Stopped("timeout", index, f"did not finish in {limit.case:g} s")

    def collect(self, outputs: int) -> list[Outcome]:
        """The outcomes of the posted cases. A missing, stale or damaged reply is never a value."""
        size = os.fstat(self._reply).st_size
        if size > REPLY_LIMIT:
            raise Stopped("memory", self.index(), f"returned more than {REPLY_LIMIT // MEGABYTE} MB")
        try:
            return self._outcomes(wire.decode(os.pread(self._reply, size, 0)), outputs)
        except (ValueError, TypeError, IndexError, AttributeError, OverflowError):
            raise Stopped("crash", self.index(), "ended without giving its results") from None

    def _outcomes(self, reply: list[Value], outputs: int) -> list[Outcome]:
        count = self._count
        if len(reply) != 2 + count * (2 + outputs) or np.asarray(reply[0]).item() != self._id:
            raise ValueError("not the reply to this request")
        outcomes = []
        start = 2 + 2 * count
        errors, remarks = reply[2 : 2 + count], reply[2 + count : start]
        for flag, error, remark in zip(reply[1].ravel().tolist(), errors, remarks, strict=True):
            changed = (int(remark["position"].item()), remark["value"]) if type(remark) is dict else None
            printed = remark if type(remark) is str else ""
            if type(error) is str:
                outcomes.append(Outcome(error=_raised(error), printed=printed))
            else:
                values = tuple(reply[start : start + outputs])
                outcomes.append(Outcome(values, None, changed, flag == SINGULAR, printed, flag == SATURATED))
            start += outputs
        return outcomes


def _raised(text: str) -> Raised:
    message, identifier, file, line = text.rsplit("\0", 3)
    return Raised(message.strip()[:1000], identifier[:200], file[:200], int(line))


class Worker:
    """A child that answers batches. It starts when first needed, and afresh after any abnormal end."""

    def __init__(self, launcher: Launcher, start: Callable[[Mailbox], Child]):
        self._launcher, self._start = launcher, start
        self._running: tuple[Mailbox, Child] | None = None
        self._ready = False
        self._tail = b""
        self._printed = (0, 0)  # a case, and the bytes printed during it

    def start(self) -> tuple[Mailbox, Child]:
        """Begin starting, without waiting for the child to be ready."""
        if self._running is None:
            mailbox = Mailbox(self._launcher.room())
            try:
                self._running, self._ready = (mailbox, self._start(mailbox)), False
            except BaseException:
                mailbox.close()
                self._launcher.clear(mailbox.room)
                raise
        return self._running

    def close(self) -> None:
        if self._running:
            (mailbox, child), self._running = self._running, None
            child.kill()
            mailbox.close()
            self._launcher.clear(mailbox.room)

    def run(
        self, files: Mapping[str, str | bytes], job: dict[str, Any], cases: Sequence[Arguments], limit: Limit
    ) -> list[Outcome]:
        try:
            mailbox, child = self.start()
            self._await_start(mailbox, child)
            mailbox.post({**job, "folder": mailbox.stage(files)}, cases)
            self._tail, self._printed = b"", (0, 0)
            try:
                os.write(child.stdin, b"\n")
            except BrokenPipeError:
                raise Stopped("crash", 0, _ending(child)) from None
            mailbox.watch(lambda: self._listen(mailbox, child), child.clock, limit)
            return mailbox.collect(job["outputs"])
        except BaseException:
            self.close()
            raise

    def _await_start(self, mailbox: Mailbox, child: Child) -> None:
        """No code under test has run yet, so a failure here is ours."""
        if self._ready:
            return
        self._tail, self._printed = b"", (0, 0)
        try:
            mailbox.watch(lambda: self._listen(mailbox, child), child.clock, Limit(START_SECONDS))
        except Stopped as stop:
            said = self._tail.decode(errors="replace").strip()
            raise OctaveCompatError(
                f"The process that runs the code {stop} while starting. Run `octave-compat doctor`.\n{said}"
            ) from None
        self._ready = True

    def _listen(self, mailbox: Mailbox, child: Child) -> bool:
        poller = select.poll()
        poller.register(child.stdout, select.POLLIN)
        if not poller.poll(TICK * 1000):
            if child.poll() is None:
                return False
            raise Stopped("crash", mailbox.index(), _ending(child))
        data = os.read(child.stdout, MEGABYTE)
        if not data:
            raise Stopped("crash", mailbox.index(), _ending(child))
        index = mailbox.index()
        self._printed = (index, len(data) + (self._printed[1] if self._printed[0] == index else 0))
        if self._printed[1] > FLOOD_LIMIT:
            raise Stopped("flood", index, f"printed more than {FLOOD_LIMIT // MEGABYTE} MB")
        heard = self._tail + data
        self._tail = heard[-2000:]
        return READY in heard


def _ending(child: Child) -> str:
    deadline = time.monotonic() + 1
    while (status := child.poll()) is None and time.monotonic() < deadline:
        time.sleep(0.002)
    if status == -signal.SIGKILL:
        return "was killed, most likely for using too much memory"
    if status == -signal.SIGXFSZ:
        return "wrote too much to disk"
    if status is not None and status < 0:
        return f"crashed ({signal.strsignal(-status)})"
    return "ended its process" + ("" if status is None else f" (exit status {status})")
