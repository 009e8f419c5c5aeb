"""Gradescope: the zip from which it builds an autograder, and the `results.json` that it reads."""

import importlib.metadata
import shlex
import zipfile
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.bundle import add_sources
from autograder.course.files import walk
from autograder.judge.result import Check, Result

_PACKAGE = Path(__file__).resolve().parents[1]
_EXECUTABLE = 0o100755 << 16
_SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  python3 -m venv ../venv
else
  apt-get update && apt-get install -y python3-pip
  python3 -m pip install --target /tmp/uv uv
  /tmp/uv/bin/uv venv --seed --python 3.12 ../venv
fi
../venv/bin/python -m pip install -r requirements.txt
../venv/bin/python -m compileall -q program
"""
_RUN = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
PYTHONPATH=source/program exec venv/bin/python -P -m autograder gradescope-run \\
  source/course/{folder} --hidden {hidden} {options}
"""


def write_zip(
    assignment: Assignment, target: Path, packages: list[str], hidden: str, *, unconfined: bool
) -> None:
    folder = assignment.folder.relative_to(assignment.course)
    needed = [it for it in importlib.metadata.requires("autograder") or [] if "extra ==" not in it]
    options = "--unconfined" if unconfined else ""
    run = _RUN.format(folder=shlex.quote(str(folder)), hidden=hidden, options=options)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, script in (("setup.sh", _SETUP), ("run_autograder", run)):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _EXECUTABLE
            archive.writestr(entry, script)
        archive.writestr("requirements.txt", "\n".join([*needed, *packages, ""]))
        for path in walk(_PACKAGE, follow_links=True, skip=[_PACKAGE / "starter"]):
            archive.write(path, "program" / path.relative_to(_PACKAGE.parent))
        add_sources(archive, assignment.course, [assignment.folder], "course")


def results_of(result: Result, hidden: str) -> dict[str, Any]:
    """Written answers are left to Gradescope's own manual grading."""
    tests = [_test(check, hidden) for check in result.checks if not check.manual]
    # Why a person should look can tell of hidden results.
    note = result.message if hidden == "visible" or result.score is None else ""
    output = "\n".join(filter(None, [note, *result.repairs]))
    whole = {"score": result.score or 0, "output": output, "output_format": "text", "tests": tests}
    return whole | {"extra_data": {"status": result.status, "message": result.message}}


def _test(check: Check, hidden: str) -> dict[str, Any]:
    advice = check.mistake and f"{check.mistake}: {check.explanation}\nHint: {check.hint}"
    return {
        "name": f"{check.exercise}: {check.title}" if check.exercise else check.title,
        "score": check.score,
        "max_score": check.points,
        "status": "failed" if check.lost_points else "passed",
        "output": "\n\n".join(filter(None, [advice, check.message])),
        "output_format": "text",
        "visibility": hidden if check.hidden else "visible",
        "extra_data": {"id": check.id, "mistake": check.mistake},
    }
