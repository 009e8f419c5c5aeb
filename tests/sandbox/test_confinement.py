"""What student code can do inside the sandbox, and what happens on a host without one."""

import pytest

from tests.notebooks import answer, graded
from tests.running import Course, autograder
from tests.sandbox.hosts import without_landlock

ALLOWED = {
    "write-here": "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); shutil.copy2('a/b/c', 'd')",
    "move-here": "os.mkdir('a'); open('f', 'w').close(); os.rename('f', 'a/f'); shutil.rmtree('a')",
    "temporary-file": "import tempfile; tempfile.NamedTemporaryFile().close()",
    "cold-import": "import sqlite3, scipy.linalg; scipy.linalg.inv([[2]])",
    "run-python": "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
    "threads": "import concurrent.futures as f; f.ThreadPoolExecutor().submit(int).result()",
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    cells = [answer("work", "done = True"), graded("is_done", "assert done")]
    course = Course(tmp_path_factory.mktemp("course"), cells)
    for student, line in ALLOWED.items():
        course.hand_in(student, work=f"import os, shutil, subprocess, sys\n{line}\ndone = True")
    return course.grade()


@pytest.mark.parametrize("student", ALLOWED)
def test_what_stays_inside_is_allowed(graded_class, student):
    assert graded_class[student]["score"] == 1


def test_a_submission_leaves_nothing_for_the_next(tmp_path):
    cells = [answer("work", "left = []"), graded("clean", "assert not left")]
    course = Course(tmp_path / "course", cells)
    look = "import os, numpy\nleft = os.listdir() or hasattr(numpy, 'note')\n"
    litter = """
numpy.note = 1
open('note', 'w').close()
os.mkdir('locked', 0)
for _ in range(1200):
    os.mkdir('d'); os.chdir('d')
"""
    course.hand_in("a-first", work=look + litter)
    course.hand_in("b-second", work=look)
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    assert course.grade("--jobs", 1, env={"TMPDIR": str(temporary)})["b-second"]["score"] == 1
    assert list(temporary.iterdir()) == []


def test_where_the_host_cannot_confine_only_trusted_code_runs(tmp_path):
    course = Course(tmp_path, [answer("x", "x = 1"), graded("one", "assert x == 1")])
    notebook = course.hand_in("ann")
    host = {"preexec_fn": without_landlock}
    assert "cannot confine" in course.run("grade", "hw", notebook, "--out", "out", status=2, **host)
    assert not (tmp_path / "out").exists()
    assert "multipass" in course.run("doctor", status=1, **host)
    assert "ok" in course.run("validate", **host)
    assert "1 of 1" in course.run("check", notebook, **host)
    assert course.grade("--unconfined", **host)["ann"]["score"] == 1


def test_doctor_tries_the_sandbox():
    assert autograder("doctor").count(" refused\n") == 3


def test_what_the_outlet_needs_to_confine_a_fork_is_refused_in_it(tmp_path):
    """In a child, which `setsid` would not refuse for leading its group already."""
    probe = """
        import ctypes, errno, os, pathlib
        libc = ctypes.CDLL(None, use_errno=True)
        calls = {
            "setsid": lambda: libc.setsid(),
            "setpgid": lambda: libc.setpgid(0, 0),
            "no signal at the parent's death": lambda: libc.prctl(1, 0, 0, 0, 0),
            "capset": lambda: libc.capset(None, None),
        }
        if not os.fork():
            ends = {name: (call(), ctypes.get_errno()) for name, call in calls.items()}
            allowed = [name for name, end in ends.items() if end != (-1, errno.EPERM)]
            pathlib.Path("allowed").write_text(repr(allowed))
            os._exit(0)
        os.wait()
        allowed = pathlib.Path("allowed").read_text()
        """
    cells = [answer("probe", "allowed = '[]'"), graded("none", "assert allowed == '[]', allowed")]
    course = Course(tmp_path, cells)
    course.hand_in("ann", probe=probe)
    assert course.grade()["ann"]["score"] == 1
