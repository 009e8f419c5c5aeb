"""Landlock, seccomp and resource limits: prepared once, entered by each fork."""

import ctypes
import os
import resource
import signal
from pathlib import Path

import landlockpy
import psutil
import seccompy
from landlockpy import AccessFS, Ruleset, Scope

from autograder.errors import InputError
from autograder.sandbox.limits import MEGABYTE, Limits
from autograder.sandbox.readable import Readable
from autograder.sandbox.syscalls import PR_SET_PDEATHSIG, fork_filter, outlet_filter

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_SPECIAL_FILES = AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.MAKE_SOCK
_OPEN_FILES = 256
_CAPABILITY_VERSION_3 = 0x20080522
_PR_SET_CHILD_SUBREAPER = 36


def host_can_confine() -> bool:
    try:
        return landlockpy.supported() and seccompy.supported()
    except OSError:  # a container's own filter may refuse the question
        return False


def require_confinement() -> None:
    if not host_can_confine():
        raise InputError(
            "This system cannot confine students' code; grade in a Linux container, a virtual "
            "machine or WSL 2, as `autograder doctor` explains, or give --unconfined if you "
            "trust every submission with your files."
        )


class Confinement:
    """Making one binds this process to the resource limits and to most of the filter."""

    def __init__(self, readable: Readable, writable: list[Path], limits: Limits) -> None:
        # Asking also makes both libraries look for libc now, which would cost each fork 15 ms.
        if not host_can_confine():
            raise OSError("Landlock or seccomp is not available")
        self._ruleset = rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        for path in readable.whole:
            rules.allow_path(path, _READ_FILE | AccessFS.READ_DIR if path.is_dir() else _READ_FILE)
        for path in readable.listable:
            rules.allow_path(path, AccessFS.READ_DIR)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        for path in writable:
            rules.allow_path(path, rules.handled_fs & ~_SPECIAL_FILES)

        self._filter = fork_filter(signals_are_scoped=Scope.SIGNAL in rules.scoped)
        _ = self._filter.program  # compiled here, not in each fork

        # These bind one process or file at once. The watch adds them up for the submission.
        resources = {
            resource.RLIMIT_DATA: psutil.Process().memory_info().data + limits.memory_mb * MEGABYTE,
            resource.RLIMIT_FSIZE: limits.disk_mb * MEGABYTE,
            resource.RLIMIT_NOFILE: _OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, wanted in resources.items():
            ceiling = resource.getrlimit(kind)[1]
            limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(kind, (limit, limit))
        libc = ctypes.CDLL(None, use_errno=True)
        self._capset, self._prctl = libc.capset, libc.prctl
        self._no_capabilities = (
            (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0),
            (ctypes.c_uint32 * 6)(),
        )
        # A fork's orphans come to this process, which can then wait until all of them are gone.
        _check(libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
        outlet_filter().load()

    def enter(self) -> None:
        """Confine this process, and all that it starts, for good."""
        _check(self._capset(*self._no_capabilities))
        _check(self._prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
        with self._ruleset:
            self._ruleset.restrict()
        self._filter.load()


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
