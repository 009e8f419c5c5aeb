"""Calls the installed `autograder` command, as a user does."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from tests.notebooks import filled, save

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(sys.executable).with_name("autograder")


def autograder(*arguments, cwd=ROOT, status=0, program=PROGRAM, **options):
    environment = os.environ | {"COLUMNS": "200"} | options.pop("env", {})
    done = subprocess.run(
        [program, *map(str, arguments)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        timeout=240,
        **options,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


class Graded:
    """What `grade` wrote. Index it with a student's name for their line of results.jsonl."""

    def __init__(self, out, printed):
        self.out = out
        self.printed = printed
        lines = (out / "results.jsonl").read_bytes().splitlines()
        self.results = {result["student"]: result for result in map(json.loads, lines)}

    def __getitem__(self, student):
        return self.results[student]

    def checks(self, student):
        return {check["id"]: check for check in self[student]["checks"]}

    def failed(self, student):
        checks = self[student]["checks"]
        assert checks, self[student]
        return {
            check["id"] for check in checks if check["status"] != "passed" and not check["manual"]
        }

    def feedback(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()


def grade(assignment, submissions, out, *options, record=False, **how):
    options += () if record else ("--no-record",)
    return Graded(out, autograder("grade", assignment, submissions, "--out", out, *options, **how))


class Course:
    """A course with one assignment, `hw`, whose notebook is made of `cells`."""

    def __init__(self, root, cells, *, checks=None, limits=None):
        self.root = root
        self.cells = cells
        self.folder = root / "assignments" / "hw"
        self.submitted = root / "submitted"
        self.notebook = save(self.folder / "hw.ipynb", cells)
        if checks:
            source = "import numpy as np\nimport pytest\n" + textwrap.dedent(checks)
            (self.folder / "test_hw.py").write_text(source)
        if limits:
            lines = [f"{name} = {value}" for name, value in limits.items()]
            (self.folder / "autograder.toml").write_text("\n".join(["[limits]", *lines]))

    def hand_in(self, student, cells=None, **answers):
        return save(self.submitted / f"{student}.ipynb", filled(cells or self.cells, **answers))

    def grade(self, *options, **how):
        return grade("hw", self.submitted, self.root / "out", *options, cwd=self.root, **how)

    def run(self, *arguments, **how):
        return autograder(*arguments, cwd=self.root, **how)
