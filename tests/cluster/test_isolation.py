"""Over TLS, what student code on a worker can and cannot reach."""

import subprocess

import dask.config
import psutil
import pytest
from classroom import write_files
from dask_cluster import DaskCluster, job, until

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.cluster import Cluster

SOON_COLD = "from octave_compat.grading import cluster; cluster.WARM_SECONDS = 0.5"


def certificate(folder, name):
    cert, key = folder / f"{name}.crt", folder / f"{name}.key"
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=grading"
    subprocess.run([*words.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    return str(cert), str(key)


def as_client(ca, cert, key):
    return dask.config.set(
        {
            "distributed.comm.tls.ca-file": ca,
            "distributed.comm.tls.client.cert": cert,
            "distributed.comm.tls.client.key": key,
        }
    )


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """All its files are among installed software, which students may read, so only hiding can close them."""
    site = tmp_path_factory.mktemp("secure") / "site-packages"
    write_files(site, {"neighbour.txt": "open", "reference/twice.m": "the answer"})
    cert, key = certificate(site, "cluster")
    tls = ("--protocol", "tls", "--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key)
    with DaskCluster(site, *tls) as cluster:
        cluster.cert, cluster.key = cert, key
        cluster.workers = cluster.joined(cluster.worker(2, SOON_COLD, PYTHONPATH=str(site), TOKEN="secret"))
        yield cluster


def test_student_code_reaches_neither_the_scheduler_nor_the_workers_secrets(secure, scheme, tmp_path):
    site = secure.folder
    [spill] = site.glob("spill/*/worker-*/storage")
    write_files(spill, {"scheme": "the answers"})
    write_files(spill.parents[1], {"another-worker/scheme": "the answers"})
    own_key = site / "instructor.key"
    own_key.write_bytes((site / "cluster.key").read_bytes())
    closed = [
        secure.key,
        own_key,
        spill / "scheme",
        spill.parents[1] / "another-worker/scheme",
        site / "reference/twice.m",
    ]
    probes = [job(path, f"open({str(path)!r}).read()") for path in closed]
    probes.append(
        job("scheduler", f"socket.socket().connect(('127.0.0.1', {secure.address.split(':')[-1]}))")
    )
    controls = [
        job("neighbour", f"open({str(site / 'neighbour.txt')!r}).read()"),
        job("environment", "assert 'TOKEN' not in os.environ"),
    ]

    assert secure.address.startswith("tls://")
    with (
        as_client(secure.cert, secure.cert, str(own_key)),
        Cluster(secure.address, hidden=[site / "reference"]) as cluster,
    ):
        results = dict(cluster(scheme, iter(probes + controls)))
    assert [results[control.ticket].total for control in controls] == [10, 10]
    for probe in probes:
        assert "PermissionError" in results[probe.ticket].marks[0].feedback, probe.ticket

    until(lambda: not secure.workers[0].children())  # once idle, it lets its warm processes go


def test_a_client_without_the_clusters_certificate_is_turned_away(secure, tmp_path):
    stranger = as_client(secure.cert, *certificate(tmp_path, "stranger"))
    with (
        stranger,
        pytest.raises(OctaveCompatError, match="Cannot reach"),
        Cluster(secure.address, patience=1),
    ):
        pass


def test_the_test_cluster_listens_on_loopback_alone(secure):
    sockets = [one for process in (secure.scheduler, *secure.workers) for one in process.net_connections()]
    assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
