"""Makes beginners' console habits harmless: prompts, clearing the screen, pausing."""

from __future__ import annotations

import builtins
import os
import sys

from .process_pools import POOL_MENDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CONSOLE_COMMANDS = ("cls", "clear", "pause", "color", "title", "chcp", "mode")
read_line = builtins.input


def input_without_prompt(prompt: object = "", /) -> str:
    return read_line()


def is_console_command(command: object) -> bool:
    if isinstance(command, (list, tuple)):
        command = " ".join(map(str, command))
    if not isinstance(command, str):
        return False
    words = command.lower().replace(">", " ").removeprefix("cmd /c ").split()
    # `os.system("")` is a well-known way to switch on colours in a Windows console.
    return not words or words[0] in CONSOLE_COMMANDS


def forgive_habits() -> None:
    run_in_shell = os.system

    def system(command: Any) -> int:
        return 0 if is_console_command(command) else run_in_shell(command)

    input_without_prompt.__name__ = input_without_prompt.__qualname__ = "input"
    builtins.input = input_without_prompt
    os.system = system
    mends = {"subprocess": forgive_in_subprocess, **(POOL_MENDS if sys.platform == "linux" else {})}
    mends |= dict.fromkeys(("turtle", "matplotlib.figure", "matplotlib.pyplot"), record_pictures)
    sys.meta_path.insert(0, ImportWatcher(mends))


def record_pictures(module: Any) -> None:
    from .loading import load_harness

    load_harness("picture").record(module, sys.modules[__package__].reporter)


class ImportWatcher:
    """Mends standard modules as they are imported: they are too slow to import for every program."""

    def __init__(self, mends: dict[str, Callable[[Any], None]]) -> None:
        self.mends = mends

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.mends:
            return None
        spec: Any = sys.modules["_frozen_importlib_external"].PathFinder.find_spec(name, path)
        if name == "turtle":
            return spec if spec and is_own_module(spec.origin) else stand_in(name, self.mends[name])
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_mend(module: Any) -> None:
                execute(module)
                self.mends[name](module)

            spec.loader.exec_module = execute_and_mend
        return spec


def is_own_module(path: str | None) -> bool:
    """A file beside the program. Not the program itself: many a student calls theirs turtle.py."""
    is_beside = str(path).startswith(sys.modules[__package__].reporter.directory + os.sep)
    return is_beside and path != getattr(sys.modules["__main__"], "__file__", None)


def stand_in(name: str, fill: Callable[[Any], None]) -> Any:
    """The spec of a module that has no file."""
    loader = type("Loader", (), {"create_module": lambda spec: None, "exec_module": fill})
    return sys.modules["_frozen_importlib"].ModuleSpec(name, loader)


def forgive_in_subprocess(subprocess: Any) -> None:
    if not hasattr(subprocess, "CompletedProcess"):  # A student's file of that name.
        return
    real_run, real_call = subprocess.run, subprocess.call

    def run(args: Any, *more: Any, **options: Any) -> Any:
        if is_console_command(args):
            return subprocess.CompletedProcess(args, 0)
        return real_run(args, *more, **options)

    def call(args: Any, *more: Any, **options: Any) -> Any:
        return 0 if is_console_command(args) else real_call(args, *more, **options)

    subprocess.run, subprocess.call = run, call
