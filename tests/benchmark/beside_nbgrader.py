"""Times `autograder grade` beside nbgrader on one class, and compares every cell's score."""

import json
import random
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.benchmark.made_up_class import ASSIGNMENTS, write_class, write_class_from_solution
from tests.benchmark.measuring import grade, peak_memory, start_grading, timed
from tests.nbgrader_oracle import nbgrader, nbgrader_scores, our_scores
from tests.notebooks import save

STEPS = ("autograde", "generate_feedback")


@click.command(help=__doc__)
@click.argument("assignment", default="small")
@click.option("--students", type=click.IntRange(min=1), default=200, show_default=True)
@click.option("--seed", type=int, help="Repeats an earlier class.  [default: a new class]")
@click.option("--two", is_flag=True, help="Also times two nbgraders, with half the class each.")
def beside_nbgrader(assignment, students, seed, two):
    seed = random.randrange(10**6) if seed is None else seed
    with tempfile.TemporaryDirectory() as folder:
        course, name = Path(folder), Path(assignment).name
        prepare(course, assignment, students, random.Random(seed))
        click.echo(f"{students} submissions of {name}, seed {seed}")

        # Ours take turns with nbgrader's, since a machine's speed drifts.
        runs, theirs = [], []
        for run, step in enumerate([*STEPS, None]):
            runs.append(timed(grade, fresh(course), name, f"out{run}"))
            theirs += [timed(nbgrader, course, step, name)] if step else []
        ours = statistics.median(runs)
        peak = peak_memory(start_grading(fresh(course), name, "out"))
        listed = ", ".join(f"{seconds:.2f}" for seconds in runs)
        click.echo(f"autograder grade: {ours:.2f} s (median of {listed}), at most {peak:.0f} MB")

        autograde, feedback = theirs
        click.echo(f"nbgrader autograde: {autograde:.1f} s, generate_feedback: {feedback:.1f} s")
        click.echo(f"{(autograde + feedback) / ours:.1f} times as fast")

        expected = nbgrader_scores(course, name)
        for run in range(len(runs)):
            compare(course / f"out{run}", expected, students)
        click.echo(f"All {len(expected)} cell scores agree.")

        if two:
            seconds = in_two_halves(course, name)
            click.echo(f"Two nbgraders at once: {seconds:.1f} s, {seconds / ours:.1f} times ours")


def in_two_halves(course, name):
    """Each has a course of its own, so neither waits for the other's gradebook."""
    halves = [course / "odd", course / "even"]
    for first, half in enumerate(halves):
        shutil.copytree(course / "source", half / "source")
        nbgrader(half, "generate_assignment", name)
        for student in sorted((course / "submitted").iterdir())[first::2]:
            shutil.copytree(student, half / "submitted" / student.name)

    def all_steps(half):
        for step in STEPS:
            nbgrader(half, step, name)

    with ThreadPoolExecutor(len(halves)) as pool:
        return timed(lambda: list(pool.map(all_steps, halves)))


def prepare(course, assignment, students, rng):
    """`assignment` is one of ours, or the folder of a real one."""
    name = Path(assignment).name
    if assignment in ASSIGNMENTS:
        save(course / "source" / name / "work.ipynb", ASSIGNMENTS[name])
    else:
        shutil.copytree(assignment, course / "source" / name)
        nbgrader(course, "update", "source")
    nbgrader(course, "generate_assignment", name)
    write = write_class if assignment in ASSIGNMENTS else write_class_from_solution
    write(course, name, students, rng)


def fresh(course):
    """Without what an earlier run has recorded."""
    shutil.rmtree(course / "gradebook", ignore_errors=True)
    return course


def compare(out, expected, students):
    scores = our_scores(map(json.loads, (out / "results.jsonl").read_bytes().splitlines()))
    differing = [key for key in scores | expected if scores.get(key) != expected.get(key)]
    if differing or len(list(out.glob("feedback/*.html"))) != students:
        raise click.ClickException(f"Feedback is missing, or these scores differ: {differing[:20]}")
