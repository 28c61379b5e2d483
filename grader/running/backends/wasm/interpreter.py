"""The snapshot under wasmtime: each run is a new instance, which sees only its own directory."""

import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import wasmtime
from wasmtime import _bindings, component

from grader.base import MIB
from grader.model import Job

COMPILED = "python.cwasm"
THREAD_STACK = 64 * MIB
_WASM_STACK = 32 * MIB
_LARGEST_MEMORY = 4096 * MIB


class Outlets(NamedTuple):
    stdout: Callable[[bytes], None]
    stderr: Callable[[bytes], None]
    error: Callable[[str], None]
    """Is told the exceptions that may show a lack."""
    cpu_time: Callable[[], float]


def _new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.max_wasm_stack = _WASM_STACK
    # The engine refuses a stack larger than this one, which the Python API leaves out.
    _bindings.wasmtime_config_async_stack_size_set(config.ptr(), THREAD_STACK)
    if sys.platform == "darwin":
        config.macos_use_mach_ports = False
    return wasmtime.Engine(config)


def compile_snapshot(wasm: Path, folder: Path) -> None:
    (folder / COMPILED).write_bytes(component.Component(_new_engine(), wasm.read_bytes()).serialize())


class Interpreter:
    """Use it on a thread whose stack has `THREAD_STACK` bytes."""

    def __init__(self, folder: Path, readable: Mapping[str, str]) -> None:
        """`readable` gives folders of this computer by their paths inside."""
        self._engine = _new_engine()
        self._readable = {"/0": str(folder / "app"), **readable}
        # Mapping the file shares it among the workers, but Windows cannot map it as code.
        self._component = (
            component.Component.deserialize(self._engine, (folder / COMPILED).read_bytes())
            if sys.platform == "win32"
            else component.Component.deserialize_file(self._engine, str(folder / COMPILED))
        )
        self._status: int | None = None
        self._linker = component.Linker(self._engine)
        self._linker.add_wasip2()
        with self._linker.root() as root:
            root.add_func("lacks", lambda store, text: self._outlets.error(text))
            root.add_func("cpu-time", lambda store: self._outlets.cpu_time())
            root.add_func("ended", lambda store, status: setattr(self, "_status", status))
        self._own_memory = next(size for size in range(0, _LARGEST_MEMORY, 2 * MIB) if self._fits(size))

    def _fits(self, memory: int) -> bool:
        with wasmtime.Store(self._engine) as store:
            store.set_limits(memory_size=memory)
            store.set_wasi(wasmtime.WasiConfig())
            try:
                self._linker.instantiate(store, self._component)
            except wasmtime.WasmtimeError as error:
                if "memory" not in str(error):
                    raise
                return False
        return True

    def run(self, job: Job, directory: str, stdin: str, memory: int, outlets: Outlets) -> int | None:
        """The exit status, or `None` if the interpreter broke down. `stdin` is a file's path."""
        self._outlets, self._status = outlets, None
        wasi: Any = wasmtime.WasiConfig()
        wasi.env = [("HOME", "/0/work"), ("TMPDIR", "/0/work"), ("USER", "student"), ("LANG", "C.UTF-8")]
        wasi.stdin_file, wasi.stdout_custom, wasi.stderr_custom = stdin, outlets.stdout, outlets.stderr
        wasi.preopen_dir(directory, "/0/work")
        for inside, outside in self._readable.items():
            wasi.preopen_dir(outside, inside, fs_mutable=False)
        request = {"argv": [job.program.entry, *job.args], "harness": job.harness, "request": job.request}
        with wasmtime.Store(self._engine) as store:
            store.set_limits(memory_size=min(self._own_memory + memory, _LARGEST_MEMORY))
            store.set_wasi(wasi)
            start = self._linker.instantiate(store, self._component).get_func(store, "run")
            assert start
            try:
                start(store, json.dumps(request | {"chance": job.chance}))
            except (wasmtime.WasmtimeError, wasmtime.Trap):
                return self._status  # An exit comes as an error too.
        return None
