"""`grade --scheduler` on two workers over loopback, beside `--jobs 2`, and what each task costs where."""

import resource
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, command, race
from benchmarks.grading import EXAMPLE, FAULTY, RIGHT, write_class
from tests.dask_cluster import DaskCluster

STUDENTS = 2000


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_class(folder / "class", RIGHT + FAULTY, STUDENTS)
        grade = (
            sys.executable,
            "-m",
            "octave_compat",
            "grade",
            EXAMPLE / "assignment.toml",
            folder / "class",
        )
        [local] = race(command(*grade, "--out", folder / "here", "--jobs", "2"), rounds=1)
        with DaskCluster(folder) as cluster:
            cluster.joined(cluster.worker(), cluster.worker())
            remotely = command(*grade, "--out", folder / "there", "--scheduler", cluster.address)
            client, scheduler = _children_cpu(), sum(cluster.scheduler.cpu_times()[:2])
            [remote] = race(remotely, rounds=1)
            client, scheduler = _children_cpu() - client, sum(cluster.scheduler.cpu_times()[:2]) - scheduler
        if (folder / "here" / "grades.csv").read_bytes() != (folder / "there" / "grades.csv").read_bytes():
            raise RuntimeError("The cluster gave other marks than `--jobs 2`.")

    yield Row(
        f"`grade --scheduler`, {STUDENTS} submissions, two workers", "`--jobs 2`", remote, local, 1 / 1.25
    )
    # Neither of these can be spread, so each ratio is about the most workers that it can keep busy.
    for part, seconds in (("client", client), ("scheduler", scheduler)):
        work = f"The {part}'s processor time for a submission"
        yield Row(work, "a worker's time for it", seconds / STUDENTS, 2 * remote / STUDENTS)


def _children_cpu() -> float:
    """Of the children that have ended, which leaves out the scheduler and its workers."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
