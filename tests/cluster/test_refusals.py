"""A cluster that cannot mark is an error that names the cause, and never a student's 0."""

import socket
import subprocess
import sys
from itertools import count

import pytest
from classroom import grade, grade_words, write_files
from dask_cluster import TWICE, WITHOUT_PRODUCT, DaskCluster, answer, end, job

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.cluster import Cluster
from octave_compat.grading.records import Unmarked

NO_ISOLATION = """
from octave_compat.grading.sandbox import _landlock, _users
_landlock.abi = lambda: 0
_users.can_change = lambda: False
"""


@pytest.fixture
def refusal(tmp_path):
    write_files(tmp_path, TWICE | {"class/student01.py": answer("pass")})

    def refuse(address):
        said = grade(tmp_path, "--scheduler", address, "--wait", "1", status=2)
        assert not (tmp_path / "results").exists()
        assert "Traceback" not in said
        return said

    return refuse


@pytest.mark.parametrize("form", ["tcp://{}", "http://{}", "{}x"])
def test_an_unreachable_scheduler(refusal, form):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = form.format(f"127.0.0.1:{closed.getsockname()[1]}")
        assert f"Cannot reach a Dask scheduler at {address}" in refusal(address)


def test_missing_certificates_are_all_that_the_command_reports(pair, tmp_path):
    write_files(tmp_path, TWICE)
    words = [*grade_words(tmp_path), "--scheduler", pair.address.replace("tcp", "tls")]
    done = subprocess.run([sys.executable, "-m", "octave_compat", *words], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Cannot reach") and done.stderr.endswith("Dask's configuration.\n")


def test_an_empty_address_does_not_mean_this_machine(refusal):
    assert "address is empty" in refusal("")


def test_without_the_extra(refusal, monkeypatch, pair):
    monkeypatch.delitem(sys.modules, "octave_compat.grading.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in refusal(pair.address)


def test_no_workers_at_the_start_or_later(refusal, tmp_path, scheme, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with DaskCluster(tmp_path) as cluster:
        assert "no workers for 1 s" in refusal(cluster.address)
        [worker] = cluster.joined(cluster.worker())
        with Cluster(cluster.address, patience=1) as executor:
            outcomes = executor(scheme, (job(n, "time.sleep(0.02)") for n in count()))
            next(outcomes)
            end(worker)
            after = []
            with pytest.raises(OctaveCompatError, match="no workers"):
                after.extend(outcome for _, outcome in outcomes)
    # Dask gives up on a task at once here, and by default at the fourth death.
    assert {getattr(outcome, "total", "unmarked") for outcome in after} - {10} == {"unmarked"}


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ({"OCTAVE_EXECUTABLE": "/no/octave"}, "OCTAVE_EXECUTABLE is '/no/octave'"),
        ({"preload": NO_ISOLATION}, "cannot be isolated"),
        ({"preload": "import octave_compat; octave_compat.__version__ = '0.0.1'"}, "has octave-compat 0.0.1"),
        ({"preload": WITHOUT_PRODUCT}, "cannot import octave-compat"),
    ],
    ids=["no Octave", "no isolation", "another version", "not installed"],
)
def test_an_unfit_worker_that_joins_late_or_is_there_already(pair, scheme, refusal, request, flaw, message):
    with Cluster(pair.address) as cluster, pytest.raises(OctaveCompatError, match=message) as stopped:
        worker = pair.worker(**flaw)
        request.addfinalizer(lambda: end(worker))
        pair.joined(worker)
        for _, result in cluster(scheme, (job(n)._replace(files={}) for n in range(2000))):
            assert not isinstance(result, Unmarked)
    address = str(stopped.value).split()[3]
    assert f"Start worker at: {address}" in " ".join(worker.log.read_text().split())
    assert str(stopped.value) in refusal(pair.address)
    if flaw.get("preload") == NO_ISOLATION:
        with Cluster(pair.address, trusted=True):
            pass
