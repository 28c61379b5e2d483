"""A course on disk, and the real command run over it."""

import gc
import json
import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

import yaml
from click.testing import CliRunner

from support.forking import run_forked
from support.kernels import on_kernel

REPOSITORY = Path(__file__).resolve().parents[2]
DOUBLER = "print(2 * int(input()))\n"


class CourseFolder:
    def __init__(self, root, kernel=None):
        """`kernel` is one of `support.kernels`."""
        self.root, self.kernel = root, kernel
        root.mkdir(parents=True, exist_ok=True)

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add_exercise(self, definition, reference=None, id="task"):
        if isinstance(definition, dict):
            definition = yaml.safe_dump(definition, allow_unicode=True, sort_keys=False)
        self.put(f"testcases/{id}.yaml", definition)
        if reference is not None:
            self.put(f"reference/{id}.py", reference)

    def add_doubling(self, **keys):
        """One case: 21 in, 42 out."""
        self.add_exercise({"cases": [{"input": "21", "output": "42"}], **keys})

    def hand_in(self, student, source, name="task.py"):
        return self.put(f"submissions/{student}/{name}", source)

    def command(self, *arguments):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        return on_kernel(self.kernel, sys.executable, *command) if self.kernel else command

    def grader(self, *arguments, env=None, timeout=120):
        """With an `env`, or on another kernel, it starts from nothing. Otherwise it is spared its imports."""
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
        if env is None and not self.kernel and sys.platform == "linux":
            finished = run_forked(list(map(str, arguments)), self.root, environment, timeout)
        else:
            finished = subprocess.run(
                self.command(*arguments),
                cwd=self.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
            )
        assert f"cli{os.sep}main.py" not in finished.stderr, finished.stderr
        return finished

    def results(self, *arguments, status=0, **options):
        """The first exercise's JSON result, by student id."""
        finished = self.grader("grade", "--format", "json", *arguments, **options)
        assert finished.returncode == status, finished.stderr
        return {student["id"]: student["exercises"][0] for student in json.loads(finished.stdout)["students"]}

    def verdicts(self, source, *arguments, name="task.py", **options):
        """Hands in `source` for one student, and grades."""
        self.hand_in("student", source, name)
        return [case["verdict"] for case in self.results(*arguments, **options)["student"]["cases"]]

    def messages(self, source, *arguments, name="task.py", **options):
        """Like `verdicts`, but gives what is said of each case: nothing, if it passed."""
        self.hand_in("student", source, name)
        return [case["message"] for case in self.results(*arguments, **options)["student"]["cases"]]

    def packed(self, command, *arguments, may_warn=False):
        """The files of the zip that `bundle` or `gradescope` writes."""
        finished = self.grader(command, "-o", "packed.zip", *arguments)
        assert finished.returncode == 0 and (may_warn or not finished.stderr), finished.stderr
        with zipfile.ZipFile(self.root / "packed.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def as_bundled(self, **options):
        """What the grader made of an exercise, as its bundle states it."""
        return yaml.safe_load(self.packed("bundle", **options)["testcases/task.yaml"])


class InProcessCourse(CourseFolder):
    """Runs `python -m grader` inside the test's own process, which spares each command its start."""

    def grader(self, *arguments, env=None):
        folder, thresholds = os.getcwd(), gc.get_threshold()
        with (
            CliRunner().isolation(env=env) as (stdout, stderr, _),
            mock.patch("sys.argv", ["grader", *map(str, arguments)]),
            # The command tunes the collector for a process that is about to end.
            mock.patch("gc.freeze"),
        ):
            status = 0
            os.chdir(self.root)
            try:
                runpy.run_module("grader", run_name="__main__")
            except SystemExit as ending:
                status = ending.code or 0
            finally:
                os.chdir(folder)
                gc.set_threshold(*thresholds)
            sys.stdout.flush()
            sys.stderr.flush()
            said = [stream.getvalue().decode().replace("\r\n", "\n") for stream in (stdout, stderr)]
        return subprocess.CompletedProcess(arguments, status, *said)
