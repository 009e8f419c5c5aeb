"""A batch survives killed processes, Ctrl-C and a full disk, and grades nothing twice."""

import contextlib
import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from tests.notebooks import answer, graded
from tests.running import PROGRAM, Course

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1")]
SIZE = 16
EXPECTED = {f"s{n:02}": (n % 2, "graded") for n in range(SIZE)}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course", CELLS)
    for n in range(SIZE):
        course.hand_in(f"s{n:02}", x=f"import time; time.sleep(0.15)\nx = {n % 2}")
    return course


@contextlib.contextmanager
def halfway(course):
    """The running command, once a few pages are there. Afterwards none of its processes is left."""
    temporary = course.root.parent / "temporary"
    temporary.mkdir()
    command = psutil.Popen(
        [PROGRAM, "grade", "hw", "submitted", "--out=out", "--jobs=2"],
        env=os.environ | {"TMPDIR": str(temporary)},
        cwd=course.root,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: len(list(course.root.glob("out/feedback/*"))) >= 5)
        yield command
        command.wait(60)
    finally:
        if command.poll() is None:
            command.kill()
    wait_until(lambda: not any(works_in(temporary, it) for it in psutil.process_iter(["cmdline"])))


def works_in(folder, process):
    return str(folder) in " ".join(process.info["cmdline"] or [])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def scores(course):
    results = map(json.loads, (course.root / "out" / "results.jsonl").read_text().splitlines())
    return {result["student"]: (result["score"], result["status"]) for result in results}


@pytest.mark.parametrize("depth", [1, 2, 3, 4], ids=["worker", "warm", "outlet", "fork"])
def test_a_killed_process_costs_no_result(course, depth):
    with halfway(course) as command:

        def kill_below():
            with contextlib.suppress(psutil.NoSuchProcess):
                victims = [command]
                for _ in range(depth):
                    victims = victims[0].children() if victims else []
                for victim in victims:
                    victim.kill()
                return victims

        wait_until(kill_below)
    assert command.returncode == 0
    assert scores(course) == EXPECTED


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_goes_on_where_it_was_stopped(course, how):
    with halfway(course) as command:
        command.send_signal(how)
    pages = list(course.root.glob("out/feedback/*"))
    assert len(pages) < SIZE
    assert all(page.read_text().endswith("</html>") for page in pages)
    assert not (course.root / "out" / "grades.csv").exists()
    assert "unchanged since the last run" in course.grade().printed
    assert scores(course) == EXPECTED


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    course = Course(tmp_path, CELLS)
    for n in range(40):
        course.hand_in(f"s{n:02}")
    small = tmp_path / "small"
    small.mkdir()
    script = f"""
        mount -t tmpfs -o size=200k none {small} || exit
        {PROGRAM} grade hw submitted --out {small}/out; echo "status $?"
        grep -L '</html>' {small}/out/feedback/* {small}/out/*.html 2>/dev/null | sed 's/^/HALF /'
        mount -o remount,size=9m {small}
        {PROGRAM} grade hw submitted --out {small}/out
    """
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    if "status" not in done.stdout:
        pytest.skip("this host does not let a test make a small disk")
    assert "free some space" in done.stderr
    assert "Traceback" not in done.stderr
    assert "status 1" in done.stdout
    assert "HALF" not in done.stdout
    assert "40 graded" in done.stdout


def test_only_what_has_changed_is_graded_again(tmp_path):
    course = Course(tmp_path / "course", CELLS)
    for student in ("ann", "bo", "cy"):
        course.hand_in(student)
    course.grade()
    assert "(3 unchanged" in course.grade().printed

    course.hand_in("ann", x="x = 2")
    (course.root / "out" / "feedback" / "bo.html").unlink()
    again = course.grade()
    assert "(1 unchanged" in again.printed
    assert (again["ann"]["score"], "1 of 1" in again.feedback("bo")) == (0, True)

    Course(course.root, [CELLS[0], graded("one", "assert x > 0")])
    assert course.grade()["ann"]["score"] == 1
    (course.root / "autograder.toml").write_text("seed = 5")
    assert "unchanged" not in course.grade().printed
    (tmp_path / "libraries" / "new-1.0.dist-info").mkdir(parents=True)
    assert "unchanged" not in course.grade(env={"PYTHONPATH": str(tmp_path / "libraries")}).printed


def test_unseeded_randomness_repeats(tmp_path):
    draws = "random.random(), np.random.rand(), np.random.default_rng().random(), {'a', 'b', 'c'}"
    cells = [
        answer("x", "x = 1"),
        graded("shown", "import numpy as np\nassert x == 1, (x, np.random.default_rng().random())"),
    ]
    course = Course(tmp_path, cells)
    for student in ("ann", "bo", "cy"):
        course.hand_in(student, x=f"import random, numpy as np\nx = str([{draws}])")
    runs = [course.grade("--afresh", "--jobs", jobs) for jobs in (1, 3)]
    details = {run.checks(student)["shown"]["detail"] for run in runs for student in run.results}
    assert len(details) == 1
    assert "[0." in details.pop()
