"""Imports run one way, in the order of the table in docs/architecture.md."""

import re

from tests.running import ROOT


def test_each_package_imports_only_those_above_it():
    layers = re.findall(r"\| `autograder/(\w+)`", (ROOT / "docs/architecture.md").read_text())
    assert set(layers) == {path.parent.name for path in ROOT.glob("autograder/*/__init__.py")}
    for place, layer in enumerate(layers):
        for path in (ROOT / "autograder" / layer).rglob("*.py"):
            imported = re.findall(
                r"^ *(?:from|import) (?:autograder\.)?(\w+)", path.read_text(), re.M
            )
            assert {*layers[place + 1 :], "reference"}.isdisjoint(imported), path
