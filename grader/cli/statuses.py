"""The exit statuses. Scripts rely on them."""

EXIT_FAILING = 1
"""`check`: the program fails a case."""
EXIT_USAGE = 2
"""The command or one of its files is wrong."""
EXIT_NOT_JUDGED = 3
"""Something could not be judged, through no fault of the student's."""
EXIT_CRASH = 4
"""A fault in the grader itself."""
EXIT_INTERRUPTED = 130
