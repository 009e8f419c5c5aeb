"""The commands with which an instructor prepares assignments."""

import shlex
from pathlib import Path

import click

from autograder.cli.options import FOLDER, course_option, python_option


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Make a course of your own.

    It gets the gradient descent assignments, their solutions, a private seed and a CI workflow.

    \b
    Example:
      autograder init my-course
    """
    from autograder.course.starter import create_course

    create_course(folder)
    click.echo(f"Made a course. Next: cd {shlex.quote(str(folder))} && autograder validate")


@click.command()
@click.argument("assignment")
@click.option("--out", type=FOLDER, required=True, help="The copy goes to OUT/ASSIGNMENT/.")
@python_option
@course_option
def release(assignment: str, out: Path, python: str | None, course: Path | None) -> None:
    """Write the students' copy, without solutions or hidden checks.

    It refuses to write into the course's sources, or over a notebook whose answers were edited.

    \b
    Example:
      autograder release 05-contours --out release
    """
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignment
    from autograder.course.release import release as write_release

    loaded = load_assignment(*find_assignment(assignment, course), python)
    for notice in loaded.config.not_honoured:
        click.echo(notice)
    for path in write_release(loaded, out):
        click.echo(f"Wrote {path}")


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@click.option(
    "--seeds",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    metavar="N",
    help="Other seeds on which the solution must pass.",
)
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the findings to this file, as JUnit XML.",
)
@python_option
@course_option
def validate(
    assignments: tuple[str, ...],
    seeds: int,
    junit: Path | None,
    python: str | None,
    course: Path | None,
) -> None:
    """Prove that assignments grade as they should.

    The solution must earn full marks on many seeds, the blank must earn none, the release must
    leak nothing, and each known mistake must lose points. Small changes to the solution are graded
    too, and those that keep all points are listed. With no ASSIGNMENT, all are validated.

    \b
    Example:
      autograder validate 05-contours
    """
    from autograder.cli.validate_course import validate_course
    from autograder.course.locate import find_assignments

    places = find_assignments(assignments, course)
    raise SystemExit(validate_course(places, seeds, junit, python))
