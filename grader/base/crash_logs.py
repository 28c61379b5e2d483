"""Keeps the tracebacks of our own faults, for whoever mends them."""

import platform
import sys
import tempfile
from collections.abc import Iterable

from grader.version import VERSION


def keep_log(tracebacks: Iterable[str]) -> str:
    """Writes them to a new file. Returns a sentence that says where, or failing that holds them."""
    heading = f"grader {VERSION}, Python {platform.python_version()}, {platform.platform()}\n{sys.argv!r}"
    text = "\n\n".join([heading, *tracebacks])
    try:
        with tempfile.NamedTemporaryFile(prefix="grader-fault-", suffix=".log", delete=False) as log:
            log.write(text.encode(errors="backslashreplace"))
    except OSError:
        return f"To report it, send in these details:\n{text}"
    return f"To report it, send in this log: {log.name}"
