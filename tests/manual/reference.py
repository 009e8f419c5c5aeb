"""Writes docs/commands.md from the commands themselves: `python -m tests.manual.reference`."""

import inspect
import textwrap

import click

from autograder.cli import SECTIONS
from tests.running import ROOT

PAGE = ROOT / "docs/commands.md"
_MARKER = "<!-- `python -m tests.manual.reference` writes the rest of this page. -->"


def up_to_date_page():
    parts = [PAGE.read_text().partition(_MARKER)[0] + _MARKER]
    for title, commands in SECTIONS.items():
        parts.append(f"## {title}")
        for command in commands:
            parts += _described(command)
    return "\n\n".join(parts) + "\n"


def _described(command):
    context = click.Context(command)
    text, _, example = inspect.cleandoc(command.help).partition("\n\n\b\nExample:\n")
    usage = " ".join([command.name, *command.collect_usage_pieces(context)])
    yield f"### {command.name}"
    yield f"`{usage}`"
    yield text
    yield f"```sh\n{textwrap.dedent(example)}\n```"
    options = [it for it in command.params if isinstance(it, click.Option)]
    if records := [option.get_help_record(context) for option in options]:
        cells = ([part.replace("|", r"\|") for part in record] for record in records)
        rows = (f"| `{name}` | {' '.join(meaning.split())} |" for name, meaning in cells)
        yield "\n".join(["| Option | Means |", "|---|---|", *rows])


if __name__ == "__main__":
    PAGE.write_text(up_to_date_page())
