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


def people_called(names: dict[str, str]) -> dict[str, Person]:
    """From ids, each with a name or none. Those who are not known yet are added, off the roster."""
    known = {person.username: person for person in Person.objects.all()}
    wanted = set(names)
    spare = [it for name, it in known.items() if it.is_active and name not in wanted]
    on_roster = {person.username.casefold(): person for person in spare}
    for name in wanted - known.keys():
        if match := on_roster.pop(name.casefold(), None):
            known[name] = match
    new = [Person(username=it, name=names[it], password="!") for it in names if it not in known]
    return known | {person.username: person for person in Person.objects.bulk_create(new)}
