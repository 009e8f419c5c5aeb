"""Runs nbgrader itself, and reads back what it made of a class."""

import subprocess
import sys

from nbgrader.api import Gradebook


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def nbgrader_scores(course, assignment):
    """By (student, notebook, cell). Work that awaits a person is None."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {
            (submission.student.id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(assignment)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def our_scores(results):
    return {
        (result["student"], check["notebook"], check["id"]): check["score"]
        for result in results
        for check in result["checks"]
    }
