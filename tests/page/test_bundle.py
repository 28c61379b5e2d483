import json
import zipfile

import pytest

from support.course_folder import DOUBLER, CourseFolder

EVEN = "import sys  # checker_secret\nsys.exit(int(open(sys.argv[2]).read()) % 2)\n"
SQUARER = "print(int(input()) ** 2)\n"


def unpacked(course, *options):
    finished = course.grader("bundle", "-o", "bundle.zip", *options)
    assert finished.returncode == 0, finished.stderr
    home = CourseFolder(course.root.parent / "home")
    with zipfile.ZipFile(course.root / "bundle.zip") as bundle:
        bundle.extractall(home.root)
    return home, finished.stderr


def everything_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return b"\n".join(str(path.relative_to(folder)).encode() + path.read_bytes() for path in files)


def checked(course, source, *options):
    finished = course.grader("check", course.put("task.py", source), "--format", "json", *options)
    return json.loads(finished.stdout)["students"][0]["exercises"][0]


@pytest.fixture
def secretive(course):
    hidden = {
        "name": "name_secret",
        "input": "987654",
        "hint": "hint_secret",
        "group": "group_secret",
        "hidden": True,
    }
    hidden |= {"files": {"file_secret.txt": "content_secret"}, "args": ["argument_secret"]}
    definition = {
        "statement": "Double the *number*.",
        "cases": [{"input": "2"}, hidden, {"input": "4321", "points": 2.5}],
        "mistakes": [
            {"file": "mistakes/squares.py", "advice": "Twice is not squared."},
            {"file": "mistakes/large.py", "advice": "advice_secret"},
        ],
    }
    course.add_exercise(definition, "import helper  # reference_secret\n" + DOUBLER)
    course.put("reference/helper.py", "# helper_secret\n")
    course.put("reference/mistakes/squares.py", "# mistake_secret\n" + SQUARER)
    course.put("reference/mistakes/large.py", "print(2 * int(input()) % 100000)\n")
    course.put("starter/task.py", "# Begin here.\n")
    course.put("grader.yaml", "# comment_secret\ntitle: Sums\nreadable: [folder_secret]\n")
    course.put("folder_secret/x", "")
    course.hand_in("student_secret", DOUBLER)
    return course


def test_neither_bundle_nor_page_holds_anything_private(secretive):
    home, _ = unpacked(secretive)
    assert secretive.grader("page", "-o", "site").returncode == 0
    for handed_out in (everything_in(home.root), everything_in(secretive.root / "site")):
        assert b"8642" in handed_out and b"Begin here" in handed_out and b"Twice is not" in handed_out
        for secret in (b"_secret", b"987654", b"1975308", str(secretive.root).encode()):
            assert secret not in handed_out
    # Programs travel to the page encoded, so they are looked for in its model too.
    [page_data] = (secretive.root / "site/data/exercises").iterdir()
    assert json.dumps(json.loads(page_data.read_bytes())["model"]).count('"Program"') == 1


@pytest.mark.parametrize("source", [DOUBLER, SQUARER, "print(1 / 0)\n"])
def test_check_agrees_with_the_teacher_unpacked_and_on_the_zip(secretive, source):
    home, _ = unpacked(secretive)
    teachers = checked(secretive, source)
    assert checked(home, source) == teachers
    elsewhere = CourseFolder(secretive.root.parent / "elsewhere")
    assert checked(elsewhere, source, "--course", secretive.root / "bundle.zip") == teachers
    assert ("Twice is not squared." in teachers["notes"]) == (source == SQUARER)


def test_generated_cases_are_counted_but_not_given(course):
    definition = {
        "generator": {"file": "make.py", "count": 3},
        "cases": [{"input": "1"}, {"input": "2", "hidden": True}],
    }
    course.add_exercise(definition, DOUBLER)
    course.put(
        "reference/make.py", "def generate(pick):  # generator_secret\n    print(pick.integer('n', 3, 999))\n"
    )
    home, _ = unpacked(course)
    assert b"generator_secret" not in everything_in(home.root)
    assert ": 4" in home.grader("check", home.put("task.py", DOUBLER)).stdout.splitlines()[-1]


def test_the_same_course_gives_the_same_bytes(secretive):
    for name, options in (("a.zip", ()), ("b.zip", ("--no-cache",))):
        secretive.grader("bundle", "-o", name, *options)
    assert (secretive.root / "a.zip").read_bytes() == (secretive.root / "b.zip").read_bytes()
    with zipfile.ZipFile(secretive.root / "a.zip") as bundle:
        assert {member.date_time[0] for member in bundle.infolist()} == {1980}
        assert bundle.read("grader.yaml").startswith(b"format: 1\n")


def test_a_bundle_of_a_bundle_is_the_same_course(secretive):
    home, _ = unpacked(secretive)
    assert home.grader("bundle", "-o", "again.zip").returncode == 0
    assert (home.root / "again.zip").read_bytes() == (secretive.root / "bundle.zip").read_bytes()


def test_the_locale_reaches_the_instructions_and_check(course):
    course.add_doubling()
    english, _ = unpacked(course)
    instructions = (english.root / "README.txt").read_text(encoding="utf-8")
    polish, _ = unpacked(course, "--locale", "pl")
    translated = (polish.root / "README.txt").read_text(encoding="utf-8")
    assert "grader check task.py" in instructions and "grader check task.py" in translated
    assert "Punkty" in polish.grader("check", polish.put("task.py", DOUBLER)).stdout
    assert translated != instructions


@pytest.mark.parametrize("share", [False, True])
def test_a_checker_is_included_only_where_shared(course, share):
    course.add_doubling(checker={"file": "even.py", "share": share})
    course.put("reference/even.py", EVEN)
    home, warnings = unpacked(course)
    assert (b"checker_secret" in everything_in(home.root)) == share
    assert ("checker stays with you" in warnings) != share
    verdicts = [checked(home, f"print({answer})")["cases"][0]["verdict"] for answer in (42, 8, 7)]
    assert verdicts == (
        ["passed", "passed", "wrong_answer"] if share else ["passed", "grader_error", "grader_error"]
    )


@pytest.mark.parametrize("imported", ["task", "other"])
def test_a_shared_checker_cannot_bring_a_reference_along(course, imported):
    course.add_doubling(checker={"file": "even.py", "share": True})
    course.add_exercise({"cases": [{"input": "1"}]}, SQUARER, id="other")
    course.put("reference/task.py", DOUBLER)
    course.put("reference/even.py", f"def unused():\n    import {imported}\n{EVEN}")
    finished = course.grader("bundle", "-o", "bundle.zip", "-e", "task")
    assert finished.returncode == 2 and "reference" in finished.stderr and "sharing" in finished.stderr
    assert not (course.root / "bundle.zip").exists()


def test_an_exercise_without_visible_cases_keeps_its_statement(course):
    course.add_exercise({"statement": "Double it.", "cases": [{"input": "987654", "hidden": True}]}, DOUBLER)
    home, warnings = unpacked(course)
    assert "no visible case" in warnings
    assert "Double it." in home.grader("show", "task").stdout
    finished = home.grader("check", home.put("task.py", "print(0)\n"))
    assert finished.returncode != 0 and "hidden" in (finished.stdout + finished.stderr).lower()


def test_a_starter_that_is_the_reference_is_pointed_out(course):
    course.add_exercise({"cases": [{"input": "1"}]}, DOUBLER)
    course.put("starter/task.py", DOUBLER)
    assert "same as the reference" in unpacked(course)[1]


@pytest.mark.parametrize("body", ["pass", "return 2 * n"])
def test_a_starter_folder_is_the_reference_only_if_its_modules_are_too(course, body):
    course.add_exercise({"cases": [{"input": "1"}]})
    for folder, written in (("reference", "return 2 * n"), ("starter", body)):
        course.put(f"{folder}/task/main.py", "from tools import twice\nprint(twice(int(input())))\n")
        course.put(f"{folder}/task/tools.py", f"def twice(n):\n    {written}\n")
    assert ("same as the reference" in unpacked(course)[1]) == (body != "pass")


def test_a_failure_leaves_the_old_bundle_and_other_files_alone(course):
    course.add_exercise({"cases": [{"input": "1"}]}, "raise ValueError\n")
    old = course.put("bundle.zip", "old")
    for target in ("bundle.zip", "reference/task.py"):
        assert course.grader("bundle", "-o", target).returncode == 2
    assert (
        old.read_text() == "old" and (course.root / "reference/task.py").read_text() == "raise ValueError\n"
    )


def test_only_the_cases_that_a_generator_really_adds_are_counted(course):
    course.put("reference/make.py", "def generate(pick):\n    print(pick.integer('n', 1, 4))\n")
    course.add_exercise({"generator": "make.py", "cases": [{"input": "1"}]}, DOUBLER)
    home, _ = unpacked(course)
    last_lines = home.grader("check", home.put("task.py", DOUBLER)).stdout.splitlines()[-2:]
    assert "1 of 1" in last_lines[0] and last_lines[1].endswith(": 3")


def test_the_instructions_say_where_the_data_is(course):
    course.add_exercise({"cases": [{"input": n, "files": {"d.csv": "1"}, "output": "1"} for n in "12"]})
    files = course.packed("bundle")
    assert b"from: testcases/task/files/" in files["README.txt"] and "testcases/task/files/d.csv" in files
