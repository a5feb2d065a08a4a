"""A private copy of conda-forge's Octave, installed with no root and no conda."""

import asyncio
import os
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import rattler
from filelock import FileLock, Timeout
from rattler import exceptions
from rattler.networking import RetryMiddleware

from octave_compat.errors import OctaveError
from octave_compat.octave.locate import finished_marker, private_prefix

CHANNEL = "conda-forge"
VERSION = "10.3"
SPACE_NEEDED = 3 * 2**30
Progress = Callable[[str, int, int], None]

_FAILURES = (
    exceptions.DetectVirtualPackageError,
    exceptions.FetchRepoDataError,
    exceptions.GatewayError,
    exceptions.InstallerError,
    exceptions.IoError,
    exceptions.SolverError,
    ValueError,  # from the client, when it finds no certificates or cannot use the proxy
)


def install_octave(say: Callable[[str], None], progress: Progress, *, again: bool = False) -> bool:
    """Install the private copy, unless it is there and `again` is false. Return whether anything was done."""
    if platform.system() == "Windows":
        raise OctaveError("octave-compat runs Octave on Linux and macOS. On Windows, run this in WSL 2.")
    prefix = private_prefix()
    with _readable_by_all(), _only_installer(prefix, say):
        if finished_marker().exists() and not again:
            return False
        try:
            asyncio.run(_install(prefix, say, progress))
        except _FAILURES as error:
            raise OctaveError(
                f"Octave {VERSION} could not be installed from conda-forge: {error}\n"
                "Check the network and run this again. Behind a company proxy, set HTTPS_PROXY, and "
                "SSL_CERT_FILE for its certificates. Or install Octave with your system's package manager."
            ) from None
    return True


async def _install(prefix: Path, say: Callable[[str], None], progress: Progress) -> None:
    # Downloads outlive an interruption, so the next run goes on from there.
    downloads = prefix.with_name("downloads")
    if not downloads.exists():
        _check_space(prefix.parent)
    client = rattler.Client([RetryMiddleware(max_retries=3)])
    say(f"Looking for Octave {VERSION} on conda-forge.")
    packages = await rattler.solve(
        [CHANNEL],
        [f"octave {VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(package.size or 0 for package in packages) / 1e6
    say(f"Installing {len(packages)} packages ({megabytes:.0f} MB to download) in {prefix}.")

    # Packages have their folder written into them, so they cannot be installed elsewhere and then moved.
    finished_marker().unlink(missing_ok=True)
    if prefix.exists():
        shutil.rmtree(prefix)
    await rattler.install(
        packages,
        prefix,
        cache_dir=downloads / "packages",
        client=client,
        execute_link_scripts=False,
        reporter=_Reporter(progress, round(megabytes)),  # type: ignore[abstract]  # it inherits no-ops
    )
    finished_marker().write_text(f"{VERSION}\n")
    shutil.rmtree(downloads, ignore_errors=True)


def _check_space(folder: Path) -> None:
    free = shutil.disk_usage(folder).free
    if free < SPACE_NEEDED:
        raise OctaveError(
            f"Octave needs {SPACE_NEEDED / 2**30:g} GB in {folder}, which has {free / 2**30:.1f} GB free. "
            "Make room, or set XDG_CACHE_HOME to a folder on another disk."
        )


@contextmanager
def _only_installer(prefix: Path, say: Callable[[str], None]) -> Iterator[None]:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(prefix.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another install-octave to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _readable_by_all() -> Iterator[None]:
    """Grading runs Octave as another user, who could not read a copy made under a strict umask."""
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)


class _Reporter(rattler.InstallerReporter):
    """Turns rattler's events into megabytes downloaded."""

    def __init__(self, progress: Progress, megabytes: int):
        self._progress = progress
        self._megabytes = megabytes
        self._received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._received[download_idx] = progress
        self._progress("Downloading Octave (MB)", round(sum(self._received.values()) / 1e6), self._megabytes)
