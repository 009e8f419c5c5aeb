"""Digests, by which work that has been done before is known."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec


def digest(files: Iterable[tuple[str, Path]], *more: object) -> str:
    total = hashlib.sha256(msgspec.msgpack.encode(more))
    for name, path in files:
        total.update(os.fsencode(f"{name}\0{sha256(path)}"))
    return total.hexdigest()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def libraries_of(python: str | None) -> list[str]:
    """The name and version of each that is installed here, or beside the other Python."""
    places = list(map(Path, sys.path))
    if python:
        places += Path(python).parents[1].glob("lib/python3*/*-packages")
    return sorted(found.name for place in places for found in place.glob("*-info"))
