"""IPython, set up to run cells as Jupyter's kernel does, with no kernel around it."""

import builtins
import contextlib
import errno
import functools
import numbers
import re
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.sandbox.guest.compiler import Compiler
from autograder.sandbox.guest.outputs import MIME_TYPES, Outputs, redirect_streams
from autograder.sandbox.guest.shell_parts import (
    Events,
    Formatter,
    History,
    LastValue,
    Publisher,
    Transformer,
)
from autograder.sandbox.link.raising import ORIGIN, builtin_base
from autograder.sandbox.messages import CellDone, Failure, Frame, Refusal, RunCell
from autograder.sandbox.values import text

_MAX_MESSAGE = 2000
_MAX_FRAMES = 8
_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b[^;&|]* install\b")
_DOWNLOADS = re.compile(r"\b(wget|curl|git|gdown|kaggle)\b")


class Shell(InteractiveShell):
    # Plain attributes, as in `shell_parts`.
    execution_count: Any = 1
    last_execution_succeeded: Any = True
    last_execution_result: Any = None
    compile: Compiler

    def __init__(self) -> None:
        self.outputs = Outputs()
        # What is displayed once a pytest check has begun, so that it can ask for the figures.
        self.displayed: list[object] | None = None
        self._cell_numbers: dict[int, int] = {}
        self._failure: Failure | None = None
        self._was_refused = False
        super().__init__(
            config=Config(HistoryManager={"enabled": False}),
            displayhook_class=LastValue,
            display_pub_class=Publisher,
            compiler_class=Compiler,
            display_page=True,
            colors="nocolor",
            separate_out2="",
        )
        self.input_transformer_manager = Transformer()
        self.db = {}  # IPython's own is a folder that a confined process cannot write
        for tool in ("pip", "conda", "mamba", "uv"):
            magic = functools.partial(lambda tool, line: self.system(f"{tool} {line}"), tool)
            self.magics_manager.magics["line"][tool] = magic
        builtins.input = _refuse_input
        redirect_streams(self.outputs)
        # Nothing but cells runs here, so these need not be set and taken back for each.
        self.builtin_trap.__enter__()
        self.display_trap.__enter__()

    def run(self, cell: RunCell) -> CellDone:
        self._cell_numbers[self.execution_count] = cell.number
        self._failure = None
        if self.ast_transformers:  # they change a tree in place
            self.compile.forget_prepared()
        self.outputs.begin(cell.output_room)
        value = None
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            result = self.run_cell(cell.source, store_history=True)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            result.raise_error()
            value = result.result
        except BaseException as error:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self._failure = self.describe(error)
        muted = self.outputs.muted
        refused, self._was_refused = self._was_refused, False
        return CellDone(self.outputs.finish(), self._failure, _as_number(value), muted, refused)

    def run_as_cell(self, action: Callable[[], None], output_room: int) -> CellDone:
        """It can be interrupted, and the figures that it leaves open are shown."""
        self.outputs.begin(output_room)
        with contextlib.suppress(KeyboardInterrupt):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                action()
                self.events.trigger("post_execute")
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        muted = self.outputs.muted
        return CellDone(self.outputs.finish(), None, None, muted)

    def describe(self, error: BaseException) -> Failure:
        places = [
            (frame.f_code.co_filename, line, frame.f_code.co_name)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        try:
            message = str(error)
        except Exception:
            message = ""
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0, "<module>"))
            message = str(error.msg)
        counts = self.compile._filename_map
        frames = [
            Frame(self._cell_numbers[counts[filename]], line or 0, text(function))
            for filename, line, function in places
            if counts.get(filename) in self._cell_numbers
        ]
        if isinstance(origin := vars(error).get(ORIGIN), Failure):
            return msgspec.structs.replace(origin, frames=frames[:1] + origin.frames[-_MAX_FRAMES:])
        del frames[1:-_MAX_FRAMES]
        message = text(message[:_MAX_MESSAGE])
        return Failure(
            type(error).__name__, builtin_base(error), message, frames, _refusal_in(error)
        )

    def forget_everything(self) -> None:
        self.reset(new_session=True)
        self._cell_numbers.clear()

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self, active_types=list(MIME_TYPES))

    def init_history(self) -> None:
        self.history_manager = History(shell=self, parent=self)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        may_await = "await" in raw_cell or "async" in raw_cell
        return may_await and super().should_run_async(raw_cell, **options)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)

    def init_events(self) -> None:
        super().init_events()
        self.events.__class__ = Events

    def init_virtualenv(self) -> None:
        pass

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # Some errors, such as one under `%%capture`, are shown and never reach the cell's result.
        if error := (exc_tuple[1] if exc_tuple else sys.exception()):
            self._failure = self.describe(error)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        """Run `!cmd` without the terminal that IPython would open for it."""
        if _INSTALLS.search(cmd):
            print(f"`{cmd}` was not run: nothing can be installed while work is graded.")
            return
        code = subprocess.call(self.var_expand(cmd, depth=1), shell=True)
        self.user_ns["_exit_code"] = code
        self._was_refused |= bool(code and _DOWNLOADS.search(cmd))
        self.outputs.drain_native()

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    # IPython keeps a copy of all that is printed, and a slow, coloured copy of each traceback.
    def _tee(self, channel: Any) -> Any:
        return contextlib.nullcontext()

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> Any:
        return {}


def _refuse_input(prompt: object = "") -> NoReturn:
    raise StdinNotImplementedError("input() cannot be used: nobody types while work is graded")


def _once(magic: str, line: str) -> str:
    """`%timeit` repeats its code for seconds. That is only of use if the result is kept."""
    return f"-n1 -r1 {line}" if magic == "timeit" and not line.startswith("-") else line


def _refusal_in(error: BaseException | None) -> Refusal | None:
    for _ in range(_MAX_FRAMES):  # libraries wrap the cause in errors of their own
        if isinstance(error, ModuleNotFoundError):
            return "package"
        is_denied = isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES)
        if is_denied or isinstance(error, socket.gaierror):
            return "access"
        error = None if error is None else error.__cause__ or error.__context__
    return None


def _as_number(value: object) -> float | None:
    """A test cell that ends in a number gives that many points."""
    if issubclass(type(value), numbers.Real) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):
            return float(value)  # type: ignore[arg-type]
    return None
