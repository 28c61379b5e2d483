"""The teacher's own records: rosters, grade sheets and decisions.

`read_roster` and `read_grade_sheet` find the people in what `open_list` opens. `read_decisions`
reads decisions.yaml, `revised` changes it, and `Rulings` applies it to the scores.
"""

from grader.gradebook.class_lists import open_list, read_roster
from grader.gradebook.decisions.applying import (
    Rulings,
    doubts_about,
    dropped_from,
    file_choices,
    require_dropped_cases_exist,
    with_decided_levels,
    without_dropped_cases,
)
from grader.gradebook.decisions.entries import (
    DECISIONS_FILE,
    SECTIONS,
    Adjustment,
    Amount,
    Comment,
    Decision,
    DroppedCase,
    Extension,
    FileChoice,
    LatePenalty,
    LateRule,
    LevelPoints,
    Mark,
    ScoreChange,
    StudentDecision,
    WorkDecision,
)
from grader.gradebook.decisions.marking import fingerprint_of, is_stale
from grader.gradebook.decisions.reading import parse_decisions, read_decisions
from grader.gradebook.decisions.writing import (
    Edit,
    Ledger,
    definition_of,
    load_decisions,
    revised,
    sole_writer,
)
from grader.gradebook.grade_sheets import GradeSheet, read_grade_sheet, read_number
from grader.gradebook.rows import Row
