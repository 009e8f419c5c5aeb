"""Who a launch is from, and what they are in this course."""

from typing import Any

from django.db import transaction

from autograder.errors import InputError
from autograder.gradebook.decisions import Staff
from autograder.gradebook.models import Context, Identity, Person, Platform
from autograder.web.guards import digest_of

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"

# The first that a launch has decides: Canvas gives an assistant the second too.
_ROLES = {
    "membership/Instructor#TeachingAssistant": Person.Role.ASSISTANT,
    "membership#Instructor": Person.Role.INSTRUCTOR,
    "membership#Learner": Person.Role.STUDENT,
}


def require_allowed_course(platform: Platform, claims: Any) -> None:
    """A tool that a whole school has installed is launched by the teachers of other courses too."""
    given = claims.get(f"{CLAIM}context") or {}
    context = Context.objects.get_or_create(
        platform=platform,
        deployment_id=claims[f"{CLAIM}deployment_id"],
        context_id=given.get("id", ""),
        defaults={"title": given.get("title") or given.get("label") or ""},
    )[0]
    if not context.is_allowed:
        raise InputError(
            "This course has not been allowed yet. Its instructor does that under LMS."
        )


def role_in(claims: Any) -> str:
    """Roles in the institution or the system say nothing of this course."""
    prefix = "http://purl.imsglobal.org/vocab/lis/v2/"
    for name, role in _ROLES.items():
        if prefix + name in claims[f"{CLAIM}roles"]:
            return role
    raise InputError("Your LMS gives you no role in this course, as student or as staff.")


@transaction.atomic
def identity_in(platform: Platform, claims: Any) -> Identity:
    role, subject = role_in(claims), claims.get("sub")
    if not subject:
        raise InputError("Your LMS does not say who you are; its launches must not be anonymous.")
    identity = Identity.objects.filter(platform=platform, subject=subject).first()
    if not identity:
        person = _person_for(platform, claims, role)
        identity = Identity.objects.create(platform=platform, subject=subject, person=person)
    person = identity.person
    if not person.is_active:
        raise InputError("You have been taken off this course's roster; ask your instructor.")
    if person.role != role:
        Staff("the LMS", "").log(None, person, f"Changed role from {person.role} to {role}.")
    person.role, person.name = role, (claims.get("name") or person.name)[:255]
    person.email = (claims.get("email") or person.email)[:255]
    person.save()
    return identity


def _person_for(platform: Platform, claims: Any, role: str) -> Person:
    """Only a login name links to the roster. Users can often choose their own e-mail address."""
    login = str((claims.get(f"{CLAIM}custom") or {}).get("login") or "")[:200]
    login = "" if login.startswith("$") else login  # the platform did not fill it in
    known = Person.objects.filter(username=login).first()
    if known and known.role == role and not known.identity_set.filter(platform=platform).exists():
        known.is_active |= known.last_login is None
        return known
    if known or not login:
        tag = digest_of(f"{platform.id} {claims['sub']}")[:8]
        login = f"{login or str(claims.get('name') or 'lms')[:200]}_{tag}"
    person = Person(username=login, role=role, is_active=True)
    person.set_unusable_password()
    person.save()
    return person
