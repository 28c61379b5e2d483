"""Each mistake in a course gets its file, its line and its cause."""

import contextlib
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import UsageError, load_course

from support.course_folder import DOUBLER, CourseFolder

pytestmark = pytest.mark.in_process

EVERY_KEY = Path(__file__).parent / "every_key"
CASE = "cases:\n  - input: 1\n"
BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))


class Problem(NamedTuple):
    file: str
    line: int | None
    text: str


def problems_of(course):
    with pytest.raises(UsageError) as raised:
        load_course(course.root)
    found = (re.fullmatch(r"(\S+?)(?::(\d+))?: (.*)", line) for line in str(raised.value).split("\n"))
    return [Problem(each[1], each[2] and int(each[2]), each[3]) for each in found]


def warnings_of(course):
    """Those of loading: `grade` gives them before it finds that nothing was handed in."""
    load_course(course.root)
    return [line for line in course.grader("grade").stderr.splitlines() if line.startswith("Warning")]


@pytest.fixture(params=["libyaml", "pure Python"])
def either_parser(request, monkeypatch):
    if request.param == "pure Python":
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "`cases:`"),
        ("- input: 1\n", 1, "`cases:`"),
        ("title: a\n", 1, "no cases"),
        ("title: a\ncases: []\n", 2, "no cases"),
        ("cases:\n  input: 1\n", 2, "a list"),
        ("cases:\n  - input:1\n", 2, "space after"),
        ("casse:\n  - input: 1\n", 1, "Did you mean `cases`"),
        (CASE + "    outptu: 2\n", 3, "Did you mean `output`"),
        (CASE + "    expected: 2\n", 3, "Did you mean `output`"),
        (CASE + "tolerance: 0.1\n", 3, "below `compare:`"),
        (CASE + "    input: 2\n", 3, "already on line 2"),
        (CASE + "    output: #..#\n", 3, "`#..#` for a comment"),
        (CASE + "    output: .# #\n", 3, "`#` for a comment"),
        (CASE + "    output: Case #1: 5\n", 3, "`#1: 5` for a comment"),
        (CASE + "    output: # a\n", 3, "for a comment"),
        (CASE + "    output:\n      #.\n      ##\n", 3, "`#.` for a comment"),
        (CASE + "    output: | #.\n", 3, "`#.` for a comment"),
        (CASE + "    output: |\n    #.\n", 3, "`#.` for a comment"),
        (CASE + "    output: |\n      ..\n     #.\n", 3, "`#.` for a comment"),
        (CASE + "      #.\n", 2, "`#.` for a comment"),
        (CASE + "      #.\n      .#\n", 4, "the line above for a comment"),
        (CASE + "      2\n", 2, "joins the lines"),
        (CASE + "    output:\n      1\n      2\n", 4, "joins the lines"),
        (CASE + '    output: "1\n      2"\n', 3, "joins the lines"),
        (CASE + "    output:\n", 3, "is empty"),
        (CASE + "    output: [1, 2]\n", 3, "quotes"),
        (CASE + "    output: Sum: 3\n", 3, "colon"),
        (CASE + "    output: ***\n", 3, "Quote"),
        (CASE + "    output: *a\n", 3, "alias"),
        (CASE + "    output: !yes no\n", 3, "tag"),
        (CASE + "    output: |\n        *\n      ***\n", 5, "|2"),
        (CASE + '    output: "C:\\dir"\n', 3, "backslash"),
        (CASE + '    output: "2\n  - input: 3\n', 3, "never closed"),
        (CASE + "\toutput: 2\n", 3, "a tab"),
        (CASE + "\xa0\xa0\xa0\xa0output: 2\n", 3, "no-break space"),
        (CASE + "   output: 2\n", 3, "indentation"),
        (CASE + "    output: \x1b[31m\n", 3, "U+001B"),
        (CASE + '    output: "\\ud800"\n', 3, "escape"),
        ("cases: [", 1, "bracket"),
        ("```yaml\n" + CASE + "```\n", 1, "code fence"),
        ("title:\xa0a\n" + CASE, 2, "no-break space"),
        (CASE + "---\n" + CASE, 4, "second document"),
        (CASE + "    points: 0,5\n", 3, "0.5"),
        (CASE + "    points: -1\n", 3, "from 0"),
        (CASE + "    points: 1e999999999\n", 3, "a number"),
        (CASE + "    points: 0\n", 2, "0 points"),
        (CASE + "    hidden: tak\n", 3, "`true` or `false`"),
        (CASE + "    name: a\n  - name: a\n", 4, "already named"),
        (CASE + "    input_file: a.in\n", 3, "both `input` and `input_file`"),
        (CASE + "    output_file: ../../a.out\n", 3, "outside the course"),
        (CASE + "    output_file: C:/a.out\n", 3, "outside the course"),
        (CASE + "    output_file: a.out\n", 3, "does not exist"),
        (CASE + "    files: {../a.txt: b}\n", 3, "cannot name a file"),
        (CASE + "    output_files: [nul.txt]\n", 3, "cannot name a file"),
        (CASE + "    returns: 2\n", 3, "needs a `call`"),
        (CASE + "    call: f(1\n", 3, "not valid Python"),
        (CASE + "    call: x = f(1)\n", 3, "end in an expression"),
        (CASE + "    call: f()\n    returns: hello\n", 4, "Python's quotes"),
        (CASE + "    call: f()\n    returns: true\n", 4, "True"),
        (CASE + "setup: |\n  a = 1\n  return a\n", 5, "not valid Python"),
        (CASE + "compare: {tolerance: 0,01}\n", 3, "decimal point"),
        (CASE + "compare:\n  tolerance: nan\n", 4, "a number"),
        (CASE + "compare:\n  whitespace: normalise\n", 4, "normalize"),
        (CASE + "limits:\n  time: 2000\n", 4, "seconds"),
        (CASE + "limits:\n  memory: 256MB\n", 4, "MiB"),
        (CASE + "languages: [pyton]\n", 3, "Did you mean `python`"),
        (CASE + "forbid: [sorted()]\n", 3, "bare names"),
        (CASE + "checker: tusk.py\n", 3, "Did you mean `task.py`"),
        (CASE + "checker: {file: task.py, share: true}\n", 3, "give the solution away"),
        (CASE + "mistakes: [{file: task.py}]\n", 3, "`advice`"),
        (CASE + "grid: {input: '{row}'}\n", 3, "placeholder"),
        (CASE + "format: 2\nnew_key: 1\n", 3, "Upgrade"),
        pytest.param(BOMB, 6, "alias", id="alias bomb"),
        pytest.param("a: &a [*a]\n", 1, "alias", id="alias to itself"),
        pytest.param("a: " + "[" * 200_000, 1, "nested", id="deep brackets"),
        pytest.param("- " * 200_000, 1, "nested", id="deep dashes"),
    ],
)
def test_a_mistake_in_an_exercise(course, text, line, cause):
    course.add_exercise(text, DOUBLER)
    problems = problems_of(course)
    assert any(
        (found.file, found.line) == ("testcases/task.yaml", line) and cause in found.text
        for found in problems
    ), problems


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("locale: de", "en, pl"),
        ("legacy_encoding: rot13", "encoding"),
        ("legacy_encoding: utf-16", "encoding"),
        ('python: "C:\\new\\py.exe"', "backslash"),
        ("grade_bands: {A: 90, B: 90}", "same percentage"),
        ("languages: {pascal: {run: a}}", "`extensions` and `run`"),
        ("languages: {c: {run: '{program}'}}", "placeholder"),
        ("languages: {mine: {run: a, extensions: [py]}}", "both claim"),
    ],
)
def test_a_mistake_in_the_settings(course, text, cause):
    course.put("grader.yaml", text)
    course.add_doubling()
    [problem] = problems_of(course)
    assert (problem.file, problem.line) == ("grader.yaml", 1)
    assert cause in problem.text


def test_every_problem_is_reported_at_once(course):
    course.put("grader.yaml", "limts: {}\n")
    course.add_exercise("cases:\n  - input: #.\n    points: x\n  - input: 1\n    input: 2\n", DOUBLER, "a")
    course.add_exercise("cases:\n\t- input: 1\n\t  output: 2\n", id="b")
    course.add_exercise(CASE, id="c")
    course.put("reference/c.py.txt", DOUBLER)
    problems = problems_of(course)
    assert [f"{Path(problem.file).stem}:{problem.line}" for problem in problems] == [
        *("grader:1", "a:2", "a:3", "a:5", "b:2", "b:3", "c:2")
    ]
    assert "reference" in problems[-1].text
    assert "c.py.txt" in problems[-1].text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CASE + "    hint: Use # for a live cell\n    output: >\n      1\n      2\n", "joins the lines"),
        (CASE + "    hint: Draw it with #\n", "for a comment"),
        (CASE + "    output: 2\ncompare: {whitespace: exact}\n", "no final line break"),
        (CASE + "    output: &b c\n", "anchor"),
        (CASE + "    output: 1\\n2\n", "only in double quotes"),
        ("cases:\n  - input: '1\\n2'\n", "only in double quotes"),
        ("checker: task.py\ncases:\n  - call: f(1)\n", "function cases do not use it"),
    ],
)
def test_what_may_be_a_slip_gets_a_warning(course, text, cause):
    course.add_exercise(text, DOUBLER)
    assert any(cause in warning for warning in warnings_of(course))


@pytest.mark.parametrize(
    ("call", "reference", "rules", "is_warned"),
    [
        ("max([1, 2])", None, "", True),
        ("list(filter(is_odd, [1]))", "def filter(f, xs): pass", "", True),
        ("max([1, 2])", "def max(xs): pass", "require: [def max]\n", False),
        ("max(primes(5))", "def primes(n): pass", "", False),
        ("len('ab')", None, "", True),
        ("len(PRIMES)", None, "", False),
    ],
)
def test_a_task_that_a_built_in_function_would_answer(course, call, reference, rules, is_warned):
    course.add_exercise(f"{rules}cases:\n  - call: {call}\n    returns: 2\n", reference)
    assert ["Add `require: [def " in warning for warning in warnings_of(course)] == [True] * is_warned


def test_rival_files_are_refused(course):
    course.add_exercise(CASE, DOUBLER)
    course.put("testcases/task.yml", CASE)
    course.put("reference/task.c", "")
    first, second = problems_of(course)
    assert "same exercise" in first.text
    assert "task.c and task.py" in second.text


def test_size_limits(course):
    course.add_exercise("cases:\n" + "  - input: 1\n" * 10_001, DOUBLER)
    assert "`cases` has more than 10000" in problems_of(course)[0].text
    course.add_exercise(CASE + "#" * (32 << 20))
    assert "larger than" in problems_of(course)[0].text


def test_a_place_that_is_no_course(course):
    course.add_doubling()
    with pytest.raises(UsageError, match="There is a course in"):
        load_course(course.root / "testcases")
    with pytest.raises(UsageError, match="readable zip"):
        load_course(course.put("bundle.zip", "PK"))


@settings(max_examples=300)
@given(
    st.sampled_from(["task.yaml", "grader.yaml"]),
    st.lists(
        st.tuples(
            st.integers(0, 1400),
            st.integers(0, 30),
            st.sampled_from([*"#:-[]{},'\"\\*&!|>\t\n\0?", "", "\n  - ", ": {}", "[]", "\n\n", "~", "<<: "]),
        ),
        min_size=1,
        max_size=3,
    ),
)
def test_no_damage_gives_a_traceback(name, edits):
    text = (EVERY_KEY / name).read_text("utf-8")
    for position, length, insertion in edits:
        position %= len(text)
        text = text[:position] + insertion + text[position + length :]
    with tempfile.TemporaryDirectory() as root:
        course = CourseFolder(Path(root))
        course.add_doubling()
        course.put(name if name == "grader.yaml" else f"testcases/{name}", text)
        with contextlib.suppress(UsageError):
            assert load_course(course.root).exercise_ids == ("task",)
