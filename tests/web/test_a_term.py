"""From a new course to the export, in a real browser, as its instructor and a student."""

import json
import os
import re
import sys
import tomllib
import types
import zipfile

from playwright.sync_api import expect

from tests.notebooks import filled, grade_id
from tests.running import ROOT, autograder
from tests.serving import Service, rows_of

NAME = "01-slope"
RIGHT = tomllib.loads((ROOT / f"tests/assignments/answers/{NAME}.toml").read_text())["right"]
UPHILL = "def step(x, gradient, eta):\n    return x + eta * gradient"
SCRIPTS = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'> It swings."


class Tab:
    def __init__(self, browser, link, **options):
        self.page = page = browser.new_context(**options).new_page()
        page.set_default_timeout(15_000)
        self.complaints = []
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.goto(link)
        self.press("Sign in")

    def follow(self, *names):
        for name in names:
            self.page.get_by_role("link", name=name, exact=True).first.click()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def fill(self, **values):
        for name, value in values.items():
            self.page.locator(f"[name={name}]:visible").first.fill(value)

    def fetch(self, action):
        with self.page.expect_download() as download:
            action()
        return download.value.path().read_bytes()

    def shows(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=15_000)
        assert self.page.evaluate("window.ran") is None
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert self.complaints == []
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{len(os.listdir(folder)):02}.png", full_page=True)

    def hand_in(self, name, content, button="Hand in"):
        file = {"name": name, "mimeType": "application/json", "buffer": content}
        self.page.set_input_files("[type=file]", file)
        self.press(button)


def solved(released, **answers):
    document = json.loads(released)
    written = [grade_id(it) for it in document["cells"] if it["source"] == ["YOUR ANSWER HERE"]]
    cells = filled(document["cells"], **RIGHT | dict.fromkeys(written, SCRIPTS) | answers)
    return json.dumps(document | {"cells": cells}).encode()


def test_a_term(tmp_path, browser, database, monkeypatch, capsys):
    autograder("init", course := tmp_path / "course")
    with Service(course) as service:
        staff = Tab(browser, service.first_link())
        staff.shows("08-neural-network")
        staff.follow("Roster")
        staff.hand_in(
            "class.csv", "Name;ID\nAnn Ås;ann\nBo <b>Li</b>;bo".encode("cp1252"), "Import"
        )
        staff.shows("2 added")
        links = rows_of(staff.fetch(lambda: staff.press("Download sign-in links")).decode())
        staff.follow("Assignments", f"Publish {NAME}")
        staff.page.get_by_label("Published").check()
        staff.fill(zone="Europe/Oslo", due_at="2020-01-01T12:00", penalty_per_day="50")
        staff.press("Save")
        staff.shows("Saved")

        ann = Tab(browser, links[0]["link"], viewport={"width": 360, "height": 700})
        ann.shows("2020-01-01 12:00 CET")
        ann.follow(NAME)
        released = ann.fetch(lambda: ann.follow("Download the notebook"))
        ann.page.evaluate("window.notReloaded = true")
        ann.hand_in("work.ipynb", released[:500])
        ann.shows("cut short")
        ann.hand_in("work.ipynb", solved(released, step=UPHILL))
        ann.shows("Wrong sign")
        assert ann.page.evaluate("window.notReloaded")

        snippet = ann.page.locator("#colab").text_content()
        ann.follow("Ann Ås")
        ann.press("Make a token")
        ann.shows("shown only once")
        reply = {"ipynb": json.loads(solved(released))}
        message = types.SimpleNamespace(blocking_request=lambda *_, **__: reply)
        monkeypatch.setitem(sys.modules, "google.colab", types.SimpleNamespace(_message=message))
        monkeypatch.setattr("getpass.getpass", lambda _: ann.page.inner_text("#token"))
        monkeypatch.setenv("no_proxy", "*")
        exec(snippet, {})
        ann.page.goto(re.search(r"feedback: (\S+)", capsys.readouterr().out)[1])
        ann.shows("handed in late, so 20 was taken off")

        with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
            archive.writestr("submitted/bo.ipynb", solved(released, step=UPHILL))
            archive.writestr("submitted/cy.ipynb", "")
        staff.follow("Upload")
        staff.hand_in("more.zip", (tmp_path / "more.zip").read_bytes(), "Upload and grade")
        staff.shows("unreadable")
        expect(staff.page.locator("[data-busy]")).to_have_count(0, timeout=15_000)
        for tab, text in (("Checks", "1 of 2"), ("Mistakes", "Wrong sign"), ("Review", "is empty")):
            staff.follow(tab)
            staff.shows(text)
        staff.follow("cy")
        staff.page.get_by_label("Reason for the new file").fill("came by mail")
        staff.hand_in("mended.ipynb", solved(released), "Put it in")
        staff.shows("20 of 22")

        staff.follow("Mark")
        staff.shows("3 to mark")
        staff.press("Start marking")
        rival = staff.page.context.new_page()
        rival.goto(staff.page.url)
        staff.page.bring_to_front()
        staff.page.keyboard.type("2")
        staff.page.keyboard.press("Tab")
        staff.page.keyboard.type("Say when it swings.")
        staff.page.keyboard.press("Control+Enter")
        for left in (2, 1):
            staff.shows(f"{left} to mark")
            staff.page.wait_for_load_state()
            staff.page.keyboard.press("Alt+1")
            staff.page.keyboard.press("Enter")
        staff.shows("No answer in this share")
        rival.fill("#score", "0")
        rival.press("#score", "Enter")
        expect(rival.locator("main")).to_contain_text("Yours was not saved")

        staff.follow("Students", "ann")
        staff.page.get_by_text("Extend, give").click()
        staff.fill(due_at="2999-01-01T12:00", why="ill")
        staff.press("Save terms")
        staff.shows("22 of 22")

        checks = course / "assignments" / NAME / "test_slope.py"
        extra = '\n@pytest.mark.check("slope", points=1)\ndef test_more(student): student.slope\n'
        checks.write_text(checks.read_text() + extra)
        staff.page.wait_for_timeout(600)
        staff.follow("Regrade")
        staff.press("Preview a regrade")
        staff.shows("4 would move")
        staff.fill(why="one more check")
        staff.press("Regrade 4")
        staff.shows("Regraded")
        staff.follow("Rules")
        staff.page.get_by_label("Feedback released").check()
        staff.press("Save")
        staff.follow("Export")
        staff.shows("Download the grades")
        grades = rows_of(staff.fetch(lambda: staff.follow("Download the grades")).decode())
        assert [(row["student"], row["score"]) for row in grades[::2]] == [
            ("ann", "23"),
            ("cy", "23"),
        ]
        staff.follow("Log")
        staff.shows("one more check")
        ann.follow("Assignments", NAME)
        ann.shows("Say when it swings.")
        ann.press("Sign out")
        ann.shows("No password yet")
