"""From an LMS's launch to the score's arrival there, against a platform that is not our code."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.notebooks import answer, graded
from tests.running import Course
from tests.serving import Client, Service, eventually, notebook
from tests.web.platform import Platform, new_key

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1", 4)]


@pytest.fixture
def setting(tmp_path, database):
    course = Course(tmp_path, CELLS)
    course.run("rules", "hw", "--publish")
    with Service(tmp_path, "--jobs", 1, env={"no_proxy": "*"}) as service:
        platform, staff = Platform(tool=service.url), service.signed_in(service.first_link())
        staff.post_form("/staff/lms/", **platform.settings)
        refusal = launch(service, platform, "teacher")[1].text
        assert "not been allowed yet" in refusal, refusal
        staff.post_form("/staff/lms/", context=1, allow="")
        yield course, service, platform, staff
        platform.server.shutdown()


def prepare(service, platform, user, **how):
    client = Client(service.url)
    onward = client.get(platform.start_url(user), allow_redirects=False).headers["Location"]
    return client, platform.launch_form(dict(parse_qsl(urlsplit(onward).query)), **how)


def launch(service, platform, user, **how):
    client, form = prepare(service, platform, user, **how)
    return client, client.post("/lti/launch", data=form)


def test_a_score_arrives_through_errors_and_a_restart(setting, browser):
    course, service, platform, staff = setting
    page = browser.new_context().new_page()
    page.goto(f"{platform.url}/course?user=teacher&purpose=place")
    page.frame_locator("iframe").get_by_role("button", name="hw").click()
    assert eventually(lambda: platform.placed)[0]["custom"]["assignment"] == "hw"

    page.goto(f"{platform.url}/course?user=ann")
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link").click()
    platform.refusals_left = 10**6
    work = {"name": "hw.ipynb", "mimeType": "application/json", "buffer": notebook(CELLS)}
    opened.value.set_input_files("[type=file]", work)
    opened.value.get_by_role("button", name="Hand in").click()
    expect(opened.value.locator(".score")).to_have_text("4 of 4", timeout=30_000)
    eventually(lambda: "503 Down for repairs" in staff.get("/staff/assignments/hw/lms/").text)

    service.process.kill()
    service.process.wait()
    platform.refusals_left = 0
    with Service(course.root, port=urlsplit(service.url).port, env={"no_proxy": "*"}):
        path, kind, score = eventually(lambda: platform.scores)[0]
        assert (path, kind) == ("/items/7/scores?type=1", "application/vnd.ims.lis.v1.score+json")
        expected = {"userId": "id-ann", "scoreGiven": 4, "gradingProgress": "FullyGraded"}
        assert score.items() >= expected.items()
        course.run("rules", "hw", "--due", "2020-01-01 12:00", "--penalty", 100)
        late = eventually(lambda: platform.scores[1:])[0][2]
        assert late["scoreGiven"] == 0
        assert late["submission"]["submittedAt"].startswith("2020-01-01T12:00")
        eventually(lambda: "Every score has" in staff.get("/staff/assignments/hw/lms/").text)


def test_a_launch_gives_its_role_and_a_bad_one_gives_nothing(setting):
    _, service, platform, _ = setting
    for user, codes in {"teacher": [200, 200], "helper": [200, 403], "ann": [403, 403]}.items():
        client, _ = launch(service, platform, user)
        assert [client.get(path).status_code for path in ("/staff/", "/staff/roster/")] == codes

    used = prepare(service, platform, "teacher")
    used[0].post("/lti/launch", data=used[1])
    used[0].post_form("/sign-out/")
    bad = {
        "Nonce": used,
        "another browser": (Client(service.url), prepare(service, platform, "teacher")[1]),
        "decode": prepare(service, platform, "teacher", seconds=-60),
        "not been allowed": prepare(service, platform, "teacher", course="theirs"),
        "refused": (Client(service.url), {"state": "x", "id_token": "W10.W10.e30"}),
    }
    platform.get_registration().set_platform_private_key(new_key()[0])
    bad["was refused"] = prepare(service, platform, "teacher")
    for cause, (client, form) in bad.items():
        reply = client.post("/lti/launch", data=form)
        assert (reply.status_code, cause in reply.text) == (403, True), reply.text
        assert "/sign-in/" in client.get("/").url
