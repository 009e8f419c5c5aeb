"""Finds postings and people by the names that staff type."""

from autograder.errors import InputError
from autograder.gradebook.models import Person, Posting


def posting_of(name: str) -> Posting:
    """It is made on first use, in the time zone of the last one."""
    if found := Posting.objects.filter(name=name).first():
        return found
    zone = Posting.objects.exclude(zone="UTC").values_list("zone", flat=True).last() or "UTC"
    return Posting.objects.get_or_create(name=name, defaults={"zone": zone})[0]


def find_person(name: str) -> Person | None:
    """By id, in any letter case if that leaves no doubt."""
    if exact := Person.objects.filter(username=name).first():
        return exact
    alike = list(Person.objects.filter(username__iexact=name)[:2])
    return alike[0] if len(alike) == 1 else None


def person_called(name: str) -> Person:
    if person := find_person(name):
        return person
    raise InputError(f"The gradebook has nobody with the id {name!r}; see `autograder export`.")
