"""A teacher's program that talks with the student's."""

import pytest
import yaml

from support.course_folder import InProcessCourse
from support.tables import BRIEF, SPIN, advice_of, grade_rows, row
from support.tools import require_tool

pytestmark = pytest.mark.in_process

JUDGE = """\
import random, sys
secret = int(open(sys.argv[1]).read() or random.randint(1, 15))
for _ in range(4):
    guess = int(input())
    print("yes" if guess == secret else "higher" if guess < secret else "lower")
    if guess == secret:
        sys.exit(0)
sys.exit("not found in four guesses")
"""
HALVING = """\
low, high = 1, 15
while True:
    print(guess := (low + high) // 2)
    if (answer := input()) == "yes": break
    low, high = (guess + 1, high) if answer == "higher" else (low, guess - 1)
"""
ECHO_JUDGE = "import sys\nfor n in range(int(open(sys.argv[1]).read())):\n    print(n)\n    input()\n"


def judged(course, sources, judge=JUDGE, secret="13", extension="py", **keys):
    course.put("reference/judge.py", judge)
    keys = {"interactor": "judge.py", "extension": extension, **keys}
    rows = [row(source, {"input": secret}, **keys) for source in sources]
    return [result["cases"][0] for result in grade_rows(course, rows).values()]


def test_verdicts(course):
    expected = {
        HALVING: ("passed", ""),
        HALVING + "input('Press Enter')": ("passed", ""),
        "import sys\nprint(13)\nfor line in sys.stdin: pass": ("passed", ""),
        "while True: print(1), input()": ("wrong_answer", "not found in four guesses"),
        "input()": ("wrong_answer", "while the interactor waits"),
        "print(1)": ("wrong_answer", "should answer here"),
        "print(1)\n1 / 0": ("runtime_error", "ZeroDivisionError"),
        HALVING + "1 / 0": ("runtime_error", "ZeroDivisionError"),
        "print(1), input()\n" + SPIN: ("time_limit", ""),
        "print('cat')": ("grader_error", "interactor failed (ValueError, line 4)"),
        "import time\nwhile True: print(time.time_ns()), input()": ("grader_error", "differently each time"),
    }
    for case, (verdict, words) in zip(judged(course, expected, limits=BRIEF), expected.values(), strict=True):
        assert case["verdict"] == verdict and words in (case["message"] or "") + advice_of(case), case


def test_the_program_never_has_the_secret(course):
    search = (
        "import io, os, sys\nos.lseek(0, 0, 0)\nseen = repr([sys.argv, os.environ, io.FileIO(0).read()])\n"
        "seen += repr([open(name).read() for name in os.listdir()])\n"
        "print(3 * 329218107 if str(3 * 329218107) in seen else 1)\n"
    )
    cases = judged(course, [search, search + "# 987654321\n"], secret="987654321")
    assert [case["verdict"] == "passed" for case in cases] == [False, True]


@pytest.mark.parametrize(
    ("extension", "tool", "source"),
    [
        ("py", None, "import random\nrandom.seed()\nfor _ in range(3): input(), print(random.random())"),
        (
            "c",
            "gcc",
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { int n; "
            "srand(time(0) - clock() % 999);"
            'do { scanf("%d", &n); printf("%d\\n", rand()); } while (n < 2); }',
        ),
        (
            "js",
            "node",
            'require("readline").createInterface(process.stdin).on("line", () => console.log(Math.random()))',
        ),
    ],
)
def test_chance_repeats_in_every_replay(course, extension, tool, source):
    if tool:
        require_tool(tool)
    assert judged(course, [source], ECHO_JUDGE, "3", extension)[0]["verdict"] == "passed"


def test_an_interactor_may_draw_its_secret(course):
    assert judged(course, [HALVING], secret="")[0]["verdict"] == "passed"


def test_too_many_rounds_need_review(course, monkeypatch):
    monkeypatch.setattr("grader.kinds.dialogue.interactor.MOST_ROUNDS", 3)
    [case] = judged(course, ["import sys\nfor line in sys.stdin: print(1)"], ECHO_JUDGE, "5")
    assert case["verdict"] == "grader_error" and "longer than 3 rounds" in case["message"]


def test_prompts_can_be_ignored(course):
    asking = HALVING.replace("if (answer", "print(end='Well? ')\n    if (answer")
    assert judged(course, [asking], prompts="ignore")[0]["verdict"] == "passed"


def test_a_guess_may_stand_in_a_prompt_that_counts(course):
    asking = HALVING.replace("print(guess := (low + high) // 2)", "guess = (low + high) // 2")
    asking = asking.replace("input()", "input(f'{guess} ')")
    assert judged(course, [asking], prompts="count")[0]["verdict"] == "passed"
    assert "use print()" in " ".join(judged(course, [asking], prompts="auto")[0]["advice"])


def test_a_testlib_interactor_leaves_its_file_to_the_checker(course):
    judge = "import sys\nprint(open(sys.argv[1]).read().strip())\nopen(sys.argv[2], 'w').write(input())"
    course.put("reference/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != '26')")
    interactor = {"file": "judge.py", "style": "testlib"}
    sources = ["print(2 * int(input()))", "print(input())"]
    cases = judged(course, sources, judge, interactor=interactor, checker="check.py")
    assert [case["verdict"] for case in cases] == ["passed", "wrong_answer"]


def test_generated_cases_are_the_interactors_too(course):
    course.put("reference/judge.py", JUDGE)
    course.put("reference/secrets_.py", "def generate(pick): print(pick.integer('secret', 1, 15))")
    generator = {"file": "secrets_.py", "count": 2}
    course.add_exercise(
        {"interactor": "judge.py", "generator": generator, "cases": [{"input": "8"}]}, HALVING
    )
    assert course.verdicts(HALVING) == ["passed"] * 3
    assert course.verdicts("print(8)") == ["passed", "wrong_answer", "wrong_answer"]


def test_students_get_the_interactor_only_if_it_is_shared(course, tmp_path):
    course.put("reference/judge.py", JUDGE)
    course.add_exercise({"interactor": "judge.py", "cases": [{"input": "13"}]})
    assert "the interactor stays with you" in course.grader("bundle", "-o", "b.zip").stderr
    assert b"13" not in b"".join(course.packed("bundle", may_warn=True).values())

    course.add_exercise({"interactor": {"file": "judge.py", "share": True}, "cases": [{"input": "13"}]})
    students = InProcessCourse(tmp_path / "students")
    for name, content in course.packed("bundle").items():
        students.put(name, content)
    assert students.grader("check", students.put("task.py", HALVING)).returncode == 0
    shown = students.grader("check", students.put("task.py", "while True: print(1), input()")).stdout
    assert "«higher»" in shown


def test_an_interactive_kattis_problem_is_imported(course):
    validator = JUDGE.replace("sys.exit(0)", "sys.exit(42)").replace('"not found in four guesses"', "43")
    files = {
        "problem.yaml": "validation: custom interactive",
        "output_validators/judge.py": validator,
        "data/secret/1.in": "13\n",
        "data/secret/1.ans": "",
        "submissions/accepted/halving.py": HALVING,
    }
    for name, content in files.items():
        course.put(f"package/task/{name}", content)
    assert course.grader("import", "package/task").returncode == 0
    assert (
        yaml.safe_load((course.root / "testcases/task.yaml").read_bytes())["interactor"]["style"] == "kattis"
    )
    assert (course.root / "reference/task.py").read_text() == HALVING
    assert course.verdicts(HALVING) == ["passed"]
    assert course.verdicts("while True: print(1), input()") == ["wrong_answer"]
