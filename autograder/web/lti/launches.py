"""The three addresses that a platform is given."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pylti1p3.contrib.django import DjangoMessageLaunch, DjangoOIDCLogin
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration

from autograder.errors import InputError
from autograder.gradebook.lookup import posting_of
from autograder.gradebook.models import Delivery, Person, Platform, Posting
from autograder.web.lti.members import CLAIM, identity_in, require_allowed_course, role_in
from autograder.web.lti.tool import Nonces, Patient, Tool, our_key
from autograder.web.rendering import page, refusal
from autograder.web.site import site

_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_PLACING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
# These pages hold nothing of a signed-in user's, so any site may frame them.
_FRAMED = "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'"
_CHECKS: Any = {"verify_aud": False, "verify_iat": False, "require": ["exp"]}


def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [Registration.get_jwk(our_key()["public"])]})


@csrf_exempt
def login(request: HttpRequest) -> HttpResponse:
    given = request.POST or request.GET
    is_placing = given.get("target_link_uri", "").endswith("?choose")
    if request.headers.get("Sec-Fetch-Dest") == "iframe" and not is_placing:
        return _framed(page(request, "lti_window", query=given.urlencode()))
    try:
        flow = DjangoOIDCLogin(request, Tool(), session_service=Nonces())  # type: ignore[arg-type]
        return flow.redirect(site().url + reverse("lti-launch"))
    except OIDCException as error:
        return _framed(refusal(request, f"This LMS has not been set up here ({error}).", 400))


@csrf_exempt
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    message = DjangoMessageLaunch(
        request, Tool(), session_service=Nonces(), requests_session=Patient()
    )
    try:
        claims: Any = message.set_jwt_verify_options(_CHECKS).validate().get_launch_data()
    # The library reads the token before it has checked the signature, and trips over nonsense.
    except (LtiException, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = str(error)[:100] if isinstance(error, LtiException) else "it makes no sense"
        return _framed(refusal(request, f"The launch was refused ({cause}); try it again.", 403))
    platform = Platform.objects.get(issuer=claims["iss"], client_id=message.get_client_id())
    try:
        require_allowed_course(platform, claims)
        if message.is_deep_link_launch():
            return _framed(_choices(request, message, claims))
        return _sign_in(request, platform, claims)
    except InputError as error:
        return _framed(refusal(request, str(error), 403))


def _sign_in(request: HttpRequest, platform: Platform, claims: Any) -> HttpResponse:
    state = request.POST["state"]
    if request.COOKIES.get(f"lti1p3-{state}") != state:
        raise InputError("This launch began in another browser, or cookies are off; try it again.")
    identity = identity_in(platform, claims)
    auth.login(request, identity.person)
    name = (claims.get(f"{CLAIM}custom") or {}).get("assignment")
    if name not in site().names():
        return redirect("home")
    if identity.person.is_staff:
        return redirect("by-student", name)
    if line_item := (claims.get(_GRADES) or {}).get("lineitem"):
        Delivery.objects.get_or_create(
            posting=posting_of(name), identity=identity, line_item=line_item
        )
    return redirect("assignment", name)


def _choices(request: HttpRequest, message: DjangoMessageLaunch, claims: Any) -> HttpResponse:
    target = claims[_PLACING]["deep_link_return_url"]
    is_web_address = urlsplit(target).scheme in ("http", "https")
    if role_in(claims) != Person.Role.INSTRUCTOR or not is_web_address:
        raise InputError("Only an instructor can place an assignment.")
    points = dict(Posting.objects.values_list("name", "max_score"))
    answers = {
        name: message.get_deep_link().get_response_jwt([_resource(name, points.get(name))])
        for name in sorted(site().names())
    }
    return page(request, "lti_choose", target=target, answers=answers)


def _resource(name: str, points: float | None) -> DeepLinkResource:
    """The platform scales each score to the column's maximum."""
    column = LineItem().set_label(name).set_score_maximum(points or 100)
    resource = DeepLinkResource().set_title(name).set_url(site().url + reverse("lti-launch"))
    resource.set_custom_params({"assignment": name, "login": "$User.username"})
    return resource.set_lineitem(column)


def _framed(response: HttpResponse) -> HttpResponse:
    response["Content-Security-Policy"] = _FRAMED
    return response
