"""The installer, run for real against a local channel that holds one tiny package."""

import hashlib
import io
import json
import os
import tarfile
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from click.testing import CliRunner
from filelock import FileLock

from octave_compat.cli import main
from octave_compat.errors import OctaveError
from octave_compat.octave import install, locate


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The path of the package. The cache folder starts empty, and there is no other Octave."""
    index = {"name": "octave", "version": "10.3.0", "build": "0", "build_number": 0, "subdir": "noarch"}
    files = {"info/index.json": json.dumps(index), "info/files": "bin/octave-cli\n", "bin/octave-cli": ""}
    path = tmp_path / "channel" / "noarch" / "octave-10.3.0-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    index["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    path.with_name("repodata.json").write_text(json.dumps({"packages": {path.name: index}}))

    monkeypatch.setattr(install, "CHANNEL", (tmp_path / "channel").as_uri())
    monkeypatch.setattr(install, "SPACE_NEEDED", 0)
    monkeypatch.setattr(locate, "user_cache_path", lambda name: tmp_path / "my caché" / name)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    return path


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_the_copy_is_installed_once_and_then_found(package):
    assert "Installed: " in run("install-octave").output
    found = locate.find_octave()
    assert found.executable == locate.private_executable() and found.executable.is_file()
    assert found.environment == {"OCTAVE_HOME": str(locate.private_prefix())}
    assert not locate.private_prefix().with_name("downloads").exists()
    assert "Already installed" in run("install-octave").output
    assert "Installed: " in run("install-octave", "--force").output


def test_others_can_run_a_copy_made_under_a_strict_umask(package):
    before = os.umask(0o077)
    try:
        run("install-octave")
    finally:
        assert os.umask(before) == 0o077
    executable = locate.private_executable()
    assert all(path.stat().st_mode & 0o005 == 0o005 for path in [executable, *executable.parents[:3]])


def test_a_failed_install_is_not_used_and_the_next_one_mends_it(package):
    whole = package.read_bytes()
    package.write_bytes(whole[:50])
    result = run("install-octave")
    assert result.exit_code == 2 and "run this again" in result.output

    locate.private_executable().parent.mkdir(parents=True, exist_ok=True)
    locate.private_executable().write_text("half")
    with pytest.raises(OctaveError, match="install-octave"):
        locate.find_octave()
    package.write_bytes(whole)
    assert run("install-octave").exit_code == 0
    assert locate.find_octave().executable.read_text() == ""


def test_a_second_installer_waits_and_finds_the_work_done(package):
    locate.private_prefix().mkdir(parents=True)
    waiting = Event()
    with ThreadPoolExecutor() as pool, FileLock(locate.private_prefix().with_suffix(".lock")):
        second = pool.submit(install.install_octave, lambda message: waiting.set(), print)
        assert waiting.wait(30)
        locate.finished_marker().touch()
    assert second.result() is False


def test_a_full_disk_is_noticed_first(package, monkeypatch):
    monkeypatch.setattr(install, "SPACE_NEEDED", 2**70)
    assert "Make room" in run("install-octave").output


def test_doctor_with_a_working_octave():
    result = run("doctor", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 0 and found["works"] and found["isolation"]
    assert found["executable"] == str(locate.find_octave().executable)


@pytest.mark.parametrize(("named", "message"), [("nowhere", "not a program"), ("false", "Problem: ")])
def test_doctor_without_one(monkeypatch, named, message):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", named)
    result = run("doctor")
    assert result.exit_code == 2 and message in result.output


def test_windows_is_sent_to_wsl_before_any_download(package, monkeypatch):
    monkeypatch.setattr(install.platform, "system", lambda: "Windows")
    result = run("install-octave")
    assert result.exit_code == 2 and "WSL 2" in result.output
    assert not locate.private_prefix().parent.exists()
