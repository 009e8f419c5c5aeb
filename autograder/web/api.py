"""The JSON API, for `autograder submit` and the Colab snippet. See docs/students.md."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from autograder.gradebook.models import Attempt
from autograder.gradebook.student_view import seen_by_student
from autograder.judge.result import Result
from autograder.web.guards import member
from autograder.web.site import site
from autograder.web.students import assignments_of, own_attempt, take_upload, uploaded


def assignments(request: HttpRequest) -> HttpResponse:
    return _json(
        [
            {
                "name": standing.posting.name,
                "due_at": standing.due_at,
                "attempts_left": standing.attempts_left,
                "score": result.score if result else None,
                "max_score": standing.posting.max_score or None,
            }
            for standing, result in assignments_of(member(request))
        ]
    )


@require_POST
def submit(request: HttpRequest, name: str) -> HttpResponse:
    files: list[tuple[str, Any]]
    if request.content_type == "multipart/form-data":
        files = uploaded(request)
    else:
        ending = "zip" if request.content_type == "application/zip" else "ipynb"
        files = [(request.GET.get("name", f"{name}.{ending}"), request)]
    return _json(_described(take_upload(member(request), name, files), name, None), 201)


def attempt(request: HttpRequest, receipt: str) -> HttpResponse:
    waiting = Attempt.objects.filter(
        receipt=receipt, student=member(request), status=Attempt.QUEUED
    )
    if found := waiting.select_related("posting").first():
        return _json(_described(found, found.posting.name, None))
    found, standing = own_attempt(receipt, member(request))
    graded = seen_by_student(standing, found.id)
    return _json(_described(found, found.posting.name, graded.result if graded else None))


def _described(attempt: Attempt, assignment: str, result: Result | None) -> dict[str, Any]:
    return {
        "receipt": attempt.receipt,
        "assignment": assignment,
        "submitted_at": attempt.handed_in_at,
        "files": attempt.files,
        "page": site().url + reverse("attempt", args=[attempt.receipt]),
        "result": result,
    }


def _json(value: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), "application/json", status)
