"""Every route against every role, and the limits on what anyone can send."""

import re
import subprocess
import sys

import pytest

from tests.notebooks import answer, graded, markdown, save, written
from tests.running import Course, autograder
from tests.serving import Client, Service, notebook

HIDDEN = "assert f(1) == 1\n### BEGIN HIDDEN TESTS\nassert f(31337) == 31337\n### END HIDDEN TESTS"
CELLS = [
    answer("f", "def f(n): return n  # SOLUTION"),
    graded("t", HIDDEN, 6),
    written("why", "So."),
]
LIST_ROUTES = """
import sys
from pathlib import Path
from autograder.gradebook.database import connect
from autograder.web.settings import web_settings
connect(Path.cwd(), create=False, **web_settings(None, is_loopback=True))
from autograder.web.urls import urlpatterns
print(*(route.pattern for route in urlpatterns), sep="\\n")
"""
OPEN = ("static/", "sign-in/", "sign-out/", "welcome/", "lti/")
INSTRUCTORS = ("roster", "grades.csv", "rules", "batch", "regrade", "export", "lms")


@pytest.fixture(scope="module")
def course(tmp_path_factory, module_database):
    course = Course(tmp_path_factory.mktemp("course"), CELLS, limits={"cell_seconds": 20})
    for name in ("held", "later", "draft", "once", "broken"):
        save(course.root / "assignments" / name / "hw.ipynb", CELLS)
    (course.root / "r.csv").write_text(
        "id,role\nta,ta\n" + "\n".join(["ann", "bo", "cy", "di", "ed", "fi", "go"])
    )
    course.run("roster", "r.csv")
    course.run("rules", "hw", "--publish")
    course.run("rules", "held", "--publish", "--hidden", "on-release")
    course.run("rules", "later", "--publish", "--opens", "2999-01-01")
    course.run("rules", "once", "--publish", "--attempts", 1)
    course.run("rules", "broken", "--publish", "--attempts", 1)
    (course.root / "assignments/broken/test_it.py").write_text("import SOLUTION_module")
    return course


@pytest.fixture(scope="module")
def service(course):
    with Service(course.root, "--jobs", 1) as service:
        yield service


@pytest.fixture(scope="module")
def people(service):
    return service.everyone()


def test_every_route_refuses_every_role_that_it_should(course, service, people):
    reply = people["ann"].submit(notebook(CELLS, f="def f(n): return n", t="", why="ANNS WORDS"))
    people["ann"].outcome(reply)
    ann = re.search(r'students/(\d+)/">ann', people["ta"].get("/staff/assignments/hw/").text)[1]
    values = {"name": "hw", "receipt": reply.json()["receipt"], "person": ann, "token": "x"}
    command = [sys.executable, "-c", LIST_ROUTES]
    routes = subprocess.check_output(command, cwd=course.root, text=True).splitlines()
    assert len(routes) > 30
    for route in (route for route in routes if not route.startswith(OPEN)):
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda found: values.get(found[1], "1"), route)
        allowed = (
            {"instructor"} if any(word in route for word in INSTRUCTORS) else {"instructor", "ta"}
        )
        if "<slug:receipt>" in route:
            allowed = {"ann"} | (allowed if route.endswith("files") else set())
        elif not route.startswith("staff/"):
            allowed |= {"ann", "bo"}
        for name in ("nobody", "ann", "bo", "ta", "instructor"):
            client = people.get(name) or Client(service.url)
            replies = [client.get(path)] + ([] if name in allowed else [client.post_form(path)])
            for got in replies:
                is_refused = got.status_code in (401, 403, 404) or "/sign-in/" in got.url
                assert is_refused == (name not in allowed), (name, path, got.status_code)
                assert got.status_code < 500
                assert "script-src 'self';" in got.headers["Content-Security-Policy"]
                if name in ("nobody", "ann", "bo"):
                    assert not re.search("SOLUTION|31337", got.text), (name, path)
                    assert name == "ann" or "ANNS WORDS" not in got.text
    assert people["ann"].post("/account/", data={"token": ""}).status_code == 403
    assert people["ann"].get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert people["ann"].get("/static/..%2Fsettings.py").status_code == 404


@pytest.mark.parametrize("name", ["later", "draft"])
def test_an_assignment_that_is_not_open_cannot_be_reached(people, name):
    assert people["bo"].get(f"/assignments/{name}/notebook").status_code == 404
    assert people["bo"].submit(notebook(CELLS), name).status_code == 404
    assert name not in people["bo"].get("/").text


def test_held_results_look_the_same_whether_they_passed_or_not(course, people):
    answers = {"cy": "n", "di": "1", "ed": "0"}
    replies = {
        name: people[name].submit(notebook(CELLS, f=f"def f(n): return {value}"), "held")
        for name, value in answers.items()
    }
    seen = {name: people[name].outcome(reply) for name, reply in replies.items()}
    for name, result in seen.items():
        del result["student"], result["submitted_at"], result["checks"][0]["answer"]
        assert name == "ed" or "0 of 7 so far" in people[name].get("/assignments/held/").text
    assert seen["cy"] == seen["di"]
    assert [seen[name]["checks"][0]["status"] for name in ("cy", "ed")] == ["held", "failed"]
    course.run("override", "held", "cy", "why", 1, "--comment", "Well put", "--why", "marked")
    assert "Well put" not in people["cy"].get("/assignments/held/").text
    course.run("rules", "held", "--release")
    assert [people[name].outcome(replies[name])["score"] for name in ("cy", "di")] == [7, 0]
    assert "Well put" in people["cy"].get("/assignments/held/").text


def test_a_refusal_or_a_retry_costs_no_attempt(course, service, people, tmp_path):
    student = people["fi"]
    for content, cause in ((b"%PDF", "is a PDF"), (notebook([markdown("Hi")]), "lacks its cells")):
        refusal = student.submit(content, "once")
        assert (refusal.status_code, cause in refusal.json()["error"]) == (400, True)
    work = save(tmp_path / "mine.ipynb", CELLS, autograder={"assignment": "once"})
    settings = {
        "AUTOGRADER_SERVER": service.url,
        "AUTOGRADER_TOKEN": student.token,
        "no_proxy": "*",
    }
    first, second = (autograder("submit", work, env=settings) for _ in range(2))
    assert "6 of 7 so far" in first
    assert first == second
    assert "used all your attempts" in student.submit(notebook(CELLS), "once").json()["error"]
    course.run("extend", "once", "fi", "--attempts", 1, "--why", "asked")
    assert student.submit(notebook(CELLS), "once").status_code == 201
    assert "not valid" in autograder("submit", work, "--token", "x", env=settings, status=2)


def test_broken_checks_are_our_fault_and_cost_no_attempt(people):
    result = people["fi"].outcome(people["fi"].submit(notebook(CELLS), "broken"))
    assert (result["status"], result["score"]) == ("grader_error", None)
    assert "SOLUTION" not in str(result)
    assert "Attempts left: 1 of 1" in people["fi"].get("/assignments/broken/").text


def test_limits_bind_one_account_and_not_its_address(service, people):
    codes = [people["go"].submit(b"").status_code for _ in range(11)]
    assert codes == [400] * 10 + [429]
    assert people["bo"].submit(b"").status_code == 400
    assert people["bo"].submit(bytes(101 * 2**20)).status_code == 413

    password = {"new_password1": "a long way down", "new_password2": "a long way down"}
    assert "From now on" in people["bo"].post_form("/account/", **password).text
    guesser = Client(service.url)
    codes = [
        guesser.post_form("/sign-in/", username="go", password="").status_code for _ in range(11)
    ]
    assert codes == [200] * 10 + [429]
    assert (
        "Sign out" in guesser.post_form("/sign-in/", username="BO", password="a long way down").text
    )


def test_a_link_works_once_and_a_new_one_ends_the_old_access(course, service, people):
    link = course.run("links", "ed").strip()
    assert "/sign-in/" in people["ed"].get("/").url
    assert people["ed"].get("/api/assignments").status_code == 401
    assert Client(service.url).get(link).ok  # as a mail scanner would
    people["ed"] = service.signed_in(link).take_token()
    assert Client(service.url).post_form(link).status_code == 403


def test_an_endless_loop_does_not_hold_up_the_others(people):
    slow = people["cy"].submit(notebook(CELLS, f="import time; time.sleep(19)"))
    assert people["di"].outcome(people["di"].submit(notebook(CELLS)))["score"] == 6
    assert people["cy"].get(f"/api/attempts/{slow.json()['receipt']}").json()["result"] is None
