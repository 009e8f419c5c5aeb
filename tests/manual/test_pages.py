"""What can be checked without running a page: its command lines, its links and the reference."""

import contextlib
import re
import shlex

import click
import pytest

from autograder.cli import main
from tests.manual import reference
from tests.manual.pages import PAGES, blocks_of, prose_of
from tests.running import ROOT

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def parse(line):
    name, *arguments = shlex.split(re.split(r" (?:&&|>) ", line)[0], comments=True)
    main.commands[name].make_context(name, arguments)


@each_page
def test_the_command_accepts_each_line_that_is_shown(page, monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda self, value, *_: value)
    monkeypatch.setenv("AUTOGRADER_TOKEN", "or it would be asked for")
    for block in blocks_of(page):
        if block.language in ("sh", "ini"):
            for line in re.findall(r"\bautograder (?=([a-z].*))", block.content):
                parse(line)
    for mention in re.findall(r"`autograder ([a-z][^`]*)`", prose_of(page)):
        with contextlib.suppress(click.MissingParameter):
            parse(mention)


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.+)", prose_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in titles]


def test_the_readme_lists_each_page_and_the_source_names_no_other():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    listed = re.findall(r"^\| \[.+?\]\((.+?)\)", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert set(listed) == pages
    for path in ROOT.glob("autograder/**/*.py"):
        assert set(re.findall(r"docs/\w+\.md", path.read_text())) <= pages, path


def test_the_command_reference_is_up_to_date():
    is_current = reference.PAGE.read_text() == reference.up_to_date_page()
    assert is_current, "Run `python -m tests.manual.reference`."
