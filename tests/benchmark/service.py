"""The service under a deadline's load."""

import concurrent.futures
import statistics
import tempfile
import time
from pathlib import Path

import click
import requests

from tests.benchmark.filling import fill, token_of
from tests.benchmark.made_up_class import small_course
from tests.running import autograder
from tests.serving import Client, Service, rows_of


@click.command()
@click.option("--students", default=1000, show_default=True)
@click.option("--seconds", default=60, show_default=True)
def deadline(students, seconds):
    """Times feedback on an idle server, in a rush, and in a rush with a kill -9 halfway."""
    with tempfile.TemporaryDirectory() as folder:
        course = small_course(Path(folder), students)
        autograder("rules", "small", "--publish", cwd=course)
        fill(course, "people", students)
        work = [path.read_bytes() for path in sorted(course.glob("submitted/*/small/*.ipynb"))]
        with Service(course) as service:
            time.sleep(3)
            idle = [_hand_in(service.url, n, work[n] + b" " * 2)[1] for n in range(20)]
            click.echo(f"Idle: feedback after {statistics.median(idle):.2f} s (median of 20)")
            waits = sorted(wait for _, wait in _rush(service.url, work, seconds))
            click.echo(
                f"Rush: {len(waits)} acknowledged; feedback after {waits[len(waits) // 2]:.2f} s "
                f"(median), {waits[len(waits) * 95 // 100]:.2f} s (95%), {waits[-1]:.2f} s (all)"
            )
            with concurrent.futures.ThreadPoolExecutor() as pool:
                rush = pool.submit(_rush, service.url, [it + b" " for it in work], seconds)
                time.sleep(seconds / 2)
                service.process.kill()
                service.process.wait()
                with Service(course, port=service.url.rpartition(":")[2]):
                    receipts = {receipt for receipt, _ in rush.result()}
        recorded = sum(int(row["attempts"]) for row in rows_of(autograder("export", cwd=course)))
        click.echo(f"Killed: {len(receipts)} graded, {recorded - 20 - students} recorded")


def _rush(url, work, seconds):
    start = time.monotonic()
    with concurrent.futures.ThreadPoolExecutor(300) as pool:
        futures = []
        for number, content in enumerate(work):
            time.sleep(max(start + number * seconds / len(work) - time.monotonic(), 0))
            futures.append(pool.submit(_hand_in, url, number, content, time.monotonic()))
    return [future.result() for future in futures]


def _hand_in(url, number, content, start=None):
    """As `autograder submit` does it. A student whose upload gets no answer sends it again."""
    start, reply = start or time.monotonic(), None
    with Client(url) as client:
        client.headers["Authorization"] = f"Bearer {token_of(number)}"
        while not (reply and reply["result"]):
            try:
                got = client.get(f"/api/attempts/{reply['receipt']}") if reply else None
                (got := client.submit(content, "small") if got is None else got).raise_for_status()
                reply = got.json()
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                time.sleep(1)
            if not (reply and reply["result"]):
                time.sleep(min(0.05 + (time.monotonic() - start) / 4, 3))
    assert reply["result"]["status"] == "graded"
    return reply["receipt"], time.monotonic() - start
