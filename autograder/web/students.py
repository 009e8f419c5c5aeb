"""The pages on which students get their assignments, hand them in, and read the feedback."""

import contextlib
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from autograder.errors import InputError
from autograder.gradebook import submitting
from autograder.gradebook.attempts import files_of
from autograder.gradebook.models import Attempt, Person, Posting
from autograder.gradebook.standings import Standing, standing_of
from autograder.gradebook.student_view import attempt_to_show, is_open, seen_by_student
from autograder.intake.upload import accept_upload
from autograder.judge.result import Result
from autograder.web.guards import knock, member
from autograder.web.rendering import as_one_file, download, findings, page
from autograder.web.site import site

_UPLOADS_A_MINUTE = 10
_HISTORY = 30


def home(request: HttpRequest) -> HttpResponse:
    if member(request).is_staff:
        return redirect("course")
    return page(request, "home", rows=assignments_of(member(request)))


def assignment(request: HttpRequest, name: str) -> HttpResponse:
    posting = open_posting(name, member(request))
    site().dispatcher.expect(name)
    standing = standing_of(posting, member(request))
    attempts = Attempt.objects.filter(id__in=[it.id for it in standing.tries[-_HISTORY:]])
    history = [(it, seen_by_student(standing, it.id)) for it in attempts.order_by("-time", "-id")]
    latest, graded = history[0] if history else (None, None)
    return page(
        request,
        "assignment",
        posting=posting,
        standing=standing,
        history=history,
        counting=attempt_to_show(standing),
        base=site().url,
        attempt=latest,
        **findings(graded),
    )


def attempt(request: HttpRequest, receipt: str) -> HttpResponse:
    found, standing = own_attempt(receipt, member(request))
    graded = seen_by_student(standing, found.id)
    return page(request, "attempt", posting=found.posting, attempt=found, **findings(graded))


def progress(request: HttpRequest, receipt: str) -> HttpResponse:
    mine = Attempt.objects.filter(receipt=receipt, student=member(request).id)
    status = get_object_or_404(mine.only("status")).status
    return JsonResponse({"waiting": status == Attempt.QUEUED})


def handed_in(request: HttpRequest, receipt: str) -> FileResponse:
    if member(request).is_staff:
        found = get_object_or_404(Attempt, receipt=receipt)
    else:
        found = get_object_or_404(Attempt, receipt=receipt, student=member(request))
    return download(*as_one_file(files_of(found), f"{found.posting.name}-{receipt}"))


def notebook(request: HttpRequest, name: str) -> FileResponse:
    open_posting(name, member(request))
    with _cause_withheld():
        return download(*site().students_copy(name))


@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    found = take_upload(member(request), name, uploaded(request))
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"progress": reverse("progress", args=[found.receipt])})
    return redirect("assignment", name)


def uploaded(request: HttpRequest) -> list[tuple[str, Any]]:
    return [(str(file.name), file) for file in request.FILES.getlist("file")]


def take_upload(student: Person, name: str, files: Iterable[tuple[str, IO[bytes]]]) -> Attempt:
    arrived, posting = time.time(), open_posting(name, student)
    knock("upload", student, _UPLOADS_A_MINUTE, 1)
    with _cause_withheld():
        loaded = site().assignment(name)
    with tempfile.TemporaryDirectory(prefix="autograder-files-") as staging:
        contents = accept_upload(files, loaded, Path(staging))
        found = submitting.submit(posting, student, contents, arrived)
    site().dispatcher.wake()
    return found


def assignments_of(student: Person) -> list[tuple[Standing, Result | None]]:
    """Each with the result that counts, if there is one."""
    rows = []
    for posting in Posting.objects.filter(is_published=True).order_by("due_at", "name"):
        if is_open(posting):
            standing = standing_of(posting, student)
            shown = attempt_to_show(standing)
            graded = seen_by_student(standing, shown) if shown else None
            rows.append((standing, graded.result if graded else None))
    return rows


def open_posting(name: str, person: Person) -> Posting:
    """Staff can try an assignment before it is published."""
    posting = get_object_or_404(Posting, name=name)
    if not (is_open(posting) or person.is_staff):
        raise Http404
    return posting


def own_attempt(receipt: str, person: Person) -> tuple[Attempt, Standing]:
    mine = Attempt.objects.select_related("posting").filter(student=person.id)
    found = get_object_or_404(mine, receipt=receipt).current
    if not (is_open(found.posting) or person.is_staff):
        raise Http404
    return found, standing_of(found.posting, person)


@contextlib.contextmanager
def _cause_withheld() -> Iterator[None]:
    """It may quote the instructor's files."""
    try:
        yield
    except InputError:
        raise InputError("This assignment has a fault that your instructor must mend.") from None
