"""The benchmarks of docs/benchmarks.md."""

import click

from tests.benchmark.beside_nbgrader import beside_nbgrader
from tests.benchmark.beside_otter import beside_otter
from tests.benchmark.cluster import cluster, cluster_waiting
from tests.benchmark.commands import class_sizes
from tests.benchmark.each_assignment import each_assignment
from tests.benchmark.hostile_class import hostile_class
from tests.benchmark.measuring import compile_package
from tests.benchmark.pages import pages
from tests.benchmark.service import deadline
from tests.benchmark.single_commands import single_commands

compile_package()
click.Group(
    commands=[
        beside_nbgrader,
        beside_otter,
        each_assignment,
        hostile_class,
        deadline,
        pages,
        class_sizes,
        single_commands,
        cluster,
        cluster_waiting,
    ],
    help=__doc__,
)()
