"""The one place that asks which system this is."""

import sys

from grader.running.backend import Backend, RunnerConfig

if sys.platform == "win32":
    from grader.running.backends.windows.backend import WindowsBackend as SystemBackend
elif sys.platform == "linux":
    from grader.running.backends.linux.backend import LinuxBackend as SystemBackend
else:
    from grader.running.backends.macos import MacBackend as SystemBackend


def open_backend(config: RunnerConfig) -> Backend:
    return SystemBackend(config)
