"""What `check`, `show`, `bundle` and `page` have in common."""

import json
import re

import pytest

from support.course_folder import DOUBLER, CourseFolder


def test_a_dropped_case_is_gone_for_students_too(course):
    cases = [
        {"name": "unfair", "input": "777"},
        {"input": "4321"},
        {"input": "7"},
        {"input": "987654", "hidden": True},
    ]
    course.put("reference/numbers.py", "def generate(pick):\n    print(pick.integer('n', 1, 99))\n")
    course.add_exercise({"generator": {"file": "numbers.py", "count": 2}, "cases": cases}, DOUBLER)
    course.put("decisions.yaml", "dropped: [{case: unfair}, {case: generated-2}]")
    source = "n = int(input())\nprint(0 if n == 777 else 2 * n)\n"
    assert course.verdicts(source) == ["passed"] * 4
    course.put("mine.py", source)
    assert "4 of 4" in course.grader("check", "mine.py", "--all").stdout
    assert course.grader("bundle", "-o", "course.zip").returncode == 0
    for where in (".", "course.zip"):
        done = course.grader("check", "mine.py", "--course", where)
        assert done.returncode == 0 and "2 of 2" in done.stdout and "grade: 2" in done.stdout
        assert "4321" in course.grader("show", "--course", where).stdout


def test_the_first_mistakes_of_a_polish_student_are_answered_in_polish(course):
    course.put("grader.yaml", "locale: pl")
    course.add_doubling(difficulty="easy")
    course.put("starter/task.py", DOUBLER)
    course.put("mine.py.txt", DOUBLER)
    assert "Czy chodzi o mine.py.txt?" in course.grader("check", "mine.py").stderr
    assert "Czy chodzi o `task`?" in course.grader("show", "tsak").stderr
    assert "Nie ma zadania `other`" in course.grader("show", "other").stderr
    assert "Kurs jest w" in CourseFolder(course.root / "starter").grader("check", "task.py").stderr
    assert "łatwe" in course.grader("show").stdout


def test_exercises_are_listed_by_chapter_and_then_by_difficulty(course):
    for number, (chapter, level) in enumerate([("A", "hard"), ("B", "**"), ("A", "easy"), ("B", "easy")]):
        keys = {"chapter": chapter, "difficulty": level, "cases": [{"input": "1", "output": "2"}]}
        course.add_exercise(keys, id=f"task{number}")
    course.grader("page", "-o", "site")
    overview = course.root / "site/data/course.json"
    listed = [entry["id"] for entry in json.loads(overview.read_bytes())["exercises"]]
    assert listed == ["task2", "task0", "task1", "task3"]
    assert re.findall(r"task\d", course.grader("show").stdout)[:4] == listed


def test_a_counterexample_is_shown_only_if_it_is_smaller_than_the_failing_case(course):
    course.put("reference/numbers.py", "def generate(pick):\n    print(pick.integer('n', 1, 9999))\n")
    course.put("mine.py", "print(3 * int(input()))\n")
    for number, is_shown in (("7", False), ("4321", True)):
        keys = {"generator": {"file": "numbers.py", "count": 0}, "cases": [{"input": f"{number}\n"}]}
        course.add_exercise(keys, DOUBLER)
        assert ("A small input" in course.grader("check", "mine.py").stdout) is is_shown


@pytest.mark.in_process
def test_help_and_usage_errors_are_in_the_students_language(course):
    course.add_doubling()
    course.put("task.py", "print(0)")
    english = course.grader("check", "--help").stdout
    assert "Użycie" in course.grader("check", "--help", "--locale=pl").stdout
    course.put("grader.yaml", "locale: pl")
    assert course.grader("check", "--locale", "en", "--help").stdout == english
    for command in ("check", "show"):
        polish = course.grader(command, "--help").stdout
        assert "Opcje:" in polish and not re.search(
            r"(?i)\b(the|default|this|a new|usage|run|file)\b", polish
        )
    errors = {
        "check": "Podaj plik",
        "check task.py --wach": "Czy chodziło o --watch?",
        "check task.py --input": "Po opcji --input",
        "check task.py --watch=1": "nie przyjmuje",
        "check my task.py": "za dużo argumentów",
        "check task.py -j 0": "od 1 do 256",
        "check task.py --locale de": "en, pl",
        "show --course nowhere": "--course nie istnieje",
        "check task.py -o grader.yaml/a.txt": "Nie można zapisać",
        "task.py": "wpisz: grader check task.py",
    }
    for line, words in errors.items():
        finished = course.grader(*line.split())
        assert finished.returncode == 2 and finished.stderr.startswith("Błąd:") and words in finished.stderr
    assert "test-1: błędna odpowiedź" in course.grader("check", "task.py", "--case", "test-1").stdout
