from dataclasses import replace
from fractions import Fraction

import pytest

from grader.judging.checkers import checker_job
from grader.model.exercise import Case, Checker, CheckerStyle, Exercise
from grader.model.results import Verdict
from grader.model.run import Run, Stop

from support.judged import advice_of, judge, python_program, raised

CASE = Case("case", "12\n", "2\n", points=Fraction(4))


def checker(style):
    return Checker(python_program(""), CheckerStyle(style))


@pytest.mark.parametrize(
    ("style", "checker_run", "verdict", "score"),
    [
        ("grader", Run(), "passed", 4),
        ("grader", Run(exit_status=1), "wrong_answer", 0),
        ("grader", Run(exit_status=2), "grader_error", 0),
        ("grader", Run(exit_status=-11), "grader_error", 0),
        ("grader", raised("ValueError"), "grader_error", 0),
        ("grader", Run(stderr=b'Exception in thread "main"', exit_status=1), "grader_error", 0),
        ("grader", Run(stop=Stop.CPU_TIME), "grader_error", 0),
        ("grader", Run(failure="no compiler"), "grader_error", 0),
        ("grader", Run(build_failed=True, exit_status=1), "grader_error", 0),
        ("testlib", Run(), "passed", 4),
        ("testlib", Run(exit_status=2), "wrong_answer", 0),
        ("testlib", Run(exit_status=3), "grader_error", 0),
        ("testlib", Run(stderr=b"points 0.25 nearly", exit_status=7), "wrong_answer", 1),
        ("testlib", Run(stderr=b"points 1.0", exit_status=7), "passed", 4),
        ("testlib", Run(stderr=b"points 10", exit_status=7), "grader_error", 0),
        ("testlib", Run(stderr=b"points 1.5", exit_status=7), "grader_error", 0),
        ("testlib", Run(stderr=b"partially correct (0) no"), "grader_error", 0),
        ("kattis", Run(exit_status=42), "passed", 4),
        ("kattis", Run(exit_status=43), "wrong_answer", 0),
        ("kattis", Run(), "grader_error", 0),
    ],
)
def test_each_convention(style, checker_run, verdict, score):
    result = judge(CASE, Run(b"3\n"), checker_run, checker=checker(style))
    assert (result.verdict.value, result.score) == (verdict, score)


def test_students_see_what_a_checker_writes_for_them_and_nothing_else():
    said = Run(b"secret", b"secret", 43, files={"feedback/teammessage.txt": b"Too small."})
    assert advice_of(judge(CASE, Run(b"1"), said, checker=checker("kattis"))) == "Too small."
    for run in (said, replace(said, exit_status=1), raised("KeyError", traceback="answer = secret")):
        assert "secret" not in repr(judge(CASE, Run(b"1"), run, checker=checker("kattis")))


@pytest.mark.parametrize(
    ("run", "verdict"),
    [
        (Run(b"\xff"), "wrong_answer"),
        (Run(stop=Stop.OUTPUT), "output_limit"),
        (raised("OSError"), "runtime_error"),
    ],
)
def test_a_run_that_has_already_failed_needs_no_checker(run, verdict):
    assert checker_job(Exercise("task", (CASE,), checker=checker("grader")), CASE, run) is None
    assert judge(CASE, run, checker=checker("grader")).verdict.value == verdict


def test_without_the_checker_another_answer_is_not_called_wrong():
    verdicts = [judge(CASE, Run(output), withheld_checker=True).verdict for output in (b"2", b"3")]
    assert verdicts == [Verdict.PASSED, Verdict.GRADER_ERROR]
