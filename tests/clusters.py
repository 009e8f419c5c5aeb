"""A real Dask scheduler and worker processes, on loopback, away from the course."""

import contextlib
import json
import os
import subprocess
import sys

from tests.serving import eventually


class Cluster(contextlib.AbstractContextManager):
    def __init__(self, folder, *options, env=None):
        folder.mkdir()
        self._folder, self.processes = folder, []
        self._environment = os.environ | {"TMPDIR": str(folder)} | (env or {})
        listing = folder / "scheduler.json"
        here = ("--host=127.0.0.1", "--port=0", "--dashboard-address=127.0.0.1:0")
        self.scheduler = self._start("scheduler", *here, f"--scheduler-file={listing}", *options)
        eventually(lambda: listing.exists() and listing.read_text().endswith("}"))
        self.address = json.loads(listing.read_text())["address"]

    def add_worker(self, *options, env=None, **how):
        here = ("--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--nthreads=1")
        return self._start("worker", self.address, *here, *options, env=env, **how)

    def _start(self, role, *options, env=None, **how):
        log = self._folder / f"{len(self.processes)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", role, "--no-dashboard", *options],
                cwd=self._folder,
                env=self._environment | (env or {}),
                stderr=file,
                **how,
            )
        self.processes.append(process)
        eventually(lambda: role == "scheduler" or "Registered to" in log.read_text())
        return process

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.kill()
            process.wait()
