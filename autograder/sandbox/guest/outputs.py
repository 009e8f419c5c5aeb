"""Collects what a cell shows, up to a limit."""

import base64
import io
import os
import sys
import tempfile
from collections.abc import Mapping

from autograder.sandbox.messages import Output
from autograder.sandbox.values import text

MAX_PRINTED = 20_000
MAX_OUTPUTS = 200
# Richest first, as Jupyter chooses.
MIME_TYPES = (
    "text/html",
    "text/markdown",
    "text/latex",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "text/plain",
)


class Outputs:
    def __init__(self) -> None:
        self._native: io.FileIO | None = None
        self.begin(room=-1)

    def begin(self, room: int) -> None:
        """Start a cell that may show `room` bytes. With negative room, nobody is looking."""
        self._kept: list[Output] = []
        self._room = room
        self._printable = min(room, MAX_PRINTED)
        self._cut = False
        self._wanted = room >= 0

    @property
    def has_room(self) -> bool:
        self._cut |= self._room <= 0 or len(self._kept) >= MAX_OUTPUTS
        return self._room > 0 and len(self._kept) < MAX_OUTPUTS

    @property
    def muted(self) -> bool:
        self.drain_native()
        return self._cut

    def capture_native(self) -> None:
        """Catch what C code and other programs write to descriptors 1 and 2."""
        self._native = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        for descriptor in (1, 2):
            os.dup2(self._native.fileno(), descriptor)

    def drain_native(self) -> None:
        if self._native and (data := os.pread(self._native.fileno(), MAX_PRINTED + 1, 0)):
            self._native.truncate(0)
            self.print("stdout", data.decode(errors="replace"))

    def print(self, kind: str, data: str) -> None:
        if len(data) > self._printable:
            self._cut = True
            data = data[: max(self._printable, 0)]
        if not data or not self.has_room:
            return
        self._printable -= len(data)
        self._room -= len(data)
        if self._kept and self._kept[-1].kind == kind != "text/plain":
            self._kept[-1].data += text(data)
        else:
            self._kept.append(Output(kind, text(data)))

    def display(self, bundle: Mapping[str, object]) -> None:
        kind = next((kind for kind in MIME_TYPES if kind in bundle), None)
        if kind is None or not self.has_room:
            return
        data = bundle[kind]
        shown = base64.b64encode(data).decode() if isinstance(data, bytes) else text(str(data))
        if kind == "text/plain":
            self.print(kind, shown)
        elif len(shown) > self._room:
            self._cut = True
        else:
            self._room -= len(shown)
            self._kept.append(Output(kind, shown))

    def clear(self) -> None:
        self.begin(self._room + sum(len(output.data) for output in self._kept))

    def finish(self) -> list[Output]:
        self.drain_native()
        kept = self._kept
        if self._cut and self._wanted:
            kept.append(Output("stderr", "[More output was left out.]"))
        self.begin(room=-1)
        return kept


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outputs: Outputs, kind: str, descriptor: int) -> None:
        self._outputs = outputs
        self._kind = kind
        self._descriptor = descriptor

    def write(self, data: str) -> int:
        if not isinstance(data, str):
            raise TypeError(f"write() argument must be str, not {type(data).__name__}")
        self._outputs.print(self._kind, data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor


def redirect_streams(outputs: Outputs) -> None:
    sys.stdout = Stream(outputs, "stdout", 1)
    sys.stderr = Stream(outputs, "stderr", 2)
