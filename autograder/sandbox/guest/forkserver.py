"""The warm process: it imports the libraries once, then forks for each submission."""

import contextlib
import gc
import os
import signal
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
from autograder.sandbox.guest.warming import warm_up
from autograder.sandbox.messages import NUMBER_BYTES, Outlet, Setup
from autograder.sandbox.readable import Readable
from autograder.sandbox.shared_memory import mount_shared_memory


def _fork_outlets(setup_file: Path) -> None:
    setup = msgspec.msgpack.decode(setup_file.read_bytes(), type=Setup)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    extra = [os.environ["MPLCONFIGDIR"], *setup.borrowed]
    readable = Readable(map(Path, setup.secrets), map(Path, extra))
    shell = Shell.instance()
    if unsafe := warm_up(shell, setup, readable):
        setup.imports = [name for name in setup.imports if name.partition(".")[0] != unsafe]
        setup_file.write_bytes(msgspec.msgpack.encode(setup))
        os.execv(sys.executable, sys.orig_argv)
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
