"""Takes work into the queue. Once these return, it is safely stored."""

from collections.abc import Mapping

from django.db import transaction

from autograder.errors import InputError
from autograder.gradebook.attempts import Contents, digests_of, new_attempt, store_files, take_batch
from autograder.gradebook.decisions import lock
from autograder.gradebook.models import Attempt, Job, Person, Posting
from autograder.gradebook.standings import standing_of
from autograder.intake.hand_in import HandIn


@transaction.atomic
def submit(posting: Posting, student: Person, contents: Contents, time: float) -> Attempt:
    """The same files again are the same attempt, so a client that got no answer can just retry."""
    lock([student.id])
    last = Attempt.objects.filter(posting=posting, student=student).order_by("time", "id").last()
    if last and last.files == digests_of(contents):
        if last.status == "grader_error":
            Job.objects.filter(attempt=last).delete()
            Job.objects.create(attempt=last, kind=Job.Kind.UPLOAD)
            last.status = Attempt.QUEUED
            last.save(update_fields=["status"])
        return last
    if last and posting.attempt_limit and standing_of(posting, student).attempts_left == 0:
        raise InputError("You have used all your attempts.")
    store_files(contents.values())
    attempt = new_attempt(posting, student, contents, time=time)
    attempt.save()
    Job.objects.create(attempt=attempt, kind=Job.Kind.UPLOAD)
    return attempt


@transaction.atomic
def submit_batch(
    posting: Posting, hand_ins: list[HandIn], contents: Mapping[str, Contents | None]
) -> int:
    """Returns how many are new."""
    attempts = take_batch(posting, hand_ins, contents)
    new = [attempt for attempt in attempts.values() if attempt.status == Attempt.QUEUED]
    jobs = (Job(attempt=attempt, kind=Job.Kind.BATCH) for attempt in new)
    Job.objects.bulk_create(jobs, 500, ignore_conflicts=True)
    return len(new)
