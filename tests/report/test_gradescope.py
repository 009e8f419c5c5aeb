"""The autograder zip, in a folder laid out as Gradescope's is."""

import json
import subprocess
import sys
import tomllib
import zipfile

from tests.notebooks import cells_of, filled, save
from tests.running import ROOT, autograder


def test_results_carry_scores_visibility_and_diagnoses(tmp_path, released):
    assert "points to 20" in autograder("gradescope", "01-slope", "--out", tmp_path / "a.zip")
    source = tmp_path / "source"
    zipfile.ZipFile(tmp_path / "a.zip").extractall(source)
    (tmp_path / "results").mkdir()
    (source / "run_autograder").rename(tmp_path / "run_autograder")
    # Installing takes a minute, so this environment stands in for the one that setup.sh makes.
    subprocess.run(["bash", "-n", source / "setup.sh"], check=True)
    (tmp_path / "venv").symlink_to(sys.prefix)

    right = tomllib.loads((ROOT / "tests/assignments/answers/01-slope.toml").read_text())["right"]
    peeks = f"try: open('{source}/course/reference/slope.py')\nexcept OSError: pass\nelse: 1 / 0\n"
    right |= {
        "slope": peeks + right["slope"],
        "step": "def step(x, gradient, eta): return x + eta * gradient",
    }
    save(tmp_path / "submission" / "mine.ipynb", filled(cells_of(released["01-slope"]), **right))
    subprocess.run(["bash", tmp_path / "run_autograder"], check=True, capture_output=True)

    results = json.loads((tmp_path / "results" / "results.json").read_text())
    tests = {test["extra_data"]["id"]: test for test in results["tests"]}
    assert results["score"] == sum(test["score"] for test in tests.values()) == 16
    assert tests["step_visible"]["output"].startswith("wrong-sign")
    assert (tests["step_visible"]["status"], tests["step_visible"]["visibility"]) == (
        "failed",
        "visible",
    )
    assert {test["visibility"] for test in tests.values()} == {"visible", "after_published"}
