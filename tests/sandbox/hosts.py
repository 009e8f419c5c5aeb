"""The kinds of host that a test can make for the command that it starts."""

import ctypes
import errno
import os
from pathlib import Path

import seccompy
from seccompy import ArgCmp, CmpOp

_NEW_USER = 0x10000000


def as_user(uid):
    """Whoever runs the tests appears as `uid`. Only 0 keeps capabilities past the next exec."""
    outer = os.getuid(), os.getgid()
    if outer[0] != uid:
        if ctypes.CDLL(None).unshare(_NEW_USER):
            raise OSError("no user namespace")
        Path("/proc/self/setgroups").write_text("deny")
        for name, own in zip(("uid_map", "gid_map"), outer, strict=True):
            Path("/proc/self", name).write_text(f"{uid} {own} 1")


def without_user_namespaces():
    rules = seccompy.Filter()
    for call in ("unshare", "clone"):
        rules.errno(call, errno.EPERM, args=[ArgCmp(0, CmpOp.MASKED_EQ, _NEW_USER, _NEW_USER)])
    rules.errno("clone3", errno.ENOSYS)
    rules.load()


def without_landlock():
    rules = seccompy.Filter()
    rules.errno("landlock_create_ruleset", errno.ENOSYS)
    rules.load()
