"""Lets checks and mistakes import the course's own modules."""

import importlib.machinery
import importlib.util
import sys
from pathlib import Path

from autograder.course.solutions import PACKAGE


def make_importable(course: Path) -> None:
    if str(course) not in sys.path:
        sys.path.insert(0, str(course))
    folder = course / PACKAGE
    # Without an __init__.py it would lose to any package of that name, wherever on the path.
    if folder.is_dir() and not (folder / "__init__.py").exists() and PACKAGE not in sys.modules:
        spec = importlib.machinery.ModuleSpec(PACKAGE, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
