"""The benchmarks of docs/benchmarks.md."""

import click

from tests.benchmark import service, sizes
from tests.benchmark.beside_nbgrader import beside_nbgrader
from tests.benchmark.cluster import cluster, cluster_waiting
from tests.benchmark.each_assignment import each_assignment
from tests.benchmark.hostile_class import hostile_class
from tests.benchmark.measuring import compile_package

compile_package()
click.Group(
    commands=[
        beside_nbgrader,
        each_assignment,
        hostile_class,
        *service.COMMANDS,
        *sizes.COMMANDS,
        cluster,
        cluster_waiting,
    ],
    help=__doc__,
)()
