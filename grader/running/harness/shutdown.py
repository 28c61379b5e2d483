"""Ends a warm run in the interpreter's own order, without tearing down what the server loaded.

A full shutdown would touch, and so copy, every page of the server: several times the cost of a case.
"""

from __future__ import annotations

import _io
import _thread
import _weakref
import atexit
import gc
import os
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

FLUSH_FAILED = 120
SIGINT = 2
WRITERS = frozenset((_io.TextIOWrapper, _io.BufferedWriter, _io.BufferedRandom))
# Most programs leave nothing else behind, and then nobody can tell whether it was freed.
WITHOUT_FINALIZERS = frozenset(
    (
        *(list, tuple, dict, set, frozenset, map, zip, enumerate, type(iter([])), type(iter(()))),
        *(types.ModuleType, types.BuiltinFunctionType, types.FunctionType, types.CellType),
    )
)


class Witness:
    """Lives exactly as long as the namespace that it is put in."""


def exit_status_of(error: BaseException) -> int:
    """Negative for a death by signal."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 0xFF
        print(error.code, file=sys.stderr or sys.__stderr__)
        return 1
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except SystemExit as request:
        return exit_status_of(request)
    except BaseException:
        return 1
    return -SIGINT if type(error) is KeyboardInterrupt else 1


def shut_down(status: int, directory: str, last_known_module: str, needs_finalizers: bool) -> NoReturn:
    join_threads = getattr(sys.modules.get("threading"), "_shutdown", None)
    if join_threads and (needs_finalizers or _thread._count()):
        join_threads()
    atexit._run_exitfuncs()
    is_flushed = flush(sys.stdout, sys.stderr)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    if needs_finalizers and not WITHOUT_FINALIZERS.issuperset(map(type, gc.get_objects())):
        # The collector may close a file before the buffer that wraps it.
        flush(*[thing for thing in gc.get_objects() if type(thing) in WRITERS])
        # A daemon thread keeps its module alive in a real shutdown too.
        if not _thread._count():
            finalize_own_modules(directory, last_known_module)
    flush(sys.__stdout__, sys.__stderr__)
    if needs_finalizers and (c_library := getattr(sys.modules.get("ctypes"), "CDLL", None)):
        c_library(None).fflush(None)
    if status < 0 and hasattr(os, "kill"):
        signals = sys.modules["_signal"]
        signals.signal(-status, signals.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status if is_flushed else FLUSH_FAILED)


def flush(*streams: object) -> bool:
    is_flushed = True
    for stream in streams:
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()  # type: ignore[attr-defined]
        except Exception:
            is_flushed = False
    return is_flushed


def finalize_own_modules(directory: str, last_known_module: str) -> None:
    names = []
    for name in reversed(sys.modules):
        if name == last_known_module:
            break
        names.append(name)
    witnesses = []
    for name in ("__main__", *reversed(names)):
        namespace = getattr(sys.modules.get(name), "__dict__", {})
        if str(namespace.get("__file__")).startswith(directory):
            namespace["__witness__"] = Witness()
            witnesses.append(_weakref.ref(namespace["__witness__"]))
            del sys.modules[name]
        del namespace
    if any(witness() for witness in witnesses):
        gc.collect()
    # Still held from outside, as by a cache in `typing`: the interpreter would now empty them.
    for witness in witnesses:
        for namespace in gc.get_referrers(witness()) if witness() else ():
            if isinstance(namespace, dict):
                for key in [key for key in namespace if key != "__builtins__"]:
                    namespace[key] = None
