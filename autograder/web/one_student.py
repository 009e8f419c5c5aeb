"""The staff's page for one student's work on one assignment, and what can be done there."""

import tempfile
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from autograder.errors import InputError
from autograder.gradebook.models import Arrangement, Attempt, Change, Person, Posting
from autograder.gradebook.standings import standing_of
from autograder.intake.upload import accept_upload
from autograder.web.classes import posting_for_staff
from autograder.web.forms import TermsForm, for_picker
from autograder.web.guards import as_staff, typed
from autograder.web.marking import save_mark
from autograder.web.rendering import findings, page
from autograder.web.site import site
from autograder.web.students import uploaded


def student(request: HttpRequest, name: str, person: int) -> HttpResponse:
    posting, found = posting_for_staff(name), get_object_or_404(Person, id=person)
    terms = _terms_form(request, posting, found)
    if request.method == "POST" and (not terms.is_bound or terms.is_valid()):
        _act(request, posting, found, terms)
        messages.success(request, "Saved.")
        is_review = "reviewed" in request.POST
        return redirect("review", name) if is_review else redirect("student", name, person)
    standing = standing_of(posting, found)
    attempts = list(Attempt.objects.filter(posting=posting, student=found).order_by("-time", "-id"))
    counting = next(
        (it for it in attempts if standing.counting and it.id == standing.counting.id), None
    )
    shown = next((it for it in attempts if it.receipt == request.GET.get("attempt")), counting)
    return page(
        request,
        "student",
        posting=posting,
        standing=standing,
        attempts=attempts,
        attempt=shown,
        terms=terms,
        changes=Change.objects.filter(posting=posting, student=found).order_by("-id")[:100],
        **findings(standing.graded(shown.id) if shown else None),
    )


def _terms_form(request: HttpRequest, posting: Posting, student: Person) -> TermsForm:
    now = Arrangement.objects.filter(posting=posting, student=student).first() or Arrangement()
    initial = vars(now) | {"due_at": for_picker(now.due_at, posting)}
    form = TermsForm(request.POST if "terms" in request.POST else None, initial=initial)
    form.zone = posting.zone
    form.fields["due_at"].label = f"Extended until, in {posting.zone}"
    return form


def _act(request: HttpRequest, posting: Posting, student: Person, terms: TermsForm) -> None:
    staff = as_staff(request, typed(request.POST, "why"))
    if "reviewed" in request.POST:
        theirs = Attempt.objects.filter(posting=posting, student=student)
        staff.settle_review(get_object_or_404(theirs, receipt=request.POST["reviewed"]))
    elif not staff.why:
        raise InputError("Give a reason, for the log.")
    elif terms.is_bound:
        staff.arrange(
            posting, student, **{k: v for k, v in terms.cleaned_data.items() if k != "why"}
        )
    elif "check" in request.POST:
        save_mark(request, posting)
    else:
        with tempfile.TemporaryDirectory(prefix="autograder-files-") as staging:
            assignment = site().assignment(posting.name)
            staff.replace(
                posting, student, accept_upload(uploaded(request), assignment, Path(staging))
            )
        site().dispatcher.wake()
