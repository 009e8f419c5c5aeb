"""Follows each page in a made-up course, and looks at where that leads."""

import csv
import json
import zipfile

from tests.manual.pages import PAGES, blocks_of
from tests.manual.reader import follow
from tests.nbgrader_oracle import nbgrader_scores
from tests.notebooks import answer, cells_of, filled, graded, save, written
from tests.running import ROOT, autograder, grade
from tests.serving import Service, rows_of

# The two cells that the manual gives as the least that works.
MEAN, TEST = (block.content for block in blocks_of(ROOT / "docs/assignments.md")[:2])
CELLS = [answer("mean", MEAN), graded("test_mean", TEST, 3), written("why", "It is so.", 2)]
RIGHT = filled(CELLS, mean="mean = lambda values: sum(values) / len(values)", why="Because.")
EXACTLY = "mean([0.1, 0.2, 0.3]) == sum([0.1, 0.2, 0.3]) / 3"


def add_hw1(course, cells=CELLS):
    save(course / "assignments/hw1/hw1.ipynb", cells)


def test_no_page_with_commands_is_forgotten():
    to_run = {page.stem for page in PAGES if any(block.is_to_run for block in blocks_of(page))}
    followed = {"README", "tutorial", "instructors", "students", "lms", "nbgrader", "deployment"}
    # Examples without a setting, Docker, and runs of many minutes.
    only_parsed = {"commands", "security", "benchmarks"}
    assert to_run - only_parsed == followed


def test_the_readme_leads_to_a_link_to_sign_in(tmp_path):
    assert "/welcome/" in follow("README.md", tmp_path)


def test_the_tutorial_leads_to_an_assignment_that_names_a_mistake(tmp_path):
    assert "Keeps all points" not in follow("docs/tutorial.md", tmp_path)

    wrong = "def median(values):\n    values.sort()\n    return values[len(values) // 2]"
    cells = filled(cells_of(tmp_path / "release/median/median.ipynb"), median=wrong)
    result = grade("median", save(tmp_path / "ann.ipynb", cells), tmp_path / "out", cwd=tmp_path)
    assert result["ann"]["score"] == 1
    assert result.checks("ann")["test_any_list"]["mistake"] == "one-middle-only"


def test_an_instructors_term_ends_in_the_right_grades(tmp_path):
    def write_with_a_strict_test(course):
        strict = TEST.replace("abs(mean([0.1, 0.2, 0.3]) - 0.2) < 1e-9", EXACTLY)
        add_hw1(course, filled(CELLS, test_mean=strict))

    def collect(course):
        save(course / "submitted/ann.ipynb", RIGHT)
        save(course / "submitted/bo.ipynb", filled(RIGHT, mean="from statistics import mean"))
        (course / "submitted/cy.ipynb").touch()
        (course / "release/hw1/hw1.ipynb").rename(course / "submitted/di.ipynb")
        save(course / "mended.ipynb", RIGHT)

    def mark(course):
        for sheet in course.glob("marking/*.csv"):
            rows = rows_of(sheet.read_text())
            with sheet.open("w", newline="") as file:
                csv.writer(file).writerows(
                    [rows[0], *((row | {"score": 1}).values() for row in rows)]
                )

    after = {
        "cd my-course": write_with_a_strict_test,
        "autograder release": collect,
        "autograder grade": add_hw1,
        "autograder sheets": mark,
    }
    follow("docs/instructors.md", tmp_path, after=after)
    rows = rows_of((tmp_path / "my-course/grades.csv").read_text())
    assert {row["student"]: (row["score"], row["status"]) for row in rows} == {
        "ann": ("3.5", "graded"),
        "bo": ("4", "graded"),
        "cy": ("3", "graded"),
        "di": ("", "excused"),
    }


def test_a_student_checks_and_hands_in(tmp_path):
    add_hw1(course := tmp_path / "course")
    (course / "class.csv").write_text("id\nann\n")
    autograder("roster", "class.csv", cwd=course)
    autograder("rules", "hw1", "--publish", cwd=course)
    work = save(tmp_path / "home/hw1.ipynb", RIGHT)
    with Service(course) as service:
        env = {"AUTOGRADER_TOKEN": service.everyone()["ann"].token}
        said = follow("docs/students.md", work.parent, server=service.url, env=env)
        assert "3 of 5 so far" in said
        renamed = work.rename(work.with_stem("mine"))
        said = autograder("submit", renamed, "--server", service.url, env=env, status=2)
        assert "No assignment 'mine' is open" in said


def test_a_download_from_an_lms_becomes_an_upload(tmp_path):
    add_hw1(tmp_path, CELLS[:2])
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as download:
        download.writestr("liann_11_901_hw1.ipynb", json.dumps({"cells": RIGHT[:2]}))
    (tmp_path / "gradebook.csv").write_text('Student,ID,Section,hw1 (7)\n"Li, Ann",11,A,\n')
    assert "autograder points to 3" in follow("docs/lms.md", tmp_path)
    assert (tmp_path / "upload.csv").read_text().endswith('"Li, Ann",11,A,3\n')


def test_an_nbgrader_course_gets_its_scores_written_back(tmp_path):
    save(tmp_path / "source/ps1/ps1.ipynb", CELLS)
    save(tmp_path / "submitted/ann/ps1/ps1.ipynb", RIGHT)
    follow("docs/nbgrader.md", tmp_path)
    assert nbgrader_scores(tmp_path, "ps1")["ann", "ps1", "test_mean"] == 3


def test_a_deployed_course_is_restored_from_its_backup(tmp_path):
    add_hw1(course := tmp_path / "course")
    grade("hw1", save(tmp_path / "ann.ipynb", RIGHT), tmp_path / "out", cwd=course, record=True)
    assert "\nann,,,hw1,3,5,graded" in follow("docs/deployment.md", course)
