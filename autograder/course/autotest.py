"""Has nbgrader expand a notebook's AUTOTEST lines, with the solution running in our sandbox."""

import contextlib
import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
import platformdirs

from autograder.course.ipynb import RawCell
from autograder.course.nbgrader_config import NbgraderConfig
from autograder.course.settings import Settings
from autograder.course.version import digest, libraries_of
from autograder.errors import InputError
from autograder.sandbox.confinement import host_can_confine
from autograder.sandbox.limits import Stopped
from autograder.sandbox.process import start_process
from autograder.sandbox.warm import WarmProcess
from autograder.sandbox.watch import Allowance, Watch

_SECTION = "InstantiateTests"


def expanded(
    cells: list[RawCell],
    notebook: Path,
    files: Mapping[str, Path],
    config: NbgraderConfig,
    settings: Settings,
) -> list[RawCell]:
    """The result is kept in the user's cache, since importing nbgrader takes seconds."""
    name = config.get(_SECTION, "autotest_filename", "autotests.yml")
    places = [notebook.parent / name, config.root / name]
    templates = next((path for path in places if path.is_file()), None)
    if templates is None:
        raise InputError(f"{notebook} uses AUTOTEST; put {name} beside it or in the course.")
    inputs = [(name, templates), *files.items()]
    options = repr(config.sections.get(_SECTION))
    key = digest(inputs, cells, options, sys.version, libraries_of(settings.python))
    kept = platformdirs.user_cache_path("autograder") / "autotests" / key
    if not kept.exists():
        sources = _expand(cells, notebook, templates, files, config, settings)
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=kept.parent, delete=False) as draft:
            draft.write(msgspec.json.encode(sources))
        Path(draft.name).replace(kept)
    pairs = zip(cells, msgspec.json.decode(kept.read_bytes()), strict=True)
    return [msgspec.structs.replace(cell, source=source) for cell, source in pairs]


def _expand(
    cells: list[RawCell],
    notebook: Path,
    templates: Path,
    files: Mapping[str, Path],
    config: NbgraderConfig,
    settings: Settings,
) -> list[str]:
    warm = WarmProcess([], [], settings.limits, settings.python, confined=host_can_confine())
    watch = Watch(Allowance(settings.limits))
    with (
        contextlib.closing(warm),
        contextlib.closing(start_process(warm.students, files, watch)) as process,
    ):

        def run(source: str) -> str | None:
            watch.allowance.output_bytes = Allowance(settings.limits).output_bytes
            try:
                done = process.run_cell(0, source, show=True)
            except Stopped as stop:
                raise ValueError(f"the solution {stop}") from None
            if done.failure:
                raise ValueError(f"{done.failure.name}: {done.failure.message}")
            shown = [output.data for output in done.outputs if output.kind == "text/plain"]
            return re.sub(r"""\A"*'*|'*"*\Z""", "", shown[-1]) if shown else None

        try:
            return _instantiate(cells, templates, config, run)
        except Exception as error:
            cause = str(error) or "they belong in test cells"
            raise InputError(f"Mend the AUTOTEST lines of {notebook}: {cause}.") from None


def _instantiate(
    cells: list[RawCell], templates: Path, config: NbgraderConfig, run: Callable[[str], str | None]
) -> list[str]:
    import nbformat
    from nbgrader.preprocessors import InstantiateTests

    step = InstantiateTests(**config.sections.get(_SECTION, {}))
    # Its `preprocess` would start a kernel, and then make these calls.
    step._execute_code_snippet, step.global_tests_loaded = run, True
    resources = {"kernel_name": "python3", "metadata": {"path": str(templates.parent)}}
    step._load_test_template_file(resources)
    nodes = [nbformat.from_dict(cell.as_node()) for cell in cells]
    return [step.preprocess_cell(it, resources, place)[0].source for place, it in enumerate(nodes)]
