"""What one submission may use."""

from typing import Annotated

import msgspec

MEGABYTE = 2**20

Seconds = Annotated[float, msgspec.Meta(gt=0, le=1e6)]
Count = Annotated[int, msgspec.Meta(gt=0, le=2**30)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # Seconds are CPU time plus time asleep. Waiting for a free core is not counted.
    cell_seconds: Seconds = 30
    total_seconds: Seconds = 900
    memory_mb: Count = 2048
    processes: Count = 64
    disk_mb: Count = 512
    output_mb: Count = 10


class Stopped(Exception):
    """Student code was cut short. The message completes the sentence "The code ..."."""


class OutOfTime(Stopped):
    """One cell or call took too long."""


class Exhausted(Stopped):
    """The whole submission took too long, so nothing more of it runs."""


def out_of_time(seconds: float) -> OutOfTime:
    return OutOfTime(f"ran for more than {seconds:g} s and was stopped")


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped(f"needed more than {limits.memory_mb} MB of memory and was stopped")
