from dataclasses import replace
from fractions import Fraction

import pytest

from grader.judging.class_summary import shared_mistakes, summarise
from grader.judging.scoring import format_points, score_exercise
from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise, Mistake
from grader.model.results import ExerciseResult, Gradebook, Status, StudentResult
from grader.model.run import Run
from grader.model.student_view import exercise_for_students

from support.judged import raised

EXERCISE = Exercise("task", tuple(Case(name, output=name, hidden=name == "d", hint="Hm.") for name in "abcd"))


def scored(outputs, exercise=EXERCISE):
    """`outputs` has a text or a run for each case."""
    runs = [Run(output.encode()) if isinstance(output, str) else output for output in outputs]
    results = [judge_run(exercise, case, run) for case, run in zip(exercise.cases, runs, strict=True)]
    return score_exercise(exercise, results)


def with_mistakes(**outputs):
    def answers(name):
        return {case.name: case.answer_digest for case in scored(outputs[name]).cases if case.answer_digest}

    return replace(
        EXERCISE, mistakes=tuple(Mistake(n, f"Advice on {n}.", answers=answers(n)) for n in outputs)
    )


def class_of(*results, exercise=EXERCISE):
    return Gradebook((exercise,), tuple(StudentResult(str(n), str(n), (r,)) for n, r in enumerate(results)))


def test_points_add_exactly():
    thirds = replace(EXERCISE, cases=tuple(replace(case, points=Fraction(1, 3)) for case in EXERCISE.cases))
    result = scored("abcx", thirds)
    assert (result.score, result.max_score) == (1, Fraction(4, 3))


def test_points_are_written_short():
    points = ["10", "5/2", "4/3", "1/8", "1999/1000", "-1/2", "-1/1000"]
    assert [format_points(Fraction(p)) for p in points] == ["10", "2.5", "1.33", "0.13", "2", "-0.5", "0"]


def test_a_group_scores_all_or_nothing():
    cases = [
        replace(case, group=group) for case, group in zip(EXERCISE.cases, ["g", "g", "h", ""], strict=True)
    ]
    result = scored("axcd", replace(EXERCISE, cases=tuple(cases)))
    assert [case.score for case in result.cases] == [0, 0, 1, 1]
    assert result.score == 2 and "group" in str(result.notes[0])


def test_our_fault_is_no_zero():
    result = scored(["a", "b", Run(failure="disk full"), Run(failure="disk full")])
    assert (result.status, result.score) == (Status.NEEDS_REVIEW, None)
    assert ["disk full" in str(note) for note in result.notes] == [True]


def test_a_forgiven_habit_is_noted_once():
    result = scored([raised("EOFError", stdout=name.encode(), end_of_input=True) for name in "abcd"])
    assert (result.score, len(result.notes)) == (4, 1)


@pytest.mark.parametrize(
    ("outputs", "mistake"),
    [
        ("xbcd", "one"),
        ("axyd", "two"),
        ("axyz", "two"),
        ("xbcz", ""),
        ("zbcd", ""),
        ("axcd", ""),
        ("abcd", ""),
    ],
)
def test_known_mistakes_match_by_their_wrong_answers(outputs, mistake):
    result = scored(outputs, with_mistakes(one="xbcd", two="axyd"))
    assert result.mistake == mistake
    assert list(map(str, result.notes)) == ([f"Advice on {mistake}."] if mistake else [])


def test_known_mistakes_match_on_the_visible_cases_alone():
    copy = exercise_for_students(with_mistakes(shown="xbcx", unseen="abcy"))
    assert [scored(outputs, copy).mistake for outputs in ("xbc", "abc")] == ["shown", ""]


def test_the_summary_leaves_out_the_absent_and_those_under_review():
    missing = ExerciseResult("task", Status.MISSING, Fraction(0), Fraction(4))
    review = scored([Run(failure="x"), "b", "c", "d"])
    summary = summarise(class_of(*map(scored, ["abcd", "abcx", "xxxx", "xxxd"]), missing, review))
    assert (summary.counted, summary.mean, summary.median) == (4, 2, 2)
    assert [(rate.passed, rate.total) for rate in summary.pass_rates] == [(2, 4), (3, 5), (3, 5), (3, 5)]
    assert summary.distribution == (1, 0, 1, 0, 0, 0, 0, 1, 0, 1)
    assert summarise(class_of(missing)).mean is None


def test_students_who_fail_in_the_same_way_are_grouped():
    exercise = with_mistakes(known="xbcd")
    prompted = [[f"{prompt} {name}" for name in "abcd"] for prompt in ("Answer:", "Result:")]
    crashed = [["a", "b", "c", raised("KeyError", line=line)] for line in (1, 2)]
    outputs = ["abzz", "abzz", "abzz", "abzy", "xbcd", "xbcd", "abcd", "abcd", *prompted, *crashed]
    groups = shared_mistakes(class_of(*(scored(o, exercise) for o in outputs), exercise=exercise))
    assert [([s.id for s in group.students], "".join(group.case_names)) for group in groups] == [
        (["0", "1", "2"], "cd"),
        (["4", "5"], "a"),
        (["8", "9"], "abcd"),
        (["10", "11"], "d"),
    ]
    for group, words in zip(groups, ["“z”", "Advice on known", "prompt", "KeyError"], strict=True):
        assert words in str(group.description)
