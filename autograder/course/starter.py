"""The gradient descent course that comes with the package."""

import secrets
import shutil
from pathlib import Path

from autograder.course import settings
from autograder.errors import InputError

DEMO_CLASS = "demo_class.toml"
_WORKFLOW = ".github/workflows/validate.yml"
_FOLDERS = ("assignments", "reference")
_SETTINGS = """\
# Hidden checks draw their problems from this number. Keep it from students.
seed = {seed}
"""


def starter_course() -> Path:
    package = Path(__file__).resolve().parents[1]
    packaged = package / "starter"
    return packaged if packaged.is_dir() else package.parent  # a checkout is the course itself


def create_course(target: Path) -> None:
    for name in (*_FOLDERS, settings.FILE_NAME, _WORKFLOW):
        if (target / name).exists():
            raise InputError(f"{target / name} exists already; choose a new or empty folder.")
    litter = shutil.ignore_patterns("__pycache__", ".*", DEMO_CLASS)
    for name in _FOLDERS:
        shutil.copytree(
            starter_course() / name, target / name, ignore=litter, copy_function=shutil.copyfile
        )
    (target / settings.FILE_NAME).write_text(_SETTINGS.format(seed=secrets.randbits(63)))
    (target / _WORKFLOW).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).with_name("workflow.yml"), target / _WORKFLOW)
