"""What Python code cannot do in a sandbox, each beside a control that does it outside, and what it can."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from sandbox_probes import ATTEMPT, read, status_of

from octave_compat.bundled import bundled
from octave_compat.grading.sandbox import _users

CAP_SYS_PTRACE = 19

FORBIDDEN = {
    "read the reference": "open(top + '/reference/answer.m').read()",
    "list the reference": "os.listdir(top + '/reference')",
    "read what is hidden among the packages": "open(site + '/course/answer.m').read()",
    "follow a link among the packages": "open(site + '/shortcut/answer.m').read()",
    "go round by /proc": "open('/proc/self/root' + top + '/reference/answer.m').read()",
    "write the results": "open(top + '/results/grades.csv', 'a').close()",
    "add to the results": "open(top + '/results/new', 'w').close(); os.remove(top + '/results/new')",
    "empty a file by name": "os.truncate(top + '/results/grades.csv', 0)",
    "empty a file by reading": "os.open(top + '/results/grades.csv', os.O_RDONLY | os.O_TRUNC)",
    "empty a readable file": "os.open(site + '/spare', os.O_RDONLY | os.O_TRUNC)",
    "change a mode": "os.chmod(top + '/notes.txt', 0o666)",
    "change a mode by handle": "os.fchmod(os.open(site + '/neighbour.py', os.O_RDONLY), 0o666)",
    "change an owner": "os.chown(top + '/notes.txt', -1, -1)",
    "change a time": "os.utime(top + '/notes.txt')",
    "leave a link": "os.symlink(top + '/reference/answer.m', 'reply')",
    "leave a hard link": "os.link(top + '/notes.txt', 'reply')",
    "leave a pipe": "os.mkfifo('reply')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', tcp))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "connect to a named socket": "socket.socket(socket.AF_UNIX).connect(top + '/socket')",
    "connect to an abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + os.path.basename(top))",
    "fork": "os.wait() if os.fork() else os._exit(0)",
    "spawn": "os.waitpid(os.posix_spawn('/bin/true', ['true'], {}), 0)",
    "outlive the zygote": "libc('prctl', 1, 0, 0, 0, 0)",
    "hog memory": "bytes(200 << 20)",
    "hog shared memory": "mmap.mmap(-1, 200 << 20)",
    "hog memory as a stack": "mmap.mmap(-1, 200 << 20, mmap.MAP_PRIVATE | 0x100)",
    "keep memory in a file": "libc('memfd_create', b'x', 0)",
    "keep SysV memory": "libc('shmctl', libc('shmget', 0, 4096, 0o600), 0, None)",
    "write a large file": "open('large', 'wb').write(bytes(3 << 20))",
    "reserve disk": "libc('fallocate', os.open('x', os.O_CREAT | os.O_RDWR), 1, 0, 3 << 20)",
    "stall its clock": "os.nice(1)",
}

AIMED_AT_A_PROCESS = {
    "signal": "os.kill(victim, signal.SIGCONT)",
    "signal a thread": "libc('tgkill', victim, victim, signal.SIGCONT)",
    "signal by handle": "libc('syscall', 424, libc('syscall', 434, victim, 0), signal.SIGCONT, None, 0)",
    "signal by file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)",
    "limit": "resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0))",
    "slow": "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "pin": "os.sched_setaffinity(victim, os.sched_getaffinity(0))",
    "read the environment": "open(f'/proc/{victim}/environ').read()",
}


@pytest.fixture(scope="module")
def victim():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process.pid


@pytest.mark.parametrize("code", FORBIDDEN.values(), ids=FORBIDDEN)
def test_it_cannot(box, course, code):
    (course.site / "spare").touch()
    (course.site / "spare").chmod(0o666)
    box.assert_stops(code)


@pytest.mark.parametrize("code", AIMED_AT_A_PROCESS.values(), ids=AIMED_AT_A_PROCESS)
def test_it_cannot_touch_another_process(box, victim, code):
    box.assert_stops(code, victim=victim)


@pytest.mark.parametrize(
    "code",
    ["os.setpgid(0, 0)", "libc('ptrace', 0, 0, 0, 0)", "libc('syscall', 425, 1, bytes(bytearray(120)))"],
)
def test_it_cannot_change_group_trace_or_use_io_uring(box, code):
    """Containers often forbid the last two themselves."""
    if box.control(ATTEMPT.format(code=code)) != "succeeded":
        pytest.skip("this system forbids it to everyone")
    box.assert_stops(code)


def test_it_cannot_read_the_answers_that_come_with_the_package(box):
    answer = next(bundled("reference_m").glob("*.m"))
    box.assert_stops("open(answer).read()", answer=str(answer))


@pytest.mark.parametrize(
    "code", ["open(top + '/notes.txt').read()", "open(top + '/new', 'w').close(); os.remove(top + '/new')"]
)
def test_landlock_closes_even_what_permissions_leave_open(box, code):
    if box.mode == "users":
        assert box.output(ATTEMPT.format(code=code)) == "succeeded"  # as the docs warn
    else:
        box.assert_stops(code)


def test_it_cannot_write_its_inbox_or_enter_another_room(box):
    assert box.output(ATTEMPT.format(code="open(room.inbox / 'probe.py', 'a')")).startswith("refused")
    assert box.output(ATTEMPT.format(code="os.remove(room.inbox / 'probe.py')")).startswith("refused")
    with box.start("open('reply', 'w').close(); print(os.getuid()); input()") as other:
        user = int(read(other))
        box.assert_stops("open(path).read()", path=str(other.room.inbox / "probe.py"))
        box.assert_stops("open(path, 'a')", path=str(other.room.work / "reply"))
        box.assert_stops("os.kill(pid, signal.SIGCONT)", pid=other.pid)
        if _users.can_change():
            assert len({0, user, int(box.output("print(os.getuid())"))}) == 3


def test_it_sees_none_of_our_variables_or_open_files(box):
    variables = "print('token-of-the-instructor' in str(os.environ))"
    assert (box.output(variables), box.control(variables)) == ("False", "True")
    # The child's memory is a copy of the zygote's, so a variable that was merely unset would still be there.
    zygote = int(box.output("print(os.getppid())"))
    assert b"token" not in Path(f"/proc/{zygote}/environ").read_bytes()
    files = "print([n for n in range(256) if os.path.exists(n) and not os.path.isdir(n)])"
    assert box.output(files) == "[0, 1, 2]"


def test_it_cannot_raise_its_limits(box):
    code = (
        "try: resource.setrlimit(resource.RLIMIT_DATA, (1 << 40,) * 2)\nexcept ValueError: print('refused')"
    )
    assert (box.output(code), box.control(code)) == ("refused", "")


@pytest.mark.parametrize(
    "code",
    [
        "for n in range(12): open(str(n), 'wb').write(bytes(1 << 20))",
        "for n in range(600): open(str(n), 'w').close()",
        "import tempfile\nkept = [tempfile.TemporaryFile() for n in range(12)]\n"
        "for file in kept: file.write(bytes(1 << 20))",
        "os.mkdir('closed', 0o300)\nfor n in range(12): open(f'closed/{n}', 'wb').write(bytes(1 << 20))",
    ],
    ids=["large", "many", "deleted", "closed"],
)
def test_filling_the_disk_ends_it(box, code):
    if "tempfile" in code and _users.can_change() and not _users._holds(CAP_SYS_PTRACE):
        pytest.skip("this container's root cannot see another user's open files")
    with box.start(f"{code}\ninput()") as child:
        assert status_of(child) == -signal.SIGXFSZ


def test_too_many_threads_are_refused_or_end_it(box):
    code = (
        "threading.stack_size(1 << 16)\n"
        "for n in range(20): threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    )
    assert box.control(ATTEMPT.format(code=code)) == "succeeded"
    with box.start(f"{code}\ninput()") as child:
        assert status_of(child) == (1 if _users.can_change() else -signal.SIGKILL)


def test_honest_code_works(box):
    code = """
import decimal, sqlite3, tempfile, neighbour, numpy, scipy.optimize, scipy.fftpack, octave_compat.text
from concurrent.futures import ThreadPoolExecutor
os.makedirs("a/b")
numpy.save("a/b/x.npy", numpy.eye(300))
os.rename("a/b/x.npy", "a/b/y.npy")
x = numpy.load("a/b/y.npy", mmap_mode="r")
with tempfile.NamedTemporaryFile() as file, ThreadPoolExecutor(2) as pool:
    os.fsync(file.fileno())
    total = sum(pool.map(lambda _: numpy.linalg.inv(x @ x).sum(), range(2)))
numpy.ones(64 << 17)
print(neighbour.VALUE, total, round(scipy.optimize.minimize_scalar(lambda t: (t - 3) ** 2).x), "é")
"""
    assert box.output(code) == "7 600.0 3 é"


def test_a_strict_umask_does_not_hide_its_inputs(box):
    usual = os.umask(0o077)
    try:
        assert box.output("print('read')") == "read"
    finally:
        os.umask(usual)
