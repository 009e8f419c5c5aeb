"""The `autograder` command. Each subcommand imports the engine as it runs, so help is instant."""

import atexit
import errno
import gc
import io
import itertools
import sys
from typing import Any

import click

from autograder.cli import authoring, deciding, exchanging, gradescope, grading, serving
from autograder.cli.compare import compare
from autograder.cli.doctor import doctor
from autograder.cli.submit import submit
from autograder.errors import GraderError, InputError, UnreadableError

SECTIONS = {
    "Getting started": (grading.demo, doctor, authoring.init),
    "Assignments": (authoring.validate, authoring.release, compare, gradescope.gradescope),
    "Grading": (grading.grade, exchanging.sheets, exchanging.marks, exchanging.export),
    "Changing grades": (
        deciding.rules,
        deciding.extend,
        deciding.excuse,
        deciding.override,
        deciding.replace,
        deciding.accept,
        deciding.log,
    ),
    "The service": (
        serving.serve,
        exchanging.roster,
        serving.links,
        exchanging.backup,
        exchanging.move,
    ),
    "For students": (grading.check, submit),
}


class _Commands(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(str(it.name), it.get_short_help_str(100)) for it in commands])

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            raise _failure(str(error), 2) from None
        except (GraderError, UnreadableError) as error:
            raise _failure(str(error), 1) from None
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                where = f" at {error.filename}" if error.filename else ""
                message = f"The disk is full{where}; free some space, and run the command again."
                raise _failure(message, 1) from None
            if error.filename is None:
                raise
            message = (
                f"Cannot use {error.filename} ({error.strerror}); mend it or use another path."
            )
            raise _failure(message, 2) from None


def _failure(message: str, exit_code: int) -> click.ClickException:
    failure = click.ClickException(message)
    failure.exit_code = exit_code  # type: ignore[misc]
    return failure


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autograder")
def main() -> None:
    """Grade Jupyter notebooks, quickly and in a sandbox.

    \b
    Example:
      autograder demo
    """
    gc.set_threshold(50_000)  # collections during imports and at exit find nothing, slowly
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding


for command in (*itertools.chain(*SECTIONS.values()), gradescope.gradescope_run):
    main.add_command(command)
