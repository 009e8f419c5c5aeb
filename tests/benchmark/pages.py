"""Times each page and API call, with 8 assignments and 5 attempts for each student, half marked."""

import contextlib
import io
import re
import shutil
import statistics
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import click
import psutil

from autograder.course.demo_class import write_demo_class
from tests.benchmark.by_size import print_table, sizes_argument
from tests.benchmark.commands import write_canvas_file
from tests.benchmark.filling import BUSY, fill, token_of, username
from tests.running import autograder
from tests.serving import Client, Service, rows_of
from tests.web.platform import Platform

ONE = f"/staff/assignments/{BUSY}/"
TABS = ["", "checks/", "mistakes/", "review/", "questions/", "rules/", "batch/", "regrade/", "lms/"]
_REPEATS, _ENOUGH_SECONDS = 3, 0.5


@click.command(help=__doc__)
@sizes_argument
def pages(sizes):
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        autograder("init", model := Path(folder, "model"))
        write_demo_class(notebooks := Path(folder, "class"))
        autograder("grade", BUSY, notebooks, "--out", Path(folder, "out"), cwd=model)
        for size in sizes:
            fill(course := shutil.copytree(model, Path(folder, "course")), "term", size)
            start = time.perf_counter()
            with Service(course, env={"no_proxy": "*"}) as service:
                started = {"`serve`, until it listens": time.perf_counter() - start}
                columns[size] = started | _Visit(service, size, notebooks).times
            shutil.rmtree(course)
    print_table("Milliseconds", columns, lambda seconds: f"{1000 * seconds:,.0f}")


class _Visit:
    """What sets the graders to work comes last, so that they disturb nothing else."""

    def __init__(self, service, size, notebooks):
        self.times, self._service = {}, service
        self._students, self._notebooks = list(map(username, range(size))), notebooks
        self._staff = service.signed_in(service.first_link())
        self._student = Client(service.url)
        self._student.headers["Authorization"] = f"Bearer {token_of(0)}"
        self._wait_until_idle()
        self._signing_in()
        self._students_pages()
        self._staff_pages()
        self._downloads()
        self._launching()
        self._staff_forms()
        self._handing_in()

    def _signing_in(self):
        links = self._post("/staff/roster/links", self._staff).content.decode()
        link = next(row["link"] for row in rows_of(links) if row["id"] == self._students[0])
        self._get("/sign-in/", self._student)
        self._get(link, self._student, "/welcome/…")
        self._post(link, self._student, "/welcome/…")
        password = dict.fromkeys(["new_password1", "new_password2"], "a timed password")
        self._post("/account/", self._student, **password)
        self._post("/sign-out/", self._student)
        self._post("/sign-in/", self._student, username=username(0), password="a timed password")

    def _students_pages(self):
        student = self._student
        for path in ("/", "/account/", "/static/style.css", "/api/assignments"):
            self._get(path, student)
        receipt = _find(r"/attempts/(\w+)/", self._get(f"/assignments/{BUSY}/", student))
        self._get(f"/assignments/{BUSY}/notebook", student)
        for path in (
            "/attempts/…/",
            "/attempts/…/progress",
            "/attempts/…/files",
            "/api/attempts/…",
        ):
            self._get(path.replace("…", receipt), student, path)

    def _staff_pages(self):
        staff = self._staff
        for path in ("", "log/", "roster/", "roster/new/", "lms/"):
            self._get(f"/staff/{path}", staff)
        for tab in [*TABS, "export/", f"?q={username(0)}"]:
            self._get(ONE + tab, staff)
        self._person = _find(r"students/(\d+)/", staff.get(f"{ONE}?q={username(0)}"))
        for path in ("/staff/roster/…/", f"{ONE}students/…/"):
            self._get(path.replace("…", self._person), staff, path)
        question = _find(r'question-1" value="([^"]+)', staff.get(f"{ONE}questions/"))
        path = f"{ONE}mark/?question={question}&at=0"
        shown = self._get(path, staff, f"{ONE}mark/").text
        hidden = dict(re.findall(r'name="(receipt|check|seen|person)" value="([^"]+)', shown))
        self._post(path, staff, f"{ONE}mark/", score=0.5, **hidden)

    def _downloads(self):
        for path in ("/staff/grades.csv", f"{ONE}export/?as=csv", f"{ONE}export/?as=feedback"):
            self._get(path, self._staff)
        canvas = write_canvas_file(self._service.root / "canvas.csv", BUSY, self._students)
        self._post(f"{ONE}export/", self._staff, files={"file": canvas.read_bytes()})

    def _launching(self):
        platform, client = Platform(tool=self._service.url), Client(self._service.url)

        def launch():
            onward = self._get(platform.start_url("ann"), client, "/lti/login").headers["Location"]
            return platform.launch_form(dict(parse_qsl(urlsplit(onward).query)))

        self._post("/staff/lms/", self._staff, **platform.settings)
        self._get("/lti/keys", client)
        client.post("/lti/launch", data=launch())  # by which its course becomes known
        self._staff.post_form("/staff/lms/", context=1, allow="")
        self._post("/lti/launch", client, **launch())
        platform.server.shutdown()

    def _staff_forms(self):
        staff, why = self._staff, {"why": "Timed."}
        roster = "\n".join(["id,name", *(f"{it},Name of {it}" for it in self._students)])
        self._post("/staff/roster/", staff, files={"file": roster})
        self._post("/staff/roster/new/", staff, username="new", role="student")
        path, terms = f"{ONE}students/…/", {"terms": "", "extra_attempts": 1}
        self._post(path.replace("…", self._person), staff, path, **terms, **why)
        rules = {"zone": "UTC", "penalty_per_day": 5, "counting": "best", "hidden_shown": "at-once"}
        self._post(f"{ONE}rules/", staff, is_published="on", **rules)
        self._get(ONE, staff, f"{ONE}, where the best attempt counts")
        self._post(f"{ONE}lms/", staff)
        version = _find(r'name="version" value="(\w+)', staff.get(f"{ONE}regrade/"))
        self._post(f"{ONE}regrade/", staff, f"{ONE}regrade/, accepting", version=version, **why)

    def _handing_in(self):
        work = [path.read_bytes() for path in sorted(self._notebooks.iterdir())]
        path = f"/api/assignments/{BUSY}/attempts"
        self._time(f"POST {path}", self._student, "POST", path, [201], data=work[0])
        path, damaged = f"/assignments/{BUSY}/upload", {"file": ("work.ipynb", work[0][:1000])}
        self._post(path, self._student, f"{path}, damaged", damaged, status=[400])
        self._post(path, self._student, files={"file": ("work.ipynb", work[1])})
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, student in enumerate(self._students):
                archive.writestr(f"{student}.ipynb", work[number % len(work)] + b" " * number)
        self._post(f"{ONE}batch/", self._staff, files={"file": ("all.zip", packed.getvalue())})
        other = "/staff/assignments/01-slope/regrade/"
        self._post(other, self._staff, f"{ONE}regrade/, starting a preview", preview="")

    def _get(self, path, client, title=None):
        """The median of a few, or one that is slow."""
        title, times = title or path, []
        while len(times) < _REPEATS and sum(times) < _ENOUGH_SECONDS:
            reply = self._time(title, client, "GET", path)
            times.append(self.times[_shortened(title)])
        self.times[_shortened(title)] = statistics.median(times)
        return reply

    def _post(self, path, client, title=None, files=None, status=(200, 302), **fields):
        fields["csrfmiddlewaretoken"] = client.cookies.get("autograder-csrf")
        how = {"data": fields, "files": files, "status": status}
        return self._time(f"POST {title or path}", client, "POST", path, **how)

    def _time(self, title, client, method, path, status=(200, 302), **how):
        start = time.perf_counter()
        reply = client.request(method, path, allow_redirects=False, **how)
        self.times[_shortened(title)] = time.perf_counter() - start
        assert reply.status_code in status, (title, reply.status_code, reply.text[-500:])
        assert "?next=" not in reply.headers.get("Location", ""), title
        return reply

    def _wait_until_idle(self):
        """A server that has just started warms its workers up."""
        server, before, now = psutil.Process(self._service.process.pid), -1, 0
        while now - before > 0.03:
            time.sleep(0.2)
            with contextlib.suppress(psutil.Error):
                family = [server, *server.children(recursive=True)]
                before, now = now, sum(sum(it.cpu_times()[:4]) for it in family)


def _shortened(title):
    return title.replace(BUSY, "NAME")


def _find(pattern, reply):
    return re.search(pattern, reply.text)[1]
