"""What this host gives the sandbox, for `autograder doctor`."""

import contextlib
import platform
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import landlockpy
import psutil
import seccompy

from autograder.sandbox.confinement import host_can_confine
from autograder.sandbox.limits import MEGABYTE, Limits
from autograder.sandbox.process import start_process
from autograder.sandbox.warm import WarmProcess
from autograder.sandbox.watch import Allowance, Watch

_FIRST_WITH_SIGNALS = 6
_TRIALS = {
    "Reading a file outside": "open({file!r})",
    "Writing a file outside": "open({file!r}, 'a')",
    "Opening a socket": "import socket; socket.socket()",
}


class Fact(NamedTuple):
    subject: str
    finding: str
    is_fatal: bool = False


def facts() -> Iterator[Fact]:
    yield Fact("System", f"{platform.system()} {platform.release()} on {platform.machine()}")
    version = has_seccomp = 0
    with contextlib.suppress(OSError):
        has_seccomp = seccompy.supported()
        version = landlockpy.abi_version() if landlockpy.supported() else 0
    yield Fact("Landlock", f"version {version}" if version else "missing", not version)
    yield Fact("seccomp", "present" if has_seccomp else "missing", not has_seccomp)
    if host_can_confine():
        may_signal = version >= _FIRST_WITH_SIGNALS
        yield Fact("Signals", "only to a submission's own programs" if may_signal else "none")
        yield from _trials()
    yield Fact("Memory", f"{psutil.virtual_memory().available // MEGABYTE} MB available")
    temporary = tempfile.gettempdir()
    yield Fact("Scratch", f"{shutil.disk_usage(temporary).free // MEGABYTE} MB free in {temporary}")


def _trials() -> Iterator[Fact]:
    """A real sandbox, tried on a file of our own."""
    with (
        tempfile.NamedTemporaryFile() as file,
        contextlib.closing(
            WarmProcess([], [Path(file.name)], Limits(), None, confined=True)
        ) as warm,
        contextlib.closing(start_process(warm.students, {}, Watch(Allowance(Limits())))) as fork,
    ):
        for subject, source in _TRIALS.items():
            failure = fork.run_cell(0, source.format(file=file.name), show=False).failure
            is_refused = failure is not None and failure.name == "PermissionError"
            yield Fact(subject, "refused" if is_refused else "NOT REFUSED", not is_refused)
        failure = fork.run_cell(0, "import multiprocessing as m; m.Lock()", show=False).failure
        yield Fact("multiprocessing", "needs user namespaces" if failure else "works")
