"""Options that several commands share."""

import importlib.util
from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course's folder.  [default: found from here upward]",
)

unconfined_option = click.option(
    "--unconfined",
    is_flag=True,
    help="On a host that has no sandbox, run the work anyway, with all your own rights.",
)

python_option = click.option(
    "--python",
    metavar="PATH",
    help="The Python, or its environment, that runs the notebooks.  [default: this one]",
)

why_option = click.option("--why", required=True, metavar="TEXT", help="The reason, for the log.")

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Submissions graded at once.  [default: one for each core]",
)


def _require_dask(
    context: click.Context, option: click.Parameter, address: str | None
) -> str | None:
    if address and not importlib.util.find_spec("distributed"):
        raise click.UsageError("--scheduler needs Dask; run `pip install distributed`.")
    return address


scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    envvar="AUTOGRADER_SCHEDULER",
    show_envvar=True,
    callback=_require_dask,
    help="Grade on this Dask cluster, such as tls://head:8786.",
)
