"""The course's own Python, libraries that start threads, and work that the sandbox refuses."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.notebooks import answer, code, graded, save
from tests.running import Course, autograder
from tests.sandbox.hosts import as_user, without_user_namespaces

# It answers through a thread, as numerical libraries do, and so hangs in a fork.
THREADED = """
import queue, threading
asked, answers = queue.Queue(), queue.Queue()
def work():
    while True: answers.put(2 * asked.get())
threading.Thread(target=work, daemon=True).start()
def double(x):
    asked.put(x)
    return answers.get()
"""
CHECKS = """
@pytest.mark.check("f", points=1)
@pytest.mark.parametrize("n", [1, 2])
def test_f(student, n):
    assert student.f(lambda: n) == 2 * n
"""
POOL = """
import multiprocessing
def square(n): return n * n
with multiprocessing.get_context("fork").Pool(2) as pool: x = pool.map(square, [1])[0]
"""
CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1")]


def test_code_runs_in_an_environment_that_has_only_the_courses_library(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "threaded.py").write_text(THREADED)
    cells = [code("import threaded"), answer("f", "def f(g): return threaded.double(g())")]
    cells += [graded("t", "assert f(lambda: 4) == 8")]
    course = Course(tmp_path / "course", cells, checks=CHECKS, limits={"cell_seconds": 2})
    course.hand_in("right")
    course.hand_in("wrong", f="def f(g): return g()")

    here = course.grade()
    assert here.printed.startswith("Your solution fails t in hw")
    assert here["right"]["status"] == "review"
    there = course.grade("--python", tmp_path / "env")
    assert [(it["score"], it["status"]) for it in there.results.values()] == [
        (3, "graded"),
        (0, "graded"),
    ]
    (course.root / "autograder.toml").write_text("python = '../env/bin/python'")
    assert "earns all 3" in course.run("validate", "--seeds", 0)
    assert "no Python at nowhere" in course.run("validate", "--python", "nowhere", status=1)

    (course.root / "autograder.toml").unlink()
    (kernel := tmp_path / "jupyter" / "kernels" / "ours").mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": [f"{tmp_path}/env/bin/python"]}))
    save(course.notebook, cells, kernelspec={"name": "ours"})
    assert course.grade(env={"JUPYTER_PATH": str(tmp_path / "jupyter")})["right"]["score"] == 3


def test_our_own_environment_can_be_named_too(tmp_path):
    course = Course(tmp_path, CELLS)
    course.hand_in("ann", x="import tqdm\nx = 1")
    for name in ("python", "python3"):
        assert course.grade("--python", Path(sys.executable).with_name(name))["ann"]["score"] == 1


@pytest.mark.parametrize("uid", [0, 1234])
def test_multiprocessing_works_where_the_host_allows_a_private_shm(tmp_path, uid):
    host = {"preexec_fn": lambda: as_user(uid)}
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this host has no user namespaces")
    course = Course(tmp_path, CELLS)
    name = f"/dev/shm/{tmp_path.name}"
    course.hand_in("a-pool", x=f"open({name!r}, 'w').close()\n{POOL}")
    course.hand_in("b-next", x="import os\nx = 1 + len(os.listdir('/dev/shm'))")
    assert [it["score"] for it in course.grade("--jobs", 1, **host).results.values()] == [1, 1]
    assert not Path(name).exists()


def test_work_that_fails_for_a_refusal_goes_to_a_person(tmp_path):
    def become():
        as_user(1234)
        without_user_namespaces()

    if subprocess.run(["unshare", "-r", "true"]).returncode:
        pytest.skip("this host does not let a test change its user")
    (tmp_path / "own.txt").write_text("1")
    reads = f"x = int(open('{tmp_path}/own.txt').read())"
    course = Course(tmp_path / "course", CELLS)
    expected = {
        "pool": (POOL, "review"),
        "file": (reads, "review"),
        "socket": ("import socket\ntry: socket.socket()\nexcept OSError: raise KeyError", "review"),
        "package": ("!pip install absent\nimport absent\nx = 1", "review"),
        "harmless": (f"x = 1\n{reads}", "graded"),
        "just-wrong": ("x = 2", "graded"),
    }
    for student, (source, _) in expected.items():
        course.hand_in(student, x=source)
    results = course.grade(preexec_fn=become)
    assert {s: it["status"] for s, it in results.results.items()} == {
        student: status for student, (_, status) in expected.items()
    }
    assert "needs user namespaces" in autograder("doctor", preexec_fn=become)
