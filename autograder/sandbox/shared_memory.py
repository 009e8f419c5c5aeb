"""A private /dev/shm, which `multiprocessing` needs, on hosts that let us mount one."""

import ctypes
import os
from pathlib import Path

_SHARED = "/dev/shm"
_NEW_MOUNTS, _NEW_USER = 0x20000, 0x10000000
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000


def mount_shared_memory(folder: Path) -> bool:
    """Puts `folder` there, for this process and its forks."""
    if folder.is_relative_to(_SHARED):
        return False
    folder.mkdir(exist_ok=True)
    # Some hosts refuse halfway, which would leave this process without a user.
    if (trial := os.fork()) == 0:
        os._exit(0 if _mount(folder) else 1)
    return os.waitpid(trial, 0)[1] == 0 and _mount(folder)


def _mount(folder: Path) -> bool:
    libc, user, group = ctypes.CDLL(None), os.geteuid(), os.getegid()
    if libc.unshare(_NEW_MOUNTS | (_NEW_USER if user else 0)):
        return False
    try:
        if user:
            Path("/proc/self/setgroups").write_text("deny")
            Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
            Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    except OSError:
        return False
    return not (
        libc.mount(None, b"/", None, ctypes.c_ulong(_RECURSIVE | _PRIVATE), None)
        or libc.mount(bytes(folder), _SHARED.encode(), None, ctypes.c_ulong(_BIND), None)
    )
