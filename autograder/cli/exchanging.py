"""The commands that move files into and out of the gradebook."""

import io
import shutil
import tempfile
from pathlib import Path
from typing import IO

import click

from autograder.cli.opening import open_course, open_posting, staff
from autograder.cli.options import FILE, FOLDER, NEW_FILE, course_option
from autograder.errors import InputError
from autograder.wording import counted


@click.command()
@click.argument("file", type=FILE)
@course_option
def roster(file: Path, course: Path | None) -> None:
    """Add or update the people in a CSV file.

    It needs a column of ids, and may have name, email and role.

    \b
    Example:
      autograder roster class.csv
    """
    open_course(course, create=True)
    from autograder.gradebook.roster import enrol
    from autograder.gradebook.roster_file import read_roster

    entries, column = read_roster(file.name, file.read_bytes())
    click.echo(f"{enrol(entries, staff(file.name))}. Their ids come from the column {column!r}.")


@click.command()
@click.argument("assignment")
@click.option("--out", type=FOLDER, required=True, help="Where the sheets go.")
@click.option(
    "--markers",
    type=click.IntRange(1, 1000),
    default=1,
    show_default=True,
    metavar="N",
    help="How many sheets to make.",
)
@click.option("--anonymous", is_flag=True, help="Leave the students' ids out.")
@course_option
def sheets(assignment: str, out: Path, markers: int, anonymous: bool, course: Path | None) -> None:
    """Write the answers that await a mark into CSV sheets.

    Fill in their columns `score` and `comment`, and give them to `marks`.

    \b
    Example:
      autograder sheets 05-contours --out marking --markers 3
    """
    posting = open_posting(assignment, course)
    from autograder.gradebook import marking

    paths = [out / f"{posting.name}-{number + 1}.csv" for number in range(markers)]
    if taken := [path for path in paths if path.exists()]:
        raise InputError(f"{taken[0]} may hold someone's marks; move it, or choose another --out.")
    contents = marking.sheets(posting, markers, with_names=not anonymous)
    for path, content in zip(paths, contents, strict=True):
        _write(path, io.BytesIO(content))


@click.command()
@click.argument("assignment")
@click.argument("files", metavar="SHEET...", nargs=-1, required=True, type=FILE)
@course_option
def marks(assignment: str, files: tuple[Path, ...], course: Path | None) -> None:
    """Take the scores and comments from filled-in sheets.

    \b
    Example:
      autograder marks 05-contours marking/*.csv
    """
    posting = open_posting(assignment, course)
    from autograder.gradebook.marking import take_sheet, written_answers

    for path in files:
        changed = take_sheet(posting, path.name, path.read_bytes(), staff(f"From {path.name}."))
        click.echo(f"{path.name}: {counted(changed, 'mark')} taken.")
    left = sum(answer.check.status == "pending" for answer in written_answers(posting))
    click.echo(f"{counted(left, 'answer')} left to mark.")


@click.command()
@click.argument("assignment", required=False)
@click.option("--out", type=NEW_FILE, help="The file to write.  [default: standard output]")
@click.option("--nbgrader", is_flag=True, help="With the columns of `nbgrader export`.")
@click.option("--into", type=FILE, help="An LMS's gradebook file, of which a copy is filled in.")
@click.option(
    "--column", metavar="TITLE", help="Its column.  [default: the one named like the assignment]"
)
@click.option("--no-penalty", is_flag=True, help="The LMS takes the late penalty itself.")
@click.option("--feedback", type=NEW_FILE, help="Also write all feedback into this zip file.")
@course_option
def export(
    assignment: str | None,
    out: Path | None,
    nbgrader: bool,
    into: Path | None,
    column: str | None,
    no_penalty: bool,
    feedback: Path | None,
    course: Path | None,
) -> None:
    """Write the final grades, or fill in an LMS's file.

    Marks, extensions and penalties are applied. With no ASSIGNMENT, all are written.

    \b
    Example:
      autograder export 05-contours --into canvas.csv --out upload.csv --feedback feedback.zip
    """
    if not assignment and (into or feedback):
        raise InputError("Name the assignment, for --into or --feedback.")
    if not into and (column or no_penalty):
        raise InputError("--column and --no-penalty go with --into.")
    posting = open_posting(assignment, course) if assignment else None
    if not posting:
        open_course(course)
    from autograder.gradebook.export import grades_table
    from autograder.gradebook.lms_export import fill_in, write_feedback_zip
    from autograder.gradebook.models import Posting
    from autograder.report.terminal import print_lines

    if posting and into:
        filled = fill_in(posting, into.name, into.read_bytes(), column, with_penalty=not no_penalty)
        grades = counted(filled.count, "grade")
        summary = f"Filled in {grades} under {filled.column!r}, for {filled.system}."
        print_lines([*filled.left_out, summary], is_error=True)
        content = filled.content
    else:
        postings = [posting] if posting else list(Posting.objects.order_by("name"))
        content = grades_table(postings, as_nbgrader=nbgrader)
    if out:
        _write(out, io.BytesIO(content))
    else:
        click.echo(content, nl=False)
    if posting and feedback:
        with tempfile.TemporaryFile() as packed:  # so that a failure leaves no half of a zip
            write_feedback_zip(posting, packed)
            packed.seek(0)
            _write(feedback, packed)


@click.command()
@click.argument("file", type=NEW_FILE)
@course_option
def backup(file: Path, course: Path | None) -> None:
    """Write the gradebook and the assignments into a zip file.

    It is safe to do while the service runs. Unzip it to restore them.

    \b
    Example:
      autograder backup 2027-03-01.zip
    """
    root = open_course(course)
    from autograder.gradebook.copies import back_up

    file.parent.mkdir(parents=True, exist_ok=True)
    back_up(root, file)
    click.echo(f"Wrote {file}, which holds the students' work and the solutions.")


@click.command()
@click.argument("url")
@course_option
def move(url: str, course: Path | None) -> None:
    """Copy the whole gradebook into an empty PostgreSQL database.

    Stop the service first.

    \b
    Example:
      autograder move postgresql://grader@localhost/course
    """
    root = open_course(course)
    from autograder.gradebook import database
    from autograder.gradebook.copies import copy_into

    count = copy_into(database.at_url(url), root)
    database.retire_file(root)
    click.echo(f"Copied {count} rows. Set {database.URL_VARIABLE} to that URL from now on.")


def _write(path: Path, content: IO[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
    click.echo(f"Wrote {path}", err=True)  # the grades may be going to standard output
