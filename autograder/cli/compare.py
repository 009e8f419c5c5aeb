"""The command that grades a course's own solution and blank with nbgrader and with us."""

from pathlib import Path

import click

from autograder.cli.options import course_option


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@course_option
def compare(assignments: tuple[str, ...], course: Path | None) -> None:
    """Check that an nbgrader course gets the same scores here.

    The solution and the blank of each assignment are graded by both, in a copy of the course, and
    each cell's score and verdict are compared.

    \b
    Example:
      autograder compare ps1
    """
    from autograder.course.assignment import load_assignment
    from autograder.course.locate import find_assignments
    from autograder.judge.parity import compare_with_nbgrader
    from autograder.report.terminal import print_finding

    has_differences = False
    for place in find_assignments(assignments, course):
        for finding in compare_with_nbgrader(load_assignment(*place)):
            print_finding(place[1].name, finding)
            has_differences |= bool(finding.problems)
    raise SystemExit(int(has_differences))
