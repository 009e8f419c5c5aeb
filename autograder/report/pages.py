"""The student's feedback page and the instructor's class page. Each is one self-contained file."""

import functools
import statistics
from collections import defaultdict
from urllib.parse import quote

import jinja2
import msgspec

from autograder.judge.result import Check, Graded, Result, Shown, total
from autograder.report import formatting, markup


class Exercise(msgspec.Struct):
    checks: list[Check] = msgspec.field(default_factory=list)
    cells: list[Shown] = msgspec.field(default_factory=list)

    @property
    def score(self) -> float:
        return total([check.score or 0 for check in self.checks])

    @property
    def points(self) -> float:
        return total([check.points for check in self.checks])

    @property
    def awaits_marking(self) -> bool:
        return bool(self.checks) and all(check.status == "pending" for check in self.checks)


def feedback_page(assignment: str, graded: Graded) -> str:
    order = dict.fromkeys(check.notebook for check in graded.result.checks)
    notebooks: dict[str, dict[str | None, Exercise]] = defaultdict(lambda: defaultdict(Exercise))
    for shown in graded.cells:
        notebooks[shown.notebook][shown.exercise].cells.append(shown)
    for check in graded.result.checks:
        notebooks[check.notebook][check.exercise].checks.append(check)
    return _template("feedback.html").render(
        assignment=assignment,
        result=graded.result,
        notebooks={name: notebooks[name] for name in {**order, **notebooks}},
    )


def class_page(assignment: str, results: list[Result], strays: list[str]) -> str:
    by_check: dict[tuple[str, str], list[Check]] = defaultdict(list)
    for result in results:
        for check in result.checks:
            by_check[check.notebook, check.id].append(check)
    scores = [result.score for result in results if result.score is not None]
    return _template("class.html").render(
        assignment=assignment,
        results=results,
        strays=strays,
        scored=len(scores),
        median=statistics.median(scores) if scores else None,
        checks=list(by_check.values()),
    )


def _template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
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
        output=markup.output,
        path_segment=lambda name: quote(name, safe=""),
    )
    return environment
