"""Frozen data that every other layer shares.

A `Course` holds each `Exercise` and its `Case`s. A `Program` and a case make a `Job`, which gives a `Run`
(facts), which is judged to a `CaseResult` (a verdict), which adds up to a `Gradebook` (points).
"""

from grader.model.case import AnyCase, Case
from grader.model.course import RUNNERS, Course
from grader.model.exercise import (
    LARGEST_PICTURE_IN_FEEDBACK,
    PICTURE_TYPES,
    CaseGenerator,
    Checker,
    CheckerStyle,
    Comparison,
    Exercise,
    Grid,
    Level,
    Mistake,
    Reveal,
    RubricItem,
    Whitespace,
)
from grader.model.language import BUILT_IN_LANGUAGES, PYTHON, Language, language_of
from grader.model.packages import DISTRIBUTIONS, requirement_name
from grader.model.program import HEADERS, Misencoded, Program, decoded_program, one_file_program
from grader.model.results import (
    CaseResult,
    CommentResult,
    Counterexample,
    Excerpt,
    ExerciseResult,
    Gradebook,
    MarkResult,
    Status,
    StudentResult,
    TableExcerpt,
    Verdict,
)
from grader.model.run import FIRST_CRASH_STATUS, Job, Limits, Prompts, Run, Stop, wall_seconds
from grader.model.sketch import MARKER, Caption, Outline, Sketch
from grader.model.submission import (
    Address,
    Alternative,
    HandedFile,
    Lateness,
    Person,
    Roster,
    Student,
    Submission,
    identify,
    name_with_id,
)
