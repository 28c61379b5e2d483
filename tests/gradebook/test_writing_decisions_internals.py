"""No command writes decisions yet, so these call the package. What they write is then read by `grade`."""

from fractions import Fraction

import pytest

import grader
from grader.gradebook import FileChoice, record_decision, withdraw_decision
from grader.gradebook.decisions.entries import Adjustment, Amount, DroppedCase, LatePenalty, ScoreChange

from support.course_folder import DOUBLER

LATE = LatePenalty(
    exercise="task", student="007", penalty=Amount(Fraction(25, 2), True), reason="Żółw: #1\nagain"
)
BY_HAND = {
    "indented": "# 1\nlate:\n  # Ill?\n  - student: other  # asked\n    penalty: 1\n\n# 2\ndropped: []\n",
    "in brackets": "late: [{student: other, penalty: 1}]  # asked\n",
    "windows": "late:\r\n- {student: other, penalty: 1}\r\n",
    "empty section": "late:\nformat: 1\n",
}


@pytest.fixture
def loaded(course):
    course.add_exercise({"cases": [{"input": "1", "points": 8}, {"name": "odd", "input": "2"}]}, DOUBLER)
    course.hand_in("007", DOUBLER, "new.py")
    course.hand_in("007", "print(0)", "old.py")
    course.hand_in("other", DOUBLER)
    return grader.load_course(course.root)


def test_every_kind_of_decision_reaches_the_scores(course, loaded):
    record_decision(loaded, FileChoice(exercise="task", student="007", file="new.py"))
    record_decision(loaded, DroppedCase(exercise="task", case="odd"))
    record_decision(
        loaded, ScoreChange(exercise="task", student="other", score=Amount(Fraction(5, 2)), reason="no")
    )
    record_decision(loaded, LATE)
    share = Adjustment(exercise="task", student="other", points=Amount(Fraction(-25, 2), True))
    third = Adjustment(exercise="task", student="other", points=Amount(Fraction(-1, 3)))
    for decision in (share, share, third, third, third, third):
        record_decision(loaded, decision)
    withdraw_decision(loaded, share)
    withdraw_decision(loaded, third)
    assert {id: result["score"] for id, result in course.results().items()} == {"007": 7, "other": 0.5}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", BY_HAND.values(), ids=BY_HAND)
def test_recording_and_withdrawing_keep_every_other_byte(course, loaded, text, encoding):
    file = course.put("decisions.yaml", text.encode(encoding))
    record_decision(loaded, LATE)
    assert "12.5%" in file.read_text(encoding)
    withdraw_decision(loaded, LATE)
    assert file.read_bytes() == text.encode(encoding)


def test_withdrawing_keeps_the_comments_around_an_entry(course, loaded):
    file = course.put("decisions.yaml", BY_HAND["indented"])
    withdraw_decision(loaded, LatePenalty(exercise="task", student="other", penalty=Amount(Fraction(1))))
    assert file.read_text() == "# 1\nlate:\n  # Ill?\n\n# 2\ndropped: []\n"


@pytest.mark.parametrize("text, exercise", [("late: [", "task"), ("format: 1\n", "no-such")])
def test_nothing_is_written_that_would_not_read_back(course, loaded, text, exercise):
    file = course.put("decisions.yaml", text)
    with pytest.raises(grader.UsageError):
        record_decision(loaded, DroppedCase(exercise=exercise, case="odd"))
    assert file.read_text() == text
