"""What an instructor does to a whole assignment: rules, batches, regrades and the export."""

import shutil
import tempfile
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from autograder.errors import InputError
from autograder.gradebook import regrading
from autograder.gradebook.export import grades_table
from autograder.gradebook.lms_export import fill_in, write_feedback_zip
from autograder.gradebook.models import Posting
from autograder.gradebook.submitting import submit_batch
from autograder.intake.layout import find_hand_ins
from autograder.intake.submission import contents_of
from autograder.web.classes import posting_for_staff
from autograder.web.forms import RulesForm
from autograder.web.guards import as_staff, typed
from autograder.web.rendering import download, page
from autograder.web.site import site
from autograder.web.students import uploaded
from autograder.wording import counted

_LISTED = 500


def rules(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_for_staff(name)
    form = RulesForm(posting, request.POST or None)
    if form.is_valid():
        try:
            if form.cleaned_data["is_published"] and not posting.is_published:
                site().assignment(name)  # it must load
            staff = as_staff(request, form.cleaned_data.pop("why"))
            staff.set_rules(posting, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            site().dispatcher.expect(name)
            messages.success(request, "Saved. Every grade follows these rules from now on.")
            return redirect("rules", name)
    return page(request, "rules", posting=posting, form=form)


def batch(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_for_staff(name)
    if request.method != "POST":
        return page(request, "batch", posting=posting)
    assignment, files = site().assignment(name), uploaded(request)
    with tempfile.TemporaryDirectory(prefix="autograder-files-") as staging:
        (given := Path(staging, "upload")).mkdir()
        for file_name, file in files:
            with (given / file_name).open("wb") as copy:
                shutil.copyfileobj(file, copy)
        source = given / files[0][0] if len(files) == 1 else given
        try:
            hand_ins, strays = find_hand_ins(source, assignment, Path(staging))
        except InputError as error:
            raise InputError(str(error).replace(f"{staging}/", "")) from None
        contents = {it.student: contents_of(it, assignment) for it in hand_ins}
        new = submit_batch(posting, hand_ins, contents)
    site().dispatcher.wake()
    students = counted(len(hand_ins), "student")
    messages.success(request, f"Found the work of {students}, {new} of it new.")
    if strays:
        messages.error(request, f"These belong to nobody: {', '.join(strays[:_LISTED])}")
    return redirect("by-student", name)


def regrade(request: HttpRequest, name: str) -> HttpResponse:
    posting, version = posting_for_staff(name), site().assignment(name).version
    if "preview" in request.POST:
        regrading.start_preview(posting, version)
        site().dispatcher.wake()
        return redirect("regrade", name)
    if request.method == "POST":
        why = typed(request.POST, "why")
        if request.POST.get("version") != version or regrading.waiting(posting) or not why:
            raise InputError("Give a reason, and accept only a finished preview of today's checks.")
        regrading.accept(posting, version, as_staff(request, why))
        messages.success(request, "Regraded. Marks and comments are as they were.")
        return redirect("by-student", name)
    # Before the rest, which must be whole once the queue is empty and the page stops refreshing.
    waiting = regrading.waiting(posting)
    moves = regrading.moves(posting, version)
    return page(
        request,
        "regrade",
        posting=posting,
        version=version,
        outdated=regrading.outdated(posting, version).count(),
        tried=regrading.previews(posting, version).count(),
        waiting=waiting,
        moves=moves[:_LISTED],
        count=len(moves),
    )


def export(request: HttpRequest, name: str) -> HttpResponseBase:
    posting, kind = posting_for_staff(name), request.GET.get("as")
    if kind == "feedback":
        packed = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_feedback_zip(posting, packed)
        packed.seek(0)
        return download(f"{name}-feedback.zip", packed)
    if kind:
        return download(f"{name}.csv", grades_table([posting], as_nbgrader=kind == "nbgrader"))
    filled = None
    if file := request.FILES.get("file"):
        column, with_penalty = request.POST.get("column") or None, "lms_penalty" not in request.POST
        filled = fill_in(posting, str(file.name), file.read(), column, with_penalty=with_penalty)
    return page(request, "export", posting=posting, filled=filled, file_name=file and file.name)


def export_all(request: HttpRequest) -> HttpResponseBase:
    return download("grades.csv", grades_table(list(Posting.objects.order_by("name"))))
