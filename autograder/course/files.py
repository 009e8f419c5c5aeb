"""The files of a folder, without the litter that editors and systems leave in it."""

import os
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

_LITTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.endswith((".pyc", "~")) or name in _LITTER


def walk(
    folder: Path, *, follow_links: bool, skip: Container[Path] = (), ignore: Sequence[str] = ()
) -> Iterator[Path]:
    """Everything but the folders themselves, in a fixed order. Raises OSError if one is locked."""
    waiting = [folder]
    while waiting:
        for entry in sorted(os.scandir(waiting.pop()), key=lambda entry: entry.name):
            path = Path(entry)
            if is_litter(entry.name) or path in skip or any(map(path.match, ignore)):
                continue
            if entry.is_dir(follow_symlinks=follow_links):
                waiting.append(path)
            else:
                yield path
