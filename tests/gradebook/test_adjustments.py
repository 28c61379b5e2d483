"""Points that the teacher adds or takes away."""

import pytest

from support.downloads import RIGHT, WRONG

pytestmark = pytest.mark.in_process

DECISIONS = """\
scores: [{student: changed, score: 5, reason: Oral.}]
late: [{student: changed, penalty: 50%}]
adjust:
  - {student: sum, points: +3}
  - {student: sum, points: -2, reason: Style.}
  - {student: sum, points: -2, reason: Style.}
  - {student: share, points: -15%}
  - {student: changed, points: 1}
  - {student: top, points: 1}
  - {student: bottom, points: -1}
  - {student: missing, points: 1}
  - {student: review, points: 1}
"""


@pytest.fixture(autouse=True)
def out_of_ten(course):
    course.add_exercise({"cases": [{"input": "21", "output": "42", "points": 10}]})
    course.hand_in("top", RIGHT)


def test_adjustments_add_up_between_a_changed_score_and_a_penalty(course):
    for student, source in {"sum": RIGHT, "share": RIGHT, "changed": RIGHT, "bottom": WRONG}.items():
        course.hand_in(student, source)
    course.hand_in("review", b"\x89PNG", "a.png")
    (course.root / "submissions/missing").mkdir()
    course.put("decisions.yaml", DECISIONS)
    results = course.results()
    expected = {"sum": 9, "share": 8.5, "changed": 3, "top": 10, "bottom": 0, "missing": 0, "review": None}
    assert {id: result["score"] for id, result in results.items()} == expected
    assert "Reason: Style." in results["sum"]["notes"] and "maximum" in results["top"]["notes"][-1]
    assert course.grader("grade", "--format", "csv").stderr.count("no score to adjust") == 2


@pytest.mark.parametrize(
    "call", [["grade"], ["grade", "--format", "json"], ["grade", "-o", "class.html"], ["validate"]], ids=str
)
def test_a_signed_score_gets_a_warning(course, call):
    course.put("decisions.yaml", "scores:\n- {student: top, score: +1, reason: Bonus}\n")
    finished = course.grader(*call)
    assert finished.returncode == 0 and finished.stderr.count("`adjust`, with `points: +1`") == 1


def test_a_score_below_zero_points_to_adjust(course):
    course.put("decisions.yaml", "scores:\n- {student: top, score: -1, reason: Style}\n")
    finished = course.grader("grade")
    assert finished.returncode == 2 and "`points: -1`" in finished.stderr


def test_a_name_is_found_however_its_letters_are_stored(course):
    course.hand_in("Z\u0307aba A", RIGHT)
    course.put("decisions.yaml", "adjust: [{student: \u017baba\u00a0A, points: -1}]")
    assert sorted(result["score"] for result in course.results().values()) == [9, 10]
