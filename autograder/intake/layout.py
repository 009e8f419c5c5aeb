"""Finds each student's files, however the folder of submissions is laid out."""

import os
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path

import msgspec

from autograder.course.assignment import Assignment
from autograder.course.files import is_litter
from autograder.course.ipynb import is_notebook
from autograder.errors import InputError
from autograder.intake import exchange, lateness


class HandIn(msgspec.Struct):
    student: str
    # Notebooks and folders. There are several if, say, both ann.ipynb and ann/ exist.
    paths: list[Path]
    time: datetime | None = None
    # Only where the course's nbgrader settings take points for it.
    seconds_late: float = 0
    # Reasons for a person to look.
    doubts: list[str] = msgspec.field(default_factory=list)


def find_hand_ins(
    submissions: Path, assignment: Assignment, skip: Collection[Path]
) -> tuple[list[HandIn], list[str]]:
    """One hand-in for each student, in order of name, and the files that are nobody's."""
    if not submissions.is_dir():
        if not is_notebook(submissions):
            raise InputError(
                f"{submissions} is not a notebook; give an .ipynb file or a folder, "
                "and unpack an archive first."
            )
        return [HandIn(printable(submissions.stem), [submissions.resolve()])], []
    listed = sorted(submissions.resolve().iterdir())
    entries = [entry for entry in listed if not is_litter(entry.name) and entry not in skip]
    deadlines = lateness.deadlines(assignment.config, assignment.name)
    if inbound := list(filter(exchange.is_inbound, entries)):
        hand_ins = list(_from_exchange(inbound, assignment, deadlines))
        strays = [entry for entry in entries if not exchange.is_inbound(entry)]
    else:
        hand_ins = _by_name(entries, assignment)
        strays = [entry for entry in entries if not entry.is_dir() and not is_notebook(entry)]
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


def printable(name: str) -> str:
    """A file name from an old archive may not be UTF-8. Two such names stay distinct."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _by_name(entries: list[Path], assignment: Assignment) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    for entry in entries:
        if not entry.is_dir() and not is_notebook(entry):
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
