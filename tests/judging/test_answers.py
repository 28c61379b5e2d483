from dataclasses import replace

import pytest

from grader.judging.answers import layout_warning, take_answer
from grader.model.exercise import Case, Exercise
from grader.model.run import Run, Stop

from support.judged import compare, raised

EXERCISE = Exercise("task", ())
SCRIPT = Case("case", "1\n")
CALL = Case("case", call="f()")
RAN_DRY = raised("EOFError", stdout=b"2\n", end_of_input=True)


def test_gaps_are_filled_and_written_answers_kept():
    case = replace(SCRIPT, output_files={"a": None, "b": "written"})
    answered = take_answer(EXERCISE, case, Run(b"2\r\n", files={"a": b"made", "b": b"other"}))
    assert (answered.output, answered.output_files) == ("2\n", {"a": "made", "b": "written"})
    assert take_answer(EXERCISE, answered, Run(b"3\n")) == answered
    assert take_answer(EXERCISE, CALL, Run(report=b'{"value": ["set", []]}')).returns == "set()"
    assert take_answer(EXERCISE, CALL, Run(report=b'{"value": null}')).returns == "None"


def test_expected_endings_are_answers():
    raising, written = replace(CALL, raises="KeyError"), replace(SCRIPT, output="2\n")
    assert take_answer(EXERCISE, raising, raised("KeyError", phase="call")) == raising
    assert take_answer(EXERCISE, written, RAN_DRY) == written
    assert take_answer(EXERCISE, replace(SCRIPT, exit_status=2), Run(b"no", exit_status=2)).output == "no"


@pytest.mark.parametrize(
    ("case", "run", "words"),
    [
        (SCRIPT, raised("KeyError", traceback="  d[1]\nKeyError: 1"), "d[1]"),
        (SCRIPT, Run(stop=Stop.CPU_TIME), "out of time"),
        (SCRIPT, Run(b"ok\n\xff"), "line 2 holds the byte \\xff"),
        (SCRIPT, RAN_DRY, "more input"),
        (replace(SCRIPT, output_files={"a.txt": None}), Run(), "a.txt"),
        (CALL, raised("KeyError", phase="call"), "raises: KeyError"),
        (CALL, Run(report=b'{"value": ["list", [["object", "Point", "1"]]]}'), "not plain data"),
        (CALL, Run(), "before the call returned"),
    ],
)
def test_a_run_that_gives_no_answer_says_why(case, run, words):
    assert words in take_answer(EXERCISE, case, run)


@pytest.mark.parametrize(
    ("output", "mode", "warns"),
    [
        (" *\n***\n", "normalize", True),
        ("a  1\n", "any", True),
        (" *\n", "trailing", False),
        ("1 2  \n", "any", False),
    ],
)
def test_ignored_layout_is_pointed_out(output, mode, warns):
    warning = layout_warning(Exercise("task", (Case("tree", output=output),), compare=compare(mode)))
    assert ("tree" in (warning or "")) is warns
