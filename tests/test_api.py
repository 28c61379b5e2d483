from fractions import Fraction

import pytest

import grader

from support.course_folder import DOUBLER


def test_grade_and_check_agree(course):
    course.add_exercise({"cases": [{"input": "2", "points": "0.5"}, {"input": "3", "hidden": True}]}, DOUBLER)
    squares = course.hand_in("squares", "print(int(input()) ** 2)")
    loaded = grader.load_course(str(course.root))
    [student] = grader.grade(loaded).students
    assert (student.id, student.score, student.max_score) == ("squares", Fraction(1, 2), Fraction(3, 2))
    [result] = student.exercises
    assert (result.id, result.status) == ("task", grader.Status.GRADED)
    assert [case.verdict for case in result.cases] == [grader.Verdict.PASSED, grader.Verdict.WRONG_ANSWER]
    assert grader.check(loaded, squares, hidden=True).cases == result.cases
    assert grader.check(loaded, squares).cases == result.cases[:1]


def test_a_mistake_in_the_course_is_a_usage_error(course):
    course.add_exercise("casse: []")
    with pytest.raises(grader.UsageError, match=r"task\.yaml:1"):
        grader.load_course(course.root)


def test_every_public_name_loads():
    assert [getattr(grader, name).__name__ for name in grader.__all__] == grader.__all__
