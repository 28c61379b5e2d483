"""Runs a script in a forked interpreter as `python file.py` would."""

from __future__ import annotations

import _ast  # noqa: F401 - or each child that compiles would set its classes up anew
import builtins
import os
import sys

from .habits import forgive_habits
from .loading import compile_file, load_harness
from .own_files import overlook_refused_metadata
from .report import Reporter
from .shutdown import exit_status_of, shut_down

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn


# Below a script lie launch.py, serve, Server.run, make_series, become_program, run and run_script.
# Before 3.12, `exec` counts as a level too.
OUR_DEPTH = 7 + (sys.version_info < (3, 12))
STARTING_NAMES: dict[str, object] = ({"__annotations__": {}} if sys.version_info < (3, 14) else {}) | {
    "__builtins__": builtins
}


class WarmPython:
    """Made once in the server, so that a child finds most of the work done."""

    def __init__(self) -> None:
        self.directory = os.getcwd()
        self.path = ""
        self.needs_finalizers = True
        """Not after a call that brings back no file: nobody could tell."""
        self.launcher = sys.modules["__main__"]
        self.loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", "")
        self.reporter = Reporter(self.directory)
        sys.excepthook = self.reporter.report_uncaught
        sys.path.insert(0, self.directory)
        self.argv = sys.argv = []
        self.orig_argv = sys.orig_argv = [sys.executable]
        # A `__pycache__` would count as a change to the directory.
        sys.dont_write_bytecode = True
        forgive_habits()
        overlook_refused_metadata(self.directory)
        hide_our_depth()
        # So that `shut_down` can tell whether the program itself used them.
        for name in ("ctypes", "ctypes._endian"):
            sys.modules.pop(name, None)
        self.renew_main()

    def renew_main(self) -> None:
        """Needed after `gc.freeze()`, since a frozen namespace would never be finalized."""
        main = sys.modules["__main__"] = type(sys)("__main__")
        vars(main).update(STARTING_NAMES, __loader__=self.loader, __file__="", __cached__=None)
        self.last_known_module = next(reversed(sys.modules))

    def import_first(self, names: tuple[str, ...], entry: str) -> None:
        raise NotImplementedError("this server holds no packages")

    def enter(self, argv: list[str]) -> None:
        self.argv += argv
        self.orig_argv += argv
        self.path = f"{self.directory}/{argv[0]}"
        if "/" in argv[0]:
            sys.path[0] = os.path.dirname(self.path)

    def compile(self) -> CodeType | Exception:
        return compile_file(self.path)

    def run(self, code: CodeType | Exception, kind: str, prepared: object) -> NoReturn:
        """As a script, or through the harness of that kind of case."""
        if isinstance(code, Exception):
            sys.excepthook(type(code), code, None)
            status = 1
        elif not kind:
            status = self.run_script(code)
        else:
            # No file is `__main__` here, and `inspect` cannot bear an empty name.
            del sys.modules["__main__"].__file__
            status = load_harness(kind).run(code, prepared, self.reporter)
        shut_down(status, self.directory, self.last_known_module, self.needs_finalizers)

    def run_script(self, code: CodeType) -> int:
        namespace = sys.modules["__main__"].__dict__
        namespace["__file__"] = self.loader.path = self.path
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
