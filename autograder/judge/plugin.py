"""The pytest plugin: the `check` mark, and the fixtures that checks use.

Every pytest run in this environment loads it, so it imports the engine only when that is used.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    import numpy as np

    from autograder.judge.figures import Axes
    from autograder.judge.trial import Student, Trial

# The judge sets these for each check. Without them, a check runs on the instructor's solution.
TRIAL: pytest.StashKey[Trial] = pytest.StashKey()
SEED: pytest.StashKey[int] = pytest.StashKey()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "check(exercise, points, notebook=None): grades the answer with this grade_id"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """In an assignment's folder, make `reference` importable and collect the test cells."""
    source = file_path.parent.parent
    if source.name not in ("assignments", "source") or not any(file_path.parent.glob("*.ipynb")):
        return None
    from autograder.course.importing import make_importable

    make_importable(source.parent)
    if file_path.suffix != ".ipynb" or source.name != "assignments":
        return None
    from autograder.judge.on_reference import NotebookFile

    return NotebookFile.from_parent(parent, path=file_path)


@pytest.fixture
def _trial(request: pytest.FixtureRequest) -> Iterator[Trial]:
    if TRIAL in request.config.stash:
        yield request.config.stash[TRIAL]
        return
    from autograder.judge.on_reference import trial_of_reference

    with trial_of_reference(request.node) as trial:
        yield trial


@pytest.fixture
def student(_trial: Trial) -> Student:
    """The names that the notebook defines: `student.slope(5)` calls the student's function."""
    from autograder.judge.trial import Student

    return Student(_trial)


@pytest.fixture
def public(_trial: Trial) -> Callable[[], AbstractContextManager[None]]:
    """Students may read the message of a failure inside `with public():`, and of no other."""
    return _trial.public


@pytest.fixture
def figures(_trial: Trial) -> Callable[[], list[Axes]]:
    """`figures()` gives the axes that calls have drawn since it was last asked."""
    from autograder.judge.figures import as_axes

    if _trial.is_used:
        _trial.figures()  # those of an earlier check
    return lambda: as_axes(_trial.figures())


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    """Random numbers that depend on the course's seed and the check, not on the student."""
    import numpy as np

    seed = request.config.stash.get(SEED, None)
    if seed is None:
        from autograder.judge.on_reference import assignment_of

        seed = assignment_of(request.node).settings.seed
    return np.random.default_rng([seed, zlib.crc32(request.node.name.encode())])
