"""Fills a gradebook directly, with more than there is time to hand in."""

import hashlib
import random
import secrets
import sys
from pathlib import Path

from autograder.gradebook.database import connect
from tests.benchmark.service import token_of


def add_people(count):
    from autograder.gradebook.models import Person

    return Person.objects.bulk_create(
        Person(
            username=f"student{n:04}",
            is_active=True,
            token_digest=hashlib.sha256(token_of(n).encode()).hexdigest(),
        )
        for n in range(count)
    )


def add_term(course, people):
    """Each attempt is a copy of one of the demo's results."""
    from autograder.gradebook.attempts import graded_in
    from autograder.gradebook.lookup import posting_of
    from autograder.gradebook.models import Attempt, Change, Mark, Report

    samples, rng = list(Report.objects.select_related("attempt")), random.Random(0)
    question = next(it for it in graded_in(samples[0]).result.checks if it.manual)
    for folder in sorted(course.glob("assignments/0*")):
        posting = posting_of(folder.name)
        chosen = [(person, rng.choice(samples)) for _ in range(5) for person in people]
        attempts = Attempt.objects.bulk_create(
            Attempt(
                **{
                    name: getattr(it.attempt, name)
                    for name in ("status", "score", "pending", "files")
                },
                **{"posting": posting, "student": person, "receipt": secrets.token_hex(8)},
                **{"time": 1.7e9 + number, "is_timed": True, "is_from_staff": False},
            )
            for number, (person, it) in enumerate(chosen)
        )
        Report.objects.bulk_create(
            Report(attempt=attempt, result=it.result, cells=it.cells)
            for attempt, (_, it) in zip(attempts, chosen, strict=True)
        )
        marked = attempts[-len(people) // 2 :]
        mark = {"check_key": question.key, "is_override": False, "score": 1, "comment": "So."}
        Mark.objects.bulk_create(
            Mark(posting=posting, student=it.student, attempt=it, **mark) for it in marked
        )
        Change.objects.bulk_create(Change(posting=posting, student=it.student) for it in marked)


if __name__ == "__main__":
    connect(Path(sys.argv[1]), create=False)
    everyone = add_people(int(sys.argv[3]))
    if sys.argv[2] == "term":
        add_term(Path(sys.argv[1]), everyone)
