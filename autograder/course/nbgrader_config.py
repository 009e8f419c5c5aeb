"""What a course's `nbgrader_config.py` says about grades. It is read as nbgrader reads it."""

import contextlib
import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course import regions
from autograder.errors import InputError

FILE_NAME = "nbgrader_config.py"

# A class of nbgrader's takes a setting from the first of these sections that has it.
_EXECUTE = "Execute ExecutePreprocessor NotebookClient"
_FOLDERS = "CourseDirectory NbGrader"
_MARKERS = {
    regions.SOLUTION: ("ClearSolutions", "solution"),
    regions.HIDDEN_TESTS: ("ClearHiddenTests", "test"),
    regions.MARK_SCHEME: ("ClearMarkScheme", "mark_scheme"),
}
_NOT_HONOURED = {
    _EXECUTE: "timeout_func extra_arguments kernel_manager_class force_raise_errors",
    _FOLDERS: "directory_structure notebook_id student_id",
    "Autograde BaseConverter": """
        sanitize_preprocessors autograde_preprocessors pre_convert_hook post_convert_hook""",
    "GenerateAssignment Assign": "preprocessors pre_convert_hook post_convert_hook",
}


@dataclass(frozen=True)
class NbgraderConfig:
    course: Path
    # By section and name. A course without the file has none, and gets nbgrader's defaults.
    sections: dict[str, Any] = field(default_factory=dict)

    def get(self, sections: str, name: str, default: Any = None) -> Any:
        found = (self.sections.get(section, {}) for section in sections.split())
        value = next((section[name] for section in found if name in section), default)
        # `c.X.y.append(...)` is kept as an order, and a mere mention of `c.X.y` as an empty one.
        return value.get_value(default) if hasattr(value, "get_value") else value

    def of_course(self, name: str, default: Any = None) -> Any:
        return self.get(_FOLDERS, name, default)

    def of_execution(self, name: str, default: Any = None) -> Any:
        return self.get(_EXECUTE, name, default)

    @property
    def root(self) -> Path:
        """Many name the path of a server that the course has since been copied from."""
        named = self.course / str(self.of_course("root", ""))
        return self.course if (self.course / self._name_of("source")).is_dir() else named

    def folder(self, step: str) -> Path:
        return self.root / self._name_of(step)

    @property
    def ignored(self) -> list[str]:
        return list(self.of_course("ignore", []))

    @property
    def markers(self) -> dict[str, str]:
        """Ours, by the course's own."""
        return {
            self.get(section, f"{end}_{word}_delimeter", ours): ours
            for region, (section, word) in _MARKERS.items()
            for end in ("begin", "end")
            for ours in [f"{end.upper()} {region}"]
        }

    def allows_anywhere(self, region: str) -> bool:
        return not self.get(_MARKERS[region][0], "enforce_metadata", True)

    def stub(self, cell_type: str) -> str:
        if cell_type != "code":
            return str(self.get("ClearSolutions", "text_stub", regions.TEXT_STUB))
        stub = self.get("ClearSolutions", "code_stub", {})
        return str(stub.get("python", regions.CODE_STUB) if isinstance(stub, dict) else stub)

    @property
    def not_honoured(self) -> list[str]:
        return [
            f"{FILE_NAME} sets {section}.{name}, which is not honoured, so results may differ."
            for sections, names in _NOT_HONOURED.items()
            for section in sections.split()
            for name in names.split()
            if self.get(section, name)
        ]

    def _name_of(self, step: str) -> str:
        return str(self.of_course(f"{step}_directory", step))


@functools.cache
def load_config(course: Path) -> NbgraderConfig:
    if not (course / FILE_NAME).is_file():
        return NbgraderConfig(course)
    from traitlets.config.loader import PyFileConfigLoader

    try:
        with contextlib.chdir(course):
            return NbgraderConfig(course, PyFileConfigLoader(FILE_NAME, str(course)).load_config())
    except Exception as error:
        raise InputError(f"Mend {course / FILE_NAME}, which raises {error!r}.") from None
