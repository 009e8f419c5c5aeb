"""The warm process's script. The Python that runs it need not have this package installed."""

import gc
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path


class _Lender:
    """Our libraries are taken off the path once the sandbox stands. This one is needed later."""

    def __init__(self, places: Sequence[str]) -> None:
        self._places = places

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._places) if name == "matplotlib_inline" else None


def main(setup_file: str, *borrowed: str) -> None:
    gc.disable()  # until the warm-up is over
    sys.path += [place for place in borrowed if place not in sys.path]
    spec = importlib.util.spec_from_file_location(
        "autograder", Path(__file__).parents[2] / "__init__.py"
    )
    assert spec
    sys.modules["autograder"] = importlib.util.module_from_spec(spec)
    sys.meta_path.append(_Lender(borrowed))
    from autograder.sandbox.guest.forkserver import serve

    serve(Path(setup_file))


if __name__ == "__main__":
    main(*sys.argv[1:])
