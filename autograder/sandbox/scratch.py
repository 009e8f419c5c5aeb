"""The one folder in which student code may write."""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

_BLOCK = 4096
# The time stamp of every file that is put there, by which one that is written to can be told.
PROVIDED_AT = 10**9


def fill(scratch: Path, files: Mapping[str, Path]) -> None:
    for name, source in files.items():
        target = scratch / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        os.utime(target, (PROVIDED_AT, PROVIDED_AT))


def empty(scratch: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with locked folders and with any depth."""
    while entries := list(os.scandir(scratch)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            os.chmod(entry, stat.S_IRWXU)
            for child in list(os.scandir(entry)):
                if child.is_dir(follow_symlinks=False):
                    os.chmod(child, stat.S_IRWXU)
                    os.rename(child, tempfile.mkdtemp(dir=scratch))
                else:
                    os.unlink(child)
            os.rmdir(entry)


def size(scratch: Path) -> float:
    """Bytes in use. A tree that is locked or too deep to measure counts as endless."""
    total = 0
    folders = [os.fspath(scratch)]
    while folders:
        try:
            for entry in list(os.scandir(folders.pop())):
                total += max(entry.stat(follow_symlinks=False).st_size, _BLOCK)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")
    return total


def size_of_deleted(pids: Iterable[int]) -> int:
    """Bytes in files that these processes hold open, and that no folder shows any more."""
    sizes = {}
    for pid in pids:
        try:
            links = os.listdir(f"/proc/{pid}/fd")
        except OSError:
            continue
        for link in links:
            with contextlib.suppress(OSError):
                found = os.stat(f"/proc/{pid}/fd/{link}")
                if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                    sizes[found.st_ino] = found.st_size
    return sum(sizes.values())
