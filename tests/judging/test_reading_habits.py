"""Programs that are right on a terminal, where lines come one at a time and someone presses Enter."""

import pytest

from support.course_folder import DOUBLER
from support.tables import advice_of, grade_rows, new_course, row
from support.tools import require_tool

SUM = {"input": "20\n22\n", "output": "42\n"}
FORGIVEN = [
    row(DOUBLER + "print('Press Enter to exit')\ninput()"),
    row(
        DOUBLER + "print('\\nNaciśnij Enter, aby zakończyć', end='')\ninput()",
        compare={"whitespace": "exact"},
    ),
    row(DOUBLER + "import sys\nprint('Hit any key')\nsys.stdin.readline()"),
    row(DOUBLER + "input()", {"input": "21", "final_newline": False, "output": "42"}),
]
ENDLESS = [
    row("while True: print(2 * int(input()))"),
    row("while True:\n    if text := input(): print(2 * int(text))"),
    row(DOUBLER + "input()\ninput()"),
    row(DOUBLER + "input()\nprint(43)"),
]
WRONG = [
    row(DOUBLER + "print('Done')\ninput()"),
    row(DOUBLER + "print('Enter a number')\ninput()"),
    row(DOUBLER + "print('Or 43. Press Enter')\ninput()"),
    row(DOUBLER + "print('Press Enter')"),
    row(DOUBLER + "print('Press Enter')\ninput()", strict=True),
    row("n = int(input())\ninput()\nprint(2 * n)"),
]
JAVA = """import java.io.*; import java.util.Scanner;
public class Main {{
  static int ask() throws Exception {{ {} }}
  public static void main(String[] args) throws Exception {{ System.out.println(ask() + ask()); {} }} }}
"""
SCAN = "return new Scanner(System.in).nextInt();"
NODE = 'const rl = require("readline/promises").createInterface({ input: process.stdin });\n'
ASKS = 'console.log(+await rl.question("") {} +await rl.question("")); rl.close();'


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return grade_rows(new_course(tmp_path_factory), FORGIVEN + ENDLESS + WRONG)


@pytest.mark.parametrize("program", FORGIVEN)
def test_a_last_enter_is_forgiven_with_the_line_that_asks_for_it(results, program):
    assert results[program]["score"] == 1 and "forgiven" in results[program]["notes"][0]


@pytest.mark.parametrize("program", ENDLESS + WRONG)
def test_nothing_else_is(results, program):
    assert results[program]["score"] == 0
    assert ("one more Enter" in advice_of(results[program]["cases"][0])) is (program in ENDLESS)


def test_a_reference_is_held_to_the_same_rule(course):
    course.add_exercise({"cases": [{"input": "21", "output": "42"}]}, ENDLESS[0].source)
    finished = course.grader("validate")
    assert finished.returncode == 2 and "more input than there is" in finished.stderr


@pytest.mark.slow
def test_java_may_make_a_reader_for_each_line(course):
    require_tool("javac")
    buffered = "return Integer.parseInt(new BufferedReader(new InputStreamReader(System.in)).readLine());"
    sources = [
        JAVA.format(SCAN, 'System.out.println("Press Enter"); new Scanner(System.in).nextLine();'),
        JAVA.format(buffered, ""),
        JAVA.format("try (Scanner in = new Scanner(System.in)) { return in.nextInt(); }", ""),
    ]
    results = list(grade_rows(course, [row(source, SUM, extension="java") for source in sources]).values())
    assert [result["score"] for result in results] == [1, 1, 0]
    assert "closed" in advice_of(results[2]["cases"][0])


def test_node_may_await_two_questions(course):
    require_tool("node")
    module = 'import * as lines from "readline/promises";\nconst rl = lines.createInterface(process.stdin);\n'
    rows = [
        row(
            NODE + f"if (require.main === module) (async () => {{ {ASKS.format('+')} }})();",
            SUM,
            extension="js",
        ),
        row(module + ASKS.format("+"), SUM, extension="mjs"),
        row(module + ASKS.format("*"), SUM, extension="mjs"),
    ]
    results = list(grade_rows(course, rows).values())
    assert [result["score"] for result in results] == [1, 1, 0]
    assert "440" in results[2]["cases"][0]["message"]
