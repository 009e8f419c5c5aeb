"""Whose work is where, and what happens to files that cannot be graded."""

import csv
import json
import os

import pytest

from tests.notebooks import answer, filled, graded, locked, markdown, save
from tests.running import Course, grade

CELLS = [markdown("# Sums"), answer("x", "x = 1"), graded("one", "assert x == 1")]
BLANK = filled(CELLS, x="# YOUR CODE HERE\nraise NotImplementedError()")
WHOLE = json.dumps({"cells": CELLS})
UNREADABLE = {
    "empty": (b"", "is empty"),
    "script": (b"x = 1\n", "Python script"),
    "conflict": (b'{\n<<<<<<< HEAD\n"cells": []', "merge conflict"),
    "cut-short": (WHOLE[:50].encode(), "cut short"),
    "web-page": (b"<!DOCTYPE html>", "web page"),
    "pdf": (b"%PDF-1.7\n\xff\xfe\xfd", "PDF"),
    "other-json": (b"[1, 2]", "not a notebook"),
    "deep": (b"[" * 200_000, "nested too deeply"),
    "many-cells": (json.dumps({"cells": CELLS * 700}).encode(), "more than 2000 cells"),
    "other-notebook": (json.dumps({"cells": [markdown("Hi")]}).encode(), "not a notebook of hw"),
}
SAVED_AS = {
    "bom": WHOLE.encode("utf-8-sig"),
    "utf-16": WHOLE.encode("utf-16"),
    "crlf": json.dumps({"cells": filled(CELLS, x="x = \\\r\n1")}).encode(),
    "own-kernel": json.dumps(
        {"cells": CELLS, "metadata": {"kernelspec": {"name": "conda-env-mine-py"}}}
    ).encode(),
    "japanese": json.dumps(
        {"cells": filled(CELLS, x="x = len('山')")}, ensure_ascii=False
    ).encode(),
    "odd-extras": json.dumps({"cells": [*CELLS, markdown("\ud83d")], "x": float("nan")}).encode(),
}
NAMES = ["Zoë O'Neil", "007", "back\\slash", "山田 太郎", "a#b?c%d", "first.last"]


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    save(course.root / "assignments" / "other" / "hw.ipynb", CELLS)
    folder = course.submitted
    for name in [*NAMES, "=1+1"]:
        course.hand_in(name)
    for name, content in ({name: case[0] for name, case in UNREADABLE.items()} | SAVED_AS).items():
        (folder / f"{name}.ipynb").write_bytes(content)
    for path in [
        "capitals.IPYNB",
        "in-a-folder/hw.ipynb",
        "nbgrader/hw/hw.ipynb",
        "nested/Downloads/hw (1).ipynb",
        "beside-a-blank/hw-final.ipynb",
        "two-versions/hw.ipynb",
        "with-litter/hw.ipynb",
        "only-other-work/other/hw.ipynb",
        os.fsdecode(b"caf\xe9.ipynb"),
    ]:
        save(folder / path, CELLS)
    wrong = filled(CELLS, x="x = 2")
    save(folder / "nbgrader/other/hw.ipynb", wrong)
    save(folder / "beside-a-blank/hw.ipynb", BLANK)
    save(folder / "two-versions/hw-Copy1.ipynb", wrong)
    save(folder / "with-litter/.ipynb_checkpoints/hw-checkpoint.ipynb", wrong)
    save(folder / "with-litter/Untitled.ipynb", [markdown("notes")])
    save(folder / "__MACOSX/._hw.ipynb", [])
    save(folder / "damaged-beside-a-blank/hw.ipynb", BLANK)
    (folder / "damaged-beside-a-blank/final.ipynb").write_text(WHOLE[:50])
    (folder / "no-notebook").mkdir()
    (folder / "no-notebook/hw.pdf").touch()
    (folder / "link.ipynb").symlink_to(course.notebook)
    (folder / "linked-folder").symlink_to(course.folder)
    (folder / "essay.docx").touch()
    return course.grade(env={"LC_ALL": "C"})


@pytest.mark.parametrize(
    "student",
    [
        *NAMES,
        *SAVED_AS,
        *("capitals", "in-a-folder", "nbgrader", "nested", "beside-a-blank", "with-litter"),
        "caf\\xe9",
    ],
)
def test_the_work_is_found(graded_class, student):
    assert (graded_class[student]["score"], graded_class[student]["status"]) == (1, "graded")
    assert "1 of 1" in graded_class.feedback(student)


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_gets_its_cause_and_no_score(graded_class, student):
    result = graded_class[student]
    assert (result["score"], result["max_score"], result["status"]) == (None, 1, "unreadable")
    assert UNREADABLE[student][1] in result["message"]
    assert UNREADABLE[student][1] in graded_class.feedback(student)


@pytest.mark.parametrize(
    ("student", "status", "said"),
    [
        ("two-versions", "review", "hw.ipynb was graded, but hw-Copy1.ipynb has other answers"),
        ("damaged-beside-a-blank", "review", "final.ipynb is cut short"),
        ("only-other-work", "missing", "Nothing was handed in"),
        ("no-notebook", "unreadable", "No notebook is among: hw.pdf"),
        ("link", "unreadable", "is a link"),
        ("linked-folder", "unreadable", "is a link"),
    ],
)
def test_a_doubt_is_reported_and_not_guessed_at(graded_class, student, status, said):
    assert graded_class[student]["status"] == status
    assert said in graded_class[student]["message"]


def test_a_file_that_is_nobodys_is_listed(graded_class):
    assert "essay.docx" in graded_class.printed
    assert "essay.docx" in (graded_class.out / "index.html").read_text()
    assert "__MACOSX" not in graded_class.results


def test_the_csv_keeps_names_as_they_are_and_formulas_as_text(graded_class):
    with (graded_class.out / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert len(rows) == len(graded_class.results)
    assert all(rows[name]["score"] == rows[name]["max_score"] == "1" for name in [*NAMES, "'=1+1"])
    assert (rows["empty"]["score"], rows["empty"]["status"]) == ("", "unreadable")


def test_one_notebook_and_an_assignment_path_need_no_course(tmp_path):
    assignment = save(tmp_path / "week 1 [a+b]" / "hw.ipynb", CELLS).parent
    notebook = save(tmp_path / "ann.ipynb", CELLS)
    assert grade(assignment, notebook, tmp_path / "out", cwd=tmp_path)["ann"]["score"] == 1


def test_several_notebooks_with_data_files_and_helpers(tmp_path):
    reading = [
        locked("load", "import tools\nnumber = tools.read('data/n.txt')"),
        answer("y", "y = number"),
        graded("five", "assert y == 5", points=2),
    ]
    course = Course(tmp_path, CELLS)
    save(course.folder / "part2.ipynb", reading)
    (course.folder / "data").mkdir()
    (course.folder / "data/n.txt").write_text("5")
    (course.folder / "tools.py").write_text("def read(name): return int(open(name).read())")
    for student in ("ann", "bob", "cy"):
        save(course.submitted / student / "hw.ipynb", CELLS)
    save(course.submitted / "ann/second.ipynb", filled(reading, y="from mine import y"))
    (course.submitted / "ann/mine.py").write_text("y = 5")
    save(course.submitted / "bob/part2.ipynb", reading)
    (course.submitted / "bob/data").write_text("a file in the folder's place")
    (course.submitted / "bob/tools.py").write_text("def read(name): return 0")
    results = course.grade()
    assert [(r["score"], r["status"]) for r in results.results.values()] == [
        (3, "graded"),
        (3, "graded"),
        (1, "review"),
    ]
    assert "No readable part2.ipynb" in results["cy"]["message"]
