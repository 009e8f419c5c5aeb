"""`autograder.toml`, in the course's folder and in an assignment's, which overrides it."""

import os
import shutil
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec

from autograder.course.nbgrader_config import NbgraderConfig
from autograder.errors import InputError
from autograder.sandbox.limits import Limits

FILE_NAME = "autograder.toml"

# Under nbgrader, a submission has no total.
_CELLS_IN_TOTAL = 10


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    # The program that runs students' code, if it is not the one that runs us.
    python: str | None = None
    # Files that students edit and hand in, so theirs are used.
    student_files: list[str] = msgspec.field(default_factory=list)
    limits: Limits = Limits()


def load_settings(config: NbgraderConfig, folder: Path) -> Settings:
    merged = _from_nbgrader(config, folder.name)
    for path in (config.course / FILE_NAME, folder / FILE_NAME):
        if not path.is_file():
            continue
        try:
            found = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            msgspec.convert(found, Settings)
        except ValueError as error:
            ours, limits = (", ".join(it.__struct_fields__) for it in (Settings, Limits))
            raise InputError(
                f"Mend {path}: {error}; it is UTF-8 TOML with {ours}, and under that {limits}."
            ) from None
        if "python" in found:
            found["python"] = find_python(found["python"], path.parent)
        merged |= found | {"limits": merged["limits"] | found.get("limits", {})}
    return msgspec.convert(merged, Settings)


def find_python(name: str, folder: Path) -> str:
    """`name` is a program on the PATH, or the path of a program or an environment."""
    path = folder / os.path.expanduser(name)
    program = shutil.which(path / "bin" / "python" if path.is_dir() else path) or shutil.which(name)
    if not program:
        raise InputError(f"There is no Python at {name}; give its program or its environment.")
    return os.path.abspath(program)  # following the link would leave a virtual environment


def _from_nbgrader(config: NbgraderConfig, assignment: str) -> dict[str, Any]:
    seconds = config.of_execution("timeout", Limits().cell_seconds)
    total = Limits().total_seconds
    if not isinstance(seconds, int | float) or seconds <= 0:
        limits = {"cell_seconds": total}
    else:
        limits = {"cell_seconds": min(seconds, 10**5)}
        limits["total_seconds"] = max(total, _CELLS_IN_TOTAL * limits["cell_seconds"])
    theirs = config.get("Autograde", "exclude_overwriting", {}).get(assignment, [])
    return {"limits": limits, "student_files": list(theirs)}
