import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.running", "tests.nbgrader_oracle")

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
