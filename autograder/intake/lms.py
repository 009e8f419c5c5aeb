"""Recognises the downloads of learning management systems by their file names."""

import contextlib
import os
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.ipynb import is_notebook
from autograder.errors import InputError
from autograder.intake.archive import is_archive
from autograder.intake.exchange import parse_time
from autograder.intake.hand_in import HandIn, Origin, printable

_CANVAS = re.compile(r"((?:(\S*?)_)??((?i:late)_)?(?:anon_([a-zA-Z\d]+)|(\d+))_\d+)_(.+)")
_MOODLE = re.compile(r"((.+)_(\d+))_assignsubmission_(?:file|onlinetext)_?(.*)")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_BRIGHTSPACE = re.compile(r"((\d+)-(\d+) - (.+?) - ([^-]*\d{4}[^-]*?))(?: - (.+))?")
_GRADESCOPE_LIST = "submission_metadata.yml"
_MAX_LIST_BYTES = 50 * 2**20


class Part(NamedTuple):
    """A file or a folder that belongs to one student."""

    student: str
    origin: Origin
    entry: Path
    # What the student had called the file.
    name: str = ""
    time: datetime | None = None
    doubt: str = ""


def recognise(entries: list[Path], staging: Path) -> tuple[list[HandIn], list[Path]] | None:
    """The hand-ins and the entries that are nobody's, or None for any other kind of folder."""
    work = {entry for entry in entries if entry.is_dir() or is_notebook(entry) or is_archive(entry)}
    for read in (_gradescope, _moodle, _blackboard, _brightspace, _canvas):
        parts = list(read(entries))
        taken = {part.entry for part in parts}
        if parts and 2 * len(taken & work) >= len(work):
            strays = [it for it in entries if it not in taken and it.name != _GRADESCOPE_LIST]
            return list(_hand_ins(parts, staging)), strays
    return None


def is_students(folder: Path) -> bool:
    return bool(_MOODLE.fullmatch(folder.name) or _BRIGHTSPACE.fullmatch(folder.name))


def _hand_ins(parts: list[Part], staging: Path) -> Iterator[HandIn]:
    """The last attempt counts. Its files get their own names back, so that imports work."""
    by_student = defaultdict(list)
    for part in parts:
        by_student[part.student].append(part)
    for number, (student, own) in enumerate(by_student.items()):
        last = max(part.origin.local_time or datetime.min for part in own)
        own = [part for part in own if part.origin.local_time in (last, None)]
        first = next((part for part in own if is_notebook(Path(part.name))), own[0])
        paths = [part.entry for part in own if not part.name and part.entry.is_dir()]
        if files := [part for part in own if part.name]:
            (folder := staging / str(number)).mkdir(parents=True)
            paths.append(folder)
            for part in files:
                target = folder / part.name
                taken = target.exists() or target.is_symlink() or part.name in (".", "..")
                _put(part.entry, folder / part.entry.name if taken else target)
        doubts = sorted({part.doubt for part in by_student[student] if part.doubt})
        yield HandIn(student, paths, first.time, doubts=doubts, origin=first.origin)


def _put(source: Path, target: Path) -> None:
    try:
        os.link(source, target, follow_symlinks=False)
    except OSError:  # another file system
        shutil.copyfile(source, target, follow_symlinks=False)


def _matching(pattern: re.Pattern[str], entries: list[Path]) -> Iterator[tuple[Path, Any]]:
    for entry in entries:
        # macOS stores an accent apart from its letter.
        if found := pattern.fullmatch(unicodedata.normalize("NFC", printable(entry.name))):
            yield entry, found.groups()


def _canvas(entries: list[Path]) -> list[Part]:
    parts, names = [], defaultdict(set)
    for entry, (start, name, late, anonymous, user, original) in _matching(_CANVAS, entries):
        if entry.is_dir():
            continue
        late, name = (name, "") if name in ("LATE", "late") else (late, name or "")
        origin = Origin("Canvas", user or anonymous, "", f"{start}_{{}}", bool(late))
        names[origin.id].add(name)
        # Canvas numbers a name that the student has used before.
        original = re.sub(r"-\d{1,2}(\.py)$", r"\1", original)
        parts.append(Part(f"{name or 'anon'}_{origin.id}", origin, entry, original))
    # In names like ann_2027_01_hw.ipynb, the number is no student's.
    return parts if all(len(it) == 1 for it in names.values()) else []


def _moodle(entries: list[Path]) -> Iterator[Part]:
    for entry, (student, name, number, original) in _matching(_MOODLE, entries):
        origin = Origin("Moodle", number, name, f"{student}_assignsubmission_file_{{}}")
        yield Part(student, origin, entry, "" if entry.is_dir() else original)


def _blackboard(entries: list[Path]) -> Iterator[Part]:
    found = list(_matching(_BLACKBOARD, entries))
    title = _common_title({start for _, (start, _, _) in found}, entries)
    for entry, (start, stamp, original) in found:
        with contextlib.suppress(ValueError):
            time = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
            origin = Origin("Blackboard", user := start.removeprefix(title), local_time=time)
            yield Part(user, origin, entry, original or "")


def _common_title(starts: set[str], entries: list[Path]) -> str:
    """Both the title and a user's name may hold `_`. A receipt names the user, in brackets."""
    for entry, (start, _, original) in _matching(_BLACKBOARD, entries):
        if not original and entry.is_file():
            with entry.open(errors="replace") as receipt:
                user = re.search(r"\((\S+)\)\s*$", receipt.readline(1000))
            if user and start.endswith(f"_{user[1]}"):
                return str(start.removesuffix(user[1]))
    words = zip(*(start.split("_")[:-1] for start in starts), strict=False)
    shared = next((n for n, column in enumerate([*words, (0, 1)]) if len(set(column)) > 1), 0)
    return "".join(f"{word}_" for word in min(starts, default="").split("_")[:shared])


def _brightspace(entries: list[Path]) -> Iterator[Part]:
    found = list(_matching(_BRIGHTSPACE, entries))
    # One number is the student's and one the assignment's. D2L does not say which comes first.
    firsts, seconds = ({parts[place] for _, parts in found} for place in (1, 2))
    for entry, (start, first, second, name, stamp, original) in found:
        user = second if len(firsts) == 1 < len(seconds) else first
        # "926 PM" stands for 9:26 PM.
        time = parse_time(re.sub(r"(\d{4},? \d{1,2})[_ ]?(\d\d)\b", r"\1:\2", stamp))
        place = f"{start} - {{}}" if original else f"{start}/{{}}"
        origin = Origin("Brightspace", user, name, place, False, time and time.replace(tzinfo=None))
        doubt = (
            "" if time else f"The time {stamp!r} cannot be read, so the last attempt is unknown."
        )
        yield Part(f"{name}_{user}", origin, entry, original or "", None, doubt)


def _gradescope(entries: list[Path]) -> Iterator[Part]:
    folders = {entry.name: entry for entry in entries}
    for folder, details in _gradescope_list(folders.get(_GRADESCOPE_LIST)).items():
        time = parse_time(_field(details, "created_at"))
        for member in details.get(":submitters") or [] if folder in folders else ():
            known = _field(member, "sid") or _field(member, "email")
            student = (known or f"{_field(member, 'name')}_{folder}").replace("/", "_")[:200]
            origin = Origin("Gradescope", known, _field(member, "name")[:200])
            yield Part(student, origin, folders[folder], "", time)


def _field(row: dict[str, Any], key: str) -> str:
    return str(row.get(f":{key}") or "")


def _gradescope_list(path: Path | None) -> dict[str, Any]:
    if not path:
        return {}
    import yaml

    try:
        if path.stat().st_size > _MAX_LIST_BYTES:
            raise ValueError("it is too large")
        # All is read as text, so that an id keeps its leading zeros.
        listed = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if not all(isinstance(it, dict) for row in listed.values() for it in row[":submitters"]):
            raise ValueError("a submitter has no name")
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path.name} is not as Gradescope writes it ({error}).") from None
    return dict(listed)
