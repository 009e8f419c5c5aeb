"""A term from the command line: grading, marking on sheets, decisions, and what survives them."""

import os
import zipfile

import pytest

from tests.notebooks import answer, filled, graded, save, written
from tests.running import Course, autograder
from tests.serving import rows_of

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1", 6), written("why", "=So.", 4)]


@pytest.fixture
def course(tmp_path, database):
    return Course(tmp_path / "course", CELLS)


def grades(course):
    rows = rows_of(course.run("export", "hw"))
    return {row["student"]: (row["score"], row["status"]) for row in rows}


def hand_in_at(course, student, time, **answers):
    folder = save(course.submitted / student / "hw.ipynb", filled(CELLS, **answers)).parent
    (folder / "timestamp.txt").write_text(time)


def test_decisions_survive_a_regrade_and_a_backup(course, tmp_path, monkeypatch):
    course.hand_in("ann")
    course.hand_in("bo", x="x = 2")
    course.hand_in("cy").write_text("{")
    course.hand_in("di")
    (course.root / "class.csv").write_text("id,name\nANN,Ann Ås\neve,Eve\nfay,Fay")
    course.run("roster", "class.csv")
    assert course.grade(record=True)["eve"]["status"] == "missing"

    course.run("sheets", "hw", "--out", "marking", "--markers", 2)
    sheets = sorted(course.root.glob("marking/*"))
    rows = [rows_of(sheet.read_text()) for sheet in sheets]
    assert sorted(row["student"] for share in rows for row in share) == ["ANN", "bo", "di"]
    assert {row["answer"] for share in rows for row in share} == {"'=So."}
    for sheet, share in zip(sheets, rows, strict=True):
        lines = [f"{row['key']};2,5;Très bien" for row in share]
        sheet.write_text("\n".join(["Marks", "Key;Score;Comment", *lines]), "cp1252")
    assert "0 answers left" in course.run("marks", "hw", *sheets)

    assert "5.5 of 10" in course.run("override", "hw", "bo", "one", 3, "--why", "half right")
    for student in ("di", "fay"):
        course.run("excuse", "hw", student, "--why", "ill")
    mended = save(tmp_path / "mended.ipynb", CELLS)
    assert "6 of 10" in course.run("replace", "hw", "cy", mended, "--why", "cut short")

    save(course.notebook, [CELLS[0], graded("one", "assert x == 1", 5), CELLS[2]])
    course.hand_in("ann", x="x = 1  # tidied")
    again = course.grade(record=True)
    assert [again[student]["score"] for student in ("ann", "bo", "cy")] == [7.5, 5.5, 5]
    assert "Très bien" in again.feedback("ann")
    assert again["fay"]["message"] == "Excused. Nothing was handed in."
    expected = {
        "ANN": ("7.5", "graded"),
        "bo": ("5.5", "graded"),
        "cy": ("5", "graded"),
        "di": ("", "excused"),
        "eve": ("", "missing"),
        "fay": ("", "excused"),
    }
    assert grades(course) == expected
    pages = {page: page.stat().st_ino for page in again.out.glob("feedback/*")}
    assert course.grade(record=True).results == again.results
    assert {page: page.stat().st_ino for page in pages} == pages
    trial = course.grade()
    assert (trial["ann"]["score"], "Très bien" in trial.feedback("ann")) == (5, False)
    log = course.run("log", "hw")
    assert "Set one from 0 to 3.  half right" in log
    assert "from 6 to 5" in log

    course.run("backup", tmp_path / "backup.zip")
    zipfile.ZipFile(tmp_path / "backup.zip").extractall(tmp_path / "restored")
    course.hand_in("ann", why="Otherwise.")
    assert course.grade(record=True)["ann"]["pending"] == 4
    monkeypatch.delenv("AUTOGRADER_DATABASE", raising=False)
    course.root = tmp_path / "restored"
    assert grades(course) == expected
    assert course.run("log", "hw") == log


def test_a_moved_deadline_is_right_at_once(course):
    course.run("rules", "hw", "--zone", "america/new_york", "--due", "2026-03-01", "--penalty", 25)
    hand_in_at(course, "evening", "2026-03-02 04:30:00.000000 UTC")
    hand_in_at(course, "late", "2026-03-02 05:00:30.000000 UTC")
    hand_in_at(course, "later", "2026-03-03 06:00:30 +0100")
    course.hand_in("untimed")
    assert course.grade(record=True)["late"]["score"] == 4.5
    assert [score for score, _ in grades(course).values()] == ["6", "4.5", "3", "6"]
    said = course.run("extend", "hw", "later", "--until", "March 2, 2026 1pm", "--why", "ill")
    assert said == "later: 4.5 of 10, graded, due 2026-03-02 13:00 EST\n"
    course.run("rules", "hw", "--due", "2026-03-04T00:00+01:00")
    assert {score for score, _ in grades(course).values()} == {"6"}


def test_the_best_or_the_last_attempt_counts(course):
    for day, x in ((1, 1), (2, 2)):
        hand_in_at(course, "ann", f"2026-03-0{day} 12:00:00 UTC", x=f"x = {x}")
        course.grade(record=True)
    assert grades(course) == {"ann": ("0", "graded")}
    course.run("rules", "hw", "--counting", "best")
    assert grades(course) == {"ann": ("6", "graded")}


def test_a_sheet_with_a_fault_or_an_old_mark_changes_nothing(course):
    for student in ("ann", "bo"):
        course.hand_in(student, why=student)
    course.grade(record=True)
    course.run("sheets", "hw", "--out", "marking", "--anonymous")
    sheet = course.root / "marking" / "hw-1.csv"
    keys = {row["answer"]: row["key"] for row in rows_of(sheet.read_text())}
    course.run("override", "hw", "bo", "why", 1, "--why", "seen")
    sheet.write_text(f"key,score\n{keys['ann']},2\n{keys['ann']},5\n{keys['bo']},3\nk1,1\nx,1/2")
    said = course.run("marks", "hw", sheet, status=2)
    for words in ("Row 3: why takes 0 to 4", "Row 4:", "in the meantime", "Row 5: 'k1' is no key"):
        assert words in said
    assert grades(course) == {"ann": ("6", "graded"), "bo": ("7", "graded")}
    assert "may hold someone's marks" in course.run("sheets", "hw", "--out", "marking", status=2)


def test_a_course_that_has_none_gets_no_gradebook_by_accident(tmp_path):
    course = Course(tmp_path, CELLS)
    assert "has no gradebook yet" in autograder("export", cwd=tmp_path, status=2)
    assert not (course.root / "gradebook").exists()


def test_a_gradebook_moves_to_postgresql_whole(course, database, monkeypatch):
    if database == "sqlite":
        pytest.skip("this needs both")
    url = os.environ["AUTOGRADER_DATABASE"]
    monkeypatch.delenv("AUTOGRADER_DATABASE")
    course.hand_in("ann")
    course.grade(record=True)
    course.run("override", "hw", "ann", "why", 3, "--why", "marked")
    before = course.run("export"), course.run("log")
    course.run("move", url)
    assert "has moved to PostgreSQL" in course.run("export", status=2)
    monkeypatch.setenv("AUTOGRADER_DATABASE", url)
    assert (course.run("export"), course.run("log")) == before
    course.hand_in("bo")
    assert [result["score"] for result in course.grade(record=True).results.values()] == [9, 6]
