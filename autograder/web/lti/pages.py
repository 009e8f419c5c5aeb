"""The instructor's page for platforms, their courses, and the scores that have not arrived."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from autograder.gradebook.models import Context, Delivery, Identity, Platform, Posting
from autograder.gradebook.standings import standings
from autograder.gradebook.student_view import shows_hidden
from autograder.web.classes import posting_for_staff
from autograder.web.guards import as_staff
from autograder.web.lti.scores import owed
from autograder.web.rendering import page
from autograder.web.site import site

_LISTED = 200

_PlatformForm = forms.modelform_factory(Platform, fields="__all__")


def lms(request: HttpRequest) -> HttpResponse:
    staff, given = as_staff(request), request.POST
    known = Platform.objects.filter(issuer=given.get("issuer"), client_id=given.get("client_id"))
    form = _PlatformForm(given if "issuer" in given else None, instance=known.first())
    if form.is_valid():
        staff.log(None, None, f"Set up the platform {form.save().issuer}.")
    elif given.get("context", "").isdecimal():
        context = get_object_or_404(Context, id=given["context"])
        context.is_allowed = "allow" in given
        context.save()
        staff.log(None, None, f"{'Allowed' if context.is_allowed else 'Barred'} {context.title}.")
    else:
        return page(
            request,
            "lms",
            form=form,
            base=site().url,
            platforms=Platform.objects.all(),
            contexts=Context.objects.select_related("platform").order_by("-id")[:_LISTED],
            postings=Posting.objects.filter(id__in=Delivery.objects.values("posting")),
        )
    messages.success(request, "Saved.")
    return redirect("lms")


def deliveries(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_for_staff(name)
    if request.method == "POST":
        Delivery.objects.filter(posting=posting, failures__gt=0).update(next_try=0)
        as_staff(request).log(posting, None, "Asked to send the scores again.")
        return redirect("deliveries", name)
    everyone = {it.person_id: it for it in standings(posting) if it.tries}
    linked = Identity.objects.filter(delivery__posting=posting).values_list("person", flat=True)
    reasons = dict.fromkeys(everyone.keys() - set(linked), "Has not opened it from the LMS.")
    reasons |= {
        key: f"Has no score: {it.status}." for key, it in everyone.items() if it.score is None
    }
    for delivery, _ in owed(posting, list(everyone.values())):
        reasons[delivery.identity.person_id] = delivery.error or "On its way."
    rows = sorted((everyone[key].student, reason) for key, reason in reasons.items())
    return page(
        request,
        "deliveries",
        posting=posting,
        rows=rows[:_LISTED],
        count=len(rows),
        is_held=not shows_hidden(posting),
    )
