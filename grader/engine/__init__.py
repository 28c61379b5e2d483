"""Runs many programs.

An `Engine` drives the kinds' tasks. Its `dispatcher` builds each job's program, looks in the `cache`, and
leaves the rest to `scheduling`, here or on a `cluster`. `answer_exercises` and `assess` are its two uses:
the reference's answers, and everyone's results.
"""

from grader.engine.answering import (
    answer_exercises,
    as_problems,
    changed_answers,
    unsteady_answers,
    with_listed_cases,
)
from grader.engine.assessing import admit_here, assess
from grader.engine.building import build_job
from grader.engine.engine import Engine, Progress
from grader.engine.lost_output import with_lost_output
from grader.engine.options import RunOptions
from grader.engine.steadiness import SECONDS_FOR_REPEATS
from grader.engine.undefined_behaviour import with_undefined_behaviour_named
