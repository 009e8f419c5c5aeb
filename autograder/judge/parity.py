"""Runs nbgrader itself on an assignment's solution and blank, and compares each cell with ours."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import utils

from autograder.course import nbgrader_config
from autograder.course.assignment import Assignment
from autograder.errors import GraderError
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.result import Check
from autograder.judge.validation import Finding, placement_of

_STUDENTS = ("solved", "blank")
_STEPS = ("release", "submitted", "autograded")


def compare_with_nbgrader(assignment: Assignment) -> list[Finding]:
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Judge(Plan(assignment), trusted=True)) as judge,
    ):
        copy = Path(folder)
        try:
            _run_nbgrader(assignment, copy)
        except GraderError as error:
            return [Finding("nbgrader can grade it", [str(error)])]
        findings = []
        for student in _STUDENTS:
            result = judge.grade(HandIn(student, [copy / "submitted" / student])).result
            theirs = _cells_in(copy / "autograded" / student / assignment.name)
            ours = {(check.notebook, check.id): check for check in result.checks}
            finding = Finding(f"{len(theirs)} cells of the {student} copy are graded alike")
            if theirs.keys() != ours.keys():
                finding.problems.append(f"Other cells were graded. {result.message}")
            for key in filter(ours.__contains__, theirs):
                _compare(ours[key], theirs[key], finding)
            findings.append(finding)
        return [*findings, placement_of(judge)]


def _run_nbgrader(assignment: Assignment, copy: Path) -> None:
    """Every folder and the database are named, so that nothing is written into the course."""
    config, name = assignment.config, assignment.name
    shutil.copytree(assignment.folder, copy / "source" / name)
    for path in config.root.glob("*.yml"):
        shutil.copy(path, copy)
    settings = {"root": copy, "db_url": f"sqlite:///{copy}/gradebook.db"}
    settings |= {f"{step}_directory": step for step in ("source", *_STEPS)}
    options = [f"--CourseDirectory.{key}={value}" for key, value in settings.items()]
    for end in ("header", "footer"):
        if path := config.get("IncludeHeaderFooter", end):
            options.append(f"--IncludeHeaderFooter.{end}={copy / end}.ipynb")
            _update(config.root / path, copy / f"{end}.ipynb")
    if (config.course / nbgrader_config.FILE_NAME).exists():
        options.append(f"--config={config.course / nbgrader_config.FILE_NAME}")
    for notebook in assignment.notebooks:
        _update(notebook.path, copy / "source" / name / notebook.path.name)
    _nbgrader(copy, "generate_assignment", name, *options)
    for student in _STUDENTS:
        shutil.copytree(copy / "release" / name, copy / "submitted" / student / name)
    for notebook in assignment.notebooks:
        path = copy / "submitted" / "solved" / name / notebook.path.name
        solved, answers = nbformat.read(path, 4), {it.grade_id: it.source for it in notebook.cells}
        for cell in filter(utils.is_solution, solved.cells):
            cell.source = answers[cell.metadata.nbgrader.grade_id]
        nbformat.write(solved, path)
    _nbgrader(copy, "autograde", name, *options)


def _update(source: Path, target: Path) -> None:
    """As `nbgrader update` does. The kernel is the one that we use too."""
    from nbgrader.nbgraderformat import MetadataValidator

    notebook = MetadataValidator().upgrade_notebook_metadata(nbformat.read(source, 4))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
    nbformat.write(notebook, target)


def _nbgrader(folder: Path, *arguments: str) -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        causes = [line.strip() for line in done.stderr.splitlines() if "error" in line.lower()]
        raise GraderError("\n".join([f"nbgrader {arguments[0]} failed:", *causes[-6:]]))


def _cells_in(folder: Path) -> dict[tuple[str, str], Any]:
    return {
        (path.stem, cell.metadata.nbgrader.grade_id): cell
        for path in sorted(folder.glob("*.ipynb"))
        for cell in nbformat.read(path, 4).cells
        if utils.is_grade(cell) or utils.is_task(cell)
    }


def _compare(ours: Check, cell: Any, finding: Finding) -> None:
    score = None if utils.is_task(cell) else utils.determine_grade(cell)[0]
    outputs = [] if ours.manual else cell.outputs
    errors = [output.ename for output in outputs if output.output_type == "error"]
    is_failed = not ours.manual and ours.status not in ("passed", "partial")
    if score == ours.score and (ours.points or bool(errors) == is_failed):
        return
    text = f"{ours.id} in {ours.notebook}: {ours.score} here, {score} under nbgrader"
    if not errors and not is_failed and any(it.get("name") == "stderr" for it in outputs):
        finding.remarks.append(f"{text}, which gives nothing once there is a warning.")
    else:
        finding.problems.append(f"{text} {errors}. {ours.detail or ours.message}")
