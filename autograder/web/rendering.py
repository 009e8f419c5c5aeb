"""Templates, static files, downloads and error pages."""

from importlib.resources import files
from typing import Any

import jinja2
from django.contrib.messages import get_messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header

from autograder.report.pages import template_environment

_STATIC = {
    "style.css": ("text/css", ["report/templates/style.css", "web/static/site.css"]),
    "site.js": ("text/javascript", ["web/static/site.js"]),
}


def environment(**_: Any) -> jinja2.Environment:
    made = template_environment("autograder.web", "autograder.report")
    made.globals.update(url=lambda name, *args: reverse(name, args=args), messages=get_messages)
    return made


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, f"{template}.html", context, status=status)


def download(name: str, content: bytes) -> HttpResponse:
    """Never shown in the browser, whatever is in it."""
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, "application/octet-stream", headers=headers)


def static(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _STATIC:
        raise Http404
    kind, parts = _STATIC[name]
    content = b"".join((files("autograder") / part).read_bytes() for part in parts)
    return HttpResponse(content, f"{kind}; charset=utf-8", headers={"Cache-Control": "max-age=600"})


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/") or request.headers.get("Accept") == "application/json":
        return JsonResponse({"error": message}, status=status)
    return page(request, "refusal", status, message=message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, "There is no such page or assignment.", 404)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, "Your role in this course does not allow that.", 403)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, "That page had gone stale, so nothing was saved; reload it.", 403)
