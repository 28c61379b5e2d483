"""Makes WebAssembly's Python behave as a computer's where it can, and tells the host where it cannot."""

import builtins
import importlib
import io
import os
import sys
import time
from collections.abc import Callable
from types import CodeType, SimpleNamespace
from typing import Any

_DEVICES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_MAY_BE_A_LACK = (ImportError, RuntimeError, OSError, AttributeError, OverflowError, KeyError)
_RESERVE = 2 << 20
_TOOL = 4
"""One of the ids that `sys.monitoring` keeps for no purpose."""


class _Null(io.RawIOBase):
    def readable(self) -> bool:
        return True

    writable = readable

    def readinto(self, buffer: Any) -> int:
        return 0

    def write(self, data: Any) -> int:
        return len(data)


def imitate_a_computer(cpu_time: Callable[[], float]) -> None:
    real_open: Any = io.open

    def open_(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        if not isinstance(file, str) or not file.startswith("/dev/"):
            return real_open(file, mode, *more, **options)
        if file == os.devnull:
            return _Null() if "b" in mode else io.TextIOWrapper(_Null(), "utf-8")
        return real_open(_DEVICES.get(file, file), mode, *more, **options | {"closefd": file not in _DEVICES})

    def system(command: object) -> int:
        raise OSError("wasi does not support processes.")

    vars(os)["system"] = system
    open_.__name__ = open_.__qualname__ = "open"
    builtins.open = io.open = open_
    # Programs use it as infinity, and would give wrong answers with 32 bits. This module passes it to C.
    vars(importlib.import_module("compression._common._streams"))["sys"] = SimpleNamespace(
        maxsize=sys.maxsize
    )
    vars(sys)["maxsize"] = 2**63 - 1
    vars(time).update(process_time=cpu_time, process_time_ns=lambda: int(cpu_time() * 1e9))


def watch_for_lacks(directory: str, tell: Callable[[str], None]) -> None:
    """Sees every exception that reaches the program's own code, also one that it then catches."""
    monitoring = vars(sys)["monitoring"]
    told: set[str] = set()
    # Given up when memory runs out, or there would be none left to say so.
    reserve = [bytes(_RESERVE)]

    def on_raise(code: CodeType, offset: int, error: BaseException) -> None:
        if isinstance(error, MemoryError) and reserve:
            reserve.clear()
            tell("MemoryError")
        elif isinstance(error, _MAY_BE_A_LACK) and type(error) is not KeyError and len(told) < 100:
            is_own = code.co_filename.startswith(directory) or not code.co_filename.startswith(
                ("/", "<frozen")
            )
            if (
                is_own
                and (text := f"{type(error).__name__}: {BaseException.__str__(error)}"[:200]) not in told
            ):
                told.add(text)
                tell(text)

    monitoring.use_tool_id(_TOOL, "grader")
    monitoring.register_callback(_TOOL, monitoring.events.RAISE, on_raise)
    monitoring.set_events(_TOOL, monitoring.events.RAISE)
