"""Programs whose answer may not be the same next time: those that use chance, or read the clock."""

import re

from grader.model import Program

_CALENDAR = re.compile(
    rb"\b(?:(?:utc)?now|today|localtime|gmtime|ctime|asctime)\s*\("
    rb"|time\.strftime\(|new Date\b|Calendar\.getInstance"
)
_CHANCE_OR_TIMER = re.compile(
    rb"(?i)random|\b(?:secrets|uuid|s?rand|time(?:_ns)?\s*\(|clock|perf_counter|monotonic|nanotime|currenttime)"
)
# A coin toss escapes this many repeats of one case once in 65,000 times.
REPEATED_RUNS = 16
SECONDS_FOR_REPEATS = 2.0


def reads_calendar(program: Program) -> bool:
    """A guess from the source, which errs on the side of yes."""
    return any(_CALENDAR.search(program.files[name]) for name in program.source_names)


def may_vary(program: Program) -> bool:
    sources = (program.files[name] for name in program.source_names)
    return reads_calendar(program) or any(map(_CHANCE_OR_TIMER.search, sources))


def affordable_repeats(seconds_each: float) -> int:
    return max(1, min(REPEATED_RUNS, int(SECONDS_FOR_REPEATS / (seconds_each or 1))))
