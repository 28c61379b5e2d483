"""Written dialogues and `prompts`, in every language and each usual way to read."""

import shutil

import pytest
import yaml

from support.course_folder import REPOSITORY, InProcessCourse
from support.tables import BRIEF, SPIN, advice_of, grade_rows, row
from support.tools import require_tool

pytestmark = pytest.mark.in_process

STEPS = [{"expect": "number"}, {"send": "cat"}, "waits", {"send": "5"}, {"expect": "25"}, "exit"]
ASKS_AGAIN = {"dialogue": STEPS}
PYTHON = 'while not (text := input("A number: ")).isdigit(): pass\nprint(int(text) ** 2)\n'
C = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) { char text[80] = ""; int n; do { printf("A number: "); %s; } while (!(n = atoi(text)));
printf("%%d\\n", n * n); return 0; }
"""
CPP = """#include <iostream>
int main() { %s; std::string text; do { std::cout << "A number: "; std::cin >> text; } while (text[0] > '9');
std::cout << std::stoi(text) * std::stoi(text) << "\\n"; }
"""
JAVA = """package school; import java.io.*; import java.util.*;
class Square { public static void main(String[] a) throws Exception { %s; String text;
do { System.out.print("A number: "); text = %s; } while (!text.matches("[0-9]+"));
System.out.println(Integer.parseInt(text) * Integer.parseInt(text)); } }
"""
READLINE = (
    'const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});\n'
)
RIGHT = {
    "py": [
        PYTHON,
        PYTHON + "input('Press Enter')\n",
        "import sys\nprint(end='A number: ')\nfor line in sys.stdin.buffer:\n"
        "    if line.strip().isdigit(): sys.exit(print(int(line) ** 2))",
        "lines = open(0)\nprint(end='A number: ')\nprint(next(int(n) for n in lines if n < 'a') ** 2)",
        "import time\n" + PYTHON.replace("\nprint", "\ntime.sleep(0.3)\nprint"),
    ],
    "c": [
        C % 'scanf("%79s", text); fflush(stdin)',
        C % "read(0, text, 79)",
        C.replace("int main", "int read;\nvoid main")
        .replace("return 0;", "")
        .replace("<unistd.h>", "<math.h>")
        % "fgets(text, 80, stdin)",
    ],
    "cpp": [CPP % "", CPP % "std::ios::sync_with_stdio(false); std::cin.tie(nullptr)"],
    "java": [
        JAVA % ("", "new Scanner(System.in).nextLine()"),
        JAVA % ("BufferedReader in = new BufferedReader(new InputStreamReader(System.in))", "in.readLine()"),
    ],
    "js": [
        READLINE + 'const ask = () => lines.question("A number: ", (text) => {\n'
        "if (isNaN(text)) return ask(); console.log(text * text); lines.close(); });\n"
        "if (require.main === module) ask();",
        'const text = Buffer.alloc(80); let n; do { process.stdout.write("A number: ");\n'
        'n = Number(text.toString("utf8", 0, require("fs").readSync(0, text))); } while (!n);'
        "console.log(n * n);",
    ],
    "mjs": [
        'import {createInterface} from "readline/promises"; import {stdin, stdout} from "process";\n'
        "const lines = createInterface({input: stdin, output: stdout}); let n;\n"
        'do n = Number(await lines.question("A number: ")); while (!n); console.log(n * n); lines.close();'
    ],
}
TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac", "js": "node", "mjs": "node"}


def first_cases(course, rows):
    return [result["cases"][0] for result in grade_rows(course, rows).values()]


@pytest.mark.parametrize("extension", RIGHT)
def test_right_programs_pass_a_dialogue_and_may_prompt(course, extension):
    if extension in TOOLS:
        require_tool(TOOLS[extension])
    cases = (ASKS_AGAIN, {"input": "cat\n5", "output": "25"}, {"input": "5", "output": "24"})
    rows = [row(source, *cases, extension=extension, prompts="ignore") for source in RIGHT[extension]]
    for each, result in grade_rows(course, rows).items():
        verdicts = [case["verdict"] for case in result["cases"]]
        assert verdicts[:2] == ["passed", "passed"] and verdicts[2] != "passed", (each.source, result)


def test_each_way_to_fail_a_dialogue_is_named(course):
    expected = {
        "input('Text: ')": ("wrong_answer", 'At the start, the program should print "number".'),
        "print('number 25')\ninput()\ninput()": ("wrong_answer", 'After the line "5", the program should'),
        "input('number')": ("wrong_answer", "should ask for input here"),
        PYTHON + "input()\ninput()": ("wrong_answer", "should end here"),
        PYTHON + "int(input())": ("wrong_answer", "should end here"),
        "int(input('number'))": ("runtime_error", "ValueError on line 1"),
        PYTHON + "1 / 0": ("runtime_error", "ZeroDivisionError on line 3"),
        "input('number')\n" + SPIN: ("time_limit", "ran out of time"),
        "input('number'": ("compile_error", "syntax error on line 1"),
        "print('number')\nimport sys\nsys.stdin.read()": ("wrong_answer", "all its input at once"),
        "print('number')\nimport io\nio.FileIO(0).read()": ("grader_error", "cannot tell when"),
    }
    cases = first_cases(course, [row(source, ASKS_AGAIN, limits=BRIEF) for source in expected])
    for case, (verdict, words) in zip(cases, expected.values(), strict=True):
        assert case["verdict"] == verdict and words in case["message"] + advice_of(case), case
        assert "grader-console" not in case["error"]


def test_what_the_last_step_asks(course):
    endless = "while True: print(input('number'))"
    rows = [
        row(endless, {"dialogue": [{"send": "ab cd"}, {"expect": ["ab", "cd"]}]}),
        row(endless, {"dialogue": [{"send": "ab cd"}, {"expect": ["cd", "ab"]}]}),
        row("input()", {"dialogue": [{"send": ""}]}),
        row("input()", {"dialogue": [{"send": ""}, "waits"]}),
        row(PYTHON + "input()", ASKS_AGAIN, strict=True),
    ]
    assert [case["verdict"] == "passed" for case in first_cases(course, rows)] == [1, 0, 1, 0, 0]


def test_a_dialogue_may_fix_chance(course):
    game = "import random\nn = random.randint(1, %d)\nwhile int(input()) != n: print('no')\nprint('yes')"
    steps = [{"send": "7"}, {"expect": "no"}, {"send": "42"}, {"expect": "yes"}, "exit"]
    cases = first_cases(course, [row(game % top, {"random": [42], "dialogue": steps}) for top in (100, 10)])
    assert [case["verdict"] for case in cases] == ["passed", "wrong_answer"]
    assert "randint(1, 10)" in cases[1]["message"]


def test_a_syntax_error_stays_one_and_another_language_needs_review(course):
    require_tool("node")
    course.put("grader.yaml", "languages: {script: {extensions: [.script], run: 'node {entry}'}}")
    rows = [row("let 5", ASKS_AGAIN, extension="js"), row(RIGHT["js"][0], ASKS_AGAIN, extension="script")]
    assert [case["verdict"] for case in first_cases(course, rows)] == ["compile_error", "grader_error"]


def test_the_shim_compiles_under_a_teachers_strict_options(course):
    require_tool("gcc")
    options = "-std=c89 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror"
    course.put("grader.yaml", f"languages: {{c: {{compile: 'gcc {options} -o {{binary}} {{sources}}'}}}}")
    [case] = first_cases(course, [row(C % "fgets(text, 80, stdin)", ASKS_AGAIN, extension="c")])
    assert case["verdict"] == "passed"


def test_prompts_are_told_from_answers(course):
    squares = {"input": "2\n3\n0", "output": "4\n9"}
    in_a_row = {"input": "2\n3\n0", "output": "4 9"}
    loop = "while True:\n    %s\n    if not (n := int(input())): break\n    print(n * n%s)\n"
    passes = {
        row(loop % ("pass", ""), squares, prompts="ignore"): True,
        row(loop % ("print(end='Enter n ')", ""), squares, prompts="ignore"): True,
        row(loop % ("print('Enter n:')", ""), squares, prompts="ignore"): True,
        row(loop % ("print('Enter a number')", ""), squares, prompts="ignore"): True,
        row(loop % ("pass", ", end=' '"), in_a_row, prompts="ignore"): True,
        row(loop % ("print(end='Enter n: ')", ""), squares): False,
        row(loop % ("pass", ", 'done', sep='\\n'"), squares, prompts="ignore"): False,
        row(loop % ("print(end='n: ')", " + 1"), squares, prompts="ignore"): False,
        row("input('4\\n9\\n')", squares, prompts="ignore"): False,
    }
    assert [case["verdict"] == "passed" for case in first_cases(course, passes)] == list(passes.values())


def test_a_long_input_is_read_whole_when_prompts_are_ignored(course):
    case = {"input": "1\n" * 30_000, "output": "30000"}
    source = "import sys\nprint(end='Numbers: ')\nprint(sum(map(int, sys.stdin)))"
    assert first_cases(course, [row(source, case, prompts="ignore")])[0]["verdict"] == "passed"


def test_a_prompt_counts_when_the_teacher_says_so(course):
    greeter = "name = input()\nprint(input(f'Hello {name}! Year? '))"
    course.put("reference/greets.py", "import sys\nsys.exit('Hello Ada' not in open(sys.argv[2]).read())")
    case = {"input": "Ada\n1815", "output": "Hello Ada! Year? 1815"}
    rows = [
        row(greeter, case, prompts="count"),
        row(greeter, case, prompts="count", checker="greets.py"),
        row(greeter, {"input": "Ada\n1815", "contains": "Hello Ada"}, prompts="count"),
        row(greeter, case),
        row("print(end='Ada? ')\ninput()", {"input": "1", "contains": "Ada"}, prompts="ignore"),
    ]
    assert [case["verdict"] for case in first_cases(course, rows)] == ["passed"] * 3 + ["wrong_answer"] * 2


def test_the_references_prompts_are_not_its_answer(course):
    course.put("grader.yaml", "prompts: ignore")
    course.add_exercise({"cases": [{"input": "4"}]}, "print(end='Enter n: ')\nprint(2 * int(input()))")
    bundled = course.as_bundled()
    assert (bundled["prompts"], bundled["cases"][0]["output"]) == ("ignore", "8\n")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("wait", "Did you mean `waits`?"),
        ("sned: 5", "Did you mean `send`?"),
        ("expect:", "`expect` is empty"),
        ('send: "a\\nb"', "types one line"),
        ("exit", "must be the last step"),
        ("exit: 0", "stands alone"),
        ("{send: 1, expect: 2}", "its own line"),
    ],
)
def test_a_bad_step_is_located(course, step, words):
    course.add_exercise(f"cases:\n  - dialogue:\n      - send: 1\n      - {step}\n      - waits\n")
    finished = course.grader("validate")
    said = finished.stdout + finished.stderr
    assert finished.returncode == 2 and "task.yaml:4:" in said and words in said


def test_the_reference_must_hold_the_dialogue(course):
    course.add_exercise({"cases": [ASKS_AGAIN]}, "input('number')")
    finished = course.grader("validate")
    assert finished.returncode == 2 and "should ask for input" in finished.stdout + finished.stderr


def test_a_reference_that_draws_is_told_which_key_to_add(course):
    course.add_exercise({"cases": [{"dialogue": [{"expect": "1"}]}]}, "import random\nprint(random.random())")
    finished = course.grader("validate")
    assert finished.returncode == 2 and "`random: [" in finished.stdout + finished.stderr


def test_the_example_course(tmp_path):
    course = InProcessCourse(shutil.copytree(REPOSITORY / "examples/dialogue", tmp_path / "course"))
    scores = {student: result["score"] for student, result in course.results().items()}
    assert scores == {"own-words": 2, "gives-up": 1, "never-ends": 0}
    shown = course.grader("check", "submissions/gives-up/square.py").stdout
    assert "Your number: «cat»" in shown and "That is not a number." in shown
    assert "«-5»" not in shown.partition("Your dialogue")[2]
    assert "no case reaches: 0" in course.grader("audit").stdout

    students = InProcessCourse(tmp_path / "students")
    for name, content in course.packed("bundle").items():
        students.put(name, content)
    assert (
        yaml.safe_load((students.root / "testcases/square.yaml").read_bytes())["cases"][1]["dialogue"][2]
        == "waits"
    )
    for name, status in (("own-words", 0), ("never-ends", 1)):
        assert students.grader("check", course.root / f"submissions/{name}/square.py").returncode == status


C_SUM = """#include <stdio.h>
int main(void) {
    int sum = START, n;
    for (int i = 1; i < 4; i++) { printf("Number %d: ", i); scanf("%d", &n); sum += n; }
    printf("%d\\n", sum);
}"""
JAVA_SUM = """public class Main { public static void main(String[] a) {
    var in = new java.util.Scanner(System.in); int sum = START;
    for (int i = 1; i < 4; i++) { System.out.print("Number " + i + ": "); sum += in.nextInt(); }
    System.out.println(sum);
} }"""


@pytest.mark.parametrize(
    ("tool", "extension", "source"), [("gcc", "c", C_SUM), ("javac", "java", JAVA_SUM)], ids=["c", "java"]
)
def test_prompts_for_the_words_of_one_line_are_ignored(course, tool, extension, source):
    require_tool(tool)
    course.add_exercise({"prompts": "ignore", "cases": [{"input": "1 2 4", "output": "7"}]})
    for student, start in (("right", "0"), ("wrong", "1")):
        course.hand_in(student, source.replace("START", start), f"task.{extension}")
    assert {student: result["score"] for student, result in course.results().items()} == {
        "right": 1,
        "wrong": 0,
    }
