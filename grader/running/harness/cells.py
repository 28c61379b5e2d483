"""Runs a notebook's script one cell at a time, as Jupyter does."""

from __future__ import annotations

import _ast
import io
import os
import sys

from .errors import traceback_steps
from .notebook_code import CELL_MARK, NOTEBOOK_HEADER, compile_notebook, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any

IS_COROUTINE = 0x80
MOST_REPORTED = 60


def run_cells() -> None:
    """A cell that fails is reported, and the next one runs."""
    frame = sys._getframe(1)
    namespace, path, constants = frame.f_globals, frame.f_code.co_filename, frame.f_code.co_consts
    del frame
    cells = constants[constants.index(CELL_MARK) + 1 :]
    reporter = sys.modules[__package__].reporter
    reporter.expect_notebooks()
    notebook = Notebook(namespace, path, reporter)
    # A notebook that another one imports is part of that one's cell.
    is_outermost = not reporter.running_cell
    try:
        for mark, cell in zip(cells[::2], cells[1::2], strict=True):
            number = mark.partition(":")[0].partition(" ")[0]
            if is_outermost and number.isdecimal():
                reporter.mark_cell(int(number))
            notebook.run(mark.partition(": ")[2], cell)
    finally:
        if is_outermost:
            reporter.mark_cell(0)
        notebook.finish()
    if notebook.crash:
        raise notebook.crash


def import_by_cells() -> None:
    """From now on, a notebook that is imported runs in this way too."""
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    as_usual = loader.source_to_code

    def source_to_code(self: object, data: Any, path: str, *more: Any, **options: Any) -> Any:
        is_notebook = isinstance(data, bytes) and data.startswith(NOTEBOOK_HEADER)
        return compile_notebook(data, path) if is_notebook else as_usual(self, data, path, *more, **options)

    loader.source_to_code = source_to_code


class Notebook:
    """Either the program itself, whose output is judged, or loaded for the sake of its names."""

    def __init__(self, namespace: dict[str, Any], path: str, reporter: Any) -> None:
        self.namespace, self.path, self.reporter = namespace, path, reporter
        self.is_program = namespace.get("__name__") == "__main__"
        self.failures: list[dict[str, object]] = []
        self.crash: BaseException | None = None
        """A cell that printed ran out of input. As of a script, the judge may forgive a last Enter."""
        self.has_printed = self.has_cell_printed = False
        self.written: set[str] = set()
        self.loop: Any = None

    def run(self, order: str, cell: str | CodeType) -> None:
        magic, _, name = order.partition(" ")
        stdout = sys.stdout
        if magic == "%%capture":
            sys.stdout = captured = Captured()
            self.namespace.update({name: captured} if name else {})
        self.has_cell_printed = False
        if self.is_program:
            self.notice_printing(stdout)
        try:
            if isinstance(cell, str) and magic.endswith("file"):
                self.write_file(name, cell, "a" if magic == "%%appendfile" else "w")
            else:
                self.execute(cell)
        except SystemExit as request:
            if self.is_program and (self.has_printed or not is_bare_exit(request, self.path)):
                raise
        except Exception as error:
            if self.has_cell_printed and isinstance(error, EOFError) and not self.crash:
                self.crash = error
            elif len(self.failures) < MOST_REPORTED:
                self.report(error, cell)
        finally:
            getattr(stdout, "__dict__", {}).pop("write", None)
            if magic == "%%capture":
                sys.stdout = stdout
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # Each cell draws figures of its own.

    def execute(self, cell: str | CodeType) -> None:
        if isinstance(cell, str):
            cell = compile(cell, self.path, "exec", _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        outcome = eval(cell, self.namespace)
        if cell.co_flags & IS_COROUTINE:
            self.loop = self.loop or __import__("asyncio").new_event_loop()
            self.loop.run_until_complete(outcome)

    def notice_printing(self, stdout: Any) -> None:
        """Only the cell's first write comes this way, so printing is no slower."""
        real_write = stdout.write

        def write(text: str) -> Any:
            self.has_printed = self.has_cell_printed = True
            vars(stdout).pop("write", None)
            return real_write(text)

        getattr(stdout, "__dict__", {})["write"] = write

    def write_file(self, name: str, text: str, mode: str) -> None:
        """A sample of data must not replace the case's own file."""
        if name in self.written or name.endswith(".py") or not os.path.exists(name):
            self.written.add(name)
            text = text.partition("file ")[2].partition("\n")[2]  # Without the magic's own line.
            with open(name, mode, encoding="utf-8") as file:
                file.write(text.removesuffix("\n") + "\n")
            sys.path_importer_cache.pop(sys.path[0], None)

    def report(self, error: Exception, cell: str | CodeType) -> None:
        steps = steps_in(error, self.path)
        line = steps[0].tb_lineno if steps else getattr(error, "lineno", None)
        if line is None and isinstance(cell, str):
            line = len(cell) - len(cell.lstrip("\n")) + 1
        described = self.reporter.describe(error, "run")
        self.failures.append(
            {
                "file": os.path.basename(self.path),
                "at": line,
                "printed": self.has_cell_printed,
                "error": described,
            }
        )

    def finish(self) -> None:
        if self.failures:
            self.reporter.write_failed_cells(self.failures)
        if not self.is_program:
            try:  # What the student typed to try a function out was meant for the call.
                sys.stdin.seek(0)
            except (AttributeError, OSError, ValueError):
                return


class Captured(io.StringIO):
    """What `%%capture` keeps."""

    stderr = ""
    outputs = ()
    stdout = property(io.StringIO.getvalue)

    def show(self) -> None:
        sys.stdout.write(self.getvalue())

    __call__ = show


def steps_in(error: BaseException, path: str) -> list[TracebackType]:
    return [step for step in traceback_steps(error) if step.tb_frame.f_code.co_filename == path]


def is_bare_exit(request: SystemExit, path: str) -> bool:
    """One that depends on nothing. Before any output, it only stops the editor's "Run all"."""
    steps = steps_in(request, path)
    return bool(steps) and lines_of(path)[steps[0].tb_lineno - 1].startswith(("exit(", "quit(", "sys.exit("))
