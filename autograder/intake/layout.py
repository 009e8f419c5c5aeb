"""Finds each student's files, however the folder of submissions is laid out."""

from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.files import is_litter
from autograder.course.ipynb import MAX_FILE_MB, is_notebook
from autograder.errors import InputError, UnreadableError
from autograder.intake import archive, exchange, lateness, lms
from autograder.intake.hand_in import MAX_FILES, HandIn, printable

_MAX_CLASS_FILES, _MAX_CLASS_MB = 200_000, 10_000


def find_hand_ins(
    submissions: Path, assignment: Assignment, staging: Path, skip: Collection[Path] = ()
) -> tuple[list[HandIn], list[str]]:
    """One hand-in for each student, in order of name, and the files that are nobody's.

    Archives are unpacked into `staging`, which must be kept for as long as the hand-ins are.
    """
    if archive.is_archive(submissions):
        submissions = _unpacked(submissions, staging / "class", assignment)
    if not submissions.is_dir():
        if not is_notebook(submissions):
            raise InputError(f"{submissions} is not a notebook; give one, a folder or a zip file.")
        return [HandIn(printable(submissions.stem), [submissions.resolve()])], []
    listed = sorted(submissions.resolve().iterdir())
    entries = [entry for entry in listed if not is_litter(entry.name) and entry not in skip]
    deadlines = lateness.deadlines(assignment.config, assignment.name)
    if inbound := list(filter(exchange.is_inbound, entries)):
        hand_ins = list(_from_exchange(inbound, assignment, deadlines))
        strays = [entry for entry in entries if not exchange.is_inbound(entry)]
    elif download := lms.recognise(entries, staging / "students"):
        hand_ins, strays = download
    else:
        hand_ins = _by_name(entries, assignment)
        strays = [entry for entry in entries if not _is_work(entry)]
    for number, hand_in in enumerate(hand_ins):
        open_own_archives(hand_in, staging / "opened" / str(number), assignment)
    excluded = assignment.config.of_course("student_id_exclude", "").split(",")
    hand_ins = [hand_in for hand_in in hand_ins if hand_in.student not in excluded]
    if not hand_ins:
        raise InputError(
            f"{submissions} holds no submissions of {assignment.name}; put STUDENT.ipynb or "
            "STUDENT/ in it for each."
        )
    for hand_in in hand_ins if lateness.has_penalties(assignment.config) else ():
        if hand_in.time and (due := deadlines.of(hand_in.student)):
            hand_in.seconds_late = max((hand_in.time - due).total_seconds(), 0)
    return sorted(hand_ins, key=lambda it: it.student), [printable(it.name) for it in strays]


def open_own_archives(hand_in: HandIn, folder: Path, assignment: Assignment) -> None:
    """Only where there is no notebook, since a zip file beside one is data."""
    files = [it for path in hand_in.paths for it in ([path] if path.is_file() else path.glob("*"))]
    archives = [path for path in files if archive.is_archive(path) and not path.is_symlink()]
    if not archives or any(map(is_notebook, files)):
        return
    try:
        for place, path in enumerate(archives):
            target = folder / str(place) if len(archives) > 1 else folder
            room = (assignment.settings.limits.disk_mb + MAX_FILE_MB) // len(archives)
            archive.unpack(path, target, max_files=MAX_FILES // len(archives), max_mb=room)
        folder.mkdir(parents=True, exist_ok=True)
        hand_in.paths = [folder]
    except UnreadableError as error:
        hand_in.refusal = str(error)


def _unpacked(download: Path, folder: Path, assignment: Assignment) -> Path:
    """Zipping a folder puts that folder around all, and it is no student's."""
    try:
        archive.unpack(download, folder, max_files=_MAX_CLASS_FILES, max_mb=_MAX_CLASS_MB)
    except UnreadableError as error:
        raise InputError(str(error)) from None
    folder.mkdir(parents=True, exist_ok=True)
    expected = {notebook.path.name for notebook in assignment.notebooks} | {assignment.name}
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        if lms.is_students(inside[0]) or any(it.name in expected for it in inside[0].iterdir()):
            break
        folder = inside[0]
    return folder


def _is_work(entry: Path) -> bool:
    return entry.is_dir() or is_notebook(entry) or archive.is_archive(entry)


def _by_name(entries: list[Path], assignment: Assignment) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    for entry in entries:
        if not _is_work(entry):
            continue
        student = printable(entry.name if entry.is_dir() else entry.stem)
        hand_in = hand_ins.setdefault(student, HandIn(student, []))
        hand_in.paths.append(entry)
        own = entry / assignment.name
        hand_in.time = hand_in.time or exchange.time_in(own if own.is_dir() else entry)
    return list(hand_ins.values())


def _from_exchange(
    entries: list[Path], assignment: Assignment, deadlines: lateness.Deadlines
) -> Iterator[HandIn]:
    attempts = exchange.attempts_in(entries, assignment.name, assignment.other_names)
    for student, found in attempts.items():
        due = deadlines.of(student) if lateness.prefers_on_time(assignment.config) else None
        time, folder = ([it for it in found if due and it[0] <= due] or found)[-1]
        hand_in = HandIn(printable(student), [folder], time)
        # Anyone can make a folder there, under any name.
        if exchange.owner_of(folder) not in (student, exchange.owner_of(folder.parent)):
            hand_in.doubts.append("Its folder in the exchange belongs to another account.")
        yield hand_in
