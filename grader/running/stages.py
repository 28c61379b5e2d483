"""The stages of a run, each with a time limit of its own. The harness marks the end of each on stderr.

A program can forge the end of its loading, and so move time between that and the call. It cannot add any.
"""

import re
from typing import NamedTuple

from grader.model import Job

IMPORTING, LOADING, RUNNING = "importing", "loading", "running"
MARK = re.compile(rb"\0grader-stage (\d{1,9}\.\d+) (\d{1,15})\0")
CELL_MARK = re.compile(rb"\0grader-cell (\d{1,6})\0")
"""Which cell of a notebook starts. It only explains why a run was stopped."""
SECONDS_TO_IMPORT = 60.0


class Stage(NamedTuple):
    name: str
    seconds: float
    """Of CPU time."""
    cpu_before: float = 0.0
    memory_before: int = 0
    """What the packages took."""


def stages_of(job: Job, imports_first: bool) -> list[Stage]:
    stages = [Stage(RUNNING, job.limits.time)]
    if job.loading:
        stages.insert(0, Stage(LOADING, job.limits.loading_time))
    if imports_first:
        stages.insert(0, Stage(IMPORTING, SECONDS_TO_IMPORT))
    return stages


def most_cpu_time(job: Job) -> float:
    return sum(stage.seconds for stage in stages_of(job, bool(job.packages)))
