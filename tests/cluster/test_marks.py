"""A cluster gives `grade`'s marks, whatever dies on the way."""

import json
import logging
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import distributed
import psutil
import pytest
from classroom import EXAMPLE, grade, grade_words, read_csv, read_marks, write_files
from click.testing import CliRunner
from dask_cluster import TWICE, DaskCluster, answer, end, job, until

from octave_compat.cli import main
from octave_compat.errors import OctaveCompatError
from octave_compat.grading.cluster import AHEAD, Cluster


def run(*words):
    done = CliRunner().invoke(main, [*words, "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_the_example_class_gets_the_same_marks_and_feedback(pair, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    grade(EXAMPLE, "--jobs", "2", submissions="submissions", out=here)
    run(*grade_words(EXAMPLE, "submissions", there), "--scheduler", pair.address)
    assert len({row["total"] for row in read_csv(here / "grades.csv")}) > 3
    assert (there / "grades.csv").read_text() == (here / "grades.csv").read_text()
    assert read_marks(there) == read_marks(here)


def test_every_worker_marks_and_keeps_its_warm_process(pair, scheme):
    parents = []
    with Cluster(pair.address) as cluster:
        jobs = (job(number, "raise ValueError(f'parent {os.getppid()} ')") for number in range(30))
        for _, result in cluster(scheme, jobs):
            parents.append(int(result.marks[0].feedback.split("parent ")[1].split()[0]))
    assert len(parents) == 30
    owners = [psutil.Process(parent).ppid() for parent in set(parents)]
    assert sorted(owners) == sorted(worker.pid for worker in pair.workers)


def held(client):
    """How many tasks and groups of tasks the scheduler remembers."""
    return client.run_on_scheduler(
        lambda dask_scheduler: (
            len(dask_scheduler.tasks),
            sum(len(span.groups) for span in dask_scheduler.extensions["spans"].spans.values()),
        )
    )


@pytest.mark.parametrize(("most", "window"), [(None, 2 * AHEAD), (2, 2)])
def test_client_and_scheduler_hold_only_a_few_jobs_and_nothing_afterwards(pair, scheme, most, window):
    taken = []
    jobs = (taken.append(number) or job(number)._replace(files={}) for number in range(40))
    with distributed.Client(pair.address, set_as_default=False) as watcher:
        groups_before = held(watcher)[1]
        with Cluster(pair.address, most=most) as cluster:
            for done, _ in enumerate(cluster(scheme, jobs)):
                assert len(taken) - done <= window
                assert held(watcher)[0] < 20
        until(lambda: held(watcher)[0] == 0)
        assert done == 39
        assert held(watcher)[1] - groups_before < 20


def test_a_worker_is_killed_and_then_the_client(tmp_path):
    students = {
        f"class/student{n:02}.py": answer(f"time.sleep(0.005); x *= {1 + n % 2} # {n}") for n in range(20)
    }
    write_files(tmp_path, TWICE | students)
    journal = tmp_path / "results" / "state.sqlite-wal"

    def kept():
        return set(re.findall(rb'(\w{64}){"total"', journal.read_bytes() if journal.exists() else b""))

    def wait_for_marks(number):
        until(lambda: client.poll() is not None or len(kept()) >= number)
        assert client.poll() is None

    with DaskCluster(tmp_path) as cluster:
        first, _ = cluster.joined(cluster.worker(), cluster.worker())
        words = [*grade_words(tmp_path), "--scheduler", cluster.address]
        client = psutil.Popen([sys.executable, "-m", "octave_compat", *words])
        cluster.callback(end, client)
        wait_for_marks(5)
        family = first.children(recursive=True)
        end(first)
        wait_for_marks(12)
        end(client)
        assert 0 < run(*words)["marked_now"] <= 9
    assert [row["total"] for row in read_csv(tmp_path / "results" / "grades.csv")] == ["10", "0"] * 10
    assert family
    assert not [process for process in family if process.is_running() and process.status() != "zombie"]


def test_a_signal_from_outside_is_not_the_students_crash(pair, scheme):
    def terminate_the_student():
        for process in (child for worker in pair.workers for child in worker.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                if process.num_threads() > 8:
                    process.terminate()
                    return True
        return False

    slow = job(
        "slow", "import threading; [threading.Timer(0.2, int).start() for _ in range(8)]; time.sleep(0.05)"
    )
    with Cluster(pair.address) as cluster, ThreadPoolExecutor() as aside:
        signalled = aside.submit(until, terminate_the_student)
        results = dict(cluster(scheme, iter([slow, job("crashing", "os.abort()")])))
        signalled.result()
    assert (results["slow"].total, results["crashing"].marks[0].fault) == (10, "crash")


def test_the_loss_of_all_workers_and_then_of_the_scheduler(tmp_path, scheme, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    with DaskCluster(tmp_path) as cluster:
        [first] = cluster.joined(cluster.worker())
        with Cluster(cluster.address, patience=60) as executor:
            outcomes = executor(scheme, map(job, range(8)))
            done = [next(outcomes)]
            end(first)  # and with it the only copy of the scheme on any worker
            cluster.worker()
            done += outcomes
            assert {ticket: result.total for ticket, result in done} == {str(n): 10 for n in range(8)}

            outcomes = executor(scheme, map(job, count()))
            next(outcomes)
            end(cluster.scheduler)
            with pytest.raises(OctaveCompatError, match="Lost the scheduler"):
                for _, result in outcomes:
                    assert result.total == 10
    assert not caplog.records
