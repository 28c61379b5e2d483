"""`random` and `seed` make a program's draws the same for everyone."""

import importlib.util
import random

import pytest

from support.tables import advice_of, grade_rows, new_course, row
from support.tools import require_tool

pytestmark = pytest.mark.in_process

ROLL = "import random\nprint(random.randint(1, 6) + random.randint(1, 6))\n"
SEEDED = random.Random(1)
STREAM = f"{SEEDED.randint(1, 1000)} {SEEDED.random()}"


def scripted(code, values, output):
    return row(f"import random\n{code}\n", {"random": values, "output": output})


def seeded(code):
    return row(f"import random\n{code}\n", {"seed": 1, "output": STREAM})


def called(source, **keys):
    return row(f"import random\n{source}\n", {"call": "roll()", **keys})


RIGHT = [
    scripted("print(random.randint(1, 100), random.randint(a=7, b=7))", [42, 7], "42 7"),
    scripted("from random import randrange as r\nprint(r(50), r(0, 50, 7))", [42, 7], "42 7"),
    scripted("print(random.choice(range(10**12)), random.choice([5, 7]) + 1)", [42, 7], "42 8"),
    scripted("print(random.Random(3).randint(1, 50), random.SystemRandom().choice('67'))", [42, 7], "42 7"),
    scripted("import secrets\nprint(secrets.choice(range(50)))", 42, "42"),
    scripted("print(*random.choices(range(50), k=2))", [42, 7], "42 7"),
    scripted("print(*random.sample(range(50), 2))", [42, 7], "42 7"),
    scripted("import tempfile\ntempfile.TemporaryFile()\nprint(random.randint(1, 50))", [42, 7], "42"),
    scripted(
        "print(random.choice(['Żółw', 'kot']), random.choice([False, True]))", ["żółw", True], "Żółw True"
    ),
    scripted(
        "print(random.random(), random.uniform(1, 3), random.uniform(1, 3))", [0.25, 2.5, 3], "0.25 2.5 3.0"
    ),
    scripted("try: random.randint(5, 1)\nexcept ValueError: print(random.randint(1, 5))", [2], "2"),
    seeded("print(random.randint(1, 1000), random.random())"),
    seeded("random.seed(9)\nn = random.randrange(1, 1001)\nrandom.seed()\nprint(n, random.random())"),
    seeded("print(random.Random().randint(1, 1000), random.SystemRandom().random())"),
    called("def roll(): return random.randint(1, 6)\nprint(roll(), roll(), roll())", random=[4], returns="4"),
    called("SECRET = random.randint(1, 6)\ndef roll(): return SECRET", random=[4], returns="4"),
    called("def roll(): return random.randint(1, 1000)\nroll()", seed=1, returns=STREAM.split()[0]),
    # Each case has its own, and the last none.
    row(
        "import random\nrandom.seed(5)\nprint(random.randint(1, 1000))",
        *({"random": [n], "output": str(n)} for n in range(1, 10)),
        {"output": str(random.Random(5).randint(1, 1000))},
    ),
]
if importlib.util.find_spec("numpy"):
    RIGHT += [
        scripted(
            "import numpy as np\nprint(np.random.randint(50), np.random.default_rng().integers(1, 8))",
            [42, 7],
            "42 7",
        ),
        row(
            "import numpy as np\nnp.random.seed(2)\n"
            "print(np.random.rand() == np.random.RandomState(1).rand(),"
            " np.random.default_rng().normal() == np.random.Generator(np.random.PCG64(1)).normal())",
            {"seed": 1, "output": "True True"},
        ),
    ]
REFUSED = {
    scripted("print(random.randint(1, 10))", [42], "42"): "is 42, but randint(1, 10) can never",
    scripted("print(random.randrange(1, 6))", [6], "6"): "is 6, but randrange(1, 6) can never",
    scripted("print(random.randint(0, 1))", [0.5], "0.5"): "is 0.5, but randint(0, 1) can never",
    scripted("print(random.random())", [1], "1"): "is 1, but random() can never",
    scripted("print(random.choice('ab'))", ["c"], "c"): "is c, but choice('ab') can never",
    scripted("print(random.sample([1, 2], 2))", [1, 1], "[1, 1]"): "sample([1, 2], 2) can never",
    scripted("try: random.randint(1, 10)\nexcept: pass\nprint(42)", [42], "42"): "can never",
    scripted("print(random.randint(1, 6))\nrandom.random()", [4], "4"): "has: random() is extra",
    called("def roll(): return random.randint(1, 3)", random=[4], returns="4"): "randint(1, 3) can never",
    called("def roll(): return random.randint(1, 3)", random=[4], raises="Exception"): "can never",
}


@pytest.mark.parametrize("runner", ["warm", "cold"])
def test_draws_follow_the_case_or_fail_it_with_the_reason(tmp_path_factory, runner):
    results = grade_rows(new_course(tmp_path_factory), [*RIGHT, *REFUSED], "--runner", runner)
    for each in RIGHT:
        assert {case["verdict"] for case in results[each]["cases"]} == {"passed"}, (each, results[each])
    for each, words in REFUSED.items():
        [case] = results[each]["cases"]
        assert case["verdict"] == "wrong_answer" and words in case["message"] and advice_of(case), each


def test_another_way_to_draw_gets_advice(course):
    course.add_exercise({"cases": [{"random": [1, 2]}]}, ROLL)
    course.hand_in("student", ROLL.replace("randint(1, 6)", "randrange(6) + 1"))
    assert "draw just what the task says" in course.results()["student"]["cases"][0]["advice"][-1]


def test_the_cache_tells_scripts_apart(course):
    for values, total in (([1, 2], "3"), ([6, 5], "11")):
        course.add_exercise({"cases": [{"random": values, "output": total}]})
        assert course.verdicts(ROLL) == ["passed"]


@pytest.mark.parametrize(
    ("reference", "case", "cure"),
    [
        ("import random\nprint(random.randint(1, 10**6))", {}, "`random: [4, 2]`"),
        (ROLL, {"output": "13"}, "`random: [4, 2]`"),
        ("from random import shuffle\nshuffle(deck := list(range(52)))\nprint(deck)", {}, "add `seed: 1` to"),
        (ROLL, {"random": [1, 7]}, "randint(1, 6) can never"),
    ],
)
def test_the_teacher_is_told_what_to_add(course, reference, case, cure):
    course.add_exercise({"cases": [case]}, reference)
    course.hand_in("student", reference)
    for command in ("validate", "grade"):
        finished = course.grader(command)
        assert finished.returncode == 2 and cure in finished.stdout + finished.stderr


def test_typed_and_generated_cases_borrow_only_what_is_visible(course):
    source = "import random\nprint(int(input()) + random.randint(1, 10**6))\n"
    course.put("reference/inputs.py", "def generate(pick):\n    print(pick.integer('n', 1, 99))\n")
    cases = [{"input": 1, "random": [777777], "hidden": True}, {"input": 2, "random": [1000]}]
    course.add_exercise({"generator": {"file": "inputs.py", "count": 2}, "cases": cases}, source)
    assert course.verdicts(source) == ["passed"] * 4
    shown = course.grader("check", "submissions/student/task.py", "--input", "5").stdout
    assert "1005" in shown and "Random values" in shown and "777777" not in shown


def test_a_bundle_keeps_both_keys(course):
    course.add_exercise({"cases": [{"random": [3, 4]}, {"seed": 0}]}, ROLL)
    first, second = course.as_bundled()["cases"]
    assert (first["random"], first["output"], second["seed"]) == (["3", "4"], "7\n", 0)


def test_another_language_needs_review(course):
    require_tool("gcc")
    course.add_exercise({"cases": [{"random": [3, 4]}]}, ROLL)
    course.hand_in("student", "int main(void) { return 0; }", "task.c")
    result = course.results()["student"]
    assert result["score"] is None and "only in Python" in result["notes"][0]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("random: []", "at least one value"),
        ("random:", "must be a list"),
        ("random: 4, 2", "need brackets"),
        ("random: [[1]]", "must be text"),
        ("random: {a: 1}", "must be a list"),
        (f"random: {[1234] * 5000}", "use `seed`"),
        ("seed: -1", "from 0 to"),
        ("seed: 1.5", "a whole number"),
        ("seed: 1\nlanguages: [c]", "only in Python"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_keys_are_located(course, text, complaint):
    course.add_exercise(f"cases:\n  - {text}\n", ROLL)
    finished = course.grader("validate")
    said = finished.stdout + finished.stderr
    assert finished.returncode == 2 and "task.yaml:2" in said and complaint in said
