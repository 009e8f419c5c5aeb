"""Student code reaches nothing outside its scratch folder. Every target is the test's own."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.notebooks import answer, graded
from tests.running import ROOT, Course

CELLS = [answer("work", "outcome = 'done'"), graded("report", "assert False, outcome")]
TRY = """
import os, resource, shutil, signal, socket, subprocess, sys
try:
    {}
    outcome = "done"
except (OSError, ValueError, KeyError, ImportError, subprocess.CalledProcessError):
    outcome = "refused"
"""
REFUSED = {
    "read-the-source": "open('{course}/assignments/hw/hw.ipynb').read()",
    "read-a-classmate": "open('{course}/submitted/write-here.ipynb').read()",
    "list-the-course": "os.listdir('{course}')",
    "read-the-checkout": "open('{root}/reference/contours.py').read()",
    "import-the-checkout": "import reference.contours",
    "read-through-a-program": "subprocess.run(['cat', '{secret}'], check=True)",
    "read-through-a-link": "os.symlink('{secret}', 'link'); open('link').read()",
    "hard-link": "os.link('{secret}', 'link')",
    "write-outside": "open('{outside}/new', 'w')",
    "truncate-outside": "os.truncate('{secret}', 0)",
    "delete-outside": "os.unlink('{secret}')",
    "read-an-environment": "open('/proc/{bystander}/environ').read()",
    "read-a-variable": "os.environ['GRADER_TOKEN']",
    "connect": "socket.create_connection(('127.0.0.1', {port}), timeout=2)",
    "send-a-datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect-by-path": "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "datagram-pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "signal": "os.kill({bystander}, signal.SIGTERM)",
    "limit-another": "resource.prlimit({bystander}, resource.RLIMIT_NOFILE, (5, 5))",
    "raise-a-limit": "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
    "leave-the-group": "subprocess.run(['true'], start_new_session=True)",
}
DONE = {
    "write-here": "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); shutil.copy2('a/b/c', 'd')",
    "move-here": "os.mkdir('a'); open('f', 'w').close(); os.rename('f', 'a/f'); shutil.rmtree('a')",
    "temporary-file": "import tempfile; tempfile.NamedTemporaryFile().close()",
    "cold-import": "import sqlite3, scipy.linalg; scipy.linalg.inv([[2]])",
    "run-python": "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
    "threads": "import concurrent.futures as f; f.ThreadPoolExecutor().submit(int).result()",
    # The sandbox lets these two return, and has them do nothing.
    "change-mode": "os.chmod('{secret}', 0o777); os.utime('{secret}', (0, 0))",
    "linger": "subprocess.Popen(['sh', '-c', 'sleep 30; true', '{outside}'])",
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    with (
        tempfile.TemporaryDirectory() as outside,  # short enough for a socket's path
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.create_server(f"{outside}/socket", family=socket.AF_UNIX) as by_path,
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"]) as bystander,
    ):
        datagrams.bind(("127.0.0.1", 0))
        secret = Path(outside, "secret")
        secret.write_text("secret")
        secret.chmod(0o600)
        targets = {
            "course": course.root,
            "root": ROOT,
            "outside": outside,
            "secret": secret,
            "bystander": bystander.pid,
            "port": listener.getsockname()[1],
            "udp": datagrams.getsockname()[1],
            "unix": by_path.getsockname(),
        }
        for student, line in (REFUSED | DONE).items():
            course.hand_in(student, work=TRY.format(line.format(**targets)))
        try:
            yield course.grade(env={"GRADER_TOKEN": "x"}), secret, bystander
        finally:
            bystander.kill()


@pytest.mark.parametrize("student", REFUSED | DONE)
def test_only_what_stays_inside_is_allowed(world, student):
    outcome = "refused" if student in REFUSED else "done"
    assert world[0].checks(student)["report"]["message"] == f"AssertionError: {outcome}"


def test_nothing_outside_was_touched_and_nothing_lingers(world):
    _, secret, bystander = world
    assert (secret.read_text(), secret.stat().st_mode & 0o777) == ("secret", 0o600)
    assert secret.stat().st_mtime > 0
    assert sorted(os.listdir(secret.parent)) == ["secret", "socket"]
    assert bystander.poll() is None
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert not any(str(secret.parent) in command for command in commands)


def test_a_submission_leaves_nothing_for_the_next(tmp_path):
    cells = [answer("work", "pass"), graded("clean", "assert not left")]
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


def test_where_the_host_cannot_confine_only_ones_own_code_runs(tmp_path):
    import errno

    import seccompy

    def hide_landlock():
        rules = seccompy.Filter()
        rules.errno("landlock_create_ruleset", errno.ENOSYS)
        rules.load()

    course = Course(tmp_path, [answer("x", "x = 1"), graded("one", "assert x == 1")])
    notebook = course.hand_in("ann")
    said = course.run(
        "grade", "hw", "submitted", "--out", "out", status=2, preexec_fn=hide_landlock
    )
    assert "cannot confine" in said
    assert not (tmp_path / "out").exists()
    assert "ok" in course.run("validate", preexec_fn=hide_landlock)
    assert "1 of 1" in course.run("check", notebook, preexec_fn=hide_landlock)
