"""Sound courses, as people really write and save them."""

import os
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import UsageError, check, grade, load_course

from support.course_folder import DOUBLER, InProcessCourse
from support.tools import require_tool

pytestmark = pytest.mark.in_process

ONE_CASE = "cases:\n  - input: 1\n    output: 2\n"


def reads_exactly(text):
    """A program that fails on any other input."""
    return f"import os\ngot = os.read(0, 999).decode()\nassert got == {text!r}, ascii(got)\n"


def assert_sound(course):
    """The course loads without a warning, and its reference gives every answer that is written."""
    course.packed("bundle")


@pytest.mark.parametrize(
    "typed", ["010", "NO", "1.10", "12:30", "0", "1e3", "null", "~", "0x1F", ".#.#", "1,5"]
)
def test_values_stay_as_typed(course, typed):
    reference = reads_exactly(typed + "\n") + f"print({typed!r})"
    course.add_exercise(f"cases:\n  - input: {typed}\n    output: {typed}\n", reference)
    assert course.as_bundled()["cases"] == [{"input": typed, "output": typed}]


@pytest.mark.parametrize(
    ("written", "delivered"),
    [
        ('""', ""),
        ('"\\n"', "\n"),
        ("|\n", "\n"),
        ('"a\\r\\nb"', "a\nb\n"),
        ("5  # the smallest", "5\n"),
        ("5 # five", "5\n"),
        ("5\n    # output: 10", "5\n"),
        ("5\n#########", "5\n"),
        ("|  # a glider\n      #.\n      .#", "#.\n.#\n"),
        ("|\n      a\tb\n      # c", "a\tb\n# c\n"),
        ("a\n    final_newline: false", "a"),
    ],
)
def test_input(course, written, delivered):
    course.add_exercise(
        f"cases:\n  - input: {written}\n    points: 1\n", reads_exactly(delivered) + "print(1)"
    )
    assert_sound(course)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_is_saved(course, encoding, line_end):
    text = (
        "title: Żółć\ncases:\n  - input_file: a.in\n    output: |\n      źle\n      #\n  - input_file: a.in\n"
    )
    course.put("testcases/task.yml", text.replace("\n", line_end).encode(encoding))
    course.put("testcases/a.in", f"ś{line_end}2".encode(encoding))
    reference = reads_exactly("ś\n2\n") + "print('źle\\n#')"
    course.put("reference/Task.PY", reference.encode(encoding))
    exercise = course.as_bundled(may_warn=encoding == "cp1250")
    assert exercise["title"] == "Żółć"
    # The second answer is the reference's.
    assert [case["output"].replace("\r", "") for case in exercise["cases"]] == ["źle\n#\n"] * 2
    assert exercise["cases"][0] == {"input": "ś\n2\n", "output": "źle\n#\n"}


def test_settings_are_read_in_the_encoding_that_they_name(course):
    course.put("grader.yaml", "title: Añö\nlegacy_encoding: cp1252\n".encode("cp1252"))
    course.add_doubling()
    assert load_course(course.root).title == "Añö"


@settings(max_examples=20)
@given(
    st.lists(st.text(st.sampled_from("ab #.:\n'\"-ż"), max_size=200), min_size=10, max_size=10), st.booleans()
)
def test_what_another_program_dumps_is_read_exactly(texts, allow_unicode):
    cases = [{"output": text, "points": 2} for text in texts]
    with tempfile.TemporaryDirectory() as root:
        course = InProcessCourse(Path(root))
        course.add_exercise(yaml.safe_dump({"cases": cases}, allow_unicode=allow_unicode))
        assert course.as_bundled(may_warn=True)["cases"] == cases


def test_defaults_pass_from_course_to_exercise_to_case(course):
    course.put("grader.yaml", "compare: {tolerance: 1e-2, ignore_case: yes}\nlimits: {time: 5, memory: 64}\n")
    course.add_exercise(
        "compare: {whitespace: any}\nlimits: {time: 3}\n"
        "cases:\n- input: 1\n- {input: 2, limits: {output: 1}}\n",
        DOUBLER,
    )
    exercise = course.as_bundled()
    assert exercise["compare"] == {"whitespace": "any", "tolerance": 0.01, "ignore_case": True}
    assert exercise["limits"] == {"time": 3, "memory": 64}
    assert [case.get("limits") for case in exercise["cases"]] == [None, {"output": 1}]


def test_points_are_exact_and_names_unique(course):
    text = "cases:\n- &a {input: 1, points: 0.1}\n- {<<: *a, name: case-1}\n- {points: 1/3}\n"
    course.add_exercise(text, "print(1)")
    assert_sound(course)
    cases = check(load_course(course.root), course.put("task.py", "print(1)")).cases
    assert [(case.name, case.score) for case in cases] == [
        ("case-1b", Fraction(1, 10)),
        ("case-1", Fraction(1, 10)),
        ("case-3", Fraction(1, 3)),
    ]


def test_returns_needs_no_quotes_for_a_list_or_a_dict(course):
    course.add_exercise("cases:\n- call: f()\n  returns: [9, 'ż']\n- call: f()\n  returns: {'a': (1, 2)}\n")
    assert [case["returns"] for case in course.as_bundled()["cases"]] == ["[9, 'ż']", "{'a': (1, 2)}"]


def test_languages_can_be_changed_and_added(course):
    require_tool("gcc")
    require_tool("perl")
    course.put(
        "grader.yaml",
        "languages:\n  c:\n    compile: gcc -DA='1 + 1' -o {binary} {sources}\n"
        "  perl: {extensions: PL, run: 'perl {entry}'}\n",
    )
    course.put("reference/task.pl", "print 2")
    course.add_exercise("cases: [{input: 1}]")
    assert_sound(course)
    source = '#include <stdio.h>\nint main() { printf("%d", A); }'
    assert course.verdicts(source, name="task.c") == ["passed"]


def programs_of(course, id):
    """The teacher's files that an autograder takes along."""
    top = f"course/reference/{id}/"
    return {name.removeprefix(top) for name in course.packed("gradescope") if name.startswith(top)}


def test_a_program_brings_only_the_files_that_it_needs(course):
    require_tool("g++")
    course.put(
        "reference/check.cpp",
        '#include <stdio.h>\n#include "testlib.h"\n#include "tree.h"\n'
        'int main(int, char **files) { return getc(fopen(files[2], "r")) == EOF; }',
    )
    for name in ("testlib.h", "tree.h", "tree.cpp", "other.cpp", "board.py", "rules.py", "unused.py"):
        course.put(f"reference/{name}", "import rules\n" if name == "board.py" else "")
    course.add_exercise("checker: check.cpp\n" + ONE_CASE, "import sys, board as b\nprint(2)")
    assert programs_of(course, "task.checker") == {"check.cpp", "testlib.h", "tree.h", "tree.cpp"}
    assert programs_of(course, "task") == {"task.py", "board.py", "rules.py"}


def test_a_reference_may_be_a_folder(course):
    for name in ("lib/tools.py", "__pycache__/main.pyc", ".DS_Store"):
        course.put(f"reference/task/{name}", "")
    listing = "sorted(path.as_posix() for path in pathlib.Path().rglob('*') if path.is_file())"
    course.put("reference/task/main.py", f"import pathlib\nprint(*{listing}, end='')")
    course.add_exercise("cases: [{input: 1}]")
    assert course.as_bundled()["cases"][0]["output"] == "lib/tools.py main.py"


def graded_ids(course, *exercises):
    course.hand_in("student", DOUBLER, "task2.py")
    [student] = grade(load_course(course.root, exercises=exercises)).students
    return [result.id for result in student.exercises]


def test_only_the_chosen_exercises_are_parsed(course):
    for name, text in {"task10": "cases: [", "task2": ONE_CASE, "._task2": "\0"}.items():
        course.add_exercise(text, id=name)
    assert load_course(course.root, exercises=["Task2"]).exercise_ids == ("task2", "task10")
    assert graded_ids(course, "Task2") == ["task2"]
    with pytest.raises(UsageError, match="Did you mean `task2`"):
        load_course(course.root, exercises=["tsak2"])


def test_a_draft_is_left_out(course):
    course.add_exercise("draft: true\ncases: []\n", id="later")
    course.add_exercise(ONE_CASE)
    assert_sound(course)
    assert graded_ids(course) == ["task"]
    with pytest.raises(UsageError, match="draft: true"):
        load_course(course.root, exercises=["later"])


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_a_link_cannot_bring_in_an_outside_file(course, tmp_path):
    (tmp_path / "outside.txt").write_text("private", "utf-8")
    course.add_exercise("cases:\n  - input_file: link.in\n", DOUBLER)
    os.symlink(tmp_path / "outside.txt", course.root / "testcases/link.in")
    with pytest.raises(UsageError, match="leads out of the course"):
        load_course(course.root)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_the_references_may_be_kept_elsewhere(course, tmp_path):
    (tmp_path / "task.py").write_text(DOUBLER, "utf-8")
    os.symlink(tmp_path, course.root / "reference")
    course.add_exercise("cases: [{input: 21}]")
    assert course.as_bundled()["cases"] == [{"input": "21", "output": "42\n"}]
