"""The class in nbgrader's user guide, unchanged, beside nbgrader itself."""

import shutil
from importlib.resources import files

from tests.nbgrader_oracle import nbgrader, nbgrader_scores, our_scores
from tests.running import grade

GUIDE = files("nbgrader") / "docs" / "source" / "user_guide"


def test_ps1_is_scored_cell_for_cell_as_nbgrader_scores_it(tmp_path):
    graded = grade("ps1", GUIDE / "submitted", tmp_path / "out", cwd=GUIDE)
    totals = {s: (r["score"], r["max_score"], r["pending"]) for s, r in graded.results.items()}
    assert totals == {"bitdiddle": (1.5, 13, 8), "hacker": (3, 13, 10)}

    for folder in ("source", "submitted"):
        shutil.copytree(GUIDE / folder, tmp_path / folder)
    nbgrader(tmp_path, "generate_assignment", "ps1")
    nbgrader(tmp_path, "autograde", "ps1")
    assert our_scores(graded.results.values()) == nbgrader_scores(tmp_path, "ps1")
