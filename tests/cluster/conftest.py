import shutil

import pytest
from classroom import write_files
from dask_cluster import TWICE, WITHOUT_PRODUCT, DaskCluster

from octave_compat.grading.assignment import read_assignment
from octave_compat.grading.preparing import prepare


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """A scheduler that lacks octave-compat, with two workers. Tests leave it as they found it."""
    with DaskCluster(tmp_path_factory.mktemp("pair"), preload=WITHOUT_PRODUCT) as cluster:
        cluster.workers = cluster.joined(cluster.worker(), cluster.worker())
        yield cluster


@pytest.fixture(scope="session")
def scheme(tmp_path_factory):
    """Its files are deleted, so whatever a worker knows of it came over the wire."""
    folder = tmp_path_factory.mktemp("twice")
    write_files(folder, TWICE)
    made = prepare(read_assignment(folder / "assignment.toml"))
    shutil.rmtree(folder)
    return made
