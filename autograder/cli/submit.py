"""The command with which a student hands in from a terminal."""

import io
import json
import sys
import time
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import click

from autograder.cli.options import FILE
from autograder.errors import GraderError, InputError

_PATIENCE = 120


@click.command()
@click.argument("files", metavar="NOTEBOOK [FILE]...", nargs=-1, required=True, type=FILE)
@click.option(
    "--server",
    envvar="AUTOGRADER_SERVER",
    required=True,
    show_envvar=True,
    metavar="URL",
    help="The address of the course's service.",
)
@click.option(
    "--token",
    envvar="AUTOGRADER_TOKEN",
    prompt=True,
    hide_input=True,
    show_envvar=True,
    help="From your account page.  [default: asked for]",
)
@click.option(
    "--assignment",
    metavar="NAME",
    help="Its name.  [default: the one that the notebook was made for]",
)
def submit(files: tuple[Path, ...], server: str, token: str, assignment: str | None) -> None:
    """Hand in to the course's service, and show the feedback.

    \b
    Example:
      autograder submit 05-contours.ipynb --server https://grader.example.edu
    """
    import msgspec

    from autograder.course import ipynb
    from autograder.judge.result import Result
    from autograder.report.terminal import print_result

    if not server.startswith(("http://", "https://")):
        raise InputError("Give --server with https:// or http:// in front.")
    first = next(filter(ipynb.is_notebook, files), None)
    made_for = first and ipynb.read(first).table(ipynb.RELEASE_KEY).get("assignment")
    name = str(assignment or made_for or files[0].stem)
    api, (file_name, body) = f"{server.rstrip('/')}/api", _packed(files)
    url = f"{api}/assignments/{quote(name, safe='')}/attempts?{urlencode({'name': file_name})}"
    not_open = f"No assignment {name!r} is open at {server}; name the right one with --assignment."
    attempt = _ask(url, token, body, if_missing=not_open)
    click.echo(f"Handed in, with the receipt {attempt['receipt']}.\nFeedback: {attempt['page']}\n")
    start = time.monotonic()
    while not attempt["result"] and (waited := time.monotonic() - start) < _PATIENCE:
        time.sleep(min(0.05 + waited / 4, 3))
        attempt = _ask(f"{api}/attempts/{attempt['receipt']}", token)
    if not attempt["result"]:
        click.echo("It is still being graded. That page will show the feedback.")
        return
    print_result(result := msgspec.convert(attempt["result"], Result))
    sys.exit(int(result.score is None))


def _packed(files: tuple[Path, ...]) -> tuple[str, bytes]:
    if len(files) == 1:
        return files[0].name, files[0].read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            is_below = path.resolve().is_relative_to(top := files[0].resolve().parent)
            archive.write(path, path.resolve().relative_to(top) if is_below else path.name)
    return "work.zip", packed.getvalue()


def _ask(url: str, token: str, body: bytes | None = None, if_missing: str = "") -> Any:
    import http.client
    import urllib.error
    import urllib.request

    request = urllib.request.Request(url, body, {"Content-Type": "application/octet-stream"})
    request.add_unredirected_header("Authorization", f"Bearer {quote(token.strip())}")
    try:
        try:
            return json.load(urllib.request.urlopen(request, timeout=60))
        except urllib.error.HTTPError as refusal:
            reason = json.load(refusal)["error"]
            raise InputError(if_missing if if_missing and refusal.code == 404 else reason) from None
    except (OSError, ValueError, KeyError, http.client.HTTPException) as error:
        raise GraderError(
            f"The service did not answer ({error}); check --server and try again, "
            "which costs no second attempt."
        ) from None
