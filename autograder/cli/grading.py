"""The commands that grade notebooks."""

import contextlib
from pathlib import Path

import click

from autograder.cli.options import (
    FOLDER,
    course_option,
    jobs_option,
    python_option,
    scheduler_option,
    unconfined_option,
)


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=FOLDER, required=True, help="Where grades and feedback go.")
@jobs_option
@scheduler_option
@click.option("--no-record", is_flag=True, help="Leave the gradebook as it is, for a trial.")
@click.option("--afresh", is_flag=True, help="Also grade work that has not changed.")
@click.option(
    "--nbgrader",
    is_flag=True,
    help="Also write into nbgrader's gradebook.db, autograded/ and feedback/.",
)
@unconfined_option
@python_option
@course_option
def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    no_record: bool,
    afresh: bool,
    nbgrader: bool,
    unconfined: bool,
    python: str | None,
    course: Path | None,
) -> None:
    """Grade a class, and write a feedback page for each student.

    ASSIGNMENT is a name in the course or the path of its folder. SUBMISSIONS is one notebook, a
    folder of STUDENT.ipynb files or of STUDENT/ folders, nbgrader's submitted/ or inbound/, or an
    LMS's download, zipped or not.

    \b
    Example:
      autograder grade 05-contours submitted --out results
    """
    from autograder.cli.grade_class import Grading, grade_class
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignment

    loaded = load_assignment(*find_assignment(assignment, course), python)
    grading = Grading(
        loaded,
        submissions,
        out,
        jobs=jobs,
        trusted=unconfined,
        afresh=afresh,
        into_nbgrader=nbgrader,
        is_recorded=not no_record,
        scheduler=scheduler,
    )
    raise SystemExit(grade_class(grading))


@click.command()
@click.option(
    "--out",
    type=FOLDER,
    default="autograder-demo",
    show_default=True,
    help="Where the made-up class and its results go.",
)
def demo(out: Path) -> None:
    """Grade a made-up class, to show what you get.

    \b
    Example:
      autograder demo
    """
    from autograder.cli.grade_class import Grading, grade_class
    from autograder.course.demo_class import write_demo_class

    submissions = out / "made-up-class"
    assignment = write_demo_class(submissions)
    click.echo(f"Grading {submissions}, where each notebook is named after what is in it.\n")
    raise SystemExit(grade_class(Grading(assignment, submissions, out, trusted=True, afresh=True)))


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@python_option
def check(notebook: Path, python: str | None) -> None:
    """Run a notebook's visible tests, as the grader will.

    It needs no course, and takes along those files beside the notebook that its code names.

    \b
    Example:
      autograder check 05-contours.ipynb
    """
    from autograder.course.standalone import load_standalone
    from autograder.intake.submission import made_up
    from autograder.judge.judge import Judge
    from autograder.judge.plan import Plan
    from autograder.judge.survey import Survey

    assignment = load_standalone(notebook, python)
    with contextlib.closing(Judge(Plan.collect(assignment), trusted=True, once=True)) as judge:
        from autograder.report.terminal import print_checks  # while the sandbox warms up

        judge.survey = Survey()  # there is no solution to try, and nobody to cheat
        graded = judge.attempt(made_up("", assignment, {}))
    print_checks(graded)
    raise SystemExit(int(any(check.lost_points for check in graded.result.checks)))
