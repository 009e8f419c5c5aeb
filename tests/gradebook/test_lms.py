"""For each system: from its download to the filled-in gradebook file and the feedback zip."""

import csv
import io
import zipfile

import pytest

from tests.notebooks import answer, graded, written
from tests.running import Course, grade
from tests.serving import notebook

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1\n", 3), graded("any", "assert x", 1)]
RIGHT, PARTLY = notebook(CELLS), notebook(CELLS, x="x = 2")
WITH_HELPER = notebook(CELLS, x="from helper import x")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


# The download; the gradebook file, with {} where the grades of 4, 1 and none go; a feedback page.
SYSTEMS = {
    "Canvas": (
        {
            "åsann_LATE_11_901_hw-1.ipynb": WITH_HELPER,
            "åsann_LATE_11_902_helper-1.py": "x = 1",
            "åsann_12_903_my_work.zip": zipped({"work/hw.ipynb": PARTLY}),
            "libo_13_904_hw.ipynb": "",
        },
        """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),HW (5),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,1.50,10.00,(read only)
"Ås, Ann",11,007,ann,A,1.00,{},=1
"Ås, Ann",12,008,ann2,A,,{},
"Li, Bo",13,009,bo,A,,3.00,
"No, Body",14,010,nobody,A,,,
""",
        "åsann_LATE_11_901_feedback.html",
    ),
    "Moodle": (
        {
            "Ann Ås_11_assignsubmission_file/hw.ipynb": RIGHT,
            "Ann Ås_12_assignsubmission_file_hw.ipynb": PARTLY,
            "Bo Li_13_assignsubmission_file_/hw.ipynb": "",
        },
        """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Ann Ås,Submitted,{},10.00,-
Participant 12,Ann Ås,Submitted,{},10.00,-
Participant 13,Bo Li,Submitted,3.00,10.00,-
Participant 14,Body No,No submission,,10.00,-
""",
        "Ann Ås_11_assignsubmission_file_feedback.html",
    ),
    "Blackboard": (
        {
            "Home_work_a_as_attempt_2027-01-01-09-00-00_hw.ipynb": PARTLY,
            "Home_work_a_as_attempt_2027-01-02-09-00-00_hw.ipynb": RIGHT,
            "Home_work_a_as_attempt_2027-01-02-09-00-00.txt": "Name: Ann Ås (a_as)\n",
            "Home_work_a_as2_attempt_2027-01-01-09-00-00_hw.ipynb": PARTLY,
            "Home_work_bo_attempt_2027-01-01-09-00-00_hw.ipynb": "",
        },
        """Last Name,First Name,Username,Student ID,hw [Total Pts: 10 Score] |555,Quiz [Total Pts: 2 Score] |6
Ås,Ann,a_as,007,{},1.00
Ås,Ann,a_as2,008,{},
Li,Bo,bo,009,3.00,
No,Body,nobody,010,,
""",  # noqa: E501
        "a_as.html",
    ),
    "Brightspace": (
        {
            "11-99 - Ann Ås - Sep 24, 2026 926 PM/hw.ipynb": RIGHT,
            "11-99 - Ann Ås - Sep 24, 2026 1102 AM/hw.ipynb": PARTLY,
            "12-99 - Al Ås-Lee - Sep 24, 2026 926 PM - hw.ipynb": PARTLY,
            "13-99 - Bo Li - Sep 24, 2026 926 PM/hw.ipynb": "",
        },
        """OrgDefinedId,Last Name,First Name,hw Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#007,Ås,Ann,{},#
#008,Ås-Lee,Al,{},#
#009,Li,Bo,3.00,#
#010,No,Body,,#
""",  # noqa: E501
        "11-99 - Ann Ås - Sep 24, 2026 926 PM/feedback.html",
    ),
}


def in_the_european_way(text):
    rows = [[cell.replace(".", ",") for cell in row] for row in csv.reader(io.StringIO(text))]
    written = io.StringIO()
    csv.writer(written, delimiter=";").writerows(
        [["Grades"], [], [*map(str.upper, rows[0])], *rows[1:]]
    )
    return written.getvalue().encode("utf-8-sig")


VARIANTS = [str.encode, in_the_european_way, lambda text: text.encode("utf-16")]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_download_becomes_an_upload(tmp_path, system):
    files, table, page = SYSTEMS[system]
    course = Course(tmp_path, CELLS)
    (tmp_path / "download.zip").write_bytes(zipped(files | {"notes.docx": ""}))
    results = grade("hw", "download.zip", tmp_path / "out", cwd=tmp_path, record=True)
    assert sorted(str(result["score"]) for result in results.results.values()) == [
        "1.0",
        "4.0",
        "None",
    ]
    assert "notes.docx" in results.printed
    for variant in VARIANTS:
        (tmp_path / "lms.csv").write_bytes(variant(table.format("", "")))
        said = course.run(
            "export", "hw", "--into", "lms.csv", "--out", "up.csv", "--feedback", "f.zip"
        )
        assert (tmp_path / "up.csv").read_bytes() == variant(table.format("10", "2.5"))
        for words in ("has an unreadable file", "matches no work", "scaled", f"for {system}"):
            assert words in said
    assert "4 of 4" in zipfile.ZipFile(tmp_path / "f.zip").read(page).decode()


def test_gradescopes_export_gives_each_member_of_a_group_the_score(tmp_path):
    members = "\n".join(f"  - :name: {name}\n    :sid: 00{n}" for n, name in enumerate("AB"))
    listed = f"submission_5:\n  :submitters:\n{members}\n  :created_at: 2027-01-01 09:00:00 -08:00"
    files = {"export/submission_5/hw.ipynb": RIGHT, "export/submission_metadata.yml": listed}
    Course(tmp_path, CELLS)
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    results = grade("hw", "export", tmp_path / "out", cwd=tmp_path).results
    assert {
        name: (it["score"], it["submitted_at"]) for name, it in results.items()
    } == dict.fromkeys(["000", "001"], (4, "2027-01-01T17:00:00Z"))


def test_work_that_awaits_a_person_gets_no_grade_and_a_penalty_is_taken_once(tmp_path):
    cells = [*CELLS, written("why", "So.", 6)]
    course = Course(tmp_path, cells)
    files = {f"hw_{user}_attempt_2027-01-02-00-30-00_hw.ipynb": notebook(cells) for user in "ab"}
    (tmp_path / "download.zip").write_bytes(zipped(files))
    course.run("rules", "hw", "--zone", "Asia/Tokyo", "--due", "2027-01-01", "--penalty", 10)
    grade("hw", "download.zip", tmp_path / "out", cwd=tmp_path, record=True)
    course.run("override", "hw", "a", "why", 6, "--why", "marked")
    (tmp_path / "lms.csv").write_text(
        "Last Name,Username,Sums [Total Pts: 10 Score] |5\n,a,\n,b,\n"
    )
    assert "Name the column" in course.run("export", "hw", "--into", "lms.csv", status=2)
    export = ("export", "hw", "--into", "lms.csv", "--column", "sums")
    assert ",a,9\n,b,\nRow 3 (b) awaits marking" in course.run(*export)
    assert ",a,10\n" in course.run(*export, "--no-penalty")


def flagged_as_encrypted(content):
    place = content.index(b"PK\1\2") + 8
    return content[:place] + b"\1" + content[place + 1 :]


def claiming_terabytes():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("ann.ipynb", RIGHT)
        archive.filelist[0].file_size = 2**40
    return packed.getvalue()


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("points outside", zipped({"../ann.ipynb": RIGHT})),
        ("more than 20 deep", zipped({"a/" * 30 + "ann.ipynb": RIGHT})),
        ("is encrypted", flagged_as_encrypted(zipped({"ann.ipynb": RIGHT}))),
        ("holds more than", claiming_terabytes()),
        ("is damaged", zipped({"ann.ipynb": RIGHT})[:-30]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, cause, content):
    course = Course(tmp_path, CELLS)
    (tmp_path / "download.zip").write_bytes(content)
    assert cause in course.run("grade", "hw", "download.zip", "--out", "out", status=2)


@pytest.mark.parametrize(
    "called",
    [
        lambda first, last, number: f"{last}{first}_{number}_90_hw.ipynb".lower().replace("-", ""),
        lambda first, last, number: f"{first} {last}_{number}_assignsubmission_file/hw.ipynb",
        lambda first, last, number: f"{number}-99 - {first} {last} - Sep 24, 2026 926 PM/hw.ipynb",
    ],
    ids=["Canvas", "Moodle", "Brightspace"],
)
def test_a_download_finds_the_roster_by_name_unless_there_are_namesakes(tmp_path, called):
    course = Course(tmp_path, CELLS)
    (tmp_path / "roster.csv").write_text(
        'id,name\nann,Ann Ås-Lee\nbo,"Li, Bo"\ncy,Cy Ko\ncy2,Cy Ko\ndi,Di Wu\n'
    )
    course.run("roster", "roster.csv")
    names = [("Ann", "Ås-Lee"), ("Bo", "Li"), ("Cy", "Ko"), ("Di", "Wu"), ("Di", "Wu")]
    files = {called(*name, number): RIGHT for number, name in enumerate(names, 11)}
    (tmp_path / "download.zip").write_bytes(zipped(files))
    course.run("grade", "hw", "download.zip", "--out", "out")
    rows = list(csv.reader(io.StringIO(course.run("export", "hw"))))
    score = rows[0].index("score")
    scores = {row[0]: row[score] for row in rows[1:]}
    assert [scores.pop(it) for it in ("ann", "bo", "cy", "cy2", "di")] == ["4", "4", "", "", ""]
    assert list(scores.values()) == ["4"] * 3
