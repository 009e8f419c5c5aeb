"""Does what a page of the manual shows, block by block."""

import re
import shlex
from pathlib import Path

from tests.manual.pages import blocks_of
from tests.running import ROOT, autograder
from tests.serving import Service

EXAMPLE_SERVER = "https://grader.example.edu"


def follow(page: str, folder: Path, *, after=None, server=None, env=None) -> str:
    """Saves the page's files, runs its commands, and looks for a `text` block in what they print.

    `after` holds what a person does between commands, by the start of the command before.
    `server` stands in for the example's. Returns what the last block printed.
    """
    waiting, printed = dict(after or {}), ""
    for block in blocks_of(ROOT / page):
        if names := re.findall(r"[Ss]ave this as `(.+?)`", block.lead):
            (folder / names[-1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / names[-1]).write_text(block.content)
        elif block.language == "text":
            assert all(line in printed for line in block.content.splitlines()), printed
        elif block.is_to_run:
            printed = ""
            for command in re.split(r"\n| && ", block.content.strip()):
                words = shlex.split(command, comments=True)
                if words[0] == "cd":
                    folder /= words[1]
                elif words[:2] == ["autograder", "serve"]:
                    printed += _serve(words[2:], folder)
                else:
                    local = command.replace(EXAMPLE_SERVER, server or EXAMPLE_SERVER)
                    assert all(server and url == server for url in re.findall(r"\S+://\S+", local))
                    printed += autograder("-c", local, program="bash", cwd=folder, env=env or {})
                for start in [start for start in waiting if command.startswith(start)]:
                    waiting.pop(start)(folder)
    assert not waiting
    return printed


def _serve(options, folder):
    with Service(folder, *options) as service:
        return service.first_link()
