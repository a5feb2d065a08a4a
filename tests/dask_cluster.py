"""A real Dask cluster on loopback, started with Dask's own commands, and small jobs for it."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil

from octave_compat.grading.executors import Job

# Without the last, Dask serves its status pages on every interface even with no dashboard.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WITHOUT_PRODUCT = "import sys; sys.modules['octave_compat'] = None"

TWICE = {
    "assignment.toml": 'cases = 10\n[functions.twice]\npoints = 10\ninputs = "x"\n',
    "reference/twice.m": "function y = twice(x)\ny = 2 * x;\nend",
}


def answer(before):
    """A right answer, provided that the statement `before` works."""
    return f"import os, socket, time\ndef twice(x):\n    {before}\n    return 2 * x\n"


def job(ticket, before="pass"):
    return Job(str(ticket), {"twice.py": answer(before).encode()})


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def end(process):
    with suppress(psutil.NoSuchProcess):
        process.kill()
        process.wait()


class DaskCluster(ExitStack):
    """A scheduler. Its workers get the same `options`. `preload` is Python that a process runs as it starts."""

    def __init__(self, folder, *options, preload=""):
        super().__init__()
        self.folder = folder
        self._options = options
        self._started = 0
        described = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", ["--port", 0, "--scheduler-file", described], preload, {})
        until(lambda: described.exists() and described.read_text().endswith("}"))
        self.address = json.loads(described.read_text())["address"]

    def worker(self, threads=1, preload="", **environment):
        """Start one, with no nanny to bring it back. `joined` waits for it."""
        words = ["--no-nanny", "--nthreads", threads, "--local-directory", self.folder / "spill"]
        return self._start("worker", [self.address, *words], preload, environment)

    def joined(self, *workers):
        for worker in workers:
            until(lambda one=worker: one.poll() is not None or "Registered to" in one.log.read_text())
            assert worker.poll() is None, worker.log.read_text()
        return workers

    def _start(self, role, words, preload, environment):
        self._started += 1
        home = self.folder / f"{role}{self._started}"
        home.mkdir()
        (home / "prelude.py").write_text(preload)
        command = [sys.executable, "-m", "dask", role, *LOOPBACK, "--preload", "prelude.py", *self._options]
        with open(home / "log", "wb") as log:
            process = psutil.Popen(
                [*map(str, command + words)],
                stdout=log,
                stderr=log,
                stdin=subprocess.DEVNULL,
                cwd=home,
                env=os.environ | environment,
            )
        process.log = home / "log"
        self.callback(end, process)
        return process
