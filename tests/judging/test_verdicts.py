import sys

import pytest

import grader

from support.tables import (
    BRIEF,
    ECHO,
    SPIN,
    digests,
    echo_case,
    forging,
    grade_rows,
    new_course,
    row,
)
from support.tools import require_tool

CASE = {"input": "21", "output": "42\n"}
RIGHT = "import os, sys, time\nprint(42, flush=True)\n"
RUNS_DRY = "input()\ninput()"
THREADS = """\
import threading
threading.stack_size(1 << 16)
for _ in range(300): threading.Thread(target=time.sleep, args=[3]).start()
"""


def ending(status, stderr):
    return f"sys.stderr.write({stderr!r})\nsys.exit({status})"


def killed(signal):
    return f"os.kill(os.getpid(), {signal})"


BAD_ENDINGS = [
    (row(RIGHT + SPIN, limits=BRIEF), "time_limit", "loop never ends"),
    (row(RIGHT + "time.sleep(9)", limits=BRIEF), "time_limit", "waiting"),
    (row(RIGHT + "x = b'x' * 300 * 2**20\ntime.sleep(1)"), "memory_limit", "256 MiB"),
    (row(RIGHT + "print('x' * 9 * 2**20)"), "output_limit", "printed more than 8 MiB"),
    (row(RIGHT + "open('big', 'w').write('x' * 2**22)", limits={"disk": 1}), "output_limit", "files"),
    (row(RIGHT + "exit(3)"), "runtime_error", "exit status 3"),
    (row(RIGHT + ending(1, "java.lang.OutOfMemoryError: Java heap space")), "memory_limit", "memory"),
    (row(RIGHT + "raise MemoryError"), "memory_limit", "memory"),
    (row(RIGHT + "if"), "compile_error", "line 3"),
    (row(RIGHT + "raise ValueError"), "runtime_error", "ValueError on line 3"),
    (row(RIGHT + "raise EOFError"), "runtime_error", "EOFError"),
    (row(forging(b'{"error": {"phase": "setup", "type": "ValueError"}}', 1)), "runtime_error", "ValueError"),
]
if sys.platform == "linux":
    BAD_ENDINGS += [
        (row(RIGHT + THREADS, limits={"memory": 65536}), "runtime_error", "processes"),
        (row(RIGHT + killed(11)), "runtime_error", "segmentation fault"),
        (row(RIGHT + killed(15)), "runtime_error", "signal 15"),
        (row(RIGHT + "os.write(2, b'what():  std::bad_alloc')\nos.abort()"), "memory_limit", "memory"),
    ]
ONLY_COMPLAINS = row(RIGHT + ending(0, "std::bad_alloc"))
WELL_FORMED = b'{"error": {"type": "Forged"}}'
MALFORMED = [
    b"\xff",
    b"[" * 100_000,
    b"[]",
    b'{"error": 1}',
    b'{"error": {"type": ["x"], "line": "1", "bases": 2}}',
]
NOISE = "import sys\nnoise = '\\x1b[2J' * 100_000\n"
NOISY = [NOISE + "print(noise)\nsys.exit(noise)", NOISE + "raise ValueError(noise)"]
FORGIVEN = row(RIGHT + RUNS_DRY)
UNFORGIVEN = [
    row(RIGHT + RUNS_DRY, strict=True),
    row(RUNS_DRY),
    row("print(41)\n" + RUNS_DRY),
    row(RIGHT + RUNS_DRY, CASE | {"exit_status": 1}),
    row(RIGHT + RUNS_DRY, CASE | {"output_files": {"out.txt": "x"}}),
]
LINGERS = row(RIGHT + f"import atexit\natexit.register(exec, {SPIN!r}, {{}})\n" + RUNS_DRY, limits=BRIEF)
EXITS = [
    (RIGHT + "exit(1)", "passed"),
    ("print(41)\nexit(1)", "wrong_answer"),
    (RIGHT, "wrong_answer"),
    (RIGHT + "raise ValueError", "runtime_error"),
    (RIGHT + ending(1, 'Exception in thread "main" java.lang.Error'), "runtime_error"),
]
FILES = [
    (b"a  b\r\n", ""),
    (None, "did not write the file out.txt"),
    (b"", "out.txt is empty"),
    (b"a c", "out.txt is wrong. Line 1, column 3"),
]
HINTED = row("print(42.0)", CASE | {"hint": "Double {it}."})
SLOW = "print('1\\n' * 30_000, flush=True)\n" + SPIN
SLOW_AND_LONG = [row(SLOW, {"output": "1\n" * 40_000}, limits=BRIEF), row(SLOW, limits=BRIEF)]


def exiting(source):
    return row(source, CASE | {"exit_status": 1})


def writing(content):
    source = "" if content is None else f"open('out.txt', 'wb').write({content!r})"
    return row(RIGHT + source, CASE | {"output_files": {"out.txt": "a b\n"}})


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    rows = [
        *(each for each, _, _ in BAD_ENDINGS),
        *(row(forging(report, 1)) for report in (WELL_FORMED, *MALFORMED)),
        *(exiting(source) for source, _ in EXITS),
        *(writing(content) for content, _ in FILES),
        *(ONLY_COMPLAINS, FORGIVEN, *UNFORGIVEN, LINGERS, HINTED, *SLOW_AND_LONG),
    ]
    results = grade_rows(new_course(tmp_path_factory), rows)
    return {each: result["cases"][0] | {"notes": result["notes"]} for each, result in results.items()}


@pytest.mark.parametrize(("program", "verdict", "words"), BAD_ENDINGS)
def test_a_run_that_ends_badly_fails_whatever_it_printed(cases, program, verdict, words):
    assert (cases[program]["verdict"], cases[program]["score"]) == (verdict, 0)
    assert words in cases[program]["message"]


def test_a_run_on_ones_own_data_is_described_in_the_same_words(course, cases):
    course.add_doubling()
    crashing = row(RIGHT + "raise ValueError")
    crashed, complained = (
        course.grader("check", course.put("task.py", each.source), "--input", "5")
        for each in (crashing, ONLY_COMPLAINS)
    )
    assert cases[crashing]["message"] in crashed.stdout
    assert (crashed.returncode, complained.returncode) == (1, 0)


def test_standard_error_alone_fails_nothing(cases):
    assert cases[ONLY_COMPLAINS]["verdict"] == "passed"


@pytest.mark.parametrize("report", MALFORMED, ids=range(5))
def test_a_malformed_report_is_the_programs_own_failure(cases, report):
    assert "Forged" in cases[row(forging(WELL_FORMED, 1))]["message"], "such a report is not even read"
    assert cases[row(forging(report, 1))]["verdict"] == "runtime_error"


@pytest.mark.parametrize("source", NOISY, ids=["printed", "raised"])
def test_a_failure_stays_small_and_printable(course, source):
    course.add_doubling()
    [case] = grader.check(grader.load_course(course.root), course.put("task.py", source)).cases
    assert case.verdict is grader.Verdict.RUNTIME_ERROR and len(repr(case)) < 10_000
    assert "\x1b" not in course.grader("check", "task.py").stdout + str(case.message)


def test_a_last_input_is_forgiven_only_after_the_right_answer(cases):
    assert cases[FORGIVEN]["verdict"] == "passed" and "input()" in cases[FORGIVEN]["notes"][0]
    for case in map(cases.get, UNFORGIVEN):
        assert case["verdict"] == "runtime_error" and not case["notes"]
        assert "more input than there is" in case["message"]
    assert cases[LINGERS]["verdict"] == "time_limit"


@pytest.mark.parametrize(("source", "verdict"), EXITS)
def test_an_expected_exit_status_is_not_met_by_a_crash(cases, source, verdict):
    assert cases[exiting(source)]["verdict"] == verdict


@pytest.mark.parametrize(("content", "words"), FILES)
def test_output_files(cases, content, words):
    case = cases[writing(content)]
    assert words in case["message"]
    assert case["score"] == (not words)


def test_the_hint_follows_the_diagnosis(cases):
    assert [advice[:12] for advice in cases[HINTED]["advice"]] == ["A number has", "Double {it}."]


def test_a_digest_ignores_what_the_comparison_ignores(course):
    outputs = ["y 2.5", " Y  2.500001\r\n\n", "y 25e-1", "y 2.6", "z 2.5", "y\n2.5"]
    cases = [echo_case("x 1", printed) for printed in outputs]
    [found] = digests(course, [row(ECHO, *cases, compare={"tolerance": "0.01", "ignore_case": True})])
    assert found[0] == found[1] == found[2] and len(set(found[2:])) == 4


def test_digests_never_change_because_bundles_store_them(course):
    def printing(text, **compare):
        return row(ECHO, echo_case("1\n", text), compare=compare)

    rows = {
        printing(" żółw  2\r\n"): ["2087d2b859f96e65"],
        printing("2  3\n4", whitespace="any"): ["bd190221767f83aa"],
        printing(" 2 \n\n", whitespace="trailing"): ["05476ffceef282d7"],
        printing("x=1200.004 -0.001", tolerance="0.01"): ["703b3f6b3c5b44a4"],
        row("raise IndexError"): ["0659a3bffceb135f"],
        row(SPIN, limits=BRIEF): ["4ceecdc8f6057b34"],
        row("def f(): return {'a': [2.50, None]}", {"call": "f()", "returns": "1"}): ["4eef7e840876b7b4"],
    }
    assert digests(course, rows) == list(rows.values())


def test_a_slow_program_with_a_long_answer_is_not_said_to_print_endlessly(cases):
    assert [cases[each]["verdict"] for each in SLOW_AND_LONG] == ["time_limit", "output_limit"]


def test_a_program_that_does_not_compile(course):
    require_tool("gcc")
    [result] = grade_rows(course, [row("int main() { return }", extension="c")]).values()
    assert (result["cases"][0]["verdict"], result["score"]) == ("compile_error", 0)
    assert "does not compile" in result["cases"][0]["message"]
