"""Fills a gradebook directly, with more than there is time to hand in."""

import hashlib
import random
import secrets
import subprocess
import sys
from pathlib import Path

from django.db import connection, transaction

from autograder.gradebook.database import connect
from tests.running import ROOT

# The demo's assignment. It has a regrade that waits to be accepted, and a link to an LMS.
BUSY = "05-contours"


def fill(course, what, students):
    """In a process of its own, since Django can be set up only once."""
    command = [sys.executable, "-m", __name__, course, what, str(students)]
    subprocess.run(command, cwd=ROOT, check=True)


def username(number):
    return f"student{number:04}"


def token_of(number):
    return hashlib.sha256(b"%d" % number).hexdigest()


def add_people(count):
    from autograder.gradebook.models import Person

    return Person.objects.bulk_create(
        Person(
            username=username(n),
            is_active=True,
            token_digest=hashlib.sha256(token_of(n).encode()).hexdigest(),
        )
        for n in range(count)
    )


def add_term(course, people):
    """Each attempt is a copy of one of the demo's results: right, wrong, blank or damaged."""
    from autograder.gradebook.lookup import posting_of
    from autograder.gradebook.models import Report

    samples, rng = list(Report.objects.all()), random.Random(0)
    scored = [sample for sample in samples if sample.score]
    for folder in sorted(course.glob("assignments/0*")):
        posting = posting_of(folder.name)
        posting.is_published, posting.is_released = True, posting.name != BUSY
        posting.save()
        chosen = [
            # The first student's pages are timed, so they must have something on them.
            (person, rng.choice(scored if person is people[0] else samples))
            for _ in range(5)
            for person in people
        ]
        copies = _add_attempts(posting, chosen)
        _add_marks(posting, [attempt for attempt, _ in copies[-len(people) // 2 :]], scored[0])
        # The figures of all attempts would take 15 GB, so only those that are shown have theirs.
        last = copies[-len(people) :] if posting.name == BUSY else []
        shown = {attempt.id for attempt, _ in copies[:: len(people)] + last}
        _add_reports(copies, shown, is_preview=False)
        _add_reports(last, shown, is_preview=True)
        if posting.name == BUSY:
            _add_deliveries(posting, people)


def _add_attempts(posting, chosen):
    """The database copies the rows itself, which is many times quicker."""
    from autograder.gradebook.models import Attempt

    copied = "status, score, pending, files, circumstances, other_penalty, is_reviewed"
    connection.cursor().executemany(
        "INSERT INTO gradebook_attempt (posting_id, student_id, receipt, time, is_timed, "
        f"is_from_staff, version, {copied}) SELECT %s, %s, %s, %s, TRUE, FALSE, '', {copied} "
        "FROM gradebook_attempt WHERE id = %s",
        [
            (posting.id, person.id, secrets.token_hex(8), 1.7e9 + number, sample.attempt_id)
            for number, (person, sample) in enumerate(chosen)
        ],
    )
    attempts = Attempt.objects.filter(posting=posting, is_from_staff=False).order_by("id")
    rows = attempts.values_list("id", "student_id", named=True)
    return list(zip(rows, (sample for _, sample in chosen), strict=True))


def _add_reports(copies, shown, *, is_preview):
    connection.cursor().executemany(
        "INSERT INTO gradebook_report (attempt_id, is_preview, version, score, result, cells) "
        "SELECT %s, %s, version, score, result, CASE WHEN %s THEN cells ELSE %s END "
        "FROM gradebook_report WHERE id = %s",
        [(it.id, is_preview, it.id in shown, b"[]", sample.id) for it, sample in copies],
    )


def _add_marks(posting, attempts, sample):
    from autograder.gradebook.attempts import result_in
    from autograder.gradebook.models import Change, Mark

    question = next(it for it in result_in(sample).checks if it.manual)
    mark = {"check_key": question.key, "is_override": False, "score": 1, "comment": "So."}
    Mark.objects.bulk_create(
        Mark(posting=posting, student_id=it.student_id, attempt_id=it.id, **mark) for it in attempts
    )
    Change.objects.bulk_create(Change(posting=posting, student_id=it.student_id) for it in attempts)


def _add_deliveries(posting, people):
    """They have no address, and are never due, so nothing is sent."""
    from autograder.gradebook.models import Delivery, Identity, Platform

    platform = Platform.objects.create(issuer="made up")
    identities = Identity.objects.bulk_create(
        Identity(platform=platform, subject=person.username, person=person) for person in people
    )
    Delivery.objects.bulk_create(
        Delivery(posting=posting, identity=identity, next_try=1e12) for identity in identities
    )


if __name__ == "__main__":
    connect(Path(sys.argv[1]), create=False)
    with transaction.atomic():
        everyone = add_people(int(sys.argv[3]))
        if sys.argv[2] == "term":
            add_term(Path(sys.argv[1]), everyone)
