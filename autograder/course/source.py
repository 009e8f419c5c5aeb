"""An instructor's notebook file, with the course's header and footer, and our own markers."""

from pathlib import Path

import msgspec

from autograder.course import ipynb
from autograder.course.nbgrader_config import NbgraderConfig
from autograder.errors import InputError, UnreadableError

_INSTRUCTOR_ONLY = "instructor-only"


def read_source(path: Path, config: NbgraderConfig) -> ipynb.RawNotebook:
    notebook = _read(path)
    kernel, details = notebook.table("kernelspec"), notebook.table("language_info")
    language = str(kernel.get("language") or details.get("name") or "python")
    if not language.lower().startswith("python"):
        raise InputError(f"{path} is written in {language}; use a notebook with a Python kernel.")
    header, footer = (
        _read(config.root / name).cells if (name := config.get("IncludeHeaderFooter", end)) else []
        for end in ("header", "footer")
    )
    cells = [cell for cell in header + notebook.cells + footer if _INSTRUCTOR_ONLY not in cell.tags]
    notebook.cells = [_with_our_markers(cell, config.markers) for cell in cells]
    return notebook


def kernel_python(name: str) -> str | None:
    """The program behind a kernel that is installed here under a name of its own."""
    if name in ("", "python", "python3"):
        return None
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    try:
        program = Path(KernelSpecManager().get_kernel_spec(name).argv[0])
    except NoSuchKernel:
        return None
    return str(program) if program.is_absolute() and program.name.startswith("python") else None


def _read(path: Path) -> ipynb.RawNotebook:
    try:
        return ipynb.read(path)
    except UnreadableError as error:
        raise InputError(f"Replace or mend the assignment's notebook: {error}") from None


def _with_our_markers(cell: ipynb.RawCell, markers: dict[str, str]) -> ipynb.RawCell:
    def translated(line: str) -> str:
        theirs = next((it for it in markers if it in line and it != markers[it]), None)
        indent = line[: len(line) - len(line.lstrip())]
        return f"{indent}### {markers[theirs]}" if theirs else line

    return msgspec.structs.replace(cell, source="\n".join(map(translated, cell.text.split("\n"))))
