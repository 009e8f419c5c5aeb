"""Templates, static files, downloads and error pages."""

import io
import zipfile
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

import jinja2
from django.contrib.messages import get_messages
from django.core.paginator import Page, Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse

from autograder.judge.result import Graded
from autograder.report.exercises import exercises_of
from autograder.report.pages import template_environment

_ROWS_A_PAGE = 100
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


def paged(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, _ROWS_A_PAGE).get_page(request.GET.get("page"))


def findings(graded: Graded | None) -> dict[str, Any]:
    """What findings.html shows."""
    return {"result": graded and graded.result, "exercises": exercises_of(graded) if graded else []}


def download(name: str, content: bytes | IO[bytes]) -> FileResponse:
    """Never shown in the browser, whatever is in it."""
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    kind = "application/octet-stream"
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind)


def as_one_file(contents: dict[str, bytes], name: str) -> tuple[str, bytes]:
    """Several files become `name`.zip."""
    if len(contents) == 1:
        ((path, content),) = contents.items()
        return Path(path).name, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in contents.items():
            archive.writestr(path, content)
    return f"{name}.zip", packed.getvalue()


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
