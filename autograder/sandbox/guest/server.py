"""Answers the judge from inside a student's process."""

import contextlib
import os
import pickle
import random
import signal
import socket
import threading
from typing import Any, NoReturn

from autograder.sandbox import arguments
from autograder.sandbox.guest.examiner import Examiner
from autograder.sandbox.guest.figures import describe_figures
from autograder.sandbox.guest.randomness import reseed
from autograder.sandbox.guest.shell import Shell
from autograder.sandbox.guest.threads import has_threads
from autograder.sandbox.link.host import Host
from autograder.sandbox.messages import (
    Branch,
    BranchEnded,
    Call,
    CallBack,
    CallBackResult,
    Examine,
    Get,
    GetFigures,
    IsCallable,
    Raised,
    Ready,
    Reply,
    Request,
    Returned,
    RunCell,
    Serve,
)
from autograder.sandbox.values import pack
from autograder.sandbox.wire import REQUESTS, Closed, Wire


class Server:
    """Made once, in the outlet. Each fork starts its own copy."""

    def __init__(self, shell: Shell, *, examines: bool) -> None:
        self._shell = shell
        self._calling_back = threading.Lock()
        self._host = Host(shell.user_ns, shell.describe)
        reseed(0)
        self._examiner = Examiner(shell) if examines else None
        self._random_state = random.getstate()

    def start(self, connection: socket.socket) -> NoReturn:
        random.setstate(self._random_state)  # a fork reseeds it
        self._wire = Wire(connection, REQUESTS)
        self._shell.outputs.capture_native()
        self._wire.send(Ready())
        self._serve()

    def _serve(self) -> NoReturn:
        try:
            while True:
                request = self._wire.receive()
                try:
                    self._wire.send(self._answer(request))
                except BaseException as error:
                    self._wire.send(Raised(self._shell.describe(error)))
        except Closed:
            os._exit(0)
        finally:
            os._exit(1)

    def _answer(self, request: Request) -> Reply:
        match request:
            case RunCell():
                return self._shell.run(request)
            case Examine(cell, brief) if self._examiner:
                with self._socket_that_follows() as link:
                    return self._examiner.examine(cell, brief, link)
            case Serve():
                return self._shell.run_as_cell(
                    lambda: self._serve_test(request), request.output_room
                )
            case Branch():
                return self._branch()
            case Get(name):
                self._shell.displayed = self._shell.displayed or []
                value = self._look_up(name)
                return IsCallable() if callable(value) else Returned(pack(value))
            case Call(name, pickled):
                return self._call(name, pickled)
            case GetFigures():
                return Returned(pack(describe_figures(self._shell.displayed or [])))
        raise Closed

    def _socket_that_follows(self) -> socket.socket:
        _, (descriptor,), _, _ = socket.recv_fds(self._wire.connection, 1, 1)
        os.set_inheritable(descriptor, False)
        return socket.socket(fileno=descriptor)

    def _serve_test(self, request: Serve) -> None:
        def run(statements: list[str]) -> None:
            for source in statements:
                with contextlib.suppress(Exception):
                    exec(source, self._shell.user_ns)

        with self._socket_that_follows() as link:
            run(request.before)
            self._host.serve(link)
            run(request.after)

    def _branch(self) -> BranchEnded:
        with self._socket_that_follows() as connection:
            state = random.getstate()
            # Threads do not survive a fork. Then this process serves, and the judge replaces it.
            pid = 0 if has_threads() else os.fork()
            if pid == 0:
                random.setstate(state)  # a fork reseeds it
                self._wire.connection.close()
                # The default action ends the branch even in the middle of C code.
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                self._wire = Wire(connection, REQUESTS)
                self._serve()
        return BranchEnded(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

    def _look_up(self, name: str) -> Any:
        if name not in self._shell.user_ns:
            raise NameError(f"the notebook does not define {name!r}")
        return self._shell.user_ns[name]

    def _call(self, name: str, pickled: bytes) -> Returned:
        args, kwargs = arguments.load(pickled, self._call_back)
        given = arguments.by_place(args, kwargs)
        before = {key: pack(value) for key, value in given.items()}
        result = pack(self._look_up(name)(*args, **kwargs))
        after = {key: pack(value) for key, value in given.items()}
        return Returned(result, [(key, now) for key, now in after.items() if now != before[key]])

    def _call_back(self, index: int, /, *args: Any, **kwargs: Any) -> Any:
        with self._calling_back:
            self._wire.send(CallBack(index, pack((args, kwargs))))
            result = self._wire.receive()
        assert isinstance(result, CallBackResult)
        if result.error is not None:
            raise ValueError(f"the function that the check passed in failed: {result.error}")
        return pickle.loads(result.pickled_value)
