"""Keeps what is handed in, and what the judge made of it."""

import itertools
import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db import transaction

from autograder.gradebook.models import (
    Attempt,
    Change,
    Person,
    Posting,
    Report,
    StoredFile,
    update_all,
)
from autograder.gradebook.owners import owners_of
from autograder.intake.hand_in import HandIn
from autograder.intake.submission import Content
from autograder.judge.result import Graded, Result, Shown, total
from autograder.report.formatting import points

Contents = Mapping[str, Content]

_RESULT = msgspec.json.Decoder(Result)
_CELLS = msgspec.json.Decoder(list[Shown])
_AT_ONCE = 500
# Cells may hold figures.
_CELLS_AT_ONCE = 20
_CIRCUMSTANCES = ["doubts", "seconds_late", "refusal", "origin"]
_SCORED = ["status", "score", "pending", "other_penalty", "version"]


def new_attempt(posting: Posting, student: Person, contents: Contents, **fields: Any) -> Attempt:
    """Not saved yet, and nor are its files."""
    usual = {"time": time.time(), "is_timed": True, "is_from_staff": False}
    return Attempt(
        posting=posting,
        student=student,
        receipt=secrets.token_hex(8),
        files=digests_of(contents),
        **usual | fields,
    )


def digests_of(contents: Contents) -> dict[str, str]:
    return {name: content.digest for name, content in contents.items()}


def store_files(contents: Iterable[Content]) -> None:
    """Each is kept once, however many students hand it in."""
    paths = {content.digest: content.path for content in contents}
    for digest in StoredFile.objects.only("digest").in_bulk(paths):
        del paths[digest]
    waiting, size = [], 0
    for count, (digest, path) in enumerate(paths.items(), 1):
        waiting.append(StoredFile(digest, content := path.read_bytes()))
        if (size := size + len(content)) > 2**22 or count == len(paths):
            StoredFile.objects.bulk_create(waiting, ignore_conflicts=True)
            waiting, size = [], 0


def files_of(attempt: Attempt) -> dict[str, bytes]:
    stored = StoredFile.objects.in_bulk(attempt.files.values())
    return {name: bytes(stored[digest].content) for name, digest in attempt.files.items()}


def hand_in_of(attempt: Attempt) -> HandIn:
    """Without its paths."""
    time = attempt.handed_in_at if attempt.is_timed else None
    known: dict[str, Any] = {"student": attempt.student.username, "paths": [], "time": time}
    return msgspec.convert(known | attempt.circumstances, HandIn)


@transaction.atomic
def take_batch(
    posting: Posting, hand_ins: list[HandIn], contents: Mapping[str, Contents | None]
) -> dict[str, Attempt]:
    """An attempt for each, by student. Work that staff have brought before is not taken twice."""
    # An empty folder is no attempt.
    hand_ins = [hand_in for hand_in in hand_ins if contents[hand_in.student] != {}]
    people = owners_of(hand_ins, posting)
    earlier = defaultdict(list)
    for attempt in Attempt.objects.filter(posting=posting, is_from_staff=True).order_by("id"):
        earlier[attempt.student_id].append(attempt)
    attempts = {}
    for hand_in in hand_ins:
        person, files = people[hand_in.student], contents[hand_in.student] or {}
        attempt = new_attempt(posting, person, files, is_from_staff=True, is_timed=False)
        if moment := hand_in.time_in(posting.zone):
            attempt.time, attempt.is_timed = moment.timestamp(), True
        attempt = _same_as(attempt, earlier[person.id]) or attempt
        attempt.student = person
        whole = msgspec.to_builtins(msgspec.structs.replace(hand_in, paths=[]))
        attempt.circumstances = {name: whole[name] for name in _CIRCUMSTANCES}
        attempts[hand_in.student] = attempt
    new = {student: attempt for student, attempt in attempts.items() if attempt.pk is None}
    store_files(it for student in new for it in (contents[student] or {}).values())
    Attempt.objects.bulk_create(new.values(), _AT_ONCE)
    return attempts


def _same_as(attempt: Attempt, earlier: list[Attempt]) -> Attempt | None:
    """Without a time, only the last can be the same: going back to an old file is a new attempt."""
    stand_ins = {it.replaced_by_id for it in earlier}
    brought = [it for it in earlier if it.id not in stand_ins]
    rivals = [it for it in brought if it.time == attempt.time] if attempt.is_timed else brought[-1:]
    return next((it for it in rivals if it.files == attempt.files), None)


@transaction.atomic
def record(scored: list[tuple[Attempt, Graded]], version: str, who: str, why: str) -> None:
    taken = take_scores([(attempt, it.result) for attempt, it in scored], version, who, why)
    Report.objects.filter(attempt__in=taken).delete()
    Report.objects.bulk_create(report_of(a, it, version) for a, it in scored if a.id in taken)


def take_scores(scored: list[tuple[Attempt, Result]], version: str, who: str, why: str) -> set[int]:
    """Returns the attempts that took theirs: a fault of ours never takes the place of a score."""
    scored = [(a, it) for a, it in scored if a.score is None or it.status != "grader_error"]
    changes, moved = [], []
    for attempt, result in scored:
        before = attempt.score
        attempt.score = automatic_score(result)
        if attempt.status != Attempt.QUEUED and attempt.score != before:
            old, new = (points(score) or "no score" for score in (before, attempt.score))
            what = f"Regraded attempt {attempt.receipt}, from {old} to {new}."
            whose = {"posting_id": attempt.posting_id, "student_id": attempt.student_id}
            changes.append(Change(who=who, what=what, why=why, **whose))
        if attempt.score != before:
            moved.append(attempt.id)
        attempt.status, attempt.pending = result.status, result.pending
        attempt.other_penalty, attempt.version = result.late_penalty, version
    update_all([attempt for attempt, _ in scored], [*_SCORED, "circumstances"])
    # Not with the rest, which would undo a review that was made during the grading.
    Attempt.objects.filter(id__in=moved, is_reviewed=True).update(is_reviewed=False)
    Change.objects.bulk_create(changes)
    for attempt, result in scored[-1:]:
        if result.max_score:
            Posting.objects.filter(id=attempt.posting_id).update(max_score=result.max_score)
    return {attempt.id for attempt, _ in scored}


def automatic_score(result: Result) -> float | None:
    return None if result.score is None else total([it.score or 0 for it in result.checks])


def report_of(attempt: Attempt, graded: Graded, version: str) -> Report:
    result, cells = map(msgspec.json.encode, (graded.result, graded.cells))
    score = automatic_score(graded.result)
    return Report(attempt=attempt, version=version, score=score, result=result, cells=cells)


def result_in(report: Report) -> Result:
    return _RESULT.decode(report.result)


def results_of(attempts: Collection[int]) -> Iterator[tuple[int, Result]]:
    """Of those that have been graded."""
    for attempt, result in _reports(attempts, _AT_ONCE, "result"):
        yield attempt, _RESULT.decode(result)


def graded_of(attempts: Collection[int]) -> Iterator[tuple[int, Graded]]:
    for attempt, result, cells in _reports(attempts, _CELLS_AT_ONCE, "result", "cells"):
        yield attempt, Graded(_RESULT.decode(result), _CELLS.decode(cells))


def _reports(attempts: Collection[int], at_once: int, *fields: str) -> Iterator[Any]:
    """A part at a time, so that memory does not grow with the class."""
    waiting = iter(attempts)
    while part := list(itertools.islice(waiting, at_once)):
        reports = Report.objects.filter(attempt__in=part, is_preview=False)
        yield from reports.values_list("attempt", *fields)
