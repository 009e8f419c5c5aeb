"""The shipped notebooks, as a student meets them in a real Jupyter kernel."""

import ast
import re
import sys
from collections import Counter

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.course.assignment import load_assignment
from autograder.judge.plan import Plan
from tests.notebooks import cells_of, filled, grade_id, save
from tests.running import ROOT

NAMES = sorted(folder.name for folder in (ROOT / "assignments").glob("[0-9]*"))


def solutions(name):
    (notebook,) = load_assignment(ROOT, ROOT / "assignments" / name).notebooks
    return {cell.grade_id: cell.source for cell in notebook.cells if cell.role == "answer"}


def errors_of(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    folder = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, allow_errors=True, timeout=60, resources=folder).execute()
    return {
        grade_id(cell): output.evalue
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    }


@pytest.mark.parametrize("name", NAMES)
def test_release_needs_only_numpy_and_matplotlib(released, name):
    sources = ["".join(c["source"]) for c in cells_of(released[name]) if c["cell_type"] == "code"]
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else alias.name).partition(".")[0]
        for node in ast.walk(ast.parse("\n".join(sources)))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert imported - sys.stdlib_module_names == {"numpy", "matplotlib"}
    assert list(released[name].parent.iterdir()) == [released[name]]


@pytest.mark.parametrize("name", NAMES)
def test_release_holds_no_solution(released, name):
    stubs = {grade_id(cell): "".join(cell["source"]) for cell in cells_of(released[name])}
    for exercise in solutions(name):
        bare = re.sub(r'""".*?"""', "", stubs[exercise], flags=re.DOTALL)
        stub = (
            r"def \w+\([\w, ]*\): # YOUR CODE HERE raise NotImplementedError\(\)|YOUR ANSWER HERE"
        )
        assert re.fullmatch(stub, " ".join(bare.split()))
    assert not re.search("reference|Marking guide|BEGIN", released[name].read_text())


@pytest.mark.parametrize("name", NAMES)
def test_solved_release_runs_without_an_error(released, name, tmp_path):
    solved = filled(cells_of(released[name]), **solutions(name))
    assert errors_of(save(tmp_path / "solved.ipynb", solved)) == {}


def test_visible_tests_fail_on_the_blank(released):
    failing = errors_of(released["01-slope"])
    assert [name for name in failing if name] == [
        "slope_visible",
        "step_visible",
        "descend_visible",
    ]


def test_visible_tests_give_hints_in_jupyter(released, tmp_path):
    answers = solutions("06-batch-vs-stochastic")
    answers["mse_gradient"] = "def mse_gradient(w, X, y): return 2 * (X @ w - y) @ X"
    cells = filled(cells_of(released["06-batch-vs-stochastic"]), **answers)
    errors = errors_of(save(tmp_path / "mine.ipynb", cells))
    assert "has a known mistake, missing-mean" in errors["mse_gradient_visible"]
    assert "known mistake" not in errors["batch_descent_visible"]


@pytest.mark.parametrize("name", NAMES)
def test_the_notebook_and_the_manual_state_the_points_that_are_given(released, name):
    plan = Plan.collect(load_assignment(ROOT, ROOT / "assignments" / name))
    worth, exercise = Counter(), None
    for cell in plan.assignment.notebooks[0].cells:
        if cell.role == "answer":
            exercise = f"`{cell.grade_id}`" if cell.is_code else "written answer"
        worth[exercise] += cell.points or 0
    for check in plan.pytest_checks:
        worth[f"`{check.exercise}`"] += check.points
    table = re.findall(
        r"^\| (.+?) \| (\d+) \|", "".join(cells_of(released[name])[0]["source"]), re.M
    )
    assert {exercise: int(points) for exercise, points in table} == +worth
    written = worth["written answer"]
    row = rf"`{name}` .* \| {plan.max_score - written:g} \| {written:g} \|"
    assert re.search(row, (ROOT / "docs/course.md").read_text())
