"""The time and memory that the worst submission can take on Gradescope, where a time-out is a zero."""

import math
from dataclasses import replace
from typing import NamedTuple

from grader.base import MIB
from grader.engine import build_job
from grader.kinds import allowed_languages, kind_of
from grader.model import Course, Exercise, Job, Language, Limits, one_file_program
from grader.running import CPU_GRACE, memory_allowance

MOST_MINUTES = 40
CPU_SHARE = 0.5
# For the grader itself: its start, its trial of each language, judging and checkers.
OWN_SECONDS = 60
OWN_MEMORY = 256 * MIB
# The waiting interpreters that hold them, and a program's share.
PACKAGES_MEMORY = 512 * MIB


class Needs(NamedTuple):
    minutes: int
    megabytes: int


def worst_needs(course: Course) -> Needs:
    """Each exercise counts in the allowed language that can take the most."""
    seconds, memory = float(OWN_SECONDS), 0
    for exercise in course.exercises:
        allowed = allowed_languages(exercise)
        choices = [_jobs(exercise, each) for each in course.languages if each.id in allowed or not allowed]
        seconds += max(
            (sum(map(_worst_seconds, jobs)) + _loading_seconds(jobs) for jobs in choices), default=0
        )
        memory = max([memory, *(memory_allowance(job) for jobs in choices for job in jobs)])
    memory += PACKAGES_MEMORY if course.packages else 0
    return Needs(math.ceil(seconds / 60), math.ceil((memory + OWN_MEMORY) / MIB))


def _jobs(exercise: Exercise, language: Language) -> list[Job]:
    program = one_file_program("program", "", language)
    jobs = [kind_of(case).job(exercise, case, program) for case in exercise.cases]
    compiled = [program, *([exercise.checker.program] if exercise.checker else [])]
    # Visible and hidden cases are graded apart, and nothing is cached.
    rounds = len({case.hidden for case in exercise.cases})
    return jobs + [build_job(each) for each in compiled if each.language.compile] * rounds


def _loading_seconds(jobs: list[Job]) -> float:
    """One loading serves the cases that follow it. Visible and hidden ones are graded apart."""
    ordered = sorted((job for job in jobs if job.loading), key=lambda job: job.hidden)
    loaded = [
        job
        for before, job in zip([None, *ordered], ordered, strict=False)
        if not (before and before.hidden == job.hidden and before.can_load_for(job))
    ]
    return sum(_worst_seconds(replace(job, limits=Limits(job.limits.loading_time))) for job in loaded)


def _worst_seconds(job: Job) -> float:
    """The wall limit does not count the wait for a processor, and a doubtful time-out is run again."""
    waiting = job.limits.time * CPU_GRACE * (1 / CPU_SHARE - 1)
    return 2 * (job.limits.wall_time + waiting)
