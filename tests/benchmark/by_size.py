"""What the benchmarks of commands and of pages share: the sizes of class, and their tables."""

import click

sizes_argument = click.argument(
    "sizes", nargs=-1, type=click.IntRange(1), callback=lambda *it: it[-1] or (1, 30, 300, 3000)
)


def print_table(title, columns, spelled):
    """`columns` has, for each size, the figure of each row."""
    click.echo(f"\n| {title} | {' | '.join(f'{size:,}' for size in columns)} |")
    click.echo("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        click.echo(f"| {row} | {' | '.join(spelled(it[row]) for it in columns.values())} |")
