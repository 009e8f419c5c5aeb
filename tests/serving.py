"""Starts `autograder serve`, and talks to it as browsers and API clients do."""

import contextlib
import csv
import io
import json
import os
import re
import subprocess
import time

import requests

from tests.notebooks import filled
from tests.running import PROGRAM


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def notebook(cells, **answers):
    return json.dumps({"cells": filled(cells, **answers)}).encode()


def eventually(find, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Client(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, path, **options):
        url = path if path.startswith("http") else self.url + path
        return super().request(method, url, timeout=60, **options)

    def post_form(self, path, files=None, **fields):
        """Posts a form."""
        if "autograder-csrf" not in self.cookies:
            self.get("/sign-in/")
        token = {"csrfmiddlewaretoken": self.cookies["autograder-csrf"]}
        return self.post(path, data=fields | token, files=files)

    def take_token(self):
        self.token = re.search(r'id="token">(\w+)', self.post_form("/account/", token="").text)[1]
        self.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def submit(self, content, assignment="hw"):
        return self.post(f"/api/assignments/{assignment}/attempts", data=content)

    def outcome(self, reply):
        assert reply.status_code == 201, reply.text
        path = f"/api/attempts/{reply.json()['receipt']}"
        return eventually(lambda: self.get(path).json()["result"])


class Service(contextlib.AbstractContextManager):
    def __init__(self, root, *options, port=0, env=None, program=PROGRAM):
        self.root = root
        self.process = subprocess.Popen(
            [program, "serve", "--port", str(port), *map(str, options)],
            cwd=root,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = re.search(r"http\S+(?=/)", self.process.stdout.readline())[0]

    def first_link(self):
        return next(line for line in self.process.stdout if "/welcome/" in line).strip()

    def signed_in(self, link):
        client = Client(self.url)
        assert client.post_form("/welcome/" + link.partition("/welcome/")[2]).ok
        return client

    def everyone(self):
        """A client for each person on the roster, with a token."""
        instructor = self.signed_in(self.first_link())
        links = rows_of(instructor.post_form("/staff/roster/links").content.decode())
        clients = {row["id"]: self.signed_in(row["link"]) for row in links}
        return {
            name: it.take_token() for name, it in (clients | {"instructor": instructor}).items()
        }

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)
