"""A cluster gives the results of a local run, whatever happens to its workers."""

import subprocess
import sys

import distributed
import pytest

from tests.clusters import Cluster
from tests.notebooks import answer, graded
from tests.running import PROGRAM, Course, grade
from tests.sandbox.hosts import without_landlock
from tests.serving import Service, eventually, notebook

CELLS = [answer("x", "x = int(open('data.txt').read())"), graded("one", "assert x == 1")]
CHECKS = '@pytest.mark.check("x", points=1)\ndef test_x(student): assert student.x == 1'


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "course", CELLS, checks=CHECKS)
    (course.folder / "data.txt").write_text("1")
    return course


def test_results_survive_unfit_and_killed_workers_and_a_lost_scheduler(course, tmp_path):
    (tmp_path / "other" / "numpy-0.1.dist-info").mkdir(parents=True)
    with Cluster(tmp_path / "cluster") as cluster:
        port = cluster.address.rpartition(":")[2]
        for n in range(24):
            course.hand_in(f"s{n:02}", x=f"import time; time.sleep(0.1); x = {n % 2}")
        course.hand_in("broken").write_text("{")
        (course.submitted / "link.ipynb").symlink_to(course.notebook)
        reach = {
            "scheduler": f"import socket; socket.socket().connect(('127.0.0.1', {port}))",
            "worker": f"open('{tmp_path}/cluster/scheduler.json')",
            "checks": f"import glob; open(glob.glob('{tmp_path}/cluster/*/*/hw/test_hw.py')[0])",
        }
        for student, line in reach.items():
            course.hand_in(student, x=f"{line}\nx = 1")
        local = course.grade().results
        assert [local[student]["score"] for student in reach] == [0, 0, 0]

        cluster.add_worker("--no-nanny", preexec_fn=without_landlock)
        cluster.add_worker("--no-nanny", env={"PYTHONPATH": str(tmp_path / "other")})
        cluster.add_worker()
        doomed = cluster.add_worker("--no-nanny")
        out = tmp_path / "out"
        command = [
            PROGRAM,
            "grade",
            "hw",
            "submitted",
            "--out",
            out,
            "--scheduler",
            cluster.address,
        ]
        run = subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE, text=True)
        eventually(lambda: len(list(out.glob("feedback/*"))) >= 6)
        doomed.kill()
        eventually(lambda: len(list(out.glob("feedback/*"))) >= 20)
        cluster.scheduler.kill()
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 1
    for words in ("cannot confine", "it has numpy-0.1", "has gone; run the command again"):
        assert words in said
    assert "Traceback" not in said

    with Cluster(tmp_path / "again") as cluster:
        cluster.add_worker("--no-nanny")
        options = ("--scheduler", cluster.address)
        resumed = grade("hw", course.submitted, out, *options, cwd=course.root, record=True)
        course.run("replace", "hw", "broken", course.notebook, "--why", "cut short")
        # This client cannot confine code, so only the cluster can grade the replacement again.
        how = {"cwd": course.root, "record": True, "preexec_fn": without_landlock}
        mended = grade("hw", "submitted/broken.ipynb", tmp_path / "o", "--afresh", *options, **how)
    assert mended["broken"]["score"] == 2
    assert "unchanged since" in resumed.printed
    assert resumed.results == local
    assert course.run("export").count(",1,\n") == len(local)


def test_the_service_grades_on_a_cluster_over_tls(course, tmp_path):
    keys, settings = distributed.Security.temporary(), {}
    for name, setting in {"ca_file": "CA_FILE"}.items():
        settings[setting] = getattr(keys, f"tls_{name}")
    for role in ("client", "scheduler", "worker"):
        for part in ("cert", "key"):
            settings[f"{role}__{part}".upper()] = getattr(keys, f"tls_{role}_{part}")
    environment = {}
    for name, text in settings.items():
        (tmp_path / name).write_text(text)
        environment[f"DASK_DISTRIBUTED__COMM__TLS__{name}"] = str(tmp_path / name)
    course.run("rules", "hw", "--publish")
    with Cluster(tmp_path / "cluster", "--protocol=tls", env=environment) as cluster:
        cluster.add_worker("--no-nanny")
        course.hand_in("ann")
        options = ("--scheduler", cluster.address)
        assert "cannot be reached" in course.run(
            "grade", "hw", "submitted", "--out=o", *options, status=1
        )
        with Service(course.root, *options, env=environment) as service:
            client = service.signed_in(service.first_link()).take_token()
            assert client.outcome(client.submit(notebook(CELLS)))["score"] == 2
        assert not list((tmp_path / "cluster").glob("autograder-course-*"))


def test_dask_reports_nothing_in_its_own_words():
    script = """
import logging, pytest
from autograder.cluster.pool import Unreachable, connect
with pytest.raises(Unreachable):
    connect("nonsense://")
for name in ("distributed.client", "distributed.comm.tcp", "tornado.application", "asyncio"):
    logging.getLogger(name).critical("lost")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
