"""Each source is imported, and the course that results is read and used."""

import json
import tarfile
import zipfile
from xml.sax.saxutils import escape

import pytest
import yaml

from grader import load_course

from support.course_folder import DOUBLER, CourseFolder

pytestmark = pytest.mark.in_process


@pytest.fixture
def source(tmp_path):
    def write(files):
        folder = CourseFolder(tmp_path / "Suma żuków")
        for name, content in files.items():
            folder.put(name, content)
        return folder.root

    return write


def run_import(course, path):
    """The exercises that were written, by id, and everything that was said about them."""
    finished = course.grader("import", path)
    exercises = written(course)
    assert finished.returncode == (0 if exercises else 2), finished.stderr
    return exercises, finished.stdout + finished.stderr


def written(course):
    """Those that are no drafts, which the grader must be able to load."""
    found = {path.stem: yaml.safe_load(path.read_bytes()) for path in course.root.glob("testcases/*.yaml")}
    if found:
        load_course(course.root)
    return {id: keys for id, keys in found.items() if not keys.get("draft")}


def of_cases(exercise, key, default=None):
    return [case.get(key, default) for case in exercise["cases"]]


def references(course):
    return {path.name: path.read_text("utf-8") for path in course.root.glob("reference/*")}


def scores(course, **programs):
    for student, program in programs.items():
        course.put(f"submissions/{student}.py", program)
    return {student: result["score"] for student, result in course.results().items()}


def test_pairs(course, source):
    files = {
        "10.in": "#.\r\n",
        "10.out": " *\r\n",
        "2.in": "7",
        "2.ans": "14\n",
        "2.out": "stale",
        "3.in": "",
    }
    big = {"secret/big.in": "1\n" * 5000, "secret/big.out": "2\n", "lost.out": ""}
    exercises, said = run_import(course, source(files | big))
    assert list(exercises) == ["suma-zukow"]
    exercise = exercises["suma-zukow"]
    assert exercise["compare"] == {"whitespace": "trailing"}
    *small, large = exercise["cases"]
    assert small == [
        {"name": "2", "input": "7", "final_newline": False, "output": "14\n"},
        {"name": "10", "input": "#.", "output": " *\n"},
    ]
    assert (course.root / "testcases" / large.pop("input_file")).read_bytes() == b"1\n" * 5000
    assert large == {"name": "big", "output": "2\n", "hidden": True}
    assert "no solution gives one: 3" in said
    assert "lost.out has no .in" in said
    assert (course.root / "testcases/suma-zukow.yaml").stat().st_size < 1000


def test_pairs_anywhere_below_a_secret_folder_are_hidden(course, source):
    folders = ("a/secret/group1", "b/testy/jawne", "b/testy/ukryte", "Private/c")
    files = {f"{folder}/1.{end}": "0\n" for folder in folders for end in ("in", "out")}
    exercises, _ = run_import(course, source(files))
    assert {id: of_cases(each, "hidden", False) for id, each in exercises.items()} == {
        "a-group1": [True],
        "b": [False, True],
        "c": [True],
    }


def test_pairs_are_matched_in_any_letter_case(course, source):
    files = {"In/a.in": "1\n", "Out/a.out": "3\n", "In/B.IN": "2\n", "Out/b.Out": "5\n", "x.py": DOUBLER}
    exercises, said = run_import(course, source(files))
    assert set(of_cases(exercises["suma-zukow"], "output")) == {"3\n", "5\n"}
    assert not references(course) and "has no .in" not in said


def test_each_folder_of_pairs_is_an_exercise_and_nothing_is_overwritten(course, source):
    course.put("grader.yaml", "compare: {whitespace: exact}\n")
    course.add_exercise("cases: [{output: 'mine'}]", id="Lab-A")
    course.put("reference/lab-c.c", "")
    files = {f"lab/{name}/{end}/1.{end}": "0\n" for name in "abc" for end in ("in", "out")}
    path = source(files | {"lab/b/solve.py": DOUBLER})
    done = course.grader("import", path)
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("Lab-A.yaml exists", "lab-c.c exists", "1 of 3"))
    exercises = written(course)
    assert exercises.pop("Lab-A") == {"cases": [{"output": "mine"}]}
    assert list(exercises) == ["lab-b"] and "compare" not in exercises["lab-b"]
    assert references(course) == {"lab-b.py": DOUBLER, "lab-c.c": ""}
    assert course.grader("import", path).returncode == 2


KATTIS = {
    "problem.yaml": "name: Double\nvalidator_flags: float_absolute_tolerance 1e-3\nlimits: {memory: 512}\n",
    ".timelimit": "3\n",
    "problem_statement/problem.en.tex": "\\problemname{Double}\nRead $n \\le 10^{3}$.\n",
    "data/sample/1.in": "1\n",
    "data/sample/1.ans": "2\n",
    "data/secret/a/1.in": "2\n",
    "data/secret/a/1.ans": "4\n",
    "data/secret/a/2.in": "3\n",
    "data/secret/a/2.ans": "6\n",
    "submissions/accepted/a.py": "print(2)\n",
    "submissions/accepted/b.py": DOUBLER,
    "submissions/accepted/c.hs": "",
    "submissions/wrong_answer/d.py": "",
}


def test_kattis_keeps_its_rules_against_the_courses_defaults(course, source):
    course.put("grader.yaml", "compare: {relative_tolerance: 0.5}\n")
    exercises, said = run_import(course, source(KATTIS))
    [exercise] = exercises.values()
    assert exercise["compare"] == {
        "whitespace": "any",
        "tolerance": 0.001,
        "relative_tolerance": None,
        "ignore_case": True,
    }
    assert (exercise["title"], exercise["statement"]) == ("Double", "Read n ≤ 10^3.\n")
    assert exercise["limits"] == {"time": 3, "memory": 512}
    assert of_cases(exercise, "hidden", False) == [False, True, True]
    assert all(text in said for text in ("a.py: it fails 2 of 3", "c.hs", "submissions/wrong_answer"))
    assert scores(course, right=DOUBLER, partly="print(2)") == {"right": 3, "partly": 0}


def test_kattis_validator_and_groups(course, source):
    validator = "import sys\nsys.exit(42 if sys.argv[4:] == ['even'] and int(input()) % 2 == 0 else 43)\n"
    files = {
        "problem.yaml": "type: scoring\nvalidation: custom\nvalidator_flags: even\n",
        "data/secret/a/testdata.yaml": "accept_score: 25\ngrader_flags: min\n",
        "output_validators/even/validate.py": validator,
    }
    run_import(course, source(KATTIS | files))
    assert scores(course, even="print(8)", echo="print(input())") == {"even": 25, "echo": 0}


@pytest.mark.parametrize(
    ("scoring", "partly"),
    [("{score: 30, aggregation: min}", 0), ("{score: 30}", 0), ("{score: 30, aggregation: sum}", 15)],
)
def test_kattis_older_scoring_keys_keep_their_weights(course, source, scoring, partly):
    files = {
        "problem.yaml": "type: scoring\n",
        "data/secret/testdata.yaml": "scoring: {score: unbounded, aggregation: sum}\n",
        "data/secret/a/testdata.yaml": f"scoring: {scoring}\n",
        "data/secret/b/testdata.yaml": "scoring: {score: 70, aggregation: min}\n",
        "data/secret/b/1.in": "5\n",
        "data/secret/b/1.ans": "10\n",
    }
    run_import(course, source(KATTIS | files))
    expected = {"right": 100, "four": partly, "ten": 70}
    assert scores(course, right=DOUBLER, four="print(4)", ten="print(10)") == expected


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("type: multi-pass", "multi-pass"),
        ("validation: custom", "exactly one output validator"),
        ("limits: {memory: lots}", "problem.yaml:1"),
        ("name: [", "problem.yaml:1"),
    ],
)
def test_kattis_refusals(course, source, settings, cause):
    exercises, said = run_import(course, source(KATTIS | {"problem.yaml": settings}))
    assert not exercises
    assert cause in said


SINOL = {
    "config.yml": "title: Podwój\ntime_limit: 1500\ntime_limits: {2: 3000}\nmemory_limit: 131072\n"
    "scores: {1: 40, 2: 60}\noverride_limits: {py: {time_limit: 3000}}\n",
    **{f"in/pod{test}.in": f"{n}\n" for n, test in enumerate(["0", "1ocen", "1a", "1b", "2a"])},
    "out/pod0.out": "0\n",
    "prog/pod.py": DOUBLER,
    "prog/podb1.py": "print(0)\n",
}


@pytest.mark.parametrize("packing", ["tgz", "zip"])
def test_sinol_from_an_archive(course, source, tmp_path, packing):
    folder, path = source(SINOL), tmp_path / f"pod.{packing}"
    with tarfile.open(path, "w:gz") if packing == "tgz" else zipfile.ZipFile(path, "w") as archive:
        for name in SINOL:
            (archive.add if packing == "tgz" else archive.write)(folder / name, f"pod/{name}")
    exercise = run_import(course, path)[0]["pod"]
    assert (exercise["title"], exercise["time_factors"]) == ("Podwój", {"python": 2})
    cases = [{"points": 1, "group": "", "hidden": False} | case for case in exercise["cases"]]
    cases = [case | exercise["limits"] | case.get("limits", {}) for case in cases]
    assert [
        tuple(map(case.get, ("name", "points", "group", "hidden", "time", "memory"))) for case in cases
    ] == [
        ("0", 0, "", False, 1.5, 128),
        ("1ocen", 0, "", False, 1.5, 128),
        ("1a", 20, "1", True, 1.5, 128),
        ("1b", 20, "1", True, 1.5, 128),
        ("2a", 60, "", True, 3, 128),
    ]


def test_sinol_checker(course, source):
    checker = (
        "import sys\ngot, answer = (int(open(path).read()) for path in sys.argv[2:])\n"
        "print('OK' if got == answer else 'OK\\nsign\\n50' if got == -answer else 'WRONG')\n"
    )
    files = {"config.yml": "", "in/pod1.in": "1\n", "in/pod2.in": "2\n", "in/pod3.in": "3\n"}
    run_import(course, source(files | {"prog/pod.py": DOUBLER, "prog/podchk.py": checker}))
    programs = {"right": DOUBLER, "sign": "print(-2 * int(input()))", "last": "print(6)"}
    assert scores(course, **programs) == {"right": 100, "sign": 50, "last": 34}


def question(name, tests, kind="python3", answer="", extra=""):
    cases = "".join(
        f'<testcase mark="1.5000"><testcode><text>{escape(code)}</text></testcode><stdin><text>{stdin}</text>'
        f"</stdin><expected><text>{expected}</text></expected><display><text>{shown}</text></display></testcase>"
        for code, stdin, expected, shown in tests
    )
    return (
        f'<question type="coderunner"><name><text>{name}</text></name><coderunnertype>{kind}</coderunnertype>'
        f"<answer>{escape(answer)}</answer>{extra}<testcases>{cases}</testcases></question>"
    )


def test_coderunner_test_code_is_judged_by_what_it_prints(course, source):
    tests = [
        ("print(sqr(3))", "", "9", "SHOW"),
        ("for n in 1, 2:\n    print(sqr(n), '')", "", "1\n4", "HIDE"),
    ]
    square = "def sqr(n):\n    return n * n\n"
    quiz = question("Square", tests, answer=square, kind="") + question("Query", tests, kind="sql")
    exercises, said = run_import(course, source({"quiz.xml": f"<quiz>{quiz}</quiz>"}) / "quiz.xml")
    [exercise] = exercises.values()
    assert (of_cases(exercise, "points"), of_cases(exercise, "hidden", False)) == ([1.5, 1.5], [False, True])
    assert references(course) == {"square.py": square}
    assert "type sql" in said
    programs = {"right": square, "floats": "def sqr(n): return n * n * 1.0", "nine": "def sqr(n): return 9"}
    assert scores(course, **programs) == {"right": 3, "floats": 0, "nine": 1.5}


def test_coderunner_prompts_leave_the_answers(course, source):
    tests = [("", "1", "n: 2", "SHOW"), ("", "2", "n: 4", "SHOW")]
    quiz = question(
        "Double", tests, answer="print(2 * int(input('n: ')))", extra="<allornothing>1</allornothing>"
    )
    exercises, said = run_import(course, source({"quiz.xml": f"<quiz>{quiz}</quiz>"}))
    [exercise] = exercises.values()
    assert (exercise["compare"], exercise["languages"]) == ({"whitespace": "trailing"}, ["python"])
    assert "Prompts" in said
    assert scores(course, right=DOUBLER, partly="print(2)") == {"right": 3, "partly": 0}


@pytest.mark.parametrize(
    ("kind", "answer", "expected"),
    [
        ("python3_w_input", DOUBLER, "4\n8"),
        ("python3", "ask = 'n: '\nprint(2 * int(input(ask)))", "n: 8"),
        ("python3", "print(2 * int(input('\\tn:\\n')))", "\tn:\n8"),
    ],
)
def test_coderunner_echoes_and_prompts_of_any_form_fail_no_right_program(
    course, source, kind, answer, expected
):
    tests = [("", "4", expected, "SHOW")]
    quiz = question("Double", tests, kind, answer) + question("Unanswered", tests, "python3_w_input")
    exercises, said = run_import(course, source({"quiz.xml": f"<quiz>{quiz}</quiz>"}))
    assert list(exercises) == ["double"] and "no solution gives one" in said
    assert scores(course, right=DOUBLER, wrong="print(4)") == {"right": 1.5, "wrong": 0}


def test_nauka_keeps_the_tests_and_leaves_out_a_solution_that_fails_them(course, source):
    tests = [{"input": "2", "output": "4"}]
    entries = [
        {
            "id": f"ZAD-{number}",
            "title": "Podwój",
            "description": "Opis.",
            "tags": ["I/O"],
            "testcases": cases,
        }
        for number, cases in (("01A", tests), ("02", tests), ("03", []))
    ]
    path = source(
        {
            "zbior_zadan_json/04_petle.json": json.dumps({"chapter_title": "Pętle", "exercises": entries}),
            "zbior_zadan_json/05_zle.json": "{",
            "src/python/04_petle/zad01.py": DOUBLER,
            "src/python/04_petle/zad02.py": "print(5)\n",
        }
    )
    exercises, said = run_import(course, path / "zbior_zadan_json")
    assert sorted(exercises) == ["04-01a", "04-02"] and exercises["04-01a"]["chapter"] == "Pętle"
    assert references(course) == {"04-01a.py": DOUBLER} and of_cases(exercises["04-02"], "output") == ["4\n"]
    assert all(text in said for text in ("zad02.py: it fails 1 of 1", "draft", "not valid JSON"))
    assert "zad02.py" in (course.root / "testcases/04-02.yaml").read_text("utf-8")
    assert course.grader("validate").returncode == 0


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "readable zip or tar"), ("", "Found no exercises")]
)
def test_an_unknown_source(course, source, name, cause):
    exercises, said = run_import(course, source({"notes.txt": "hello"}) / name)
    assert not exercises and cause in said


def test_latex_becomes_markdown(course, source):
    latex = "A \\textbf{b} % c\n\\section*{Input}\n\\(1 \\leq n\\), 5\\%"
    exercises, _ = run_import(course, source(KATTIS | {"problem_statement/problem.en.tex": latex}))
    assert [each["statement"] for each in exercises.values()] == ["A **b**\n\n## Input\n\n1 ≤ n, 5%\n"]


def test_html_becomes_markdown(course, source):
    html = "<p>Print a*b &lt; <code>a*c</code></p><script>x</script><pre>1\n  2</pre>"
    text = f'<questiontext format="html"><text>{escape(html)}</text></questiontext>'
    quiz = question("Double", [("", "1", "2", "SHOW")], extra=text)
    exercises, _ = run_import(course, source({"quiz.xml": f"<quiz>{quiz}</quiz>"}))
    assert exercises["double"]["statement"] == "Print a\\*b < `a*c`\n\n```\n1\n  2\n```\n"
