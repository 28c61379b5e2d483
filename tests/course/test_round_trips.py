"""Whatever the writer writes, the reader reads back; and appending changes nothing else."""

import json
import tempfile
import zipfile
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.appending import append_cases
from grader.course.case_reading import as_input
from grader.course.loading import load_course
from grader.course.writing import case_definition, course_files
from grader.course.yaml_dumping import dump_yaml
from grader.model.course import Course
from grader.model.errors import UsageError
from grader.model.exercise import Case, Comparison, Exercise, Whitespace
from grader.model.run import Limits
from grader.model.student_view import exercise_for_students

from support.course_folder import DOUBLER, REPOSITORY, CourseFolder

TRICKY = [*"#.:-|>'\"\\*&!%@[]{},~ \t\n\n\n\r0żx\x00\x85\xa0\u2028\ufeff🙂", "null", "---", "# a", ": ", "<<"]
texts = st.lists(st.sampled_from(TRICKY), max_size=12).map("".join) | st.text(max_size=8)
cases = st.builds(
    Case,
    name=st.just(""),
    input=st.builds(as_input, texts, st.booleans()),
    output=texts,
    points=st.fractions(1, 9, max_denominator=12),
    hidden=st.booleans(),
    hint=texts,
    args=st.lists(texts.filter(lambda text: "\0" not in text), max_size=2).map(tuple),
    output_files=st.dictionaries(st.sampled_from(["a.txt", "d/b"]), texts),
)
case_lists = st.lists(cases, min_size=1, max_size=3).map(
    lambda found: tuple(replace(case, name=f"new {number}") for number, case in enumerate(found))
)


def write_and_load(course, root):
    folder = CourseFolder(root)
    for name, content in course_files(course).items():
        folder.put(name, content)
    return load_course(root)


@given(case_lists, texts, st.binary(max_size=4), st.sampled_from(Whitespace))
def test_any_text_survives(cases, title, data, whitespace):
    cases = (*cases, Case("big", "1\n", title * 700, files={"data.bin": data * 700}, limits=Limits(time=0.1)))
    compare = Comparison(whitespace, relative_tolerance=Decimal("1e-9"))
    exercise = Exercise("task", cases, "testcases/task.yaml", title=title, compare=compare)
    with tempfile.TemporaryDirectory() as root:
        assert write_and_load(Course(Path(root), (exercise,)), Path(root)).exercises == (exercise,)


def test_the_shipped_course_survives(tmp_path):
    shipped = load_course(REPOSITORY)
    assert write_and_load(shipped, tmp_path).exercises == shipped.exercises


@pytest.fixture
def full_course(course):
    for path in (Path(__file__).parent / "every_key").glob("*.yaml"):
        course.put(path.name if path.stem == "grader" else f"testcases/{path.name}", path.read_bytes())
    course.put("testcases/data/big.txt", "1 2\n" * 900)
    course.put("reference/solve.py", "import helper\n")
    course.put("reference/helper.py", "x = 1\n")
    course.put("reference/gen.py", "def generate(choose): ...\n")
    course.put("reference/check.cpp", '#include "testlib.h"\nint main() {}\n')
    course.put("reference/testlib.h", "// header\n")
    course.put("reference/mistakes/off.py", "print(0)\n")
    course.put("starter/begin/main.py", "import tools\n")
    course.put("starter/begin/data/words.txt", "a\n")
    return load_course(course.root)


def test_every_key_survives(full_course, tmp_path):
    copy = write_and_load(full_course, tmp_path / "copy")
    assert replace(copy, root=full_course.root) == full_course


@pytest.mark.parametrize("wrapper", ["", "my course/"])
def test_the_students_copy_reads_from_a_zip(full_course, tmp_path, wrapper):
    exercise = replace(full_course.exercises[0], cases=full_course.exercises[0].cases[1:])
    nothing_visible = replace(exercise, id="z", file="testcases/z.yaml", cases=(Case("a", hidden=True),))
    exercises = tuple(map(exercise_for_students, (exercise, nothing_visible)))
    with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as bundle:
        bundle.writestr("__MACOSX/testcases/._task.yaml", b"\0")
        for name, content in course_files(replace(full_course, exercises=exercises)).items():
            bundle.writestr(wrapper + name, content)
    assert load_course(tmp_path / "bundle.zip").exercises == exercises


def test_cases_are_written_as_a_teacher_would():
    case = Case("board", "2 2\n#.\n.#\n", "#\n", points=Fraction(1, 2), hidden=True)
    assert dump_yaml([case_definition(case, case.limits)]) == (
        "- name: board\n  input: |\n    2 2\n    #.\n    .#\n  output: |\n    #\n"
        "  points: 0.5\n  hidden: true\n"
    )


LAYOUTS = [
    "# żółć\ncases:\n  - input: 1  # the first\n\n# about limits\nlimits: {time: 2}\n",
    "cases:\n- input: |\n    #.\n    ##\n",
    "cases:\n    -   input: 1",
    "cases:\n  - input: 1\n    output: |\n      2",
    "cases:\n  - input: |+\n      1\n\n\ntitle: ż\n",
    "---\ncases:\n  - &one {input: 1}\n  - *one\n...\n",
    "cases: [{input: 1}, ]  # ż\n",
    "cases: [\n  {input: 1}  # the first\n]\n",
    json.dumps({"cases": [{"input": "ż"}], "title": "t"}, indent=1, ensure_ascii=False),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "mark", "line_end"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\r\n"),
        ("cp1250", "", "\r\n"),
    ],
)
def test_appending_only_inserts(course, layout, encoding, mark, line_end):
    old = mark + layout.replace("\n", line_end)
    course.add_exercise(old.encode(encoding), DOUBLER)
    before = load_course(course.root).exercises[0]
    added = (Case("new", "2 ź\n\n#.\n", hidden=True, points=Fraction(1, 3)), Case("newer", "\n"))
    append_cases(course.root, before, added)
    after = load_course(course.root).exercises[0]
    assert after.cases[len(before.cases) :] == added
    assert [case.input for case in after.cases[:-2]] == [case.input for case in before.cases]
    new = (course.root / before.file).read_bytes().decode(encoding)
    assert any(new.startswith(old[:cut]) and new.endswith(old[cut:]) for cut in range(len(old) + 1))
    assert new.count("\n") == new.count(line_end)


@given(case_lists, st.sampled_from(LAYOUTS[:2]))
def test_any_cases_can_be_appended(cases, layout):
    with tempfile.TemporaryDirectory() as root:
        CourseFolder(Path(root)).add_exercise(layout, DOUBLER)
        append_cases(Path(root), load_course(Path(root)).exercises[0], cases)
        assert load_course(Path(root)).exercises[0].cases[1:] == cases


def test_appended_cases_go_before_the_next_keys_comment_and_get_free_names(course):
    course.add_exercise("cases:\n  - {name: a, input: 1}\n\n# slow\nlimits: {time: 5}\n", DOUBLER)
    exercise = load_course(course.root).exercises[0]
    append_cases(course.root, exercise, [Case("a", "x\n", limits=exercise.limits)])
    assert (course.root / exercise.file).read_text("utf-8") == (
        "cases:\n  - {name: a, input: 1}\n  - name: a-2\n    input: x\n\n# slow\nlimits: {time: 5}\n"
    )


def test_an_append_that_would_change_an_answer_is_refused(course):
    text = "compare: {whitespace: exact}\ncases:\n  - output: |\n      2"
    course.add_exercise(text, DOUBLER)
    with pytest.raises(UsageError, match="unchanged"):
        append_cases(course.root, load_course(course.root).exercises[0], [Case("new")])
    assert (course.root / "testcases/task.yaml").read_text("utf-8") == text
