"""Runs Python programs on WebAssembly, in workers that can be killed."""

import contextlib
import os
import pickle
import posixpath
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from grader.base import UsageError
from grader.model import PYTHON, Job, Language, Run
from grader.running.backend import Backend, Runner, RunnerConfig
from grader.running.backends.wasm.snapshot import python_command, snapshot_for
from grader.running.languages.toolchain import Toolchain
from grader.running.protections import PROTECTIONS
from grader.running.workspace import Workspace

_SERVE = "from grader.running.backends.wasm.worker import serve; serve(sys.stdin.buffer, sys.stdout.buffer)"


class WasmBackend(Backend):
    protections = PROTECTIONS
    version = "Python 3.14 on WebAssembly"

    def lack(self, language: Language) -> str:
        return "" if language.id == PYTHON.id else language.name

    def __init__(self, config: RunnerConfig) -> None:
        """Builds what is not there yet: a plain snapshot, and one for each set of libraries."""
        super().__init__(config)
        self.snapshots = {each: snapshot_for(each, config.notify) for each in ((), *config.libraries)}
        self.readable = {
            _as_seen_inside(folder): folder for folder in config.readable if os.path.isdir(folder)
        }
        for folder in self.readable.values():
            if any(Path(private).is_relative_to(folder) for private in config.private):
                raise UsageError(f"{folder} holds the course or students' work, so it cannot be `readable`.")

    @property
    def fingerprint(self) -> str:
        return self.snapshots[()].name

    def open_runner(self, workspace: Workspace, slot: int, slots: int) -> Runner:
        return WasmRunner(self, workspace)


def _as_seen_inside(folder: str) -> str:
    """There, a path that starts with a drive is a relative one."""
    return posixpath.join("/0/work", Path(folder).as_posix())


class WasmRunner:
    def __init__(self, backend: WasmBackend, workspace: Workspace) -> None:
        self.backend, self.workspace = backend, workspace
        self.worker: subprocess.Popen[bytes] | None = None
        self.scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        threading.Thread(target=self._kill_when_cancelled, daemon=True).start()

    def run(self, jobs: Sequence[Job], toolchain: Toolchain) -> list[Run]:
        """Runs only the first."""
        job = jobs[0]
        if lack := self.backend.lack(job.program.language):
            return [Run(failure=f"WebAssembly cannot run {lack}")]
        worker = self.worker or self._start(self.backend.snapshots[job.libraries])
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            run, has_ended = pickle.load(worker.stdout)
        except (OSError, EOFError) as error:
            self._stop()
            said = Path(self.scratch.name, "errors").read_text(errors="replace").strip().splitlines()
            raise OSError(f"WebAssembly's worker ended. {' '.join(said[-1:])}") from error
        if has_ended:
            self._stop()
        return [run]

    def _start(self, snapshot: Path) -> subprocess.Popen[bytes]:
        with open(os.path.join(self.scratch.name, "errors"), "wb") as errors:
            pipe = subprocess.PIPE
            self.worker = subprocess.Popen(python_command(_SERVE), stdin=pipe, stdout=pipe, stderr=errors)
        assert self.worker.stdin
        stdin = os.path.join(self.scratch.name, "stdin")
        library = {"/python": str(self.backend.snapshots[()] / "python")}
        pickle.dump((snapshot, self.backend.readable | library, self.workspace, stdin), self.worker.stdin)
        return self.worker

    def _kill_when_cancelled(self) -> None:
        self.backend.config.cancelled.wait()
        if worker := self.worker:
            worker.kill()

    def _stop(self) -> None:
        """Waits, so that nothing changes the directory while it is emptied."""
        worker, self.worker = self.worker, None
        if worker:
            with contextlib.suppress(OSError), worker:
                worker.kill()
            worker.wait()

    def close(self) -> None:
        self._stop()
        self.scratch.cleanup()
