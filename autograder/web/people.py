"""The instructor's pages for the roster and its sign-in links."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from autograder.errors import InputError
from autograder.gradebook.models import Person
from autograder.gradebook.roster import enrol
from autograder.gradebook.roster_file import read_roster
from autograder.web.forms import PersonForm
from autograder.web.guards import as_staff, member, typed
from autograder.web.links import fresh_link, links_table
from autograder.web.rendering import download, page, paged
from autograder.web.site import site


def roster(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if not (file := request.FILES.get("file")):
            raise InputError("Choose the roster's file first.")
        entries, column = read_roster(str(file.name), file.read())
        summary = enrol(entries, as_staff(request, str(file.name)))
        messages.success(request, f"{summary}. Their ids come from the column “{column}”.")
        return redirect("roster")
    sought = typed(request.GET, "q")
    people = Person.objects.filter(Q(username__icontains=sought) | Q(name__icontains=sought))
    listed = paged(request, people.order_by("role", "username"))
    return page(request, "roster", people=listed, sought=sought)


def person(request: HttpRequest, person: int | None = None) -> HttpResponse:
    found = get_object_or_404(Person, id=person) if person else Person(is_active=True)
    form = PersonForm(request.POST if "username" in request.POST else None, instance=found)
    staff, is_self = as_staff(request), person == member(request).id
    if is_self:  # so that the course always has an instructor
        form.fields["role"].disabled = form.fields["is_active"].disabled = True
    if form.is_valid():
        if not person:
            found.set_unusable_password()
        form.save()
        staff.log(
            None, found, f"Set {', '.join(f'{it}: {form.cleaned_data[it]}' for it in form.fields)}."
        )
        messages.success(request, f"Saved {found.username}.")
        return redirect("person", found.id)
    link = ""
    if person and "link" in request.POST and not is_self:
        link = fresh_link(found, site().url)
        staff.log(None, found, "Made a new sign-in link.")
    return page(request, "person", form=form, person=found, link=link, is_self=is_self)


@require_POST
def links(request: HttpRequest) -> HttpResponseBase:
    return download("sign-in-links.csv", links_table(site().url))
