"""Typed, size-capped messages over a socket."""

import os
import socket
from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from autograder.sandbox.limits import MEGABYTE
from autograder.sandbox.messages import Message, Reply, Request

MAX_MESSAGE_BYTES = 32 * MEGABYTE
HEADER_BYTES = 4

REQUESTS: msgspec.msgpack.Decoder[Request] = msgspec.msgpack.Decoder(Request)
REPLIES: msgspec.msgpack.Decoder[Reply] = msgspec.msgpack.Decoder(Reply)

Incoming = TypeVar("Incoming")


class Closed(Exception):
    """The other side has gone, or has sent something that is no message."""


class Wire(Generic[Incoming]):
    """`tick` runs before each read and write, and again whenever the socket times out."""

    def __init__(
        self,
        connection: socket.socket,
        decoder: msgspec.msgpack.Decoder[Incoming],
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        self.connection = connection
        self._decoder = decoder
        self._tick = tick
        self._pid = os.getpid()

    def send(self, message: Message) -> None:
        if os.getpid() != self._pid:  # student code forked, and the child has come back here
            os._exit(0)
        body = msgspec.msgpack.encode(message)
        if len(body) > MAX_MESSAGE_BYTES:
            raise ValueError(f"the value is larger than {MAX_MESSAGE_BYTES // MEGABYTE} MB")
        self._transfer(self.connection.send, len(body).to_bytes(HEADER_BYTES) + body)

    def receive(self) -> Incoming:
        size = int.from_bytes(self._read(HEADER_BYTES))
        if size > MAX_MESSAGE_BYTES:
            raise Closed
        try:
            return self._decoder.decode(self._read(size))
        except (ValueError, RecursionError) as error:
            raise Closed from error

    def _read(self, size: int) -> bytearray:
        buffer = bytearray(size)
        self._transfer(self.connection.recv_into, buffer)
        return buffer

    def _transfer(self, move: Callable[[memoryview], int], buffer: bytes | bytearray) -> None:
        rest = memoryview(buffer)
        while rest:
            self._tick()
            try:
                moved = move(rest)
            except TimeoutError:
                continue
            except ConnectionError as error:
                raise Closed from error
            if not moved:
                raise Closed
            rest = rest[moved:]
