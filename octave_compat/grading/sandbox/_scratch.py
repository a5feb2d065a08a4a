"""Measure and delete what a child wrote, trusting neither its permissions nor its depth."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Charged for each file or folder, so that a heap of empty ones is over the limit too.
_LEAST_SIZE = 16 << 10
_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")


def strays(user: int) -> Iterator[Path]:
    """What `user` has left in the folders where, without Landlock, anyone may write."""
    for folder in filter(os.path.isdir, _OPEN_TO_ALL):
        for entry in list(os.scandir(folder)):
            with suppress(FileNotFoundError):
                if entry.stat(follow_symlinks=False).st_uid == user:
                    yield Path(entry.path)


def exceeds(limit: int, paths: list[Path], pid: int) -> bool:
    """Whether these trees and the deleted files that a process holds open come to over `limit` bytes."""
    total = _deleted_size(pid)
    pending = list(paths)
    while pending and total + len(pending) * _LEAST_SIZE <= limit:
        path = pending.pop()
        try:
            found = path.lstat()
            total += max(found.st_size, _LEAST_SIZE)
            if stat.S_ISDIR(found.st_mode):
                pending += path.iterdir()
        except (FileNotFoundError, NotADirectoryError):
            continue  # the child is still at work
        except OSError:
            return True  # too deep or closed to us, so it could hold anything
    return total + len(pending) * _LEAST_SIZE > limit


def _deleted_size(pid: int) -> int:
    sizes = {}
    with suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if (found := link.stat()).st_nlink == 0:
                    sizes[found.st_ino] = found.st_size
    return sum(sizes.values())


def remove(top: Path) -> None:
    """Delete a file or a tree, following no link. `shutil.rmtree` fails on closed or deep folders."""
    if not stat.S_ISDIR(top.lstat().st_mode):
        top.unlink()
        return
    top.chmod(0o700)
    pending = [top]
    while pending:
        folder = pending.pop()
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                # Moving each folder up to the top keeps every path short.
                pending.append(Path(entry.path).rename(top / os.urandom(12).hex()))
            else:
                os.unlink(entry.path)
        if folder != top:
            folder.rmdir()
    top.rmdir()
