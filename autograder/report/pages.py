"""The student's feedback page and the instructor's class page. Each is one self-contained file."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2
from jinja2.bccache import Bucket

from autograder.judge.result import Graded, Result
from autograder.report import drawing, formatting, markup
from autograder.report.exercises import exercises_of
from autograder.report.overview import Overview


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Beside Python's own bytecode, since each worker would otherwise compile the templates."""

    def __init__(self) -> None:
        here = Path(__file__)
        # Jinja notices a change to a template, but not to itself or to the settings below.
        pattern = f"jinja-{jinja2.__version__}-{here.stat().st_mtime_ns}-%s"
        super().__init__(str(here.with_name("__pycache__")), pattern)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):  # the installation may be read-only
            super().dump_bytecode(bucket)


def feedback_page(assignment: str, graded: Graded) -> str:
    return _template("feedback.html").render(
        assignment=assignment, result=graded.result, exercises=exercises_of(graded)
    )


def class_page(
    assignment: str, results: Iterable[Result], overview: Overview, strays: list[str]
) -> Iterator[str]:
    return _template("class.html").generate(
        assignment=assignment, results=results, strays=strays, overview=overview
    )


def _template(name: str) -> jinja2.Template:
    return template_environment(__package__).get_template(name)


@functools.cache
def template_environment(*packages: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=formatting.points,
        status=formatting.CHECK_STATUS.get,
        markdown=markup.markdown,
        task=functools.lru_cache(markup.markdown),  # the same for the whole class
        output=markup.output,
        with_code=markup.with_code,
        moment=formatting.moment,
        words=formatting.words,
        spoken=formatting.spoken,
        lay_out=drawing.lay_out,
        polyline=drawing.polyline,
        path_segment=lambda name: quote(name.replace("/", "_")),
    )
    return environment
