"""The staff's views of the whole class."""

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse

from autograder.gradebook.attempts import results_of
from autograder.gradebook.lookup import posting_of
from autograder.gradebook.models import Attempt, Change, Job, Posting
from autograder.gradebook.standings import standings
from autograder.report.overview import Overview
from autograder.web.rendering import page, paged
from autograder.web.site import site


def posting_for_staff(name: str) -> Posting:
    if found := Posting.objects.filter(name=name).first():
        return found
    if name not in site().names():
        raise Http404
    return posting_of(name)


def course(request: HttpRequest) -> HttpResponse:
    postings = {name: Posting(name=name) for name in site().names()}
    postings |= {posting.name: posting for posting in Posting.objects.all()}
    counted = Attempt.objects.values_list("posting").annotate(Count("student", distinct=True))
    return page(
        request,
        "course",
        postings=[postings[name] for name in sorted(postings)],
        handed_in=dict(counted),
        queued=Job.objects.count(),
        title=site().course.name,
    )


def by_student(request: HttpRequest, name: str) -> HttpResponse:
    posting, sought = posting_for_staff(name), request.GET.get("q", "")
    # Before the rest, since the page stops refreshing once the queue is empty.
    queued = Job.objects.filter(attempt__posting=posting).count()
    everyone = standings(posting)
    found = [it for it in everyone if sought.casefold() in f"{it.student} {it.name}".casefold()]
    return page(
        request,
        "by_student",
        posting=posting,
        rows=paged(request, found),
        sought=sought,
        size=len(everyone),
        handed_in=sum(bool(standing.tries) for standing in everyone),
        queued=queued,
    )


def by_outcome(request: HttpRequest, name: str, template: str) -> HttpResponse:
    posting = posting_for_staff(name)
    everyone = standings(posting, with_results=True)
    overview = Overview(it.result for it in everyone if it.result and not it.is_excused)
    ids = {standing.student: standing.person_id for standing in everyone}
    return page(request, template, posting=posting, overview=overview, ids=ids)


def review(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_for_staff(name)
    waiting = [standing for standing in standings(posting) if standing.needs_attention]
    rows = paged(request, waiting)
    results = dict(results_of([it.counting.id for it in rows if it.counting]))
    return page(request, "review", posting=posting, rows=rows, results=results)


def log(request: HttpRequest) -> HttpResponse:
    changes = Change.objects.prefetch_related("posting", "student").order_by("-id")
    return page(request, "log", rows=paged(request, changes))
