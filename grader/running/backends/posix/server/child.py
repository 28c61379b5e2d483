"""What a freshly forked child does: give up its rights, fetch its job, become the program.

Each page of memory that a child touches is copied first, and that is most of what a short run costs.
So whatever needs none of the run's data is prepared in the server.
"""

from __future__ import annotations

import errno
import marshal
import os
import sys
import time

from ....harness.loading import load_harness
from .protocol import FAILED, STARTED
from .rules import take_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from ....harness.warm_python import WarmPython
    from .kernel import Step


def become_program(
    python: WarmPython, steps: list[Step], request: int, call_file: int | None, private: int
) -> NoReturn:
    """`private` is above every other descriptor, so that it alone outlives their closing."""
    try:
        take_steps(steps)
        argv, environment, chance, imports, code = read_value(request)
        if environment is not None:
            execute(argv, environment, private)
        if imports:
            python.import_first(imports, argv[0])
        if chance:
            python.reporter.fix_chance(chance)
        python.enter(argv)
        if code is None and not isinstance(code := python.compile(), Exception):
            write_value(request, (argv, None, chance, imports, code))
        kind, asked, prepared = ("", None, None) if call_file is None else read_value(call_file)
        if call_file is not None and asked is not None:
            prepared = load_harness(kind).prepare(*asked)
            write_value(call_file, (kind, None, prepared))
        os.closerange(3, private)
    except Exception as error:
        os.write(private, FAILED + (str(error) or repr(error)).encode(errors="replace"))
        raise
    os.write(private, STARTED)
    python.run(code, kind, prepared)


def read_value(file: int) -> Any:
    return marshal.loads(os.pread(file, os.lseek(file, 0, os.SEEK_END), 0))


def write_value(file: int, value: Any) -> None:
    data = marshal.dumps(value)
    if os.pwrite(file, data, 0) != len(data):
        raise OSError("the compiled program could not be kept")


def execute(argv: list[str], environment: dict[str, str], private: int) -> NoReturn:
    os.closerange(3, private)
    os.set_inheritable(private, False)
    # Python ignores these, and a program would inherit that.
    signals = sys.modules["_signal"]
    for number in (signals.SIGPIPE, signals.SIGXFSZ):
        signals.signal(number, signals.SIG_DFL)
    for _ in range(100):
        try:
            os.execve(argv[0], argv, environment)
        except OSError as error:
            # A process that the grader is just starting may briefly hold the new binary open.
            if error.errno != errno.ETXTBSY:
                raise
            time.sleep(0.01)
    raise OSError(errno.ETXTBSY, os.strerror(errno.ETXTBSY))
