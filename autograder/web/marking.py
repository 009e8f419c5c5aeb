"""Marking written answers, one question at a time across the class."""

import re
from collections import Counter

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from autograder.errors import InputError
from autograder.gradebook.marking import Answer, work_for, written_answers
from autograder.gradebook.marks import Overtaken
from autograder.gradebook.models import Attempt, Mark, Posting
from autograder.gradebook.tables import parse_score
from autograder.web.classes import posting_for_staff
from autograder.web.forms import MarkForm
from autograder.web.guards import as_staff
from autograder.web.rendering import page
from autograder.web.site import site

_REUSABLE = 9


def questions(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_for_staff(name)
    checks = [answer.check for answer in written_answers(posting)]
    waiting = Counter(check.key for check in checks if check.status == "pending")
    found = {check.key: check for check in checks}
    return page(request, "questions", posting=posting, questions=found, waiting=waiting)


def mark(request: HttpRequest, name: str) -> HttpResponse:
    posting, options = posting_for_staff(name), request.GET.copy()
    key = options.get("question", "")
    if request.method == "POST":
        try:
            save_mark(request, posting)
            options["after"] = request.POST.get("person", "")
            options.pop("at", None)
        except Overtaken as error:
            messages.error(request, f"{error} Yours was not saved; here is theirs.")
            options["at"] = request.POST.get("person", "")
        return redirect(f"{request.path}?{options.urlencode()}")
    share, of = (_number(options, part) or 1 for part in ("share", "of"))
    if share > of:
        raise InputError(f"There is no share {share} of {of}.")
    mine = [it for it in written_answers(posting) if it.check.key == key and it.share(of) == share]
    if (place := _place(mine, options)) is None:
        messages.success(request, "No answer in this share awaits a mark.")
        return redirect("questions", name)
    answer = mine[place]
    graded = answer.standing.graded(answer.attempt)
    assert graded
    options.pop("after", None)
    options.pop("at", None)
    used = Mark.objects.filter(posting=posting, check_key=key).exclude(comment="")
    commonest = used.values_list("comment", "score").annotate(uses=Count("id")).order_by("-uses")
    return page(
        request,
        "mark",
        posting=posting,
        answer=answer,
        receipt=Attempt.objects.get(id=answer.attempt).receipt,
        work=work_for(graded, answer.check),
        guide=_guide(name, answer),
        place=place,
        size=len(mine),
        left=sum(it.check.status == "pending" for it in mine),
        neighbours=[mine[(place + step) % len(mine)].standing.person_id for step in (-1, 1)],
        options=options.urlencode(),
        has_names=options.get("names") == "shown",
        # By the alphabet, so that the keys do not move as the counts change.
        reusable=sorted(commonest[:_REUSABLE], key=lambda row: row[0]),
    )


def save_mark(request: HttpRequest, posting: Posting) -> None:
    form = MarkForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Mend the field {next(iter(form.errors))}.")
    given = form.cleaned_data
    attempt = get_object_or_404(Attempt, posting=posting, receipt=given["receipt"])
    comment = given["comment"].replace("\r\n", "\n")
    as_staff(request, given["why"] or "Marked by hand.").mark(
        attempt, given["check"], parse_score(given["score"]), comment, given["seen"]
    )


def _number(options: QueryDict, name: str) -> int | None:
    return int(found[0]) if (found := re.fullmatch(r"[0-9]{1,9}", str(options.get(name)))) else None


def _place(answers: list[Answer], options: QueryDict) -> int | None:
    """The one that is asked for, or else the next that awaits a mark."""
    places = {answer.standing.person_id: place for place, answer in enumerate(answers)}
    if "at" in options and answers:
        return places.get(_number(options, "at") or 0, 0)
    start = places.get(_number(options, "after") or 0, -1) + 1
    onward = (place % len(answers) for place in range(start, start + len(answers)))
    return next((place for place in onward if answers[place].check.status == "pending"), None)


def _guide(name: str, answer: Answer) -> object:
    try:
        notebooks = site().assignment(name).notebooks
    except InputError:
        return None
    cells = (it for book in notebooks if book.name == answer.check.notebook for it in book.cells)
    return next((cell for cell in cells if cell.grade_id == answer.check.id), None)
