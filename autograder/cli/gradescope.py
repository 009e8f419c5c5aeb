"""The commands for Gradescope: one for the instructor, and one that its machine runs."""

import contextlib
import json
import tempfile
from pathlib import Path

import click

from autograder.cli.options import NEW_FILE, course_option, unconfined_option
from autograder.errors import GraderError

hidden_option = click.option(
    "--hidden",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="after_published",
    show_default=True,
    help="When students see the results of hidden checks.",
)


@click.command()
@click.argument("assignment")
@click.option("--out", type=NEW_FILE, required=True, help="The zip file to write.")
@click.option(
    "--with",
    "packages",
    multiple=True,
    metavar="PACKAGE",
    help="A package that the notebooks need. Give it once for each.",
)
@hidden_option
@unconfined_option
@course_option
def gradescope(
    assignment: str,
    out: Path,
    packages: tuple[str, ...],
    hidden: str,
    unconfined: bool,
    course: Path | None,
) -> None:
    """Build an assignment's autograder zip for Gradescope.

    \b
    Example:
      autograder gradescope 05-contours --out contours.zip --with pandas
    """
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignment
    from autograder.judge.plan import Plan
    from autograder.report.gradescope import write_zip

    loaded = load_assignment(*find_assignment(assignment, course))
    checks = Plan.collect(loaded)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_zip(loaded, out, list(packages), hidden, unconfined=unconfined)
    cells = [cell for book in loaded.notebooks for cell in book.cells if cell.role != "test"]
    automatic = checks.max_score - sum(cell.points or 0 for cell in cells)
    click.echo(
        f"Wrote {out}, which holds the solutions. Set the autograder points to {automatic:g}."
    )


@click.command(hidden=True)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@hidden_option
@unconfined_option
def gradescope_run(folder: Path, hidden: str, unconfined: bool) -> None:
    """Grade ./submission into ./results/results.json."""
    import sys

    from autograder.course.assignment import load_assignment
    from autograder.intake.hand_in import HandIn
    from autograder.intake.layout import open_own_archives
    from autograder.judge.judge import Judge
    from autograder.judge.plan import Plan
    from autograder.report.gradescope import results_of

    assignment = load_assignment(Path("source/course").resolve(), folder.resolve(), sys.executable)
    judge = Judge(Plan.collect(assignment), [Path("source"), Path("results")], trusted=unconfined)
    with contextlib.closing(judge), tempfile.TemporaryDirectory() as staging:
        for fault in judge.survey.unsound:
            raise GraderError(f"The solution fails {fault.check.id} here: {fault.check.detail}")
        hand_in = HandIn("", [Path("submission").resolve()])
        open_own_archives(hand_in, Path(staging), assignment)
        result = judge.grade(hand_in).result
    if result.status == "grader_error":  # with no results, Gradescope shows a fault, not a zero
        raise GraderError(result.message)
    for check in result.checks:  # only staff see this
        click.echo(f"{check.id}: {check.status} {check.detail}")
    Path("results/results.json").write_text(json.dumps(results_of(result, hidden)))
