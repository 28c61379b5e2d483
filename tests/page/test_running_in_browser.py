"""Programs of many kinds get the command line's verdicts in the browser, and leave nothing behind."""

import json
import zipfile

import pytest

from support.browser import chosen_browser
from support.course_folder import InProcessCourse
from support.notebooks import notebook
from support.self_check import PATIENCE_MS, Student, published

pytestmark = pytest.mark.slow

TWICE = "print(2 * int(input()))\n"
MARKUP = '<img src=x onerror="window.injected = 1"></script><b id="injected">'
DOUBLING = [{"input": "21", "output": "42"}, {"input": "4", "output": "8"}]
EXERCISES = {
    "double": {"limits": {"memory": 128, "output": 0.1, "disk": 1}, "cases": DOUBLING, "forbid": ["eval"]},
    "hurried": {"limits": {"time": 0.5}, "cases": DOUBLING},
    "function": {
        "setup": "from collections import Counter\nLETTERS = Counter('ab')",
        "compare": {"tolerance": 0.01},
        "cases": [{"call": "half(5)", "returns": "2.5"}, {"call": "half('x')", "raises": "TypeError"}],
    },
    "printing": {"cases": [{"call": "box(2)", "output": "##"}]},
    "files": {
        "cases": [
            {
                "args": ["data/in.txt"],
                "files": {"data/in.txt": "żółw\n"},
                "output_files": {"out.txt": "ŻÓŁW\n"},
                "output": "",
            }
        ]
    },
    "shared": {"checker": {"file": "even.py", "share": True}, "cases": [{"input": "1", "output": "2"}]},
    "withheld": {"checker": "even.py", "cases": [{"input": "1", "output": "2"}]},
    "dice": {"cases": [{"random": [6], "output": "6"}, {"seed": 1, "output": "2"}]},
    "roll": {"cases": [{"call": "roll()", "random": [6], "returns": "6"}]},
    "worded": {"cases": [{"contains": ["a", 5], "lacks": "c"}, {"matches": "(a+)+ 5"}]},
    "talk": {"cases": [{"dialogue": [{"expect": "Number"}, {"send": "21"}, {"expect": "42"}, "exit"]}]},
    "quiz": {"interactor": {"file": "asker.py", "share": True}, "cases": [{"input": "21"}]},
    "asking": {"prompts": "ignore", "cases": DOUBLING},
    "corner": {"cases": [{"draws": "turtle"}]},
    "only-c": {"languages": ["c"], "cases": DOUBLING},
    "żółw & co": {
        "title": MARKUP,
        "chapter": MARKUP,
        "tags": [MARKUP],
        "difficulty": MARKUP,
        "statement": f"{MARKUP}\n\n**bold** [link](javascript:window.injected=1)",
        "cases": [{"name": MARKUP, "input": MARKUP, "output": MARKUP + "!", "hint": MARKUP}],
    },
    "slips": {"limits": {"time": 0.5, "memory": 32, "output": 0.2}, "cases": DOUBLING},
    "top": {
        "setup": "DATA = [9, 4, 7]\nOTHER = [777]",
        "limits": {"time": 0.25},
        "cases": [{"call": "top(DATA)", "returns": "9"}],
    },
    "wide": {
        "statement": f"[Notes](#notes) ![A box](box.svg) $\\frac{{1}}{{2}}{'+x' * 40}$" + "\n\nMore." * 30,
        "notes": "Mind the end.",
        "cases": [{"output": "a" * 89 + "b"}],
    },
    "suite": {"tests": "test_suite.py", "limits": {"time": 0.25}},
    "project": {"submit": ["main.py", "extra.py", "notes.pdf"], "cases": DOUBLING},
    "secret": {"cases": [{"input": "1", "output": "2", "hidden": True}]},
}
# Each fails at once if an earlier case has left its mark.
MEDDLER = """\
import builtins, decimal, math, os, sys
assert not hasattr(builtins, "mark") and math.pi > 3 and "MARK" not in os.environ
assert sys.getrecursionlimit() == 1000 and decimal.getcontext().prec == 28 and "colorsys" not in sys.modules
assert not os.path.exists("mark") and os.path.exists("double.py")
print(2 * int(input()), flush=True)
import colorsys
os.environ["MARK"] = "1"
sys.setrecursionlimit(60)
decimal.getcontext().prec = 1
os.makedirs("mark/deeper")
os.remove("double.py")
os.chdir("mark")
left_open = open("file", "w")
sys.stdin.close()
builtins.mark = builtins.input = builtins.len = math.pi = 0
"""
STUBBORN = "for _ in range({}):\n    try:\n        {}\n    except BaseException:\n        pass\n"
DEEP = "import functools, sys\nsys.setrecursionlimit(10**6)\nf = {}(lambda n: n and f(n - 1))\nf({})\n"
RELAY = """\
import asyncio
async def double(queue):
    return 2 * await queue.get()
async def main():
    queue = asyncio.Queue()
    _, answer = await asyncio.gather(asyncio.sleep(0.01, await queue.put(int(input()))), double(queue))
    print(answer)
"""
CORNER = "import time, turtle\nturtle.fd(90)\nturtle.lt(90)\nturtle.fd({})\ntime.sleep(20)\nturtle.done()\n"
PROGRAMS = [
    ("corner", "passed", CORNER.format(50)),
    ("corner", "wrong_answer", ""),
    ("double", "passed", MEDDLER),
    ("double", "passed", "print(2 * int(input('Number: ')))\ninput('Press Enter')\n"),
    ("double", "passed", "import os, subprocess\nos.system('cls')\nsubprocess.run('clear')\n" + TWICE),
    ("double", "passed", "import sys\nsys.stdout.buffer.write(b'%d' % (2 * int(open(0).read())))\nexit()\n"),
    ("double", "passed", "import atexit\natexit.register(print, 2 * int(input()))\n"),
    ("double", "passed", "import sys\nprint('x' * 300_000, file=sys.stderr)\n" + TWICE),
    ("double", "passed", "import time\ntime.sleep(0.01)\n" + TWICE),
    ("double", "passed", RELAY + "asyncio.run(main())\n"),
    ("double", "passed", RELAY + "asyncio.new_event_loop().run_until_complete(main())\n"),
    ("double", "passed", DEEP.format("", 10_000) + TWICE),
    ("double", "passed", DEEP.format("functools.cache", 100) + TWICE),
    ("double", "wrong_answer", "import sys\nsys.stdout.buffer.write(b'42\\xff')\n"),
    ("double", "runtime_error", "def f():\n    f()\nf()\n"),
    ("double", "runtime_error", "input()\ninput()\n"),
    ("double", "runtime_error", TWICE + "raise SystemExit(3)\n"),
    ("double", "runtime_error", TWICE + "raise KeyboardInterrupt\n"),
    ("double", "compile_error", "print(42\n"),
    ("double", "rule_violation", "print(2 * eval(input()))\n"),
    ("double", "memory_limit", "data = bytearray(200 * 2**20)\n" + TWICE),
    ("double", "output_limit", STUBBORN.format(10**6, "print('x' * 50)")),
    ("hurried", "time_limit", STUBBORN.format(99, "for _ in range(10**7): pass")),
    ("hurried", "time_limit", "import asyncio\nasyncio.run(asyncio.sleep(20))\n" + TWICE),
    ("function", "passed", "def half(x):\n    print(LETTERS)\n    return x / 2 + 0.001\n"),
    ("function", "runtime_error", "def half(x):\n    print(Counter())\n    return x / 2\n"),
    ("printing", "passed", "def box(n):\n    print('#' * n)\nbox(5)\n"),
    ("double", "passed", TWICE + "print('Press Enter')\ninput()\n"),
    ("double", "runtime_error", "while True:\n    " + TWICE),
    ("function", "wrong_answer", "def half(x):\n    return [x]\nif __name__ == '__main__':\n    input()\n"),
    ("function", "runtime_error", "def halve(x):\n    return x / 2\n"),
    ("files", "passed", "import sys\nf = open('out.txt', 'w')\nf.write(open(sys.argv[1]).read().upper())"),
    ("files", "wrong_answer", "pass\n"),
    ("dice", "passed", "import random\nrandom.seed()\nprint(random.randint(1, 6))\n"),
    ("dice", "wrong_answer", "import random\nprint(random.randint(7, 9))\n"),
    ("roll", "passed", "from random import choice\ndef roll():\n    return choice([5, 6])\nroll()\n"),
    ("roll", "wrong_answer", "from random import choice\ndef roll():\n    return choice([4, 5])\n"),
    ("worded", "passed", "print('a  5')\n"),
    ("worded", "wrong_answer", "print('a 15')\n"),
    ("talk", "passed", "print(2 * int(input('Number: ')))\ninput()\n"),
    ("talk", "wrong_answer", "while True:\n    print(2 * int(input('Number: ') or 0))\n"),
    ("talk", "runtime_error", "print(2 + input('Number: '))\n"),
    ("quiz", "passed", TWICE),
    ("quiz", "wrong_answer", "print(input())\n"),
    ("asking", "passed", "print(end='Number: ')\n" + TWICE),
    ("shared", "passed", "print(8)\n"),
    ("shared", "wrong_answer", "print(7)\n"),
]
SUITE = "from suite import half\n" + "".join(
    f"def test_{n}():\n    assert half({2 * n}) == {n}\n" for n in (1, 2, 3)
)
SAYS = "print('got', 'here')\n"
# These loops end by themselves, but only far past the limits.
LONG = "for _ in range(3 * 10**8): pass\n"
ACCIDENTS = [
    ("slips", "memory_limit", "fib = [1, 1]\nwhile len(fib) < 80_000:\n    fib.append(fib[-1] + fib[-2])\n"),
    ("slips", "memory_limit", SAYS + "new = []\nfor _ in range(10**6):\n    new.append(['.'] * 60)\n"),
    ("slips", "memory_limit", SAYS + "text = 'ab'\nfor _ in range(27):\n    text += text\n"),
    ("slips", "memory_limit", "board = [0] * 10**12\n"),
    ("slips", "time_limit", SAYS + LONG),
    ("slips", "time_limit", SAYS + "import time\ntime.sleep(20)\n"),
    ("slips", "output_limit", SAYS + "for _ in range(10**6):\n    print('again and again')\n"),
    ("double", "runtime_error", SAYS + "def f(n):\n    return f(n - 1)\nf(3)\n"),
    ("slips", "runtime_error", SAYS + "print(input() + 21)\n"),
    ("slips", "runtime_error", SAYS + "exit('Wrong number')\n"),
    ("slips", "runtime_error", "print(open('C:/Users/me/data.txt').read())\n"),
    ("slips", "runtime_error", "import maths\n"),
    ("slips", "compile_error", "if input():\nprint(42)\n"),
    ("slips", "wrong_answer", "print(2 * input())\n"),
    ("slips", "wrong_answer", ""),
    ("top", "wrong_answer", "def top(items):\n    " + SAYS),
    ("top", "time_limit", f"def top(items):\n    {SAYS}    {LONG}"),
    ("files", "wrong_answer", SAYS),
    ("files", "runtime_error", SAYS + "open('in.txt')\n"),
    ("suite", "time_limit", f"def half(n):\n    {SAYS}    {LONG}"),
]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("varied"))
    for name, definition in EXERCISES.items():
        course.add_exercise(definition, id=name)
    course.put("reference/even.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)\n")
    course.put("reference/asker.py", "print(21)\nraise SystemExit(input() != '42')\n")
    course.put("reference/corner.py", CORNER.format(50))
    course.put("testcases/box.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>')
    course.put("testcases/test_suite.py", SUITE)
    course.put("reference/suite.py", "def half(n):\n    return n // 2\n")
    course.put("starter/top/main.py", "def top(items):\n    pass\n")
    course.put("starter/project/main.py", "from tools.helper import twice\nprint(twice(int(input())))\n")
    course.put("starter/project/tools/helper.py", "def twice(n):\n    pass\n")
    course.put("starter/project/żółw.bin", b"\xff\0")
    course.put("grader.yaml", f"title: '{MARKUP}'\n")
    return course


@pytest.fixture(scope="module")
def visitor(varied):
    with chosen_browser() as browser, published(varied, varied.root / "site") as url:
        yield Student(browser, url)


@pytest.fixture
def student(visitor):
    yield visitor
    # Taken away, so that only the test that caused them fails.
    errors, visitor.script_errors = visitor.script_errors, []
    assert not errors
    assert not visitor.outside_requests


def test_verdicts_are_those_of_the_command_line(student, varied):
    for number, (exercise, _, source) in enumerate(PROGRAMS):
        varied.hand_in(f"s{number}", source, f"{exercise}.py")
    for exercise in dict.fromkeys(exercise for exercise, _, _ in PROGRAMS):
        graded = varied.results("-e", exercise)
        student.open(exercise)
        for number, (wanted, verdict, source) in enumerate(PROGRAMS):
            if wanted == exercise:
                there = [case["verdict"] for case in graded[f"s{number}"]["cases"]]
                assert student.run(source) == there == [verdict] * len(there), (
                    source,
                    student.text(".tests"),
                )


def test_a_drawing_stands_beside_the_expected_one(student):
    student.open("corner")
    assert student.run(f"{CORNER.format(20)}turtle.write({MARKUP!r})\n") == ["wrong_answer"]
    assert student.page.locator(".tests svg.sketch:visible").count() == 2
    assert student.text("svg.sketch text") == MARKUP and not student.page.locator("#injected").count()


@pytest.mark.parametrize(("exercise", "verdict", "source"), ACCIDENTS, ids=range(len(ACCIDENTS)))
def test_an_accident_is_told_as_check_tells_it(student, varied, exercise, verdict, source):
    path = varied.put(f"mine/{exercise}.py", source)
    checked = json.loads(varied.grader("check", path, "--format", "json").stdout)
    there = checked["students"][0]["exercises"][0]["cases"][0]
    student.open(exercise)
    assert student.run(source, is_patient=False)[0] == there["verdict"] == verdict
    shown = student.text(".tests")
    assert all(sentence in shown for sentence in (there["message"], *there["advice"]))
    if SAYS in source:
        assert "got here" in shown and "got here" in varied.grader("check", path).stdout


def test_after_an_endless_loop_the_other_tests_are_offered(student):
    student.open("suite")
    source = f"def half(n):\n    if n == 4:\n        {LONG}    return n // 2\n"
    assert student.run(source, is_patient=False) == ["passed", "time_limit", ""]
    student.press("Run the rest (1)")
    student.wait_for(".summary", "2 of 3")
    assert student.of_cases("verdict") == ["passed", "time_limit", "passed"]
    assert "grader" not in student.text(".tests"), "the harness's log is not the program's output"


def test_a_suite_that_is_stopped_midway_offers_the_rest_and_blames_no_grader(student):
    student.open("suite")
    source = "def half(n):\n    if n == 4:\n        import time; time.sleep(90)\n    return n // 2\n"
    assert student.run(source, is_patient=False) == ["passed", "", ""]
    assert student.page.locator(".rest button").is_visible()


def test_a_call_is_shown_with_its_data(student):
    student.open("top")
    student.run("def top(items):\n    return 0\n")
    assert "DATA = [9, 4, 7]" in student.text(".case[open]") and "777" not in student.text("main")


def test_a_lone_starter_is_named_so_that_grade_finds_it(student):
    student.open("top")
    assert student.text(".file") == "top.py"


def test_on_a_phone_the_statement_works_and_a_difference_far_along_a_line_is_in_sight(student):
    from playwright.sync_api import expect

    student.open("wide")
    with student.on_a_phone():
        expect(student.page.locator(".prose img")).to_have_js_property("naturalWidth", 40)
        above, below = (part.bounding_box() for part in student.page.locator(".prose mfrac > *").all())
        assert above["y"] + above["height"] <= below["y"]
        assert student.page.evaluate("document.documentElement.scrollWidth") <= 390
        student.page.get_by_role("link", name="Notes").click()
        expect(student.page.locator("#about-wide-notes")).to_be_in_viewport()
        assert student.page.url.endswith("#/wide")
        student.run("print('a' * 90)")
        marks = student.page.locator(".case mark")
        for number in (0, 1):
            expect(marks.nth(number)).to_be_in_viewport(timeout=PATIENCE_MS)


def test_every_file_is_shown_and_the_download_earns_what_the_page_promised(student, varied):
    student.open("project")
    files = ["main.py", "extra.py", "tools/helper.py", "żółw.bin"]
    assert student.page.locator(".file").all_text_contents() == files
    assert "notes.pdf" in student.text(".tests")
    student.press("tools/helper.py")
    student.write("def twice(n):\n    return 2 * n  # żółw\n")
    student.open("project")
    assert student.run() == ["passed"] * 2
    name, content = student.download("Download zip")
    path = varied.hand_in("downloader", content, name)
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == files and archive.read("żółw.bin") == b"\xff\0"
    assert varied.results("-e", "project")["downloader"]["score"] == 2


def test_a_file_exercise_shows_the_expected_file_and_takes_ones_own(student):
    student.open("files")
    student.run("pass")
    assert student.page.locator(".case figure", has_text="Expected").text_content() == "ExpectedŻÓŁW\n"
    student.write("import sys\nopen('out.txt', 'w').write(open(sys.argv[1]).read() + sys.argv[2])")
    student.choose("My own data")
    assert student.page.locator(".own-data textarea").count() == 2
    student.page.get_by_label("File data/in.txt").fill("my own ")
    student.page.get_by_label("Arguments").fill("data/in.txt 'two words'")
    student.press("Run with my own data")
    student.wait_for(".own-data .outcome", "my own two words")


def test_a_dialogue_of_ones_own_is_a_transcript(student):
    student.open("talk")
    student.write("while True:\n    print(2 * int(input('Number: ')))\n")
    student.choose("My own data")
    student.press("Run with my own data")
    student.wait_for(".own-data .outcome", "Number: «21» 42 Number:")
    assert "waits for more input" in student.text(".own-data .outcome")


def test_a_notebook_opens_in_the_editor(student, varied):
    student.open("double")
    student.page.set_input_files("input[type=file]", varied.put("cut.ipynb", "{"))
    student.wait_for("[role=alert]", "cut.ipynb is damaged")
    cells = "!ls\nimport asyncio", "scratch", "n = await asyncio.sleep(0, int(input()))", "print(2 * n)"
    student.page.set_input_files("input[type=file]", varied.put("mine.ipynb", notebook(*cells)))
    student.wait_for(".cm-content", "cell 5")
    assert student.run() == ["passed", "passed"]
    assert "Cell 3 stopped with NameError" in student.text(".tests")


def test_a_slow_pattern_leaves_its_case_unjudged(student):
    student.open("worded")
    assert student.run("print('a' * 60)") == ["wrong_answer", "grader_error"]
    assert "pattern is too slow" in student.text(".tests")


def test_a_dialogue_is_shown_as_a_transcript(student):
    student.open("talk")
    student.run("print(3 * int(input('Number: ')))\n")
    assert "Number: «21»" in student.text(".case[open]")


def test_a_traceback_shows_only_the_students_lines(student):
    student.open("double")
    student.run("def f():\n    return {}['x']\nf()\n")
    traceback = student.text(".case[open] .error")
    assert 'File "double.py", line 2, in f' in traceback and "return {}['x']" in traceback
    assert traceback.count("File") == 2 and traceback.endswith("KeyError: 'x'")


def test_files_elsewhere_are_gone_in_the_next_case_and_writing_is_bounded(student):
    student.open("double")
    assert student.run("open('/tmp/mark', 'x').close()\n" + TWICE) == ["passed"] * 2
    assert student.run("open('big', 'w').write('x' * 3 * 2**20)\n" + TWICE) == ["output_limit"] * 2


def test_a_program_stuck_in_one_operation_is_stopped_too(student):
    student.open("hurried")
    source = "n = int(input())\nif n == 21:\n    sum(range(10**10))\nprint(2 * n)\n"
    assert student.run(source) == ["time_limit", "passed"]


def test_a_task_that_a_program_leaves_waiting_never_runs(student):
    student.open("hurried")
    source = "import asyncio\nasyncio.get_event_loop().call_soon(sum, range(10**10))\n" + TWICE
    assert student.run(source) == ["passed"] * 2
    assert student.run(TWICE) == ["passed"] * 2


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("import numpy", "no such module"),
        ("from pyodide.ffi import to_js", "no such module"),
        ("import threading\nthreading.Thread(target=int).start()", "cannot start threads"),
        ("import asyncio\nasyncio.run(asyncio.to_thread(int))", "cannot start threads"),
        (DEEP.format("functools.cache", 9000), "too deep for a browser"),
    ],
)
def test_what_only_a_browser_lacks_is_not_called_a_failure(student, start, reason):
    student.open("double")
    student.run(f"{start}\n{TWICE}")
    assert student.of_cases("state") == ["unjudged"] * 2
    assert reason in student.text(".case[open]")
    assert student.run(TWICE) == ["passed"] * 2


def test_in_a_suite_only_the_test_that_meets_such_a_lack_is_unjudged(student):
    student.open("suite")
    student.run("def half(n):\n    if n == 2:\n        import numpy\n    return 2\n")
    assert student.of_cases("state") == ["unjudged", "passed", "failed"]


def test_a_withheld_checker_leaves_other_answers_unjudged(student):
    student.open("withheld")
    assert student.run("print(2)") == ["passed"]
    student.run("print(8)")
    assert student.of_cases("state") == ["unjudged"]


def test_an_exercise_that_cannot_run_says_so(student):
    student.open("only-c")
    assert "cannot run in a browser" in student.text(".workspace")
    assert not student.page.locator(".editor").count()


def test_an_exercise_without_visible_cases_is_never_solved(student):
    student.open("secret")
    assert student.run(TWICE) == []
    assert "no visible tests" in student.text(".tests") and "passed" not in student.text(".tests")


def test_a_call_of_ones_own(student):
    student.open("function")
    student.write("def half(x):\n    return x / 2\n")
    student.choose("My own data")
    for call, shown in (
        ("[half(n) for n in (1, 3)]", "[0.5, 1.5]"),
        ("half(", "not a call"),
        ("", "not a call"),
    ):
        student.page.get_by_label("A call of your function").fill(call)
        student.press("Run with my own data")
        student.wait_for(".own-data .outcome", shown)


def test_text_stays_text(student):
    student.open("żółw & co")
    for source in ("print(input())", "raise ValueError(input())"):
        student.run(source)
        assert MARKUP in student.text(".case[open] .body")
        assert not student.page.locator("main img, #injected, a[href^=javascript]").count()
    assert student.text("h1") == student.text(".masthead") == MARKUP
    assert student.text(".prose strong") == "bold"
    student.page.goto(f"{student.url}#/")
    student.page.get_by_role("searchbox").fill("zolw")
    assert student.page.locator(".entry strong").all_text_contents() == [MARKUP]
    assert student.page.evaluate("window.injected") is None
