"""What the user reads when the grader itself fails."""

import contextlib
import errno
import os
import sys
import traceback

from grader.base import snippet
from grader.base.crash_logs import keep_log
from grader.cli.statuses import EXIT_CRASH, EXIT_INTERRUPTED, EXIT_USAGE


def report_crash(error: Exception) -> int:
    """Returns the exit status."""
    if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
        return EXIT_INTERRUPTED
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        # Or Python would try again to write what is left as it ends, and report that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        text, status = f"Cannot write the output: {error.strerror}.", EXIT_USAGE
    else:
        log = keep_log(["".join(traceback.format_exception(error))])
        cause = snippet(f"{type(error).__name__}: {error}", 200)
        text, status = f"The grader itself failed ({cause}). That is no fault of yours.\n{log}", EXIT_CRASH
    with contextlib.suppress(OSError):
        sys.stderr.write(f"Error: {text}\n")
    return status
