"""The command that tells whether this host can grade students' work."""

import click

_ROUTES = """\
This host cannot confine students' code, so `grade` refuses. Use one of these:
  Linux     Update to 5.13 or newer, with `landlock` in /sys/kernel/security/lsm.
  Windows   Run `wsl --install`, or `wsl --update`, and install autograder there.
  macOS     Start a virtual machine with `multipass launch`, and install autograder there.
  Docker    Build the project's Containerfile. It needs Landlock in the engine's own kernel.
docs/security.md has the steps. For work that you trust, there is `grade --unconfined`."""


@click.command()
def doctor() -> None:
    """Show what this host gives the sandbox, and try it.

    \b
    Example:
      autograder doctor
    """
    from autograder.sandbox.host import facts

    found = list(facts())
    for fact in found:
        click.echo(f"{fact.subject:<24}{fact.finding}")
    is_unfit = any(fact.is_fatal for fact in found)
    click.echo("\n" + (_ROUTES if is_unfit else "This host confines students' code."))
    raise SystemExit(int(is_unfit))
