"""The commands with which staff change grades, and read the log of such changes."""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

import click

from autograder.cli.opening import open_course, open_posting, staff
from autograder.cli.options import FILE, course_option, unconfined_option, why_option
from autograder.errors import InputError


@click.command()
@click.argument("assignment")
@click.option("--publish/--unpublish", "is_published", default=None, help="Show it to students.")
@click.option("--zone", metavar="NAME", help="The time zone of its times, such as Europe/Oslo.")
@click.option("--opens", "opens_at", metavar="TIME", help="When it opens, or 'none'.")
@click.option("--due", "due_at", metavar="TIME", help="When it is due, or 'none'.")
@click.option(
    "--penalty",
    "penalty_per_day",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="What each late day takes of the score.",
)
@click.option(
    "--attempts",
    "attempt_limit",
    type=click.IntRange(0, 10**6),
    metavar="N",
    help="Uploads for each student, or 0 for no limit.",
)
@click.option("--counting", type=click.Choice(["last", "best"]), help="The attempt that counts.")
@click.option(
    "--hidden",
    "hidden_shown",
    type=click.Choice(["at-once", "after-due", "on-release"]),
    help="When students see hidden results.",
)
@click.option("--release/--withhold", "is_released", default=None, help="Show marks and comments.")
@click.option("--why", default="", metavar="TEXT", help="The reason, for the log.")
@course_option
def rules(assignment: str, why: str, course: Path | None, **options: Any) -> None:
    """Show or set an assignment's deadline, penalty and attempts.

    A TIME is like '2027-03-01 23:59'. A day alone means the end of that day.

    \b
    Example:
      autograder rules 05-contours --publish --zone Europe/Oslo --due '2027-03-01 23:59'
    """
    posting = open_posting(assignment, course, create=True)
    from autograder.gradebook.decisions import spelled
    from autograder.gradebook.times import parse_time, zone_called

    wanted = {name: value for name, value in options.items() if value is not None}
    zone = wanted["zone"] = zone_called(wanted["zone"]) if "zone" in wanted else posting.zone
    for name in wanted.keys() & {"opens_at", "due_at"}:
        wanted[name] = None if wanted[name].lower() == "none" else parse_time(wanted[name], zone)
    if wanted.get("attempt_limit") == 0:
        wanted["attempt_limit"] = None
    staff(why).set_rules(posting, **wanted)
    for field in posting._meta.fields:
        if field.name in options:
            click.echo(f"{field.verbose_name}: {spelled(getattr(posting, field.name), posting)}")


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--until", metavar="TIME", help="Their own due time, or 'none'.")
@click.option(
    "--attempts", type=click.IntRange(0, 1000), metavar="N", help="Attempts beyond the limit."
)
@why_option
@course_option
def extend(
    assignment: str,
    student: str,
    until: str | None,
    attempts: int | None,
    why: str,
    course: Path | None,
) -> None:
    """Give a student more time, or more attempts.

    \b
    Example:
      autograder extend 05-contours ann --until '2027-03-08 12:00' --why illness
    """
    if until is None and attempts is None:
        raise InputError("Give --until, --attempts or both.")
    posting = open_posting(assignment, course)
    from autograder.gradebook.times import parse_time

    terms: dict[str, Any] = {} if attempts is None else {"extra_attempts": attempts}
    if until is not None:
        terms["due_at"] = None if until.lower() == "none" else parse_time(until, posting.zone)
    staff(why).arrange(posting, _person(student), **terms)
    _say_grade(posting, student)


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--undo", is_flag=True, help="Take the excuse back.")
@why_option
@course_option
def excuse(assignment: str, student: str, undo: bool, why: str, course: Path | None) -> None:
    """Excuse a student, who then has no score.

    \b
    Example:
      autograder excuse 05-contours ann --why 'joined late'
    """
    posting = open_posting(assignment, course)
    staff(why).arrange(posting, _person(student), is_excused=not undo)
    _say_grade(posting, student)


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("check")
@click.argument("score")
@click.option("--comment", default="", metavar="TEXT", help="Shown to the student.")
@why_option
@course_option
def override(
    assignment: str,
    student: str,
    check: str,
    score: str,
    comment: str,
    why: str,
    course: Path | None,
) -> None:
    """Set the score of one check, or of one written answer.

    CHECK is a cell's grade_id or a pytest function's name. SCORE 'none' takes the score back.

    \b
    Example:
      autograder override 05-contours ann test_stops 1.5 --why 'right idea'
    """
    posting = open_posting(assignment, course)
    from autograder.gradebook.tables import parse_score

    points = None if score.lower() == "none" else parse_score(score)
    staff(why).mark(_counting(posting, student), check, points, comment)
    _say_grade(posting, student)


@click.command()
@click.argument("assignment")
@click.argument("student")
@why_option
@course_option
def accept(assignment: str, student: str, why: str, course: Path | None) -> None:
    """Take a student off the review list, and keep their score.

    \b
    Example:
      autograder accept 05-contours ann --why 'the right copy was graded'
    """
    posting = open_posting(assignment, course)
    staff(why).settle_review(_counting(posting, student))
    _say_grade(posting, student)


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@why_option
@unconfined_option
@course_option
def replace(
    assignment: str,
    student: str,
    files: tuple[Path, ...],
    why: str,
    unconfined: bool,
    course: Path | None,
) -> None:
    """Grade other files in the place of a student's.

    They count as handed in at the same time.

    \b
    Example:
      autograder replace 05-contours ann mended.ipynb --why 'cut short by the upload'
    """
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignment
    from autograder.intake.upload import accept_upload
    from autograder.judge.standby import Staffing
    from autograder.sandbox.confinement import require_confinement

    if not unconfined:
        require_confinement()
    loaded = load_assignment(*find_assignment(assignment, course))
    posting = open_posting(loaded.name, loaded.course)
    from autograder.gradebook.dispatcher import Dispatcher

    with tempfile.TemporaryDirectory() as staging, contextlib.ExitStack() as stack:
        opened = [(path.name, stack.enter_context(path.open("rb"))) for path in files]
        contents = accept_upload(opened, loaded, Path(staging))
        attempt = staff(why).replace(posting, _person(student), contents)
    Dispatcher(loaded.course, Staffing(1, None, unconfined)).run(until_graded=attempt.id)
    _say_grade(posting, student)


@click.command()
@click.argument("assignment", required=False)
@click.option("--student", metavar="ID", help="Only this student's.")
@course_option
def log(assignment: str | None, student: str | None, course: Path | None) -> None:
    """List each change of a grade, with who, when and why.

    \b
    Example:
      autograder log 05-contours --student ann
    """
    only: dict[str, Any] = {"posting": open_posting(assignment, course)} if assignment else {}
    if not assignment:
        open_course(course)
    from autograder.gradebook.models import Change
    from autograder.report.formatting import moment
    from autograder.report.terminal import print_lines

    only |= {"student": _person(student)} if student else {}
    print_lines(
        f"{moment(it.time)}  {it.who}  {it.posting.name if it.posting else '-'}  "
        f"{it.student or '-'}  {it.what}  {it.why}"
        for it in Change.objects.filter(**only).select_related("posting", "student").order_by("id")
    )


def _person(student: str) -> Any:
    from autograder.gradebook.lookup import person_called

    return person_called(student)


def _counting(posting: Any, student: str) -> Any:
    from autograder.gradebook.models import Attempt
    from autograder.gradebook.standings import standing_of

    if not (counting := standing_of(posting, _person(student)).counting):
        raise InputError(f"{student} has handed in nothing for {posting.name}.")
    return Attempt.objects.get(id=counting.id)


def _say_grade(posting: Any, student: str) -> None:
    from autograder.gradebook.standings import standing_of
    from autograder.report.formatting import moment, points

    posting.refresh_from_db()
    now = standing_of(posting, _person(student))
    score = (
        "no score" if now.score is None else f"{points(now.score)} of {points(posting.max_score)}"
    )
    due = f", due {moment(posting.local(now.due_at))}" if now.due_at else ""
    click.echo(f"{student}: {score}, {now.status}{due}")
