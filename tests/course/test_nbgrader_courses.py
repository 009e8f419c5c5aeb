"""An nbgrader course is graded as it stands: its settings, its exchange and its gradebook."""

import csv
import json
import shutil
import tomllib
from datetime import datetime
from importlib.resources import files

import pytest
from nbgrader.api import Gradebook

from tests.nbgrader_oracle import nbgrader
from tests.notebooks import answer, cells_of, code, filled, grade_id, graded, locked, save, written
from tests.running import ROOT, autograder, grade

THEIR_FILES = files("nbgrader") / "tests" / "apps" / "files"
CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1", 2), written("why", "So.", 3)]
CONFIG = """
c = get_config()
c.CourseDirectory.root = "/on/another/machine"
c.CourseDirectory.source_directory = "masters"
c.CourseDirectory.ignore.append("*.secret")
c.CourseDirectory.student_id_exclude = "teacher"
c.IncludeHeaderFooter.header = "masters/header.ipynb"
c.ExecutePreprocessor.timeout = 1
c.ClearSolutions.begin_solution_delimeter = "<<<"
c.ClearSolutions.end_solution_delimeter = ">>>"
c.ClearSolutions.code_stub = {"python": "pass  # yours"}
c.ClearHiddenTests.begin_test_delimeter = "HIDE"
c.ClearHiddenTests.end_test_delimeter = "SHOW"
c.Autograde.exclude_overwriting = {"a+b [1]": ["mine.py"]}
c.Autograde.post_convert_hook = "hooks.after"
"""


def test_the_settings_that_change_a_grade_are_honoured(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(CONFIG)
    source = tmp_path / "masters" / "a+b [1]"
    save(source.parent / "header.ipynb", [locked("head", "import time\nk = 3")])
    skipped = code("k = 0") | {"metadata": {"tags": ["skip-execution"]}}
    cells = [skipped, answer("f", "def f():\n    # <<<\n    return k\n    # >>>")]
    cells += [graded("t", "# HIDE\nassert f() == 3\n# SHOW")]
    cells += [graded("module", "import mine\nassert mine.y == 12345")]
    save(source / "hw.ipynb", cells)
    (source / "mine.py").write_text("### BEGIN SOLUTION\ny = 12345\n### END SOLUTION")
    (source / "notes.secret").touch()

    autograder("release", source.name, "--out", "release", cwd=tmp_path)
    release = tmp_path / "release" / source.name
    released = cells_of(release / "hw.ipynb")
    assert ["".join(cell["source"]) for cell in released[2:4]] == [
        "def f():\n    pass  # yours",
        "",
    ]
    assert {path.name: "12345" in path.read_text() for path in release.iterdir()} == {
        "hw.ipynb": True,
        "mine.py": False,
    }
    answers = {"right": "3", "slow": "time.sleep(3) or 3", "teacher": "0", "no-module": "3"}
    for student, value in answers.items():
        path = save(
            tmp_path / "in" / student / "hw.ipynb", filled(released, f=f"f = lambda: {value}")
        )
        if student != "no-module":
            path.with_name("mine.py").write_text(f"y = {12345 if student == 'right' else 0}")
    results = grade(source.name, "in", tmp_path / "out", cwd=tmp_path)
    assert {name: (it["score"], it["status"]) for name, it in results.results.items()} == {
        "right": (2, "graded"),
        "slow": (0, "graded"),
        "no-module": (1, "review"),
    }
    assert results.printed.startswith("nbgrader_config.py sets Autograde.post_convert_hook")


def test_old_metadata_and_autotests_are_graded_as_by_nbgrader(tmp_path):
    (source := tmp_path / "source" / "ps").mkdir(parents=True)
    for name in ("test-v0.ipynb", "autotest-hashed.ipynb"):
        shutil.copy(THEIR_FILES / name, source)
    shutil.copy(THEIR_FILES / "autotests.yml", tmp_path)
    said = autograder("compare", cwd=tmp_path)
    assert said.count("copy are graded alike") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["autotests.yml", "source"]


def test_the_newest_attempt_in_an_exchange_counts(tmp_path):
    save(tmp_path / "source" / "a+b" / "hw.ipynb", CELLS)
    save(tmp_path / "source" / "b" / "hw.ipynb", CELLS)
    for name, x in {
        "ann+a+b+2026-03-01 09:00:00.000000 UTC+aB3-_xyzQRST": 0,
        "ann+a+b+2026-03-01 08:30:00.000000 -0100+aB3-_xyzQRSU": 1,
        "ann+b+2026-03-02 09:00:00.000000 UTC+aB3-_xyzQRSV": 0,
        "bo+cy+a+b+2026-03-01 09:00:00.000000 UTC": 0,
    }.items():
        save(tmp_path / "inbound" / name / "hw.ipynb", filled(CELLS, x=f"x = {x}"))
    results = grade("a+b", "inbound", tmp_path / "out", cwd=tmp_path)
    assert {name: (it["score"], it["submitted_at"]) for name, it in results.results.items()} == {
        "ann": (2, "2026-03-01T09:30:00Z"),
        "bo+cy": (0, "2026-03-01T09:00:00Z"),
    }
    assert "2026-03-01 09:30 UTC" in results.feedback("ann")


@pytest.fixture
def late_course(tmp_path):
    settings = ["LateSubmissionPlugin.penalty_method = 'zero'", "CourseDirectory.course_id = 'c'"]
    settings.append(f"Exchange.root = '{tmp_path}/exchange'")
    (tmp_path / "exchange").mkdir()
    (tmp_path / "nbgrader_config.py").write_text("\n".join(f"c.{line}" for line in settings))
    save(tmp_path / "source" / "ps" / "hw.ipynb", CELLS)
    for student, day in (("ann", 1), ("late", 3)):
        folder = save(
            tmp_path / "submitted" / student / "ps" / "hw.ipynb", [*CELLS, CELLS[1]]
        ).parent
        (folder / "timestamp.txt").write_text(f"2026-03-0{day} 09:00:00.000000 UTC")
        (folder / "submission_secret.txt").write_text(student)
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db", "c") as gradebook:
        gradebook.add_assignment("ps", duedate=datetime(2026, 3, 2))
        yield tmp_path, gradebook


def test_nbgraders_own_commands_go_on_from_our_results(late_course):
    course, gradebook = late_course
    first = grade("ps", "submitted", course / "out", "--nbgrader", cwd=course)
    assert (first["ann"]["score"], first["late"]["score"]) == (2, 0)

    gradebook.find_grade("why", "hw", "ps", "ann").manual_score = 2.5
    gradebook.find_comment("why", "hw", "ps", "ann").manual_comment = "Nearly <there>."
    gradebook.db.commit()
    save(course / "source" / "ps" / "hw.ipynb", filled(CELLS, one="assert x > 0\n1.5"))
    grade("ps", "submitted", course / "out", "--nbgrader", cwd=course)
    nbgrader(course, "export")
    with (course / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert (rows["ann"]["score"], rows["late"]["raw_score"], rows["late"]["score"]) == (
        "4.0",
        "1.5",
        "0.0",
    )
    nbgrader(course, "release_feedback", "ps")
    pages = [path.read_text() for path in course.glob("exchange/c/feedback/*.html")]
    assert sorted("4 of 5" in it and "Nearly &lt;there&gt;" in it for it in pages) == [False, True]
    nbgrader(course, "generate_feedback", "ps", "--force", "--student", "ann")
    assert "2.5 / 3.0" in (course / "feedback/ann/ps/hw.html").read_text()


def test_a_solved_release_passes_nbgrader_validate(released, tmp_path):
    right = tomllib.loads((ROOT / "tests/assignments/answers/01-slope.toml").read_text())["right"]
    document = json.loads(released["01-slope"].read_bytes())
    written = [grade_id(it) for it in document["cells"] if it["source"] == ["YOUR ANSWER HERE"]]
    right |= dict.fromkeys(written, "It swings.")
    (tmp_path / "solved.ipynb").write_text(
        json.dumps(document | {"cells": filled(document["cells"], **right)})
    )
    assert "Success! Your notebook passes" in nbgrader(tmp_path, "validate", "solved.ipynb")
