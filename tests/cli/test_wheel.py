"""The package as a wheel, in an environment of its own."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.notebooks import answer, graded
from tests.running import ROOT, Course, autograder
from tests.serving import Service


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The program and its site-packages. Dependencies are linked in, to need no download."""
    root = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", root]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(root / "env", symlinks=True)
    (site,) = root.glob("env/lib/python*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "autograder" not in entry.name:
            (site / entry.name).symlink_to(entry)
    install = ["-m", "pip", "install", "--no-deps", "--no-index", *root.glob("*.whl")]
    subprocess.run([root / "env/bin/python", *install], cwd=root, check=True)
    return root / "env/bin/autograder", site


def test_the_wheel_installs_one_package_that_carries_the_course(installed, tmp_path):
    program, site = installed
    own = [entry.name for entry in site.iterdir() if not entry.is_symlink()]
    assert [name for name in own if not name.endswith(".dist-info")] == ["autograder"]
    assert (site / "autograder/starter/reference/demo_class.toml").is_file()
    autograder("init", course := tmp_path / "course", program=program)
    assert "ok" in autograder("validate", "01-slope", "--seeds=1", cwd=course, program=program)
    with Service(course, program=program) as service:
        assert "08-neural-network" in service.signed_in(service.first_link()).get("/").text


def test_a_submission_cannot_read_the_packaged_solutions(installed, tmp_path):
    program, site = installed
    starter = site / "autograder/starter"
    solution = starter / "reference/contours.py"
    assert "def gradient_descent" in solution.read_text()
    attempts = {
        "library": f"open('{site}/numpy/version.py').read()",
        "open": f"open('{solution}').read()",
        "checks": f"open('{starter}/assignments/05-contours/test_contours.py').read()",
        "import": "import autograder.starter.reference.types",
        "program": f"import subprocess; subprocess.run(['cat', '{solution}'], check=True)",
    }
    course = Course(tmp_path, [answer("x", "done = True"), graded("t", "assert done")])
    for student, attempt in attempts.items():
        course.hand_in(student, x=f"{attempt}\ndone = True")
    results = course.grade(program=program)
    assert [student for student in attempts if results[student]["score"]] == ["library"]
    assert all("Permission denied" in results.feedback(student) for student in list(attempts)[1:])
