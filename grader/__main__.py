"""Where `grader` and `python -m grader` start, and where whatever nobody else caught ends."""

import gc
import sys

from grader.cli.statuses import EXIT_INTERRUPTED

# Importing and grading make many small objects and hardly any cycles.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def start() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        from grader.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except Exception as error:
        from grader.cli.crashes import report_crash

        sys.exit(report_crash(error))
    finally:
        # Spares the interpreter its last collections. With the threshold, that is a quarter of a `check`.
        gc.freeze()


if __name__ == "__main__":
    start()
