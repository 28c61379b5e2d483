"""Programs whose answer may not be the same next time: those that use chance, or read the clock."""

import re

from grader.kinds import kind_of
from grader.model import PYTHON, Case, Program

_CALENDAR = re.compile(
    rb"\b(?:(?:utc)?now|today|localtime|gmtime|ctime|asctime)\s*\("
    rb"|time\.strftime\(|new Date\b|Calendar\.getInstance"
)
_CHANCE_OR_TIMER = re.compile(
    rb"(?i)random|stripplot|catplot|\b(?:secrets|uuid|s?rand|time(?:_ns)?\s*\(|clock|perf_counter|monotonic|nanotime|currenttime)"
)
_IMPORTS_CHANCE = re.compile(
    rb"(?m)^[ \t]*(?:import|from)\b.*\b(?:random|secrets)\b|\b(?:np|numpy)\.random\b"
)
_SEEDS_ITSELF = re.compile(rb"\bseed\(\s*(?:\d|int\()")
_BEYOND_A_SCRIPT = re.compile(
    rb"\b(?:shuffle|gauss|\w+variate|triangular|getrandbits|randbytes|secrets|numpy)\b"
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


def cure_for_chance(reference: Program, case: Case) -> str:
    """Which key the case lacks, if the reference seems to draw."""
    source = b"\n".join(reference.files[name] for name in reference.source_names)
    draws = _IMPORTS_CHANCE.search(source) and not _SEEDS_ITSELF.search(source)
    # A suite's tests have no answers, and no place for either key.
    takes_keys = case.ANSWERS or kind_of(case).is_conversation
    if case.chance or not takes_keys or reference.language.id != PYTHON.id or not draws:
        return ""
    if _BEYOND_A_SCRIPT.search(source):
        return (
            "The reference uses chance: add `seed: 1` to the case. A program must then draw just as the "
            "reference does, so say how in the statement."
        )
    return (
        "The reference uses chance: add the values that it is to draw to the case, as in `random: [4, 2]`. "
        "If they are too many to list, add `seed: 1`."
    )


def affordable_repeats(seconds_each: float) -> int:
    return max(1, min(REPEATED_RUNS, int(SECONDS_FOR_REPEATS / (seconds_each or 1))))
