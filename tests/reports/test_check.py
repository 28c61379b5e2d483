import json
import os
import queue
import subprocess
import threading

import pytest

from support.course_folder import DOUBLER

TRIPLER = "print(3 * int(input()))\n"
CASES = [
    {"name": "large", "input": "4321"},
    {"name": "small", "input": "7", "hint": "Twice, not thrice."},
    {"name": "secret-name", "input": "987654", "hidden": True},
]


@pytest.fixture
def doubling(course):
    course.add_exercise({"cases": CASES}, "only_the_teacher = 1\n" + DOUBLER)
    return course


def check(course, source, *arguments, name="mine.py", **options):
    course.put(name, source)
    return course.grader("check", name, *arguments, **options)


def test_the_smallest_failure_comes_first_and_hidden_cases_are_only_counted(doubling):
    done = check(doubling, TRIPLER)
    assert done.returncode == 1
    assert done.stdout.index("small") < done.stdout.index("large")
    assert all(text in done.stdout for text in ("│ 7", "│ 14", "│ 21", "Twice, not thrice.", "grade: 1"))
    unknown = doubling.grader("check", "mine.py", "--case", "secret-name")
    assert unknown.returncode == 2 and "Cases: large, small" in unknown.stderr
    assert not any(secret in done.stdout + done.stderr for secret in ("987654", "secret-name"))


def test_all_gives_the_verdicts_of_grade(doubling):
    source = "n = int(input())\nprint(2 * n if n < 9 else n // (n - 4321))\n"
    doubling.hand_in("a", source)
    done = check(doubling, source, "--all", "-o", "result.json")
    (student,) = json.loads((doubling.root / "result.json").read_text("utf-8"))["students"]
    assert (done.returncode, done.stdout) == (1, "")
    assert student["exercises"] == [doubling.results()["a"]]
    assert doubling.grader("check", "mine.py", "--case", "small").returncode == 0


def test_an_error_is_shown_once_with_only_the_students_lines_and_no_control_code(doubling):
    done = check(doubling, "n = input()\nprint('\\x1b[2J')\nraise ValueError('\\x1b]0;' + n)\n")
    assert done.stdout.count('File "') == 1 and 'File "mine.py", line 3' in done.stdout
    assert "same way: 1" in done.stdout and "\\x1b[2J" in done.stdout and "\x1b" not in done.stdout


def test_a_program_that_never_ran_is_shown_without_data(course):
    course.add_exercise({"forbid": ["eval"], "cases": CASES}, DOUBLER)
    for source, words in [("print(\n", "does not compile"), ("print(eval(input()))\n", "breaks a rule")]:
        done = check(course, source)
        assert done.returncode == 1 and f"mine.py: {words}" in done.stdout and "Input" not in done.stdout


def test_own_data_is_compared_with_the_reference(doubling):
    done = check(doubling, TRIPLER, "--input", "50")
    assert done.returncode == 1 and "│ 100" in done.stdout and "│ 150" in done.stdout
    done = check(doubling, "import sys\nprint('trace', file=sys.stderr)\n" + DOUBLER, "--input", "50")
    assert done.returncode == 0 and "Your answer is right." in done.stdout and "│ trace" in done.stdout


def test_data_that_the_reference_refuses_shows_nothing_of_it(doubling):
    done = check(doubling, "print(input(), input())", "--input", r"a\\n\nb")
    assert done.returncode == 0 and r"│ a\n b" in done.stdout
    assert "follows the statement" in " ".join(done.stdout.split()) and "int(input())" not in done.stdout


def test_own_data_from_stdin_without_a_reference(course):
    course.add_doubling()
    course.put("mine.py", "print(len(input()))\nprint(1 // int(input()))\n")
    done = subprocess.run(
        course.command("check", "mine.py", "--input", "-"),
        cwd=course.root,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        input="\ufeffżółć\r\n0".encode(),
        capture_output=True,
    )
    shown = done.stdout.decode()
    assert done.returncode == 1 and "│ 4" in shown and "ZeroDivisionError" in shown and "not checked" in shown


def test_function_cases_take_a_call_as_own_data(course):
    course.add_exercise({"cases": [{"call": "twice([1])"}]}, "def twice(x):\n    return 2 * x\n")
    done = check(course, "def twice(x):\n    print(2 * x)\n")
    assert (
        done.returncode == 1
        and "│ twice([1])" in done.stdout
        and "Use return" in " ".join(done.stdout.split())
    )
    done = check(course, "def twice(x):\n    return x + x\n", "--input", r"twice('\n')")
    assert done.returncode == 0 and r"│ '\n\n'" in done.stdout
    assert course.grader("check", "mine.py", "--input", "twice(").returncode == 2


def test_arguments_and_files_are_shown(course):
    case = {"args": ["two words"], "files": {"in.txt": "alpha\n"}, "output_files": {"out.txt": "ALPHA\n"}}
    course.add_exercise({"cases": [case | {"output": ""}]})
    done = check(course, "open('out.txt', 'w').write('beta')")
    assert all(text in done.stdout for text in ("'two words'", "File in.txt", "│ alpha", "│ ALPHA", "│ beta"))


@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [
        ("Double (1).py", [], 0),
        ("double/main.py", [], 0),
        ("triple.py", [], 1),
        ("triple.py", ["-e", "double"], 0),
        ("mine.py", [], 2),
    ],
)
def test_the_exercise_is_told_from_the_name(course, name, arguments, status):
    course.add_exercise({"cases": [{"input": "1", "output": "2"}]}, id="double")
    course.add_exercise({"cases": [{"input": "1", "output": "3"}]}, id="triple")
    course.add_exercise("cases: [", id="broken")
    done = check(course, DOUBLER, *arguments, name=name)
    assert done.returncode == status
    assert ("Exercises: broken, double, triple" in done.stderr) == (status == 2)


def test_wrong_calls_name_their_cause_and_overwrite_nothing(doubling):
    assert "There is no file absent.py" in doubling.grader("check", "absent.py").stderr
    assert check(doubling, DOUBLER, "-o", "mine.py", "--format", "json").returncode == 2
    assert (doubling.root / "mine.py").read_text("utf-8") == DOUBLER
    elsewhere = doubling.grader("check", "mine.py", "--course", "reference")
    assert elsewhere.returncode == 2 and "no exercises" in elsewhere.stderr


def test_a_broken_checker_is_no_failure_of_the_student(course):
    course.add_doubling(checker="judge.py")
    course.put("reference/judge.py", "import sys\nsys.exit(0 if '42' in open(sys.argv[2]).read() else 9)")
    done = check(course, TRIPLER)
    assert done.returncode == 3 and "no score yet" in done.stdout


def test_the_course_and_its_bundle_give_the_advice_for_a_known_mistake(course):
    course.put("reference/mistakes/thrice.py", TRIPLER)
    mistakes = [{"file": "mistakes/thrice.py", "advice": "You multiply by three."}]
    course.add_exercise({"cases": CASES, "mistakes": mistakes}, DOUBLER)
    assert "You multiply by three." in check(course, "print(int(input()) * 3)").stdout
    assert course.grader("bundle", "-o", "bundle.zip").returncode == 0
    done = check(course, "print(int(input()) * 3)", "--course", "bundle.zip", "--all")
    assert done.returncode == 1 and "You multiply by three." in done.stdout and "grade: 1" in done.stdout


def test_a_counterexample_is_shown_unless_it_is_a_hidden_case(course):
    course.put("reference/numbers.py", "def generate(pick):\n    return str(pick.integer('n', 0, 99))\n")
    generator = {"file": "numbers.py", "count": 0}
    source = "n = int(input())\nprint(2 * n if n < 37 else 0)\n"
    course.add_exercise({"cases": CASES, "generator": generator}, DOUBLER)
    assert "│ 37\n" in check(course, source).stdout
    course.add_exercise({"cases": [*CASES, {"input": "37", "hidden": True}], "generator": generator})
    done = check(course, source)
    assert done.returncode == 1 and "37" not in done.stdout


def test_watch_follows_plain_saves_saves_by_rename_and_modules(doubling):
    mine = doubling.put("mine.py", TRIPLER)
    lines = queue.Queue()

    def wait_for(score):
        """A file caught half saved may be given another score first."""
        while lines.get(timeout=60).split()[:3] != [b"Cases", b"passed:", b"%d" % score]:
            pass

    command = doubling.command("check", "mine.py", "--watch")
    with subprocess.Popen(command, cwd=doubling.root, stdout=subprocess.PIPE) as watcher:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in watcher.stdout])
        reader.start()
        try:
            wait_for(0)
            mine.write_text(DOUBLER, "utf-8")
            wait_for(2)
            helper = doubling.put("helper.py", "FACTOR = 3")
            draft = doubling.put("draft.tmp", "from helper import FACTOR\nprint(FACTOR * int(input()))\n")
            mine.unlink()
            draft.rename(mine)
            wait_for(0)
            helper.write_text("FACTOR = 2", "utf-8")
            wait_for(2)
        finally:
            watcher.kill()
            reader.join()


def test_show_prints_the_statement_and_a_visible_example(course):
    definition = {"title": "Doubling", "statement": "Print **twice** the number.", "forbid": ["eval"]}
    course.add_exercise(definition | {"cases": CASES[::-1]}, DOUBLER)
    shown = course.grader("show").stdout
    assert all(text in shown for text in ("Doubling (task)", "**twice**", "│ 7", "│ 14", "not use: eval"))
    assert "987654" not in shown
    course.add_exercise({"cases": CASES}, DOUBLER, id="other")
    assert "task   Doubling" in course.grader("show").stdout
    misspelt = course.grader("show", "tsak")
    assert misspelt.returncode == 2 and "task" in misspelt.stderr
