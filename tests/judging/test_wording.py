"""`contains`, `lacks`, `matches` and `only: numbers` leave the words to the student."""

import pytest

from support.tables import ECHO, advice_of, echo_case, grade_outputs, grade_rows, new_course, output, row

pytestmark = pytest.mark.in_process

# The keys, what is printed, and what a failure says.
PLAIN = [
    ({"contains": ["Ada", 5]}, "Hi, Ada! You have 5.", ""),
    ({"contains": ["Ada", 5, "kg"]}, "Ada\n+5kg", ""),
    ({"contains": "is 5 m"}, "It  is 5\tm", ""),
    ({"contains": "Ada", "lacks": 31}, "\x1b[31mAda\x1b[0m", ""),
    ({"contains": "你好"}, "说你好吧", ""),
    ({"contains": "Ada"}, "Bob", "should contain “Ada”. The program printed “Bob”."),
    ({"contains": "Ada"}, "", "should contain “Ada”. The program printed nothing."),
    ({"contains": "Ada"}, "ADA", "other capital letters"),
    ({"contains": "żół"}, "żółw", "part of a longer word"),
    *(({"contains": 5}, text, "part of a longer") for text in ("15", "-5", "\u22125", "5.5", "0.5", "5e3")),
    ({"contains": ["Ada", 5]}, "5 Ada", "The order is: “Ada”, “5”."),
    ({"contains": ["a", "a"]}, "a", "not in its place"),
    ({"lacks": ["Error", 5]}, "Errors: 15", ""),
    ({"lacks": ["Error", 5]}, "Got 5", "should not contain “5”. The program printed “Got 5”."),
    ({"matches": "Hello,? Ada!?"}, " Hello  Ada! \r\n", ""),
    ({"matches": "a\n\\d+\n"}, "a\n12", ""),
    ({"matches": "a|b"}, "ab", "match the pattern “a|b”. The program printed “ab”."),
    ({"matches": "a"}, b"a\xff", "printed “a\\xff”"),
    ({"contains": "a", "output": "a b"}, "a c", "expected “b”"),
]
LOOSE = [
    ({"contains": "ŻÓŁW is 2.33 m"}, "żółw\nis 2.333 M", ""),
    ({"contains": "2.33"}, "2.4", "should contain"),
    ({"lacks": "error"}, "ERROR", "should not contain"),
    ({"matches": "Ż \\D+ b"}, "ż\nA\nB", ""),
]
EXACT = [({"matches": "a\n"}, "a\n", ""), ({"matches": "a\n"}, "a", "should match")]


def said(case):
    return f"{case['message']} {advice_of(case)}"


def test_each_key_under_each_comparison(tmp_path_factory):
    tables = [
        (PLAIN, {}),
        (LOOSE, {"ignore_case": True, "whitespace": "any", "tolerance": 0.01}),
        (EXACT, {"whitespace": "exact"}),
    ]
    rows = [
        row(
            ECHO,
            *({"input": echo_case("", text)["input"], **keys} for keys, text, _ in table),
            compare=compare,
        )
        for table, compare in tables
    ]
    results = grade_rows(new_course(tmp_path_factory), rows).values()
    for (table, _), result in zip(tables, results, strict=True):
        for (keys, text, words), case in zip(table, result["cases"], strict=True):
            assert case["verdict"] == ("wrong_answer" if words else "passed"), (keys, text)
            assert words in said(case), (keys, text)


def test_only_numbers(tmp_path_factory):
    table = {
        output("14 2.5", "Twice: 14.0\nx1 = 2.50 m2.", only="numbers"): "",
        output("7.5 11", "Pole: 7,50 cm^2, obwód: 11,00", only="numbers"): "",
        output("7 5", "7,5", only="numbers"): "",
        output("-7", "\x1b[1;31m-7\x1b[0m", only="numbers"): "",
        output("14 -2", "Total14, less \u22122", only="numbers"): "",
        output("2.333", "about 2.33", only="numbers", tolerance=0.01): "",
        output("2.333", "about 2.33", only="numbers"): "Line 1: expected the number 2.333, but found 2.33.",
        output("1h30m", "1h45m", only="numbers"): "expected the number 30",
        output("14 2", "2 14", only="numbers"): "in this order: 14, 2. Yours are: 2, 14.",
        output("14 2", "14", only="numbers"): "The number 2 is missing.",
        output("14", "14\n15", only="numbers"): "Line 2: 15 is one number too many.",
    }
    for each, case in grade_outputs(new_course(tmp_path_factory), table).items():
        assert case["verdict"] == ("wrong_answer" if table[each] else "passed"), each
        assert table[each] in said(case)


def test_the_keys_judge_what_a_call_prints(course):
    cases = [
        {"call": "greet('Ada')", "contains": "Ada", "lacks": "Bob"},
        {"call": "greet(1)", "matches": ".*1"},
    ]
    course.add_exercise({"cases": cases}, "def greet(name): print('Hello', name)")
    assert course.verdicts("def greet(name): print('Hi', name)\ngreet('Bob')") == ["passed"] * 2
    assert "should contain “Ada”" in course.messages("def greet(name): return name\nprint('Ada')")[0]


def test_a_slow_pattern_needs_review(course):
    course.add_exercise({"cases": [{"matches": "(a+)+b"}]})
    course.hand_in("right", "print('aab')")
    course.hand_in("long", "print('a' * 40)")
    results = course.results(status=3)
    assert (results["right"]["score"], results["long"]["score"]) == (1, None)
    assert "too slow" in results["long"]["notes"][0]


@pytest.mark.parametrize("keys", [{"contains": "Ada"}, {"lacks": "Bob"}, {"matches": "Ada"}])
def test_the_reference_must_pass(course, keys):
    course.add_exercise({"cases": [keys]}, "print('Bob')")
    finished = course.grader("validate")
    assert finished.returncode == 2 and "printed “Bob”" in finished.stdout + finished.stderr


def test_a_checker_has_its_say_too(course):
    course.put(
        "reference/same.py", "import sys\nsys.exit(len({len(open(f).read()) for f in sys.argv[2:]}) - 1)"
    )
    course.add_exercise({"checker": "same.py", "cases": [{"contains": "a"}]}, "print('a b')")
    verdicts = [course.verdicts(f"print({text!r})") for text in ("c a", "c d", "a")]
    assert verdicts == [["passed"], ["wrong_answer"], ["wrong_answer"]]


def test_nothing_holds_a_student_to_the_references_words(course):
    keys = {"contains": ["Ada", "1\n2"], "lacks": ["Bob"], "matches": "(?s).*\\n.*"}
    course.add_exercise({"cases": [{"input": "Ada", **keys}]}, "print('Secret', input(), '1\\n2')")
    path = course.hand_in("student", "print('Hi', input(), '1\\n2')")
    assert course.as_bundled()["cases"] == [{"input": "Ada", **keys}]
    shown = course.grader("show", "task").stdout
    assert "Output contains" in shown and "Secret" not in shown
    tried = course.grader("check", path, "--input", "Eve")
    assert tried.returncode == 0 and "Hi Eve" in tried.stdout and "not checked" in tried.stdout
    course.put("reference/task-generator.py", "def generate(pick): print(pick.integer('n', 1, 9))")
    assert "wording is free" in course.grader("audit").stdout


def test_an_answer_inside_a_prompt_is_pointed_out(course):
    course.add_exercise({"cases": [{"input": "Ada\n1", "contains": "Ada"}]})
    course.hand_in("student", "name = input()\ninput(f'Hello {name}! Year? ')")
    assert "use print()" in said(course.results()["student"]["cases"][0])


def test_an_answer_without_numbers_gets_a_warning(course):
    course.add_exercise({"compare": {"only": "numbers"}, "cases": [{}]}, "print('No  roots')")
    finished = course.grader("validate")
    assert "has no number" in finished.stdout + finished.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("cases: [{contains: }]", "something to look for"),
        ("cases: [{lacks: []}]", "something to look for"),
        ("cases: [{contains: [a, ' ']}]", "something to look for"),
        ("cases: [{contains: [[a]]}]", "must be text"),
        ("cases: [{matches: '(a'}]", "not a regular expression"),
        ("cases: [{matches: [a-z]}]", "Put it in quotes"),
        ("cases: [{matches: ''}]", "needs a regular expression"),
        ("cases: [{contains: a, ignore_output: true}]", "Keep one"),
        ("cases: [{call: f(), contains: a, prints: false}]", "contradicts `contains`"),
        ("compare: {only: words}\ncases: [{}]", "one of numbers"),
        ("generator: task.py\ncases: [{contains: a}]", "the reference's own words"),
    ],
)
def test_bad_keys_are_located(course, text, complaint):
    course.add_exercise(f"title: A\n{text}\n", "print('a')")
    finished = course.grader("validate")
    told = finished.stdout + finished.stderr
    assert finished.returncode == 2 and "task.yaml:2" in told and complaint in told
