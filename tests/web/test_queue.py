"""What has been acknowledged is graded once, whichever server lives to do it."""

from tests.notebooks import answer, graded
from tests.running import Course
from tests.serving import Service, notebook, rows_of

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1")]
STUDENTS = [f"s{number}" for number in range(8)]


def test_a_second_server_finishes_the_work_of_one_that_was_killed(tmp_path, database):
    course = Course(tmp_path, CELLS)
    (tmp_path / "r.csv").write_text("\n".join(["id", *STUDENTS]))
    course.run("roster", "r.csv")
    course.run("rules", "hw", "--publish")
    with Service(tmp_path, "--jobs", 1) as first:
        people = first.everyone()
        with Service(tmp_path, "--jobs", 1) as second:
            work = notebook(CELLS, x="import time; time.sleep(0.3); x = 1")
            replies = {student: people[student].submit(work) for student in STUDENTS}
            people["s0"].outcome(replies["s0"])
            first.process.kill()
            for student, reply in replies.items():
                people[student].url = second.url
                assert people[student].outcome(reply)["score"] == 1
                assert people[student].submit(work).json()["receipt"] == reply.json()["receipt"]
    rows = rows_of(course.run("export", "hw"))
    assert [(row["score"], row["attempts"]) for row in rows] == [("1", "1")] * len(STUDENTS)
