"""A real Dask scheduler and its workers, as processes on the loopback interface."""

import json
import os
import subprocess
import sys
import time

SECONDS_TO_START = 120


def wait_until(condition):
    deadline = time.monotonic() + SECONDS_TO_START
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


class Cluster:
    def __init__(self, folder, protocol="tcp", env=None):
        self.folder, self.protocol, self.env = folder, protocol, env or {}
        self.processes = []
        self.logs = {}

    def __enter__(self):
        contact = self.folder / "scheduler.json"
        try:
            self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", str(contact))
            wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(contact.read_text())["address"]
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def add_worker(self, prelude="", env=None):
        """`prelude` is Python that makes this worker unlike the others. Returns without waiting."""
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder)]
        return self.start("worker", self.address, *options, prelude=prelude, env=env)

    def wait_for(self, *workers):
        wait_until(lambda: all("Registered to" in self.logs[worker].read_text() for worker in workers))

    def start(self, role, *arguments, prelude="", env=None):
        code = f"{prelude}\nfrom distributed.cli.dask_{role} import main\nmain()"
        local = ["--host", "127.0.0.1", "--protocol", self.protocol]
        # Without a dashboard, Dask still serves its health pages.
        local += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        log = self.folder / f"{role}-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-c", code, *arguments, *local],
                cwd=self.folder,
                env=os.environ | self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.processes.append(process)
        self.logs[process] = log
        return process
