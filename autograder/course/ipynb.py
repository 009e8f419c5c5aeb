"""Reads a notebook file as plain JSON. nbformat is slow to import, and too strict for students."""

import contextlib
import json
import re
from pathlib import Path
from typing import Any

import msgspec

from autograder.errors import UnreadableError
from autograder.sandbox.limits import MEGABYTE
from autograder.sandbox.values import text as encodable

# The key in a released notebook's metadata for its assignment's name and limits.
RELEASE_KEY = "autograder"
MAX_FILE_MB = 100
MAX_CELLS = 2000
MAX_SOURCE_MB = 10

_FIRST_WITH_IDS = 5


class RawCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] | None = None
    id: Any = None
    metadata: dict[str, Any] | None = None
    attachments: Any = None

    @property
    def text(self) -> str:
        return encodable("".join(self.source or "")).replace("\r\n", "\n")

    @property
    def nbgrader(self) -> dict[str, Any]:
        found = (self.metadata or {}).get("nbgrader")
        return found if isinstance(found, dict) else {}

    @property
    def tags(self) -> list[Any]:
        found = (self.metadata or {}).get("tags")
        return found if isinstance(found, list) else []

    def as_node(self) -> dict[str, Any]:
        """As it stands in a file, before it has been run."""
        metadata = {} if self.metadata is None else self.metadata
        node = {"cell_type": self.cell_type, "source": self.text, "metadata": metadata}
        if self.cell_type == "code":
            return node | {"id": self.id, "outputs": [], "execution_count": None}
        return (
            node | {"id": self.id} | ({"attachments": self.attachments} if self.attachments else {})
        )


class RawNotebook(msgspec.Struct):
    cells: list[RawCell]
    metadata: dict[str, Any] | None = None
    nbformat_minor: Any = 0

    def table(self, key: str) -> dict[str, Any]:
        """One of those in its metadata."""
        found = (self.metadata or {}).get(key)
        return found if isinstance(found, dict) else {}


def encode(nodes: list[dict[str, Any]], metadata: dict[str, Any], minor_version: int) -> bytes:
    """A notebook file, laid out as Jupyter would. Cells have ids from format 4.5 on."""
    cells, taken = [], set()
    for place, node in enumerate(nodes):
        cell = node | {"source": node["source"].splitlines(keepends=True)}
        name = cell.pop("id")
        if minor_version >= _FIRST_WITH_IDS:
            cell["id"] = name if name and name not in taken else f"cell-number-{place}"
            taken.add(name)
        cells.append(cell)
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": minor_version}
    return encodable(
        json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    ).encode()


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and not path.name.startswith(".")


def read(path: Path) -> RawNotebook:
    def unreadable(cause: str) -> UnreadableError:
        return UnreadableError(f"{encodable(path.name)} {cause}.")

    try:
        if path.stat().st_size > MAX_FILE_MB * MEGABYTE:
            raise unreadable(f"is larger than {MAX_FILE_MB} MB; clear its outputs and save it")
        data = path.read_bytes()
        notebook = _decode(data)
    except OSError as error:
        raise unreadable(f"cannot be opened: {error.strerror}") from None
    except RecursionError:
        raise unreadable("is nested too deeply to be a notebook") from None
    except msgspec.ValidationError as error:
        raise unreadable(f"is JSON, but not a notebook of format 4 ({error})") from None
    except ValueError as error:
        raise unreadable(_why_not_json(data, error)) from None
    if len(notebook.cells) > MAX_CELLS:
        raise unreadable(f"has more than {MAX_CELLS} cells")
    if sum(len(cell.text) for cell in notebook.cells) > MAX_SOURCE_MB * MEGABYTE:
        raise unreadable(f"has more than {MAX_SOURCE_MB} MB of code and text")
    return notebook


def _decode(data: bytes) -> RawNotebook:
    try:
        return msgspec.json.decode(data, type=RawNotebook)  # it passes over saved outputs
    except (msgspec.DecodeError, UnicodeDecodeError):
        document = json.loads(data)  # as Jupyter does, which allows NaN and lone surrogates
    if isinstance(document, dict) and document.get("nbformat") == 3:
        import nbformat

        with contextlib.suppress(Exception):
            document = nbformat.convert(nbformat.v3.to_notebook_json(document), 4)
            for cell in document.cells:
                del cell["id"]  # it has just been drawn at random
    return msgspec.convert(document, RawNotebook)


def _why_not_json(data: bytes, error: ValueError) -> str:
    start = data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.strip():
        return "is empty"
    if re.search(rb"^<<<<<<< ", data, re.MULTILINE):
        return "holds the markers of an unresolved merge conflict (<<<<<<<)"
    for signature, kind in ((b"%PDF", "a PDF"), (b"PK", "a zip file"), (b"<", "a web page")):
        if start.startswith(signature):
            return f"is {kind}, not a notebook"
    if isinstance(error, UnicodeDecodeError):
        return "is not UTF-8 text; save it again from Jupyter"
    if not start.startswith(b"{"):
        return "is plain text, such as a Python script, not a notebook"
    return f"is cut short or damaged ({error})"
