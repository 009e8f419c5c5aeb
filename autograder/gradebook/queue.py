"""The attempts that wait to be graded. Any number of servers can share them."""

import secrets
import time
from collections.abc import Collection

from django.db import transaction
from django.db.models import F

from autograder.gradebook.attempts import record, report_of
from autograder.gradebook.models import Job, Report
from autograder.judge.result import Graded

LEASE_SECONDS = 6
_LOOKED_AT = 20


class Queue:
    def __init__(self) -> None:
        self._holder = secrets.token_hex(16)

    def waiting(self, but_not: Collection[str]) -> list[tuple[int, str]]:
        """Jobs with their assignments. A student who is being served waits, so others need not."""
        now = time.time()
        served = Job.objects.filter(held_until__gt=now).values("attempt__student")
        jobs = Job.objects.filter(held_until__lte=now).exclude(attempt__student__in=served)
        if but_not:
            jobs = jobs.exclude(attempt__posting__name__in=but_not)
        fields = "id", "attempt__posting__name", "attempt__student"
        firsts: dict[int, tuple[int, str]] = {}
        for job, name, student in jobs.order_by("kind", "id").values_list(*fields)[:_LOOKED_AT]:
            firsts.setdefault(student, (job, name))
        return list(firsts.values())

    def claim(self, job: int) -> Job | None:
        now = time.time()
        free = Job.objects.filter(id=job, held_until__lte=now)
        if not free.update(
            holder=self._holder, held_until=now + LEASE_SECONDS, tries=F("tries") + 1
        ):
            return None
        return Job.objects.select_related("attempt__student").get(id=job)

    def renew(self, jobs: Collection[int]) -> None:
        held = Job.objects.filter(id__in=jobs, holder=self._holder)
        held.update(held_until=time.time() + LEASE_SECONDS)

    def release(self, job: Job, *, is_its_fault: bool) -> None:
        held = Job.objects.filter(id=job.id, holder=self._holder)
        held.update(holder="", held_until=0, tries=job.tries - (not is_its_fault))

    @transaction.atomic
    def finish(self, job: Job, graded: Graded, version: str) -> None:
        """Does nothing if the lease ran out and another server took over."""
        if not Job.objects.filter(id=job.id, holder=self._holder).delete()[0]:
            return
        if job.kind != Job.Kind.PREVIEW:
            record([(job.attempt, graded)], version, "the grader", "It was handed in again.")
            return
        Report.objects.filter(attempt=job.attempt, is_preview=True).delete()
        report = report_of(job.attempt, graded, version)
        report.is_preview = True
        report.save()
