"""Follows docs/tutorial.md from an empty folder: saves its files, runs its commands."""

import re
import shlex
import sys

from tests.notebooks import cells_of, filled, save
from tests.running import PROGRAM, ROOT, autograder, grade

STEP = re.compile(r"(.*?)```(\w+)\n(.*?)```", re.DOTALL)


def test_the_tutorial_leads_to_an_assignment_that_names_a_mistake(tmp_path):
    printed = ""
    for text, language, block in STEP.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "python":
            path = tmp_path / re.findall(r"ave this as `(.+?)`", text)[-1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block)
        elif language == "sh":
            printed = ""
            for name, *arguments in map(shlex.split, block.splitlines()):
                program = {"python": sys.executable, "autograder": PROGRAM}[name]
                printed += autograder(*arguments, cwd=tmp_path, program=program)
        else:
            assert [line for line in block.splitlines() if line not in printed] == []
    assert "Keeps all points" not in printed

    wrong = "def median(values):\n    values.sort()\n    return values[len(values) // 2]"
    cells = filled(cells_of(tmp_path / "release/median/median.ipynb"), median=wrong)
    result = grade("median", save(tmp_path / "ann.ipynb", cells), tmp_path / "out", cwd=tmp_path)
    assert result["ann"]["score"] == 1
    assert result.checks("ann")["test_any_list"]["mistake"] == "one-middle-only"
