"""What reports say, before it is laid out: marks, failures in order, panels, the class's figures."""

from grader.reports.common.class_digest import (
    NoteGroup,
    averages,
    grouped_notes,
    hardest_first,
    left_out,
    missing_work,
    mistake_text,
    percent,
    rates_by_exercise,
    some_of,
)
from grader.reports.common.class_summary import PassRate, summarise
from grader.reports.common.failures import (
    NEVER_RAN,
    Failure,
    distinct_failures,
    hidden_hints,
    is_verbatim,
    review_sentences,
    telling_counterexample,
)
from grader.reports.common.labels import case_label, student_labels
from grader.reports.common.marking import (
    comment_sentence,
    comment_sentences,
    mark_cell,
    mark_sentences,
    notes_and_comments,
    points_by_hand,
    rubric_sentences,
)
from grader.reports.common.mistake_groups import SharedMistake, shared_mistakes, way_of_failing
from grader.reports.common.notes import is_changed_by_hand, notes_as_read
from grader.reports.common.panels import (
    Board,
    compared_boards,
    compared_panels,
    expected_panels,
    given_panels,
)
from grader.reports.common.scaling import as_in_sheet, scaled_points
from grader.reports.common.svg import svg_of
from grader.reports.common.syllabus import LEVELS, in_teaching_order, rule_sentences
from grader.reports.common.verdict_marks import MARKS, STATUS_WORDS, failure_kinds, verdicts_in
