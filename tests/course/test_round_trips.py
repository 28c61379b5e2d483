"""Whatever the writer writes, the reader reads back; and appending changes nothing else."""

import json
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import load_course

from support.course_folder import REPOSITORY, InProcessCourse
from support.downloads import zipped

pytestmark = pytest.mark.in_process

EVERY_KEY = Path(__file__).parent / "every_key"
TRICKY = [*"#.:-|>'\"\\*&!%@[]{},~ \t\n\n\n\r0żx\x00\x85\xa0\u2028\ufeff🙂", "null", "---", "# a", ": ", "<<"]
texts = st.lists(st.sampled_from(TRICKY), max_size=12).map("".join) | st.text(max_size=8)
arguments = st.lists(texts.filter(lambda text: "\0" not in text), max_size=2)
cases = st.fixed_dictionaries(
    {
        "input": texts,
        "final_newline": st.booleans(),
        "output": texts,
        "points": st.fractions(1, 9, max_denominator=12).map(str),
        "hint": texts,
        "args": arguments,
        "output_files": st.dictionaries(st.sampled_from(["a.txt", "d/b"]), texts),
    }
)


class Quoting(yaml.SafeDumper):
    """Puts every text in double quotes, unlike the grader's own writer."""

    def choose_scalar_style(self):
        return '"' if self.event.tag.endswith(":str") else ""


def quoted(keys):
    return yaml.dump(keys, Dumper=Quoting, width=sys.maxsize)


def delivered(case):
    """What a program reads."""
    text = case.get("input", "").replace("\r\n", "\n").replace("\r", "\n")
    return text + "\n" if text and case.get("final_newline", True) and not text.endswith("\n") else text


def meaning(case, files):
    """The same for all the ways to write one case. `files` are the course's, by path."""

    def content(value):
        if isinstance(value, dict):
            return files[f"testcases/{value['file']}"]
        return value if value is None else value.encode()

    case = {"hint": "", "args": [], "hidden": False} | case
    for key in ("input", "output"):
        if path := case.pop(f"{key}_file", None):
            case[key] = content({"file": path}).decode()
    for key in ("files", "output_files"):
        case[key] = {name: content(value) for name, value in case.get(key, {}).items()}
    return case | {
        "input": delivered(case),
        "final_newline": None,
        "points": Fraction(str(case.get("points", 1))),
    }


@settings(max_examples=60)
@given(
    st.lists(cases, min_size=1, max_size=5),
    texts,
    st.binary(max_size=4),
    st.sampled_from(["normalize", "trailing", "any", "exact"]),
)
@pytest.mark.slow
def test_any_text_survives(cases, title, data, whitespace):
    big = {"output": title * 700, "files": {"data.bin": {"file": "data.bin"}}, "limits": {"time": 0.1}}
    cases = [*cases, big]
    compare = {"whitespace": whitespace, "relative_tolerance": 1e-9}
    with tempfile.TemporaryDirectory() as root:
        course = InProcessCourse(Path(root))
        course.add_exercise(quoted({"title": title, "compare": compare, "cases": cases}))
        given = {"testcases/data.bin": course.put("testcases/data.bin", data * 700).read_bytes()}
        files = course.packed("bundle", "--no-cache", may_warn=True)
        course.put("first.zip", zipped(files))
        assert course.packed("bundle", "--course", "first.zip", may_warn=True) == files
    written = yaml.safe_load(files["testcases/task.yaml"])
    assert (written.get("title", ""), {"whitespace": "normalize"} | written["compare"]) == (title, compare)
    assert [meaning(case, files) for case in written["cases"]] == [meaning(case, given) for case in cases]


def autograders_course(course, *arguments):
    files = course.packed("gradescope", "--no-cache", *arguments, may_warn=True)
    return {name.removeprefix("course/"): data for name, data in files.items() if name.startswith("course/")}


def assert_reads_back(course, files):
    assert autograders_course(course, "--course", course.put("copy.zip", zipped(files))) == files


@pytest.mark.slow
def test_the_shipped_course_survives(course):
    files = autograders_course(course, "--course", REPOSITORY)
    assert_reads_back(course, files)
    for path in REPOSITORY.glob("testcases/*.yaml"):
        shipped, written = (
            yaml.safe_load(text) for text in (path.read_bytes(), files[f"testcases/{path.name}"])
        )
        assert set(shipped) - {"generator", "format"} <= set(written)
        assert [delivered(case) for case in written["cases"][: len(shipped["cases"])]] == [
            delivered(case) for case in yaml.load(path.read_bytes(), yaml.BaseLoader)["cases"]
        ]


BIG = "1 2\n" * 900
SOLUTION = """\
import helper, sys
def top(items): return [2, 'a'] if items else int('')
if __name__ == '__main__':
    text = sys.stdin.read()
    print(42 if sys.argv[1:] else text)
    open('out.txt', 'w').write('done')
    if sys.argv[1:]:
        open('copy.txt', 'w').write(open('big.txt').read())
        open('log.txt', 'w').write('log')
        sys.exit(3)
"""
PROGRAMS = {
    "reference/solve.py": SOLUTION,
    "reference/helper.py": "x = 1\n",
    "reference/gen.py": "def generate(pick): print(pick.integer('n', 1, 99))\n",
    "reference/check.py": "import testlib\n",
    "reference/testlib.py": "import sys\nsys.exit('no answer' in open(sys.argv[2]).read())\n",
    "reference/mistakes/off.py": "print(0)\n",
    "starter/begin/main.py": "import tools\n",
    "starter/begin/data/words.txt": "a\n",
}
OWN_PYTHON = ("--python", sys.executable)


@pytest.fixture
def full_course(course):
    course.put("grader.yaml", (EVERY_KEY / "grader.yaml").read_bytes())
    course.add_exercise((EVERY_KEY / "task.yaml").read_bytes())
    for name, content in (PROGRAMS | {"testcases/data/big.txt": BIG}).items():
        course.put(name, content)
    return course


def test_every_key_survives(full_course):
    files = autograders_course(full_course, *OWN_PYTHON)
    assert_reads_back(full_course, files)
    settings, exercise = (
        yaml.safe_load((EVERY_KEY / name).read_bytes()) for name in ("grader.yaml", "task.yaml")
    )

    written = yaml.safe_load(files["grader.yaml"])
    # The exercise takes over the course's defaults, and the teacher's own paths stay behind.
    assert written == {
        key: settings[key] for key in ("format", "title", "locale", "legacy_encoding", "grade_bands")
    } | {
        "languages": {
            "c": {"compile": ["gcc", "-Wall", "-o", "{binary}", "{sources}"]},
            "ruby": settings["languages"]["ruby"] | {"run": ["ruby", "{entry}"]},
        }
    }

    written = yaml.safe_load(files["testcases/task.yaml"])
    written_cases, (first, second, third, fourth) = written.pop("cases"), exercise.pop("cases")
    found, recorded = written.pop("mistakes")
    assert (found["name"], found["advice"], len(found["answers"])) == ("off", "Count from one.", 7)
    assert recorded == exercise.pop("mistakes")[1]
    for key in ("format", "strict", "reference", "starter", "generator"):
        del exercise[key]
    assert written == exercise | {
        "chapter": "1",
        "difficulty": "2",
        "compare": {"whitespace": "trailing", "relative_tolerance": 0.001, "ignore_case": True},
        "time_factors": {"java": 3, "python": 2.5},
        "checker": exercise["checker"] | {"file": "task.checker/check.py"},
    }

    first |= {"input": "21", "output": "42", "args": ["--name", "Student A"]}
    first["output_files"]["log.txt"] = "log"
    second |= {"files": {"big.txt": BIG}, "output_files": {"out.txt": "done"}}
    del second["ignore_output"]
    third["returns"] = "[2, 'a']"
    assert [meaning(case, files) for case in written_cases[:4]] == [
        meaning(case, {"testcases/data/big.txt": BIG.encode()}) for case in (first, second, third, fourth)
    ]
    assert [(case["points"], case["hidden"]) for case in written_cases[4:]] == [("1/3", True)] * 3

    moved = {
        "reference/task/solve.py": "reference/solve.py",
        "reference/task/helper.py": "reference/helper.py",
        "reference/task.checker/check.py": "reference/check.py",
        "reference/task.checker/testlib.py": "reference/testlib.py",
        "starter/task/main.py": "starter/begin/main.py",
        "starter/task/data/words.txt": "starter/begin/data/words.txt",
    }
    assert {
        name: data.decode() for name, data in files.items() if name.startswith(("reference", "starter"))
    } == {new: PROGRAMS[old] for new, old in moved.items()}


@pytest.mark.parametrize("wrapper", ["", "my course/"])
def test_the_students_copy_reads_from_a_zip(full_course, wrapper):
    full_course.add_exercise("cases: [{hidden: true, output: 1}]", id="nothing-visible")
    files = full_course.packed("bundle", *OWN_PYTHON, may_warn=True)
    wrapped = {wrapper + name: content for name, content in files.items()}
    full_course.put("bundle.zip", zipped({"__MACOSX/testcases/._task.yaml": b"\0"} | wrapped))
    assert full_course.packed("bundle", "--course", "bundle.zip", may_warn=True) == files


def test_cases_are_written_as_a_teacher_would(course):
    case = {"name": "board", "input": "2 2\n#.\n.#\n", "output": "#\n", "points": "1/2", "hidden": True}
    course.add_exercise(quoted({"cases": [case]}))
    assert autograders_course(course)["testcases/task.yaml"].decode() == (
        "cases:\n  - name: board\n    input: |\n      2 2\n      #.\n      .#\n    output: |\n      #\n"
        "    points: 0.5\n    hidden: true\n"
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


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """One folder for many audits, which then share their runs."""
    return InProcessCourse(tmp_path_factory.mktemp("audited"))


def add_by_audit(course, definition, cases):
    """One or two cases, which the audit proposes as the two ends of a number that no input shows."""
    course.add_exercise(definition, "print(end='2')")
    course.put(
        "reference/task-generator.py",
        f"def generate(pick): return {cases!a}[pick.integer('n', 700, {699 + len(cases)}) - 700]",
    )
    return course.grader("audit", "--add", "-j1")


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
def test_appending_only_inserts(audited, layout, encoding, mark, line_end):
    old = mark + layout.replace("\n", line_end)
    added = [{"input": "2 ź\n\n#.\n"}, {"input": "\n"}]
    assert add_by_audit(audited, old.encode(encoding), added).returncode == 0
    # A file of ASCII alone cannot show that it was meant as cp1250.
    new = (audited.root / "testcases/task.yaml").read_bytes().decode("utf-8" if old.isascii() else encoding)
    assert any(new.startswith(old[:cut]) and new.endswith(old[cut:]) for cut in range(len(old) + 1))
    assert new.count("\n") == new.count(line_end)
    before, after = (yaml.load(text, yaml.BaseLoader)["cases"] for text in (old, new))
    assert list(map(delivered, after[:-2])) == list(map(delivered, before))
    assert sorted(map(delivered, after[-2:])) == sorted(map(delivered, added))
    assert [(case["name"], case["hidden"]) for case in after[-2:]] == [
        ("audit-1", "true"),
        ("audit-2", "true"),
    ]
    load_course(audited.root)


@settings(max_examples=20)
@given(
    st.lists(st.fixed_dictionaries({"input": texts.filter(bool), "args": arguments}), min_size=2, max_size=2),
    st.sampled_from(LAYOUTS[:2]),
)
def test_any_cases_can_be_appended(cases, layout):
    cases = [case | {"args": [*case["args"], str(number)]} for number, case in enumerate(cases)]
    with tempfile.TemporaryDirectory() as root:
        course = InProcessCourse(Path(root))
        assert add_by_audit(course, layout, cases).returncode == 0
        added = yaml.safe_load((course.root / "testcases/task.yaml").read_bytes())["cases"][1:]
    assert sorted((delivered(case), case["args"]) for case in added) == sorted(
        (delivered(case), case["args"]) for case in cases
    )


def test_appended_cases_go_before_the_next_keys_comment_and_get_free_names(course):
    old = "cases:\n  - {name: audit-1, input: 1, points: 1/3}\n{}\n# slow\nlimits: {time: 5}\n"
    add_by_audit(course, old.replace("{}", ""), [{"input": "x"}])
    new = "  - name: audit-2\n    input: x\n    points: 1/3\n    hidden: true\n"
    assert (course.root / "testcases/task.yaml").read_text("utf-8") == old.replace("{}", new)


def test_a_large_input_is_appended_as_a_new_file(course):
    large = "12 ż\n" * 1000
    kept = course.put("testcases/task/audit-1.in", "the teacher's own")
    assert add_by_audit(course, "cases:\n  - input: 1\n", [{"input": large}]).returncode == 0
    assert "input_file: task/audit-1-2.in" in (course.root / "testcases/task.yaml").read_text("utf-8")
    assert load_course(course.root).exercises[0].cases[1].input == large
    assert kept.read_text() == "the teacher's own"


def test_an_append_that_would_change_an_answer_is_refused(course):
    text = "compare: {whitespace: exact}\ncases:\n  - output: |\n      2"
    refused = add_by_audit(course, text, [{"input": "x" * 3000}])
    assert not (course.root / "testcases/task").exists()
    assert refused.returncode == 2 and "unchanged" in refused.stderr
    assert (course.root / "testcases/task.yaml").read_text("utf-8") == text
