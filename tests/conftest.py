import contextlib
import os
import secrets
import shutil
import sysconfig
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.running", "tests.nbgrader_oracle", "tests.serving")

# A test must never reach a real gradebook.
os.environ.pop("AUTOGRADER_DATABASE", None)
# Or each command would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# These are not meant for the pytest runs that tests start.
os.environ.pop("PYTEST_ADDOPTS", None)
# nbgrader needs its own programs on the path.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The path of each shipped notebook as students get it, by assignment."""
    from tests.running import ROOT, autograder

    out = tmp_path_factory.mktemp("release")
    names = sorted(folder.name for folder in (ROOT / "assignments").glob("[0-9]*"))
    for name in names:
        autograder("release", name, "--out", out)
    return {name: out / name / f"{name}.ipynb" for name in names}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", metavar="URL", help="A server on which tests may make databases."
    )


@contextlib.contextmanager
def _database(request):
    if request.param == "sqlite":
        yield
        return
    if not (server := request.config.getoption("--postgres")):
        pytest.skip("no PostgreSQL server was named with --postgres")
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as admin, pytest.MonkeyPatch.context() as patch:
        admin.execute(f"CREATE DATABASE {name}")
        patch.setenv("AUTOGRADER_DATABASE", urlsplit(server)._replace(path=f"/{name}").geturl())
        yield
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """Each command that the test runs keeps its gradebook in one of these."""
    with _database(request):
        yield request.param


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def module_database(request):
    with _database(request):
        yield
