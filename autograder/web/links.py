"""One-time sign-in links. Django's token ends when it is used, or when the password changes."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse

from autograder.gradebook.models import Person, Secret
from autograder.gradebook.tables import write_table

_FIRST = "instructor"


def link_for(person: Person, base: str) -> str:
    return base + reverse("welcome", args=[person.id, default_token_generator.make_token(person)])


def fresh_link(person: Person, base: str) -> str:
    """Their password, token, sessions and earlier links all stop working."""
    person.set_unusable_password()
    person.token_digest = ""
    person.save(update_fields=["password", "token_digest"])
    return link_for(person, base)


def for_first_instructor(base: str) -> str | None:
    instructors = Person.objects.filter(role=Person.Role.INSTRUCTOR, is_active=True)
    if instructors.exclude(last_login=None).exists():
        return None
    first = instructors.order_by("id").first()
    if not first:
        names = (_FIRST + "_" * count for count in range(Person.objects.count() + 1))
        name = next(name for name in names if not Person.objects.filter(username=name).exists())
        first = Person.objects.create(username=name, role=Person.Role.INSTRUCTOR, is_active=True)
        return fresh_link(first, base)
    return link_for(first, base)


def remember_address(base: str) -> None:
    Secret.objects.update_or_create(name="address", defaults={"value": base})


def last_address() -> str:
    found = Secret.objects.filter(name="address").first()
    return found.value if found else "http://127.0.0.1:8000"


def links_table(base: str) -> bytes:
    """For all who have not signed in yet."""
    waiting = Person.objects.filter(is_active=True, last_login=None).order_by("username")
    rows = ([it.username, it.name, it.email, link_for(it, base)] for it in waiting)
    return write_table([["id", "name", "email", "link"], *rows])
