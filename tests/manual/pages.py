"""Reads the manual's pages and their code blocks."""

import re
from typing import NamedTuple

from tests.running import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"(.*?)^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    # The text since the block before it.
    lead: str
    language: str
    content: str

    @property
    def is_to_run(self):
        return self.language == "sh" and not re.search(r"<!-- not run: .+ -->\n\Z", self.lead)


def blocks_of(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text())]


def prose_of(page):
    return _BLOCK.sub(r"\1", page.read_text())
