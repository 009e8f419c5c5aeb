"""The commands that run the service, and let people into it."""

from pathlib import Path
from urllib.parse import urlsplit

import click

from autograder.cli.opening import open_course, staff
from autograder.cli.options import (
    course_option,
    jobs_option,
    python_option,
    scheduler_option,
    unconfined_option,
)
from autograder.errors import InputError


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="The port to listen on, or 0 for any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address to listen on.",
)
@click.option(
    "--url", metavar="URL", help="Where users reach it, such as https://grader.example.edu."
)
@jobs_option
@scheduler_option
@unconfined_option
@python_option
@course_option
def serve(
    port: int,
    host: str,
    url: str | None,
    jobs: int | None,
    scheduler: str | None,
    unconfined: bool,
    python: str | None,
    course: Path | None,
) -> None:
    """Run the course's web service, with its graders.

    \b
    Example:
      autograder serve --port 8000
    """
    from autograder.course.locate import find_course
    from autograder.course.settings import find_python
    from autograder.judge.pool import available_cores
    from autograder.judge.standby import Staffing
    from autograder.sandbox.confinement import require_confinement
    from autograder.web import server

    parts = urlsplit(url or "http://localhost")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise InputError("Give --url like https://grader.example.edu, with no path.")
    if scheduler:
        from autograder.cluster.pool import connect

        with connect(scheduler) as client:
            jobs = jobs or sum(client.nthreads().values())
    elif not unconfined:
        require_confinement()
    python = python and find_python(python, Path.cwd())
    staffing = Staffing(jobs or available_cores(), python, unconfined, scheduler)
    server.serve(find_course(course), (host, port), url, staffing, click.echo)


@click.command()
@click.argument("person", required=False)
@course_option
def links(person: str | None, course: Path | None) -> None:
    """Print sign-in links, for the address that was last served.

    They come as CSV, for all who have not signed in. With PERSON, it makes one new link, which
    ends that person's password, token and earlier links.

    \b
    Example:
      autograder links > links.csv
    """
    from autograder.web.settings import web_settings

    open_course(course, **web_settings(None, is_loopback=True))
    from autograder.gradebook.lookup import person_called
    from autograder.web.links import fresh_link, last_address, links_table

    if not person:
        click.echo(links_table(last_address()), nl=False)
        return
    if not (found := person_called(person)).is_active:
        raise InputError(f"{person} is not on the roster; add them with `autograder roster`.")
    staff("").log(None, found, "Made a new sign-in link.")
    click.echo(fresh_link(found, last_address()))
