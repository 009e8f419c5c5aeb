"""The warm process: it imports the libraries once, then forks for each submission."""

import contextlib
import gc
import importlib
import importlib.util
import os
import signal
import site
import socket
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NoReturn

import msgspec

from autograder.sandbox import scratch
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.guest.server import Server
from autograder.sandbox.guest.shell import Shell
from autograder.sandbox.guest.threads import has_threads
from autograder.sandbox.link.practice import practise
from autograder.sandbox.messages import NUMBER_BYTES, Outlet, RunCell, Setup
from autograder.sandbox.readable import Readable
from autograder.sandbox.shared_memory import mount_shared_memory

# Running these once fills the caches and does the lazy imports that every fork would repeat.
_EXERCISE = [
    "import numpy.linalg\ndef f(x):\n    return x\nprint(f(1.5))\n[f(1)]",
    "assert not numpy.allclose(numpy.array([1.0, 2.0]) @ numpy.eye(2) - 1, [0, 1])",
]
# Python rewrites a function's bytecode once it has run this often.
_ROUNDS = 8
_EXERCISE_FIGURE = """%matplotlib inline
import matplotlib.pyplot as plt
plt.contour([[0, 1], [1, 2]]); plt.plot([0, 1], "o-", label="a"); plt.legend(); plt.xlabel("$x_0$");
"""


def _fork_outlets(setup_file: Path) -> None:
    setup = msgspec.msgpack.decode(setup_file.read_bytes(), type=Setup)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    extra = [os.environ["MPLCONFIGDIR"], *setup.borrowed]
    readable = Readable(map(Path, setup.secrets), map(Path, extra))
    shell = Shell.instance()
    for source in _EXERCISE * _ROUNDS:
        shell.run(RunCell(0, source, output_room=2**20))
    own = [*site.getsitepackages(), site.getusersitepackages()]
    sys.path[:] = [place for place in sys.path if place in own or place not in setup.borrowed]
    if unsafe := _warm_up(shell, setup.imports, readable):
        setup.imports = [name for name in setup.imports if name.partition(".")[0] != unsafe]
        setup_file.write_bytes(msgspec.msgpack.encode(setup))
        os.execv(sys.executable, sys.orig_argv)
    for source in setup.cells:
        shell.compile.prepare(shell.input_transformer_manager.transform_cell(source))
    practise(shell.describe, _ROUNDS)
    gc.freeze()  # or a collection in a fork would copy every page that holds an object
    gc.enable()
    for outlet in setup.outlets:
        if os.fork() == 0:
            for other in setup.outlets:
                if other != outlet:
                    os.close(other.control)
            _serve_forks(outlet, shell, readable, setup)
    for outlet in setup.outlets:
        os.close(outlet.control)
    _reap_all()


def _serve_forks(outlet: Outlet, shell: Shell, readable: Readable, setup: Setup) -> NoReturn:
    try:
        folder, control = Path(outlet.scratch), socket.socket(fileno=outlet.control)
        os.chdir(folder)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = outlet.scratch
        writable = [folder]
        if setup.confined and mount_shared_memory(folder.with_name("shm")):
            writable.append(folder.with_name("shm"))
        confinement = Confinement(readable, writable, setup.limits) if setup.confined else None
        server = Server(shell, examines=outlet.examines)
        with contextlib.suppress(ConnectionError):
            while True:
                # Here, between two forks, nothing else is using the folder.
                for place in writable:
                    scratch.empty(place)
                if not _serve_one_fork(control, server, confinement):
                    break
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _warm_up(shell: Shell, imports: list[str], readable: Readable) -> str | None:
    """Returns a package that must be left to each fork, as it starts threads when imported."""
    for name in imports:
        # A module that fails here fails again in the cell that imports it, where it is reported.
        with contextlib.suppress(Exception):
            if _is_in_environment(name.partition(".")[0], readable):
                importlib.import_module(name)
        if has_threads():
            return name.partition(".")[0]
    if "matplotlib.pyplot" in sys.modules:
        shell.run(RunCell(0, _EXERCISE_FIGURE, output_room=2**20))
    shell.forget_everything()
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True
    return None


def _is_in_environment(package: str, readable: Readable) -> bool:
    """False for the course's own modules, which an editable install makes importable."""
    spec = importlib.util.find_spec(package)
    if spec is None:
        return False
    places = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    return all(readable.covers(Path(place)) for place in places)


def _serve_one_fork(
    control: socket.socket, server: Server, confinement: Confinement | None
) -> bool:
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        control.close()
        theirs.close()
        _be_the_fork(ours, server, confinement)
    ours.close()
    try:
        with theirs:
            socket.send_fds(control, [pid.to_bytes(NUMBER_BYTES)], [theirs.fileno()])
        judge_is_there = bool(control.recv(1))
    finally:
        exit_code = _kill_and_reap(pid)
    control.sendall(exit_code.to_bytes(NUMBER_BYTES, signed=True))
    return judge_is_there


def _be_the_fork(
    connection: socket.socket, server: Server, confinement: Confinement | None
) -> NoReturn:
    try:
        os.setsid()
        if confinement:
            confinement.enter()
        server.start(connection)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _kill_and_reap(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)  # it may not lead its group yet
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    _, status = os.waitpid(pid, 0)
    _reap_all()
    return os.waitstatus_to_exitcode(status)


def _reap_all() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def serve(setup_file: Path) -> NoReturn:
    base = setup_file.parent
    try:
        _fork_outlets(setup_file)
    except BaseException:
        traceback.print_exc()
    finally:
        scratch.empty(base)
        base.rmdir()
        os._exit(0)
