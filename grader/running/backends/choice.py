"""The one place that asks which system this is."""

import sys
from importlib.util import find_spec

from grader.base import UsageError
from grader.running.backend import Backend, RunnerConfig

if sys.platform == "win32":
    from grader.running.backends.windows.backend import WindowsBackend as SystemBackend
elif sys.platform == "linux":
    from grader.running.backends.linux.backend import LinuxBackend as SystemBackend
else:
    from grader.running.backends.macos import MacBackend as SystemBackend

WASM_PACKAGES = ("componentize-py==0.25.1", "platformdirs", "wasmtime==51.0.0")
"""By name, since asking pip for the grader's own extra could fetch a stranger's `grader`."""


def open_backend(config: RunnerConfig) -> Backend:
    if config.runner != "wasm":
        return SystemBackend(config)
    if command := wasm_installation():
        raise UsageError(f"The wasm runner is not installed. Run: {command}")
    from grader.running.backends.wasm.backend import WasmBackend

    return WasmBackend(config)


def wasm_installation() -> str:
    """The command that installs the extra `wasm`; empty if it is there."""
    if all(find_spec(name.partition("=")[0].replace("-", "_")) for name in WASM_PACKAGES):
        return ""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install {' '.join(WASM_PACKAGES)}"
