"""Who is in the course."""

from django.db import transaction

from autograder.gradebook.decisions import Staff
from autograder.gradebook.models import Person, update_all
from autograder.gradebook.roster_file import Entry


@transaction.atomic
def enrol(entries: list[Entry], staff: Staff) -> str:
    """Adds and updates. Nobody is removed, and no instructor is demoted. Returns what it did."""
    everyone = list(Person.objects.all())
    known = {it.username.casefold(): it for it in everyone} | {it.username: it for it in everyone}
    new, updated = [], []
    for entry in entries:
        person = known.get(entry.username) or known.get(entry.username.casefold())
        if not person:
            person = Person(username=entry.username)
            person.set_unusable_password()
            new.append(person)
        before = person.name, person.email, person.role, person.is_active
        person.name, person.email = entry.name or person.name, entry.email or person.email
        if entry.role and person.role != Person.Role.INSTRUCTOR:
            person.role = entry.role
        person.is_active = True
        if person.pk and before != (person.name, person.email, person.role, True):
            updated.append(person)
    Person.objects.bulk_create(new, 500)
    update_all(updated, ["name", "email", "role", "is_active"])
    unchanged = len(entries) - len(new) - len(updated)
    summary = f"{len(new)} added, {len(updated)} updated, {unchanged} unchanged"
    staff.log(None, None, f"Imported a roster: {summary}.")
    return summary
