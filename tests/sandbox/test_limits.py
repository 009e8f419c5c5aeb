"""Runaway code costs one answer. Each runaway here also ends by itself if a limit fails."""

import pytest

from tests.notebooks import answer, code, graded
from tests.running import Course

CELLS = [
    answer("before", "import os, signal, subprocess, sys, time\nfirst = 1"),
    graded("test_before", "assert first == 1"),
    answer("middle", "def second():\n    return 2"),
    graded("test_middle", "assert second() == 2"),
    answer("after", "def third():\n    return first + 2"),
    graded("test_after", "assert third() == 3"),
]
CHECKS = """
@pytest.mark.check("middle", points=1)
def test_second(student):
    with pytest.raises(Exception):  # a check that expects an error is not satisfied by a crash
        student.second(1, 2)
    assert student.second() == 2

@pytest.mark.check("after", points=1)
def test_third(student):
    assert student.third() == 3
"""
LIMITS = {"cell_seconds": 0.5, "memory_mb": 200, "processes": 5, "disk_mb": 5, "output_mb": 1}
FOR_LONG = "end = time.time() + 20\nwhile time.time() < end:"
TIME = ("timeout", "ran for more than 0.5 s")
RUNAWAYS = {
    "loop": (f"{FOR_LONG} pass", *TIME),
    "printing": (f"{FOR_LONG} print('x' * 100)", *TIME),
    "asleep": ("time.sleep(20)", *TIME),
    "in-c": ("sum(range(2 * 10**9))", *TIME),
    "deaf": (f"signal.signal(signal.SIGINT, signal.SIG_IGN)\n{FOR_LONG} pass", *TIME),
    "swallowing": ("try: time.sleep(20)\nexcept BaseException: pass", *TIME),
    "in-a-child": ("subprocess.run([sys.executable, '-c', 'sum(range(2 * 10**9))'])", *TIME),
    "exit": ("os._exit(0)", "crashed", "ended Python"),
    "exit-with-child": (
        "subprocess.Popen(['sleep', '20']); os._exit(0)",
        "crashed",
        "ended Python",
    ),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crashed", "Segmentation fault"),
    "memory": (
        "global kept; kept = []\nfor _ in range(60): kept.append(b'x' * 10**7)",
        "crashed",
        "more than 200 MB of memory",
    ),
    "memory-in-children": (
        "for _ in range(3):\n  if not os.fork(): x = b'x' * 10**8; time.sleep(9); os._exit(0)\n"
        "time.sleep(9)",
        "crashed",
        "more than 200 MB of memory",
    ),
    "processes": (
        "for _ in range(10): subprocess.Popen(['sleep', '9'])\ntime.sleep(9)",
        "crashed",
        "more than 5 processes",
    ),
    "disk": (
        "for n in range(4): open(str(n), 'w').write('x' * 3 * 10**6)\ntime.sleep(9)",
        "crashed",
        "more than 5 MB of files",
    ),
    "garbage-on-the-wire": (
        "for n in range(3, 30):\n  try: os.write(n, bytes([0, 0, 0, 1, 193]))\n"
        "  except OSError: pass",
        "crashed",
        "",
    ),
    "system-exit": ("sys.exit(0)", "failed", ""),
    "recursion": ("second()", "failed", ""),
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS, checks=CHECKS, limits=LIMITS)
    for student, (body, *_) in RUNAWAYS.items():
        indented = body.replace("\n", "\n    ")
        course.hand_in(student, middle=f"def second():\n    {indented}\n    return 2")
    course.hand_in("crash-in-the-cell", middle="os._exit(3)")
    course.hand_in("loop-below", middle=f"def second():\n    return 2\n{FOR_LONG} pass")
    course.hand_in("noisy", [*CELLS, *[code("print('x\\0' * 10**6)")] * 100])
    return course.grade("--jobs", 4)


@pytest.mark.parametrize("student", RUNAWAYS)
def test_a_runaway_answer_costs_only_its_own_checks(graded_class, student):
    _, status, said = RUNAWAYS[student]
    assert graded_class.failed(student) == {"test_middle", "test_second"}
    for name in ("test_middle", "test_second"):
        check = graded_class.checks(student)[name]
        assert (check["status"], check["score"]) == (status, 0)
        assert said in check["message"]
    assert (graded_class[student]["score"], graded_class[student]["status"]) == (3, "graded")


def test_a_cell_that_ends_python_is_shown_as_the_cause(graded_class):
    assert graded_class.failed("crash-in-the-cell") == {"test_middle", "test_second"}
    assert "The code ended Python." in graded_class.feedback("crash-in-the-cell")


def test_a_right_function_above_an_endless_loop_keeps_its_marks(graded_class):
    assert graded_class["loop-below"]["score"] == 5


def test_output_is_cut_with_a_notice_and_costs_nothing(graded_class):
    page = graded_class.feedback("noisy")
    assert graded_class["noisy"]["score"] == 5
    assert "More output was left out" in page
    assert len(page) < 1.1 * 2**20
    assert "\0" not in page


def test_a_submission_that_uses_up_its_total_time_goes_to_a_person(tmp_path):
    course = Course(tmp_path, CELLS, checks=CHECKS, limits={"total_seconds": 0.5})
    course.hand_in("slow", middle="time.sleep(20)")
    result = course.grade()["slow"]
    assert (result["score"], result["status"]) == (1, "review")
    assert [check["status"] for check in result["checks"]] == ["passed"] + ["not_run"] * 4
