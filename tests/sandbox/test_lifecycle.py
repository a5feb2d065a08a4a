"""Starting, timing, ending and cleaning up, and the refusals that must never pass for a student's crash."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest
from sandbox_probes import Prober, open_sandbox, read, status_of, wait_for

from octave_compat.errors import InputError, OctaveCompatError
from octave_compat.exchange import READY, Mailbox
from octave_compat.grading.sandbox import (
    Limits,
    Sandbox,
    _landlock,
    _scratch,
    _seccomp,
    _users,
    describe_isolation,
)

as_root = pytest.mark.skipif(not _users.can_change(), reason="only root can change user")


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("code", "status"),
    [("pass", 0), ("exit(3)", 3), ("1 / 0", 1), ("os.abort()", -signal.SIGABRT)],
)
def test_the_exit_status_is_reported(box, code, status):
    with box.start(code) as child:
        assert status_of(child) == status


def test_kill_ends_a_child_and_closes_its_pipes(box):
    before = psutil.Process().num_fds()
    with box.start("signal.signal(signal.SIGTERM, signal.SIG_IGN); print(input()); time.sleep(60)") as child:
        os.write(child.stdin, b"hello\n")
        assert read(child).startswith(b"hello")
        assert child.poll() is None
        child.kill()
        assert not psutil.pid_exists(child.pid)
    assert psutil.Process().num_fds() <= before


@pytest.fixture
def one_core(box):
    zygote, cores = int(box.output("print(os.getppid())")), os.sched_getaffinity(0)
    for pid in (0, zygote):
        os.sched_setaffinity(pid, {min(cores)})
    yield box
    for pid in (0, zygote):
        os.sched_setaffinity(pid, cores)


def test_the_clock_runs_while_the_child_sleeps_or_blocks(box):
    codes = ["time.sleep(60)", "input()", "os.kill(os.getpid(), signal.SIGSTOP)"]
    with ExitStack() as stack:
        children = [stack.enter_context(box.start(code)) for code in codes]
        wait_for(lambda: all(child.clock() > 0.04 for child in children))


def test_the_clock_counts_sleep_even_if_read_only_when_the_child_prints(one_core):
    with one_core.start("for _ in range(200): os.write(1, b'.'); time.sleep(0.01)") as child:
        while child.clock() < 0.08:
            assert read(child), "it slept for two seconds uncharged"


def test_the_clock_leaves_out_waiting_for_a_core(one_core):
    with ExitStack() as stack:
        *_, child = [stack.enter_context(one_core.start("while True: pass")) for _ in range(4)]
        began, start = time.monotonic(), child.clock()
        wait_for(lambda: child.clock() - start > 0.04)
        assert time.monotonic() - began > 2 * (child.clock() - start)


def test_clear_copes_with_whatever_was_left(box, course):
    code = (
        "os.mkdir('closed', 0); os.mkdir('unlisted', 0o300); open('unlisted/x', 'w').close()\n"
        "for _ in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)"
    )
    with box.start(code) as child:
        status_of(child)
        (child.room.work / "link").symlink_to(course.top / "reference")
    assert not child.room.work.parent.exists()
    assert (course.top / "reference" / "answer.m").read_text() == "42"


def test_threads_share_a_sandbox(box):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: box.output(f"print({n})"), range(8))) == list("01234567")


def test_a_program_that_cannot_start_is_our_error(box, course):
    broken = course.top / "broken"
    broken.write_bytes(b"\0")
    broken.chmod(0o755)
    room = box.sandbox.room()
    for command, message in ((str(broken), "could not start"), ("no-such-program", "is not a program")):
        with pytest.raises(OctaveCompatError, match=message):
            box.sandbox.program(room, [command], {})
    box.sandbox.clear(room)


def test_a_worker_that_cannot_load_is_our_error(course):
    with (
        open_sandbox(course, entry="absent:serve") as sandbox,
        pytest.raises(OctaveCompatError, match="absent"),
    ):
        sandbox.python(sandbox.room())


def test_a_dead_zygote_takes_its_children_and_is_our_error(course):
    with open_sandbox(course) as sandbox:
        room = sandbox.room()
        child = sandbox.program(room, ["cat"], {})
        psutil.Process(child.pid).parent().kill()
        wait_for(lambda: gone(child.pid))
        with pytest.raises(OctaveCompatError, match="No student is at fault"):
            child.poll()
        child.kill()
    assert not room.work.parent.parent.exists()


def test_nothing_is_left_when_the_grader_is_killed():
    code = (
        "from octave_compat.grading.sandbox import Sandbox\n"
        "with Sandbox() as sandbox:\n"
        "    room = sandbox.room()\n"
        "    print(sandbox.program(room, ['sleep', '60'], {}).pid, room.work, flush=True)\n"
        "    input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as grader:
        pid, work = grader.stdout.readline().decode().strip().split(" ", 1)
        zygote = psutil.Process(int(pid)).ppid()
        grader.kill()
    wait_for(lambda: gone(int(pid)) and gone(zygote))
    assert not Path(work).parent.parent.exists()


def test_with_no_isolation_only_trusted_code_runs(course, monkeypatch):
    assert "Landlock" in describe_isolation()[0]
    monkeypatch.setattr(_landlock, "abi", lambda: 0)
    monkeypatch.setattr(_users, "can_change", lambda: False)
    monkeypatch.setattr(_seccomp, "available", lambda: False)
    assert "--trusted" in describe_isolation()[0]
    with pytest.raises(OctaveCompatError, match="--trusted"), Sandbox():
        pass
    with Sandbox(trusted=True) as sandbox:
        child = sandbox.program(sandbox.room(), ["sh", "-c", "sleep 60 & echo $!; wait"], {})
        grandchild = int(read(child))
        child.kill()
        wait_for(lambda: gone(grandchild))


def test_hiding_python_itself_is_refused(course):
    with pytest.raises(OctaveCompatError, match="closed to it"), open_sandbox(course, hidden=[course.site]):
        pass


@as_root
@pytest.mark.parametrize("name", ["notes.txt", "not-made-yet"])
def test_without_landlock_an_open_hidden_path_is_refused(course, name):
    refusal = pytest.raises(OctaveCompatError, match=f"{name} is not closed")
    with refusal, open_sandbox(course, "users", hidden=[course.top / name]):
        pass


@as_root
def test_without_landlock_a_closed_parent_does_not_count_when_python_is_in_it(course, tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in ("site-packages", "reference"):
        (home / name).mkdir(parents=True)
        (home / name).chmod(0o755)
    home.chmod(0o755)
    tmp_path.chmod(0o700)
    with open_sandbox(course, "users", hidden=[home / "reference"]):
        pass
    monkeypatch.syspath_prepend(home / "site-packages")
    refusal = pytest.raises(OctaveCompatError, match="reference is not closed")
    with refusal, open_sandbox(course, "users", hidden=[home / "reference"]):
        pass


def test_what_it_leaves_in_tmp_is_deleted(box):
    with tempfile.NamedTemporaryFile(dir="/tmp") as unique:
        stray = Path(unique.name + "-stray")
        with box.start("open(stray, 'w')", stray=str(stray)) as child:
            status_of(child)
            assert stray.exists() == (box.mode == "users")
        assert not stray.exists()


@as_root
def test_a_user_who_already_owns_temporary_files_is_never_leased(tmp_path, monkeypatch):
    monkeypatch.setattr(_scratch, "_OPEN_TO_ALL", [tmp_path])
    monkeypatch.setattr(_users, "USERS", _users.USERS[-2:])
    (tmp_path / "theirs").touch()
    os.chown(tmp_path / "theirs", _users.USERS[0], -1)
    user, claim = _users.lease(owning_nothing=True)
    with claim:
        assert user == _users.USERS[1]
        with pytest.raises(OctaveCompatError, match="fewer jobs"):
            _users.lease(owning_nothing=True)


def test_plotting_works_and_warming_loads_only_known_libraries(course):
    code = """
print("matplotlib.pyplot" in sys.modules, "neighbour" in sys.modules)
from matplotlib import pyplot
pyplot.plot([1, 2]); pyplot.savefig("plot.png")
print(os.path.getsize("plot.png") > 0)
"""
    with open_sandbox(course) as sandbox:
        sandbox.warm(["matplotlib.pyplot", "neighbour"])
        assert Prober(sandbox, "landlock", course).output(code).split() == ["True", "False", "True"]


@pytest.mark.parametrize("memory", [0, -1, 1.5, "1G"])
def test_a_bad_limit_is_named(memory):
    with pytest.raises(InputError, match="memory"):
        Limits(memory=memory)


def test_the_real_worker_starts_in_it():
    with Sandbox() as sandbox, closing(Mailbox(sandbox.room())) as mailbox:
        child = sandbox.python(mailbox.room)
        assert read(child) == READY
        child.kill()
