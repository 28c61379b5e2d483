"""Where `grader` and `python -m grader` start, and where whatever nobody else caught ends."""

import _signal  # type: ignore[import-not-found]
import gc
import os
import sys

from grader.cli.statuses import EXIT_INTERRUPTED

# Importing and grading make many small objects and hardly any cycles.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def end_at_once(*_: object) -> None:
    os._exit(EXIT_INTERRUPTED)


def start() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    # There is nothing to clear up yet, and an import may wrap a `KeyboardInterrupt`, or print it and go on.
    usual_handler = _signal.getsignal(_signal.SIGINT)
    if usual_handler is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, end_at_once)
    try:
        from grader.cli.main import main

        main(on_loaded=lambda: _signal.signal(_signal.SIGINT, usual_handler))
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except Exception as error:
        from grader.cli.crashes import report_crash

        sys.exit(report_crash(error))
    finally:
        _signal.signal(_signal.SIGINT, usual_handler)
        # Spares the interpreter its last collections. With the threshold, that is a quarter of a `check`.
        gc.freeze()


if __name__ == "__main__":
    start()
