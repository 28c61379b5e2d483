"""Where `grader` and `python -m grader` start, and where whatever nobody else caught ends."""

import sys

from grader.cli.statuses import EXIT_INTERRUPTED


def start() -> None:
    try:
        from grader.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except Exception as error:
        from grader.cli.crashes import report_crash

        sys.exit(report_crash(error))


if __name__ == "__main__":
    start()
