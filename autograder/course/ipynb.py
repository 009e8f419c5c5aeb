"""Reads a notebook file as plain JSON. nbformat is slow to import, and too strict for students."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from autograder.errors import UnreadableError
from autograder.sandbox.limits import MEGABYTE
from autograder.sandbox.values import text as encodable

MAX_FILE_MB = 100
MAX_CELLS = 2000
MAX_SOURCE_MB = 10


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


class RawNotebook(msgspec.Struct):
    cells: list[RawCell]
    metadata: dict[str, Any] | None = None


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and not path.name.startswith(".")


def read(path: Path) -> RawNotebook:
    def unreadable(cause: str) -> UnreadableError:
        return UnreadableError(f"{encodable(path.name)} {cause}.")

    try:
        if path.stat().st_size > MAX_FILE_MB * MEGABYTE:
            raise unreadable(f"is larger than {MAX_FILE_MB} MB; clear its outputs and save it")
        data = path.read_bytes()
        notebook = msgspec.convert(json.loads(data), RawNotebook)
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
