"""The judge's handle on a warm process, which hands out one confined fork after another."""

import contextlib
import os
import re
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
import platformdirs

from autograder.errors import GraderError
from autograder.sandbox import scratch
from autograder.sandbox.limits import MEGABYTE, Limits
from autograder.sandbox.messages import NUMBER_BYTES, Outlet, Setup

_START = Path(__file__).with_name("guest") / "start.py"
_THREAD_SETTINGS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
# Without these, Python or NumPy may fail to start or compute wrongly on this host.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Forks:
    """Hands out one fork at a time, in a scratch folder that no other kind of fork can reach."""

    def __init__(self, scratch: Path, fault: Callable[[], GraderError]) -> None:
        self.scratch, self.fault = scratch, fault
        scratch.mkdir(parents=True)
        self.control, self.other_end = socket.socketpair()

    def take(self) -> tuple[int, socket.socket]:
        """The process group of a fresh fork, and the socket on which it serves."""
        try:
            group, descriptors, _, _ = socket.recv_fds(self.control, NUMBER_BYTES, 1)
        except ConnectionError as error:
            raise self.fault() from error
        if not descriptors:
            raise self.fault()
        os.set_inheritable(descriptors[0], False)
        return int.from_bytes(group), socket.socket(fileno=descriptors[0])

    def end(self) -> int:
        """Kill the fork and all that it started, and return its exit code."""
        try:
            self.control.sendall(b"\0")
            code = self.control.recv(NUMBER_BYTES)
        except ConnectionError as error:
            raise self.fault() from error
        if not code:
            raise self.fault()
        return int.from_bytes(code, signed=True)


class WarmProcess:
    """Started clean, so it has seen no solution, check or submission. It tidies up as it ends."""

    def __init__(
        self,
        imports: Iterable[str],
        secrets: Iterable[Path],
        limits: Limits,
        python: str | None,
        *,
        confined: bool,
        cells: Iterable[str] = (),
    ) -> None:
        base = self._base = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.students = Forks(base / "student" / "work", self._fault)
        self.examiners = Forks(base / "examiner" / "work", self._fault)
        outlets = [
            Outlet(str(forks.scratch), forks.other_end.fileno(), forks is self.examiners)
            for forks in (self.students, self.examiners)
        ]
        hidden = [str(path.resolve()) for path in secrets]
        borrowed = [place for place in sys.path if python and place.endswith("-packages")]
        setup = Setup(outlets, list(imports), list(cells), hidden, limits, confined, borrowed)
        self._python = python
        (base / "setup").write_bytes(msgspec.msgpack.encode(setup))
        self._log = (base / "log").open("w+", errors="replace")
        python = python or sys.executable
        with self.students.other_end, self.examiners.other_end:
            self._process = subprocess.Popen(
                [python, "-P", str(_START), str(base / "setup"), *borrowed],
                stdout=self._log,
                stderr=self._log,
                pass_fds=[outlet.control for outlet in outlets],
                cwd=self.students.scratch,
                env=_environment(base, self.students.scratch, python),
                start_new_session=True,
            )

    def require_disk_space(self) -> None:
        """On a full disk, right code fails too."""
        if shutil.disk_usage(self.students.scratch).free < MEGABYTE:
            raise GraderError(f"The disk of {tempfile.gettempdir()} is full; free some space.")

    def close(self) -> None:
        self.students.control.close()
        self.examiners.control.close()
        self._process.wait()
        self._log.close()
        if self._process.returncode:  # it was killed before it could tidy up
            with contextlib.suppress(OSError):
                scratch.empty(self._base)
                self._base.rmdir()

    def _fault(self) -> GraderError:
        self._log.seek(0)
        cause = (self._log.read().strip() or "it was ended from outside").splitlines()[-1]
        if self._python and re.search("ImportError|NotFoundError|SyntaxError|usage|-h", cause):
            return GraderError(
                f"{self._python} cannot run the sandbox ({cause}); it must be Python 3.11 or "
                "newer, and may need `pip install ipython msgspec numpy psutil`."
            )
        return GraderError(f"The sandbox failed: {cause}")


def _environment(base: Path, home: Path, python: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in _THREAD_SETTINGS},
        "PATH": os.pathsep.join([str(Path(python).parent), "/usr/bin", "/bin"]),
        "HOME": str(home),
        "TMPDIR": str(home),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "IPYTHONDIR": str(base / "ipython"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Our own folder keeps the list of fonts between runs, and holds nobody's matplotlibrc.
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("autograder") / "matplotlib"),
        # Otherwise importing pandas starts a thread, and it could not be kept warm.
        "JE_ARROW_MALLOC_CONF": "background_thread:false",
        # A heap in huge pages is quicker to fork and to throw away.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
        "NBGRADER_EXECUTION": "autograde",
    }
