"""The student's feedback page and the instructor's class page. Each is one self-contained file."""

import functools
from collections.abc import Iterable, Iterator
from urllib.parse import quote

import jinja2

from autograder.judge.result import Graded, Result
from autograder.report import drawing, formatting, markup
from autograder.report.exercises import exercises_of
from autograder.report.overview import Overview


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
        path_segment=lambda name: quote(name.replace("/", "_")),
    )
    return environment
