"""A graded notebook as a file, with its outputs, for nbgrader's formgrader."""

from typing import Any

from autograder.course import ipynb
from autograder.course.nodes import node_of
from autograder.course.notebook import Notebook
from autograder.intake.rebuild import Rebuilt
from autograder.judge.result import Graded
from autograder.report import markup
from autograder.sandbox.messages import Output


def autograded_notebook(original: Notebook, rebuilt: Rebuilt, graded: Graded) -> bytes:
    shown = {it.place: it for it in graded.cells if it.notebook == rebuilt.name}
    checks = {it.id: it for it in graded.result.checks if it.notebook == rebuilt.name}
    nodes = []
    for place, cell in enumerate(rebuilt.cells):
        nodes.append(node := node_of(cell, cell.source))
        if cell.role == "answer":  # by this, nbgrader knows an answer that was left as it was
            node["metadata"] = node_of(cell, cell.released)["metadata"]
        if not cell.is_code:
            continue
        error = shown[place].error if place in shown else ""
        if cell.role == "test" and checks[cell.grade_id].lost_points:
            error = checks[cell.grade_id].detail or checks[cell.grade_id].message
        node["outputs"] = list(map(_output, shown[place].outputs if place in shown else []))
        if error:
            details = {"ename": "Error", "evalue": "", "traceback": error.splitlines()}
            node["outputs"].append({"output_type": "error", **details})
    return ipynb.encode(nodes, original.metadata, original.minor_version)


def _output(output: Output) -> dict[str, Any]:
    if output.kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": output.kind, "text": output.data}
    # The formgrader would run any script in a student's HTML or SVG.
    is_inert = output.kind in ("image/png", "image/jpeg", "text/plain")
    data = {output.kind: output.data} if is_inert else {"text/html": str(markup.output(output))}
    return {"output_type": "display_data", "data": data, "metadata": {}}
