"""A regrade is tried first, and moves no grade until staff accept it."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from autograder.gradebook.attempts import result_in, take_scores
from autograder.gradebook.decisions import Staff
from autograder.gradebook.models import Attempt, Job, Posting, Report

_AT_ONCE = 200


class Move(NamedTuple):
    student: str
    person_id: int
    receipt: str
    before: float | None
    after: float | None


def outdated(posting: Posting, version: str) -> QuerySet[Attempt]:
    attempts = Attempt.objects.filter(posting=posting, replaced_by=None).exclude(files={})
    is_old = ~Q(version=version) | Q(status="grader_error")
    return attempts.filter(is_old).exclude(status=Attempt.QUEUED)


def previews(posting: Posting, version: str) -> QuerySet[Report]:
    return Report.objects.filter(attempt__posting=posting, is_preview=True, version=version)


def waiting(posting: Posting) -> int:
    return Job.objects.filter(attempt__posting=posting, kind=Job.Kind.PREVIEW).count()


@transaction.atomic
def start_preview(posting: Posting, version: str) -> None:
    Report.objects.filter(attempt__posting=posting, is_preview=True).delete()
    attempts = outdated(posting, version).values_list("id", flat=True)
    jobs = (Job(attempt_id=attempt, kind=Job.Kind.PREVIEW) for attempt in attempts)
    Job.objects.bulk_create(jobs, 500, ignore_conflicts=True)


def moves(posting: Posting, version: str) -> list[Move]:
    """Of automatic scores. Where the new checks break down, the old score would stay."""
    differing = previews(posting, version).exclude(score=F("attempt__score"))
    fields = ["attempt__student__username", "attempt__student", "attempt__receipt"]
    rows = differing.order_by(fields[0]).values_list(*fields, "attempt__score", "score")
    return [Move(*row) for row in rows if row[-1] != row[-2]]


def accept(posting: Posting, version: str, staff: Staff) -> None:
    """A part at a time, so that uploads are not kept waiting."""
    found = previews(posting, version).select_related("attempt").defer("cells")
    ids = list(found.values_list("id", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        with transaction.atomic():
            part = found.filter(id__in=ids[start : start + _AT_ONCE]).select_for_update()
            scored = [(report.attempt, result_in(report)) for report in part]
            taken = take_scores(scored, version, staff.who, staff.why)
            # The cells can be large, so each preview stays where it is and becomes the report.
            Report.objects.filter(attempt__in=taken, is_preview=False).delete()
            Report.objects.filter(attempt__in=taken).update(is_preview=False)
    Report.objects.filter(id__in=ids, is_preview=True).delete()  # where the checks broke down
    staff.log(posting, None, f"Accepted a regrade of {len(ids)} attempts.")
