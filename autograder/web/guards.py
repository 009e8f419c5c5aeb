"""Who may do what, how often, and with how much."""

import functools
import hashlib
import time
from collections.abc import Callable
from typing import Any, Literal

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.views.decorators.csrf import csrf_exempt

from autograder.errors import InputError, UnreadableError
from autograder.gradebook.decisions import Staff
from autograder.gradebook.models import Knock, Person
from autograder.web.rendering import refusal

STUDENT_MB, STAFF_MB = 100, 500

Access = Literal["anyone", "token", "member", "staff", "instructor"]
View = Callable[..., HttpResponseBase]
Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_LONGEST_WINDOW = 3600


class TooOften(InputError):
    pass


def with_policy(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # refuses a name that somebody else has pointed at this machine
        response = handle(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def capping_uploads(handle: Handler) -> Handler:
    """Before the body is parsed, which the check of a form's token would do."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (size := int(request.META.get("CONTENT_LENGTH") or 0)) > 2**20:
            is_known = request.user.is_authenticated or request.path.startswith("/api/")
            is_staff = request.user.is_authenticated and member(request).is_staff
            if size > (limit := STAFF_MB if is_staff else STUDENT_MB if is_known else 1) * 2**20:
                return refusal(request, f"That is more than {limit} MB; clear its outputs.", 413)
        return handle(request)

    return middleware


def guarded(view: View, access: Access) -> View:
    @functools.wraps(view)
    def guard(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if access == "token":
            token = request.headers.get("Authorization", "").removeprefix("Bearer ").strip()
            holders = Person.objects.filter(token_digest=digest_of(token), is_active=True)
            if not (holder := holders.first()):
                return refusal(
                    request, "The token is not valid; make one on your account page.", 401
                )
            request.user = holder
        elif access != "anyone":
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            roles = {"staff": ["assistant", "instructor"], "instructor": ["instructor"]}
            if member(request).role not in roles.get(access, Person.Role.values):
                raise PermissionDenied
        try:
            return view(request, **arguments)
        except TooOften as error:
            return refusal(request, str(error), 429)
        except (InputError, UnreadableError) as error:
            return refusal(request, str(error), 400)

    # A token is no cookie, so no other site can make a browser send it.
    return csrf_exempt(guard) if access == "token" else guard


def member(request: HttpRequest) -> Person:
    person: Any = request.user
    return person  # type: ignore[no-any-return]


def as_staff(request: HttpRequest, why: str = "") -> Staff:
    return Staff(member(request).username, why)


def typed(fields: QueryDict, name: str) -> str:
    """Without the character that PostgreSQL cannot hold."""
    return fields.get(name, "").replace("\0", "").strip()


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def knock(what: str, person: Person, limit: int, minutes: int) -> None:
    """Counted for each account and not for each address, which a whole class may share."""
    now, key = time.time(), f"{what} {person.id}"
    with transaction.atomic():
        Knock.objects.filter(time__lt=now - _LONGEST_WINDOW).delete()
        if Knock.objects.filter(key=key, time__gt=now - 60 * minutes).count() >= limit:
            raise TooOften(f"That is more than {limit} tries in {minutes} min; wait a little.")
        Knock.objects.create(key=key, time=now)


def forgive(what: str, person: Person) -> None:
    Knock.objects.filter(key=f"{what} {person.id}").delete()
