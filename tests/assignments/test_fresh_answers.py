"""Every assignment, graded on the answers in `answers/`, which owe nothing to `reference/`."""

import functools
import os
import tomllib
from pathlib import Path

import numpy as np
import pytest

from tests.notebooks import cells_of, filled, grade_id, save, without_experiments
from tests.running import grade

ANSWERS = {
    path.stem: tomllib.loads(path.read_text())
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml"))
}
# Grading them all takes two minutes.
EVERY = 1 if os.environ.get("ALL_ANSWERS") else 10
LISTED = {entry["name"] for answers in ANSWERS.values() for entry in answers["listed"]}
SLIPS_OF_CONVENTION = {
    "factor-two-mismatch",
    "history-missing-start",
    "last-batch-dropped",
    "momentum-convention-mixed",
    "mutates-callers-start",
    "returns-previous-point",
    "stops-on-loss-change",
    "stops-on-step-size",
}
# Where a task has no stopping rule, or no squared error, there is no other convention to follow.
PLAINLY_WRONG = {
    ("stops-on-loss-change", "batch_descent"),
    ("stops-on-loss-change", "best_of"),
    ("stops-on-step-size", "batch_descent"),
    ("stops-on-step-size", "best_of"),
    ("stops-on-step-size", "train"),
    ("factor-two-mismatch", "regime"),
    ("factor-two-mismatch", "well_slope"),
}


def entries(*kinds):
    return [
        pytest.param(name, f"{kind}{n}", entry, id=f"{name}/{entry['exercise']}/{entry['name']}")
        for name, answers in ANSWERS.items()
        for kind in kinds
        for n, entry in enumerate(answers[kind][::EVERY])
    ]


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    @functools.cache
    def class_of(name):
        root, answers = tmp_path_factory.mktemp(name), ANSWERS[name]
        right = filled(cells_of(released[name]), **answers["right"])
        right = without_experiments(right)
        for kind in ("style", "listed", "unlisted"):
            for number, entry in enumerate(answers[kind][::EVERY]):
                cells = filled(right, **{entry["exercise"]: entry["source"]})
                save(root / "in" / f"{kind}{number}.ipynb", cells)
        return grade(name, root / "in", root / "out")

    return class_of


def losses(graded, name, student):
    results = graded(name)
    assert results[student]["status"] == "graded"
    failed = (results.checks(student)[check] for check in results.failed(student))
    return [check for check in failed if check["points"]]


@pytest.mark.parametrize(("name", "student", "entry"), entries("style"))
def test_a_right_style_loses_no_point(graded, name, student, entry):
    assert losses(graded, name, student) == []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "student", "entry"), entries("style"))
def test_a_right_style_passes_its_released_tests_and_gets_no_hint(released, name, student, entry):
    exercise, names = entry["exercise"], {"xs": np.linspace(-2, 2)}  # from an illustration
    answers = ANSWERS[name]["right"] | {exercise: entry["source"]}
    for cell in filled(cells_of(released[name]), **answers):
        if grade_id(cell) in answers and exercise in names:
            break
        if cell["cell_type"] == "code" and "illustration" not in cell["metadata"].get("tags", ()):
            exec("".join(cell["source"]), names)
    assert {exercise, "hint_for"} <= names.keys()


@pytest.mark.parametrize(("name", "student", "entry"), entries("listed", "unlisted"))
def test_a_mistake_costs_points_in_its_own_exercise_only(graded, name, student, entry):
    lost = losses(graded, name, student)
    assert {check["exercise"] for check in lost} == {entry["exercise"]}
    is_plainly_wrong = (entry["name"], entry["exercise"]) in PLAINLY_WRONG
    if entry["name"] in SLIPS_OF_CONVENTION and not is_plainly_wrong:
        checks = graded(name)[student]["checks"]
        worth = sum(check["points"] for check in checks if check["exercise"] == entry["exercise"])
        assert sum(check["points"] for check in lost) <= worth / 4
        assert any(not check["id"].startswith("test_") for check in lost)


@pytest.mark.parametrize(("name", "student", "entry"), entries("listed"))
def test_a_listed_mistake_gets_its_name(graded, name, student, entry):
    expected = None if entry.get("unnamed") else entry["name"]
    assert {check["mistake"] for check in losses(graded, name, student)} == {expected}


@pytest.mark.parametrize(("name", "student", "entry"), entries("unlisted"))
def test_an_unlisted_mistake_gets_no_listed_name(graded, name, student, entry):
    assert LISTED.isdisjoint(check["mistake"] for check in losses(graded, name, student))
