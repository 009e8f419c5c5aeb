"""Does once, in the warm process, what each fork would otherwise repeat."""

import contextlib
import importlib
import importlib.util
import site
import sys
from pathlib import Path

from autograder.sandbox.guest.shell import Shell
from autograder.sandbox.guest.threads import has_threads
from autograder.sandbox.link.practice import practise
from autograder.sandbox.messages import RunCell, Setup
from autograder.sandbox.readable import Readable

# Running these once fills the caches and does the lazy imports that every fork would repeat.
_EXERCISE = [
    "import numpy.linalg\ndef f(x):\n    return x\nprint(f(1.5))\n[f(1)]",
    "assert not numpy.allclose(numpy.array([1.0, 2.0]) @ numpy.eye(2) - 1, [0, 1])",
]
# Python rewrites a function's bytecode once it has run this often.
_ROUNDS = 8
_EXERCISE_FIGURE = """%matplotlib inline
import matplotlib.pyplot as plt
plt.contour([[0, 1], [1, 2]]); plt.plot([0, 1], "o-", label="a"); plt.legend(); plt.xlabel("$x_0$");
"""


def warm_up(shell: Shell, setup: Setup, readable: Readable) -> str | None:
    """Returns a package that must be left to each fork, as it starts threads when imported."""
    for source in _EXERCISE * (_ROUNDS if setup.cells else 1):
        shell.run(RunCell(0, source, output_room=2**20))
    own = [*site.getsitepackages(), site.getusersitepackages()]
    sys.path[:] = [place for place in sys.path if place in own or place not in setup.borrowed]
    for name in setup.imports:
        # A module that fails here fails again in the cell that imports it, where it is reported.
        with contextlib.suppress(Exception):
            if _is_in_environment(name.partition(".")[0], readable):
                importlib.import_module(name)
        if has_threads():
            return name.partition(".")[0]
    if setup.cells:
        _prepare_for_many(shell, setup.cells)
    shell.forget_everything()
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True
    return None


def _prepare_for_many(shell: Shell, cells: list[str]) -> None:
    if "matplotlib.pyplot" in sys.modules:
        shell.run(RunCell(0, _EXERCISE_FIGURE, output_room=2**20))
    for source in cells:
        shell.compile.prepare(shell.input_transformer_manager.transform_cell(source))
    practise(shell.describe, _ROUNDS)


def _is_in_environment(package: str, readable: Readable) -> bool:
    """False for the course's own modules, which an editable install makes importable."""
    spec = importlib.util.find_spec(package)
    if spec is None:
        return False
    places = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    return all(readable.covers(Path(place)) for place in places)
