"""Generates the cell that lets visible tests name mistakes, with nothing of ours installed.

It holds the public cases and a digest of what each mistake does on them, but no implementation.
"""

from pathlib import Path

import autograder
from autograder.course import hint_giver, hints
from autograder.course.mistakes import Catalogue
from autograder.course.notebook import Notebook
from autograder.course.solutions import enclosed, has_mistakes, source_of


def hint_cell(course: Path, notebook: Notebook) -> str | None:
    catalogues = [
        Catalogue(course, *solution)
        for cell in notebook.cells
        for solution in cell.solutions
        if has_mistakes(course, *solution)
    ]
    if not catalogues:
        return None
    engine = source_of(Path(autograder.__file__).parents[1], [(hint_giver.__name__, "hint_giver")])
    parts = [engine, "catalogues = {}", *(_entry(course, catalogue) for catalogue in catalogues)]
    code = enclosed("\n\n".join(parts), "hint_giver(globals(), catalogues)", "hint_for")
    return f"{hints.TITLE}\n{code}"


def _entry(course: Path, catalogue: Catalogue) -> str:
    names = [cases.__name__ for cases in catalogue.groups]
    source = source_of(course, [(catalogue.mistakes_module, name) for name in names])
    known = [(name, _plain(stages)) for name, stages in catalogue.known]
    advice = {name: f"{it.explanation} Hint: {it.hint}" for name, it in catalogue.advice.items()}
    entry = (_plain(catalogue.right), known, advice)
    groups = enclosed(source, f"[{', '.join(names)}]", "groups")
    return f"{groups}\ncatalogues[{catalogue.function!r}] = (groups, *{entry!r})"


def _plain(stages: list[list[float]]) -> list[list[float]]:
    return [[float(number) for number in stage] for stage in stages]
