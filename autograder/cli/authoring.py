"""The commands with which an instructor prepares assignments."""

import shlex
from pathlib import Path

import click

from autograder.cli.options import FOLDER, course_option


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Make a course of your own from the gradient descent assignments.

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
@course_option
def release(assignment: str, out: Path, course: Path | None) -> None:
    """Write the students' copy, without solutions or hidden checks.

    \b
    Example:
      autograder release 05-contours --out release
    """
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignment

    loaded = load_assignment(*find_assignment(assignment, course))

    from autograder.course.release import release as write_release

    for path in write_release(loaded, out):
        click.echo(f"Wrote {path}")


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@course_option
def validate(assignments: tuple[str, ...], course: Path | None) -> None:
    """Prove that assignments grade as they should.

    The solution must earn full marks, the blank must earn none, and each known mistake must
    lose points. With no ASSIGNMENT, the whole course is validated.

    \b
    Example:
      autograder validate 05-contours
    """
    from autograder.course.locate import assignments_in, find_assignment, find_course
    from autograder.judge import validation
    from autograder.report.terminal import print_finding

    places = [find_assignment(name, course) for name in assignments]
    if not places:
        root = find_course(course)
        places = [(root, folder) for folder in assignments_in(root)]
    failed = False
    for root, folder in places:
        for finding in validation.validate(root, folder):
            print_finding(folder.name, finding)
            failed |= bool(finding.problems)
    raise SystemExit(int(failed))


COMMANDS = (init, release, validate)
