"""Which files a child may read: installed software, less the hidden paths."""

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from octave_compat.grading.sandbox._landlock import LIST, RUN

PACKAGE = Path(__file__).resolve().parents[2]

# Not all of /usr, /etc or /opt: people keep their own work and secrets there.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/lib /usr/local/lib64
    /nix/store /etc/ld.so.cache /etc/localtime /etc/nsswitch.conf /etc/passwd /etc/group /etc/os-release
    /etc/mime.types /etc/fonts /etc/flexiblasrc /etc/flexiblasrc.d /dev/urandom /dev/random
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup
"""


def import_path() -> list[str]:
    """Our `sys.path` without the user's own folders, such as the current one or a checkout."""
    own = {Path(prefix, sys.platlibdir).resolve() for prefix in (sys.base_prefix, sys.base_exec_prefix)}
    specs = map(find_spec, ("numpy", "scipy"))
    own |= {Path(spec.origin).resolve().parents[1] for spec in specs if spec and spec.origin}
    return [
        str(folder)
        for folder in dict.fromkeys(Path(entry).resolve() for entry in sys.path if os.path.isdir(entry))
        if folder.name in ("site-packages", "dist-packages") or any(map(folder.is_relative_to, own))
    ]


def library_path() -> list[str]:
    """Where clusters that load software as modules keep its shared libraries."""
    return [entry for entry in os.environ.get("LD_LIBRARY_PATH", "").split(":") if os.path.isabs(entry)]


def python_folders() -> list[Path]:
    """In the zygote, the folders from which a child imports."""
    return [*map(Path, sys.path), PACKAGE]


@functools.cache
def python_grants(hidden: tuple[Path, ...]) -> list[tuple[str, int]]:
    libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    return _grants([*python_folders(), *libraries], hidden)


@functools.cache
def program_grants(program: str, home: str | None, hidden: tuple[Path, ...]) -> list[tuple[str, int]]:
    real = Path(program).resolve()
    # Not the whole prefix, which may be someone's home.
    prefix = Path(home) if home else real.parent.parent
    parts = [prefix / part for part in ("bin", "lib", "lib64", "libexec", "share/octave")]
    return _grants([real, *parts, PACKAGE], hidden)


def _grants(own: Iterable[Path], hidden: tuple[Path, ...]) -> list[tuple[str, int]]:
    roots = {Path(os.path.realpath(root)) for root in (*map(str, own), *_SYSTEM.split(), *library_path())}
    return [grant for root in roots if os.path.exists(root) for grant in _around(root, hidden)]


def _around(path: Path, hidden: tuple[Path, ...]) -> Iterator[tuple[str, int]]:
    """Landlock has no rule that denies, so a folder with something hidden in it is granted piece by piece."""
    inside = tuple(each for each in hidden if each.is_relative_to(path))
    if not inside:
        yield str(path), RUN
    elif path not in inside and path.is_dir():
        # Python finds modules by listing folders. This shows the names beneath, though not the contents.
        if any(map(path.is_relative_to, python_folders())):
            yield str(path), LIST
        for entry in path.iterdir():
            yield from _around(entry, inside)
