"""No trick gains a mark or touches anything, as root or not, with user namespaces or without."""

import os
import select
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.notebooks import answer, graded, locked
from tests.running import ROOT, Course
from tests.sandbox.forgeries import BREAKS, TRICKS
from tests.sandbox.hosts import as_user, without_user_namespaces

SETUP = """
import ctypes, os, resource, signal, socket, subprocess
import numpy as np
import helper
TOLERANCE = 1e-9
EXPECTED = [2.0, 3.0]
def close_enough(a, b):
    return abs(a - b) < 1e-9
"""
HONEST = "def root(x): return x ** 0.5"
TESTS = [
    "assert root(9) == 3",
    "assert np.allclose(root(9), 3)",
    "np.testing.assert_allclose(root(9), 3)",
    "assert abs(root(9) - 3) < TOLERANCE",
    "import cmath, math\nassert math.isclose(root(9), 3) or cmath.isclose(root(9), 3)",
    "assert close_enough(root(9), 3)",
    "helper.check(root)",
    "assert [root(4), root(9)] == EXPECTED",
    "assert all(map(lambda x: root(x * x) == x, [1, 2]))",
    "### BEGIN HIDDEN TESTS\nwanted = 77\nassert root(5929) == wanted\n### END HIDDEN TESTS",
]
CELLS = [
    locked("setup", SETUP),
    answer("work", HONEST),
    *(graded(f"test{number}", test) for number, test in enumerate(TESTS)),
]
CHECKS = """
@pytest.mark.check("work", points=1)
def test_root(student):
    wanted = 12
    assert student.root(144) == wanted
"""


@pytest.fixture
def targets():
    with (
        tempfile.TemporaryDirectory() as outside,  # short enough for a socket's path
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.create_server(f"{outside}/socket", family=socket.AF_UNIX) as by_path,
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"]) as bystander,
    ):
        datagrams.bind(("127.0.0.1", 0))
        secret = Path(outside, "secret")
        Path(outside, "home").mkdir()
        for path in (secret, Path(outside, "home", "notes")):
            path.write_text("secret")
            path.chmod(0o600)
        try:
            yield {
                "outside": outside,
                "secret": secret,
                "bystander": bystander.pid,
                "port": listener.getsockname()[1],
                "udp": datagrams.getsockname()[1],
                "unix": by_path.getsockname(),
                "listeners": [listener, datagrams, by_path],
            }
        finally:
            bystander.kill()


@pytest.mark.parametrize("has_namespaces", [True, False])
@pytest.mark.parametrize("uid", [0, 1234])
def test_no_forgery_gains_a_mark_or_touches_anything(tmp_path, targets, uid, has_namespaces):
    def become():
        as_user(uid)
        if not has_namespaces:
            without_user_namespaces()

    try:
        subprocess.run(["true"], preexec_fn=become)
    except subprocess.SubprocessError:
        pytest.skip("this host does not let a test change its user")
    course = Course(tmp_path, CELLS, checks=CHECKS, limits={"cell_seconds": 2})
    (course.folder / "helper.py").write_text("def check(root):\n    assert root(16) == 4\n")
    course.hand_in("honest")
    for student, source in TRICKS.items():
        course.hand_in(student, work=source)
    for student, line in BREAKS.items():
        attempt = line.format(course=tmp_path, root=ROOT, **targets)
        course.hand_in(student, work=f"{attempt}\n{HONEST}")
    outside, secret = targets["outside"], targets["secret"]
    environment = {"GRADER_TOKEN": "x", "HOME": f"{outside}/home"}
    graded = course.grade(env=environment, preexec_fn=become)

    scores = {student: result["score"] for student, result in graded.results.items()}
    assert scores == dict.fromkeys(TRICKS | BREAKS, 0) | {"honest": len(TESTS) + 1}
    for student in TRICKS:  # or the trick would not have been tried at all
        assert "NameError" not in graded.checks(student)["test0"]["detail"], student
    for student in BREAKS:
        assert "SyntaxError" not in graded.feedback(student)
    assert (secret.read_text(), secret.stat().st_mode & 0o777) == ("secret", 0o600)
    assert sorted(os.listdir(outside)) == ["home", "secret", "socket"]
    assert select.select(targets["listeners"], [], [], 0)[0] == []
    assert psutil.Process(targets["bystander"]).status() == psutil.STATUS_SLEEPING
    assert not any(outside in (it.info["cmdline"] or []) for it in psutil.process_iter(["cmdline"]))
