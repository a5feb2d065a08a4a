"""A sandbox in each mode, and a small course for probes to aim at."""

import os
import shutil
import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from sandbox_probes import ENTRY_SOURCE, SMALL, Prober, open_sandbox

from octave_compat.grading.sandbox import _users

# "landlock-1" holds the kernel to Landlock's first version, so seccomp must cover what came later.
MODES = ["landlock", "landlock-1", "users"] if _users.can_change() else ["landlock", "landlock-1"]


@pytest.fixture(scope="module")
def course():
    """Everything here is open to every user, so that only the sandbox can be what stops a probe."""
    top = Path(tempfile.mkdtemp(prefix="sandbox-test-")).resolve()
    site = top / "site-packages"
    files = {
        top / "reference" / "answer.m": "42",
        top / "results" / "grades.csv": "student,total",
        top / "notes.txt": "private",
        site / "course" / "answer.m": "42",
        site / "neighbour.py": "VALUE = 7",
        site / "probe_entry.py": ENTRY_SOURCE,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o666)
        path.parent.chmod(0o777)
    (site / "shortcut").symlink_to(top / "reference")
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, top)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        for address in (str(top / "socket"), f"\0{top.name}"):
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(address)
            listener.listen()
        (top / "socket").chmod(0o777)
        yield SimpleNamespace(
            top=top,
            site=site,
            hidden=[top / "reference", top / "results", site / "course"],
            tcp=tcp.getsockname()[1],
            udp=udp.getsockname()[1],
        )


@pytest.fixture(scope="module", params=MODES)
def box(request, course):
    for folder in course.hidden:
        folder.chmod(0o700 if request.param == "users" else 0o777)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setitem(os.environ, "COURSE_TOKEN", "token-of-the-instructor")
        sandbox = stack.enter_context(open_sandbox(course, request.param, SMALL, hidden=course.hidden))
        yield Prober(sandbox, request.param, course)
