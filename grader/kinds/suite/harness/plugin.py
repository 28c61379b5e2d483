"""Times each test, and writes a line of JSON as it ends: a run that is killed still tells how far it got."""

import builtins
import doctest
import io
import re
import signal
import sys
from json import dumps
from os import _exit, write
from time import process_time
from typing import Any, NoReturn

import pytest

from .guards import Guards, Missing

MARK = "\x1egrader "
_ABOUT_PYTEST = r"_pytest\.outcomes\.|\n *Use -v to get more diff|,? use '?-vv'? to show|\n +(?=\n)"
MOST_PRINTED = 1000


class _Sink(io.RawIOBase):
    name = "<stdout>"

    def __init__(self) -> None:
        self.kept = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: MOST_PRINTED - len(self.kept)])
        return len(data)


class Capture(io.TextIOWrapper):
    """Keeps only the start, so that printing without end is a time-out and nothing worse."""

    def __init__(self) -> None:
        self.sink = _Sink()
        super().__init__(self.sink, "utf-8", "backslashreplace", "\n", write_through=True)


class LogPlugin:
    def __init__(self, order: dict[str, Any], reporter: Any, guards: Guards) -> None:
        self.order, self.reporter, self.guards = order, reporter, guards
        self.capture = Capture()
        self.entry: dict[str, Any] = {}

    def begin(self) -> None:
        sys.stdout = sys.stderr = self.capture
        # As under plain pytest, where a test may look for the prompt.
        builtins.input = getattr(sys.modules.get(builtins.input.__module__), "read_line", builtins.input)
        self.guards.watch_classes()
        self.log(started=True)
        self.limit(self.order["seconds"] + self.order["spare_seconds"] / 2)

    def log(self, **entry: object) -> None:
        data = f"{MARK}{dumps(entry, default=str)}\n".encode()
        while data:
            data = data[write(1, data) :]

    def limit(self, seconds: float) -> None:
        """Where there is no such timer, the run's own limit stops the test."""
        if sys.platform != "win32" and sys.platform != "wasi":
            signal.signal(signal.SIGPROF, lambda *_: self.end(outcome="time", printed=self.printed()))
            signal.setitimer(signal.ITIMER_PROF, seconds)

    def printed(self) -> str:
        return self.capture.sink.kept.decode(errors="replace")

    def end(self, **last: object) -> NoReturn:
        self.log(**self.entry | last)
        _exit(0)

    def fail_to_load(self, error: BaseException) -> NoReturn:
        # pytest wraps an error of import in one of its own, and so do some test files.
        while (cause := error.__cause__ or error.__context__) and not self.guards.arose_in_program(error):
            if isinstance(error, Missing):
                break
            error = cause
        self.record(error)
        self.end()

    def run_tests(self, session: Any) -> None:
        found = {item.nodeid.partition("::")[2]: item for item in session.items}
        wanted = found if self.order["tests"] is None else self.order["tests"]
        items = [(test, found[test]) for test in wanted if test in found]
        self.log(collected=[test for test, _ in items])
        for number, (test, item) in enumerate(items, 1):
            function = getattr(item, "obj", None)
            _let_imports_print(item)
            visibility = getattr(function, "__visibility__", "visible")
            self.entry = {
                "test": test,
                "outcome": "passed",
                "weight": getattr(function, "__weight__", None),
                "hidden": visibility != "visible",
            }
            self.capture.sink.kept, self.guards.missed = b"", None
            # Finding a test's line is slow, and only pytest's own reports would show it.
            item.location = (self.order["file"], 0, test)
            started = process_time()
            self.limit(self.order["seconds"])
            try:
                item.ihook.pytest_runtest_protocol(
                    item=item, nextitem=items[number][1] if items[number:] else None
                )
            except BaseException as error:
                self.record(error)
                self.end()
            self.limit(0)
            if missing := self.guards.missed or self.guards.missing_name_in(function):
                self.entry["outcome"] = "passed"
                self.record(missing)
            if process_time() - started > self.order["seconds"] and sys.platform != "emscripten":
                self.entry["outcome"] = "time"
            self.log(**self.entry, share=getattr(function, "earned", {}).pop("share", None))
            if self.order["stops_at_failure"] and self.entry["outcome"] != "passed":
                break

    def record(self, error: BaseException) -> None:
        """The first thing that went wrong stands."""
        if self.entry.get("outcome", "passed") != "passed":
            return
        if isinstance(error, Missing):
            self.entry |= {"outcome": "missing", "name": error.name, "names": error.defined}
            return
        error, example = _from_doctest(error)
        is_failure = isinstance(error, AssertionError | pytest.fail.Exception)
        is_programs = self.guards.arose_in_program(error)
        described = self.reporter.describe(error, "run")
        described["traceback"] = example + re.sub(_ABOUT_PYTEST, "", described["traceback"])
        described["line"] = described["line"] if is_programs else None
        described["end_of_input"] = isinstance(error, EOFError) and "reading a line" in described["message"]
        outcome = "failed" if is_failure else "error"
        self.entry |= {"outcome": outcome, "error": described, "printed": self.printed()}

    @pytest.hookimpl(tryfirst=True)
    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            self.fail_to_load(call.excinfo.value)

    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        """In place of pytest's own account of a failure, which is slow to make and shows its own frames."""
        if call.excinfo is None:
            return None
        if isinstance(call.excinfo.value, pytest.skip.Exception | pytest.xfail.Exception):
            return None
        self.record(call.excinfo.value)
        return pytest.TestReport(item.nodeid, item.location, {}, "failed", "", call.when)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.skipped or hasattr(report, "wasxfail"):
            self.entry["outcome"] = "skipped"
        elif report.failed and self.entry["outcome"] == "passed":
            self.record(AssertionError(str(report.longrepr)))


def _let_imports_print(item: Any) -> None:
    """As under any other test, a doctest does not mind what a program prints while it is loaded."""
    for example in getattr(getattr(item, "dtest", None), "examples", ()):
        if not example.want and re.fullmatch(r"(from \S+ )?import [^;]*", example.source):
            example.want, example.options[doctest.ELLIPSIS] = "...", True


def _from_doctest(error: BaseException) -> tuple[BaseException, str]:
    """The exception as any other test would have raised it, and the example."""
    error = (
        getattr(error, "failures", [error])[0] if type(error).__name__ == "MultipleDoctestFailures" else error
    )
    if not isinstance(error, doctest.DocTestFailure | doctest.UnexpectedException):
        return error, ""
    example = ">>> " + error.example.source.rstrip().replace("\n", "\n... ") + "\n"
    if isinstance(error, doctest.UnexpectedException):
        return error.exc_info[1], example
    # Of an exception that came or was expected, only its last line.
    got, want = (
        "".join(text.splitlines()[-1:]) if text.startswith("Traceback") else text.rstrip()
        for text in (error.got, error.example.want)
    )
    return AssertionError(f"{got!r} != {want!r}"), example
