"""Runs a script in a forked interpreter as `python file.py` would."""

from __future__ import annotations

import builtins
import marshal
import os
import sys

from ..harness.function_call import call_function, compile_call, compile_file
from ..harness.habits import forgive_habits
from ..harness.own_files import overlook_refused_metadata
from ..harness.report import report_uncaught_errors
from .shutdown import exit_status_of, shut_down

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

    from ..harness.function_call import Call

# Below a script lie launch.py, serve, Server.run, become_program, WarmPython.run and run_script.
# Before 3.12, `exec` counts as a level too.
OUR_DEPTH = 6 + (sys.version_info < (3, 12))
STARTING_NAMES: dict[str, object] = ({"__annotations__": {}} if sys.version_info < (3, 14) else {}) | {
    "__builtins__": builtins
}


class WarmPython:
    """Made once in the server, so that a child finds most of the work done."""

    def __init__(self) -> None:
        self.directory = os.getcwd()
        self.path = ""
        self.launcher = sys.modules["__main__"]
        self.loader_class = sys.modules["_frozen_importlib_external"].SourceFileLoader
        forgive_habits()
        report_uncaught_errors(self.directory)
        overlook_refused_metadata(self.directory)
        hide_our_depth()
        # So that `shut_down` can tell whether the program itself used them.
        for name in ("ctypes", "ctypes._endian"):
            sys.modules.pop(name, None)

    def load(
        self, argv: list[str], compiled: bytes, call: tuple[str, str] | bytes | None
    ) -> tuple[CodeType | Exception, Call | None, bytes]:
        """The script's code or its syntax error, the function case, and what was compiled just now.

        `call` is the setup and the call, or those already compiled.
        """
        sys.argv = argv
        sys.orig_argv = [sys.executable, *argv]
        self.path = f"{self.directory}/{argv[0]}"
        sys.path.insert(0, self.path.rpartition("/")[0])
        code = marshal.loads(compiled) if compiled else compile_file(self.path)
        fresh_code = b"" if compiled or isinstance(code, Exception) else marshal.dumps(code)
        fresh_call, compiled_call = b"", None
        if isinstance(call, tuple):
            compiled_call = compile_call(*call)
            fresh_call = marshal.dumps(compiled_call)
        elif call:
            compiled_call = marshal.loads(call)
        if not (fresh_code or fresh_call):
            return code, compiled_call, b""
        return code, compiled_call, len(fresh_code).to_bytes(4, "little") + fresh_code + fresh_call

    def run(self, code: CodeType | Exception, call: Call | None) -> NoReturn:
        last_known_module = next(reversed(sys.modules))
        if isinstance(code, Exception):
            sys.excepthook(type(code), code, None)
            status = 1
        elif call is None:
            status = self.run_script(code)
        else:
            status = call_function(code, call, self.directory)
        shut_down(status, self.directory, last_known_module)

    def run_script(self, code: CodeType) -> int:
        sys.modules["__main__"] = type(sys)("__main__")
        namespace = vars(sys.modules["__main__"])
        namespace.update(STARTING_NAMES)
        namespace.update(
            __loader__=self.loader_class("__main__", self.path), __file__=self.path, __cached__=None
        )
        try:
            exec(code, namespace)
        except BaseException as error:
            return exit_status_of(error)
        return 0


def hide_our_depth() -> None:
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    largest = 2**31 - 1

    def getrecursionlimit() -> int:
        return get_limit() - OUR_DEPTH

    def setrecursionlimit(limit: int, /) -> None:
        is_valid = isinstance(limit, int) and 0 < limit <= largest
        set_limit(min(limit + OUR_DEPTH, largest) if is_valid else limit)

    setrecursionlimit(get_limit())
    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit
