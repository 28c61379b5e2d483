"""Sound courses, as people really write and save them."""

import os
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from grader.course.loading import load_course
from grader.course.typed_text import exact_text
from grader.course.yaml_parsing import parse_yaml
from grader.model.errors import CourseError, UsageError
from grader.model.exercise import Comparison, Whitespace
from grader.model.run import Limits

from support.course_folder import DOUBLER

ONE_CASE = "cases:\n  - input: 1\n    output: 2\n"


def read(course, text, reference=DOUBLER):
    course.add_exercise(text, reference)
    loaded = load_course(course.root)
    assert loaded.warnings == ()
    return loaded.exercises[0]


@pytest.mark.parametrize(
    "typed", ["010", "NO", "1.10", "12:30", "0", "1e3", "null", "~", "0x1F", ".#.#", "1,5"]
)
def test_values_stay_as_typed(course, typed):
    [case] = read(course, f"cases:\n  - input: {typed}\n    output: {typed}\n").cases
    assert (case.input, case.output) == (typed + "\n", typed)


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
    assert read(course, f"cases:\n  - input: {written}\n    points: 1\n").cases[0].input == delivered


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_is_saved(course, encoding, line_end):
    text = "title: Żółć\ncases:\n  - input_file: a.in\n    output: |\n      źle\n      #\n"
    course.put("testcases/task.yml", text.replace("\n", line_end).encode(encoding))
    course.put("testcases/a.in", f"ś{line_end}2".encode(encoding))
    course.put("reference/Task.PY", "print('źle')".encode(encoding))
    [exercise] = load_course(course.root).exercises
    assert (exercise.title, exercise.cases[0].input, exercise.cases[0].output) == (
        "Żółć",
        "ś\n2\n",
        "źle\n#\n",
    )
    assert exercise.reference.source == "print('źle')".encode()


def test_settings_are_read_in_the_encoding_that_they_name(course):
    course.put("grader.yaml", "title: Añö\nlegacy_encoding: cp1252\n".encode("cp1252"))
    course.add_doubling()
    assert load_course(course.root).title == "Añö"


@given(st.text(st.sampled_from("ab #.:\n'\"-ż"), max_size=200), st.booleans())
def test_what_another_program_dumps_is_read_exactly(text, allow_unicode):
    problems = []
    top = parse_yaml(
        "a.yaml", yaml.safe_dump({"a": text, "b": 1}, allow_unicode=allow_unicode).encode(), problems
    )
    assert exact_text(top.value["a"]) == text
    assert all(problem.is_warning for problem in problems)


def test_defaults_pass_from_course_to_exercise_to_case(course):
    course.put("grader.yaml", "compare: {tolerance: 1e-2, ignore_case: yes}\nlimits: {time: 5, memory: 64}\n")
    exercise = read(
        course,
        "compare: {whitespace: any}\nlimits: {time: 3}\n"
        "cases:\n- input: 1\n- {input: 2, limits: {output: 1}}\n",
    )
    assert exercise.compare == Comparison(Whitespace.ANY, Decimal("0.01"), None, True)
    assert [case.limits for case in exercise.cases] == [Limits(3, 64), Limits(3, 64, output=1)]


def test_points_are_exact_and_names_unique(course):
    cases = read(
        course, "cases:\n- &a {input: 1, points: 0.1}\n- {<<: *a, name: case-1}\n- {points: 1/3}\n"
    ).cases
    assert [(case.name, case.points) for case in cases] == [
        ("case-1b", Fraction(1, 10)),
        ("case-1", Fraction(1, 10)),
        ("case-3", Fraction(1, 3)),
    ]


def test_returns_needs_no_quotes_for_a_list_or_a_dict(course):
    cases = read(
        course, "cases:\n- call: f()\n  returns: [9, 'ż']\n- call: f()\n  returns: {'a': (1, 2)}\n"
    ).cases
    assert [case.returns for case in cases] == ["[9, 'ż']", "{'a': (1, 2)}"]


def test_languages_can_be_changed_and_added(course):
    course.put(
        "grader.yaml",
        "languages:\n  c:\n    compile: gcc -DA='b c' {sources}\n"
        "  lua: {extensions: LUA, run: 'lua {entry}'}\n",
    )
    course.put("reference/task.lua", "print(2)")
    assert read(course, ONE_CASE, None).reference.language.run == ("lua", "{entry}")
    c = next(language for language in load_course(course.root).languages if language.id == "c")
    assert (c.compile, c.run) == (("gcc", "-DA=b c", "{sources}"), ("{binary}",))


def test_a_program_brings_only_the_files_that_it_needs(course):
    course.put("reference/check.cpp", '#include <vector>\n#include "testlib.h"\n#include "tree.h"\n')
    for name in ("testlib.h", "tree.h", "tree.cpp", "other.cpp", "board.py", "rules.py", "unused.py"):
        course.put(f"reference/{name}", "import rules\n" if name == "board.py" else "")
    exercise = read(course, "checker: check.cpp\n" + ONE_CASE, "import sys, board as b\n")
    assert set(exercise.checker.program.files) == {"check.cpp", "testlib.h", "tree.h", "tree.cpp"}
    assert set(exercise.reference.files) == {"task.py", "board.py", "rules.py"}


def test_a_reference_may_be_a_folder(course):
    for name in ("main.py", "lib/tools.py", "__pycache__/main.pyc", ".DS_Store"):
        course.put(f"reference/task/{name}", "")
    reference = read(course, "cases: [{input: 1}]", None).reference
    assert (reference.entry, set(reference.files)) == ("main.py", {"main.py", "lib/tools.py"})


def test_only_the_chosen_exercises_are_parsed(course):
    for name, text in {"task10": "cases: [", "task2": ONE_CASE, "._task2": "\0"}.items():
        course.add_exercise(text, id=name)
    loaded = load_course(course.root, ["Task2"])
    assert ([each.id for each in loaded.exercises], loaded.exercise_ids) == (["task2"], ("task2", "task10"))
    with pytest.raises(UsageError, match="Did you mean `task2`"):
        load_course(course.root, ["tsak2"])


def test_a_draft_is_left_out(course):
    course.add_exercise("draft: true\ncases: []\n", id="later")
    assert read(course, ONE_CASE).id == "task"
    with pytest.raises(CourseError, match="draft: true"):
        load_course(course.root, ["later"])


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_a_link_cannot_bring_in_an_outside_file(course, tmp_path):
    (tmp_path / "outside.txt").write_text("private", "utf-8")
    course.add_exercise("cases:\n  - input_file: link.in\n", DOUBLER)
    os.symlink(tmp_path / "outside.txt", course.root / "testcases/link.in")
    with pytest.raises(CourseError, match="leads out of the course"):
        load_course(course.root)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_the_references_may_be_kept_elsewhere(course, tmp_path):
    (tmp_path / "task.py").write_text(DOUBLER, "utf-8")
    os.symlink(tmp_path, course.root / "reference")
    assert read(course, ONE_CASE, None).reference.source == DOUBLER.encode()
