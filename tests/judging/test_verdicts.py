from dataclasses import replace

import pytest

from grader.judging.diagnoses import describe_run
from grader.model.exercise import Case
from grader.model.results import Verdict
from grader.model.run import Limits, Run, Stop

from support.judged import advice_of, judge, judge_output, raised

CASE = Case("case", "21\n", "42\n")
RIGHT = b"42\n"
RAN_DRY = raised("EOFError", stdout=RIGHT, end_of_input=True)


@pytest.mark.parametrize(
    ("run", "verdict", "words"),
    [
        (Run(RIGHT, stop=Stop.CPU_TIME), "time_limit", "loop never ends"),
        (Run(RIGHT, stop=Stop.WALL_TIME), "time_limit", "waiting"),
        (Run(RIGHT, stop=Stop.MEMORY), "memory_limit", "256 MiB"),
        (Run(RIGHT, stop=Stop.OUTPUT), "output_limit", "printed more than 8 MiB"),
        (Run(RIGHT, stop=Stop.DISK), "output_limit", "files"),
        (Run(RIGHT, stop=Stop.PROCESSES), "runtime_error", "processes"),
        (Run(RIGHT, failure="no space left", stop=Stop.DISK), "grader_error", "no space left"),
        (Run(build_failed=True, exit_status=1), "compile_error", "does not compile"),
        (Run(RIGHT, exit_status=3), "runtime_error", "exit status 3"),
        (Run(RIGHT, exit_status=-11), "runtime_error", "segmentation fault"),
        (Run(exit_status=0xC0000005), "runtime_error", "segmentation fault"),
        (Run(exit_status=0xC0000094 - 2**32), "runtime_error", "division by zero"),
        (Run(exit_status=0xC00000FD), "runtime_error", "stack"),
        (Run(exit_status=0xC0000135), "runtime_error", "0xC0000135"),
        (Run(exit_status=-15), "runtime_error", "signal 15"),
        (Run(stderr=b"what():  std::bad_alloc", exit_status=-6), "memory_limit", "memory"),
        (Run(stderr=b"java.lang.OutOfMemoryError: Java heap space", exit_status=1), "memory_limit", "memory"),
        (raised("MemoryError"), "memory_limit", "memory"),
        (raised("SyntaxError", phase="compile"), "compile_error", "line 3"),
        (raised("ValueError", stdout=RIGHT), "runtime_error", "ValueError on line 3"),
        (raised("EOFError", stdout=RIGHT), "runtime_error", "EOFError"),
        (raised("ValueError", phase="setup"), "runtime_error", "ValueError"),
    ],
)
def test_a_run_that_ends_badly_fails_whatever_it_printed(run, verdict, words):
    result = judge(CASE, run)
    assert (result.verdict.value, result.score) == (verdict, 0)
    assert words in str(result.message)
    assert describe_run(run, Limits()).message == result.message


def test_standard_error_alone_fails_nothing():
    run = Run(RIGHT, stderr=b"std::bad_alloc")
    assert judge(CASE, run).verdict is Verdict.PASSED
    assert describe_run(run, Limits()) is None


@pytest.mark.parametrize(
    "report",
    [b"\xff", b"[" * 100_000, b"[]", b'{"error": 1}', b'{"error": {"type": ["x"], "line": "1", "bases": 2}}'],
    ids=range(5),
)
def test_a_malformed_report_is_the_programs_own_failure(report):
    assert judge(CASE, Run(exit_status=1, report=report)).verdict is Verdict.RUNTIME_ERROR


def test_a_failure_stays_small_and_printable():
    noise = "\x1b[2J" * 100_000
    for run in (Run(noise.encode(), noise.encode(), 1), raised("KeyError", noise, traceback=noise)):
        result = judge(CASE, run)
        assert len(repr(result)) < 10_000
        assert "\x1b" not in f"{result.message}{advice_of(result)}{result.error}"


def test_a_last_input_is_forgiven_only_after_the_right_answer():
    forgiven = judge(CASE, RAN_DRY)
    assert forgiven.verdict is Verdict.PASSED and "input()" in str(forgiven.notes[0])
    for result in (
        judge(CASE, RAN_DRY, strict=True),
        judge(CASE, replace(RAN_DRY, stdout=b"")),
        judge(CASE, replace(RAN_DRY, stdout=b"41\n")),
        judge(replace(CASE, exit_status=1), RAN_DRY),
        judge(replace(CASE, output_files={"out.txt": "x"}), RAN_DRY),
    ):
        assert result.verdict is Verdict.RUNTIME_ERROR and not result.notes
        assert "more input than there is" in str(result.message)
    assert judge(CASE, replace(RAN_DRY, stop=Stop.CPU_TIME)).verdict is Verdict.TIME_LIMIT


@pytest.mark.parametrize(
    ("run", "verdict"),
    [
        (Run(RIGHT, exit_status=1), "passed"),
        (Run(b"41", exit_status=1), "wrong_answer"),
        (Run(RIGHT), "wrong_answer"),
        (raised("ValueError", stdout=RIGHT), "runtime_error"),
        (Run(RIGHT, b'Exception in thread "main" java.lang.Error', 1), "runtime_error"),
    ],
)
def test_an_expected_exit_status_is_not_met_by_a_crash(run, verdict):
    assert judge(replace(CASE, exit_status=1), run).verdict.value == verdict


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"out.txt": b"a  b\r\n"}, "None"),
        ({}, "did not write the file out.txt"),
        ({"out.txt": b""}, "out.txt is empty"),
        ({"out.txt": b"a c"}, "out.txt is wrong. Line 1, column 3"),
    ],
)
def test_output_files(files, words):
    result = judge(replace(CASE, output_files={"out.txt": "a b\n"}), Run(RIGHT, files=files))
    assert words in str(result.message)
    assert result.score == (words == "None")


def test_the_hint_follows_the_diagnosis():
    result = judge(replace(CASE, hint="Double {it}."), Run(b"42.0"))
    assert [str(advice)[:12] for advice in result.advice] == ["A number has", "Double {it}."]


def test_a_digest_ignores_what_the_comparison_ignores():
    def digest(printed):
        return judge_output("x 1", printed, tolerance="0.01", ignore_case=True).answer_digest

    assert digest("y 2.5") == digest(" Y  2.500001\r\n\n") == digest("y 25e-1")
    assert len({digest("y 2.5"), digest("y 2.6"), digest("z 2.5"), digest("y\n2.5")}) == 4


def test_digests_never_change_because_bundles_store_them():
    call = Case("case", call="f()", returns="1")
    results = [
        judge_output("1\n", " żółw  2\r\n"),
        judge_output("1\n", "2  3\n4", whitespace="any"),
        judge_output("1\n", " 2 \n\n", whitespace="trailing"),
        judge_output("1\n", "x=1200.004 -0.001", tolerance="0.01"),
        judge(CASE, raised("IndexError")),
        judge(CASE, Run(stop=Stop.CPU_TIME)),
        judge(call, Run(report=b'{"value": ["dict", [["a", ["list", [["float", "2.50"], null]]]]]}')),
    ]
    assert [result.answer_digest for result in results] == [
        "2087d2b859f96e65",
        "bd190221767f83aa",
        "05476ffceef282d7",
        "703b3f6b3c5b44a4",
        "0659a3bffceb135f",
        "4ceecdc8f6057b34",
        "4eef7e840876b7b4",
    ]


def test_a_slow_program_with_a_long_answer_is_not_said_to_print_endlessly():
    run = Run(b"1\n" * 30_000, stop=Stop.CPU_TIME)
    assert judge(Case("long", output="1\n" * 40_000), run).verdict is Verdict.TIME_LIMIT
    assert judge(CASE, run).verdict is Verdict.OUTPUT_LIMIT
