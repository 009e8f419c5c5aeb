"""The `autograder` command. Each subcommand imports the engine as it runs, so help is instant."""

import atexit
import errno
import gc
import io
import sys
from typing import Any

import click

from autograder.cli import authoring, deciding, exchanging, gradescope, grading, serving
from autograder.cli.compare import compare
from autograder.cli.doctor import doctor
from autograder.cli.submit import submit
from autograder.errors import GraderError, InputError, UnreadableError


class _Commands(click.Group):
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


for module in (authoring, grading, deciding, exchanging, serving, gradescope):
    for command in module.COMMANDS:
        main.add_command(command)
for command in (compare, doctor, submit):
    main.add_command(command)
