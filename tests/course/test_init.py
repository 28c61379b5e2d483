import re

from grader import load_course


def test_a_new_course_grades_at_once(course):
    started = course.grader("init", "my course")
    assert 'cd "my course"' in started.stdout
    root = course.root / "my course"
    scores = {student: result["score"] for student, result in course.results("--course", root).items()}
    assert scores == {"correct": 5, "asks-with-prompts": 5, "crashes-on-one-number": 4, "whole-division": 2}
    validated = course.grader("validate", "--course", root)
    assert (validated.returncode, validated.stderr) == (0, "")
    assert ".grader/" in (root / ".gitignore").read_text("utf-8")
    for path in (root / "grader.yaml", root / "testcases/average.yaml"):
        assert (path.parent / re.search(r"\$schema=(\S+)", path.read_text("utf-8"))[1]).is_file()


def test_a_new_course_with_a_suite_grades_at_once(course):
    assert "grader check submissions/off-by-one/grades.py" in course.grader("init", "--tests").stdout
    scores = {student: result["score"] for student, result in course.results().items()}
    assert scores == {"correct": 9, "off-by-one": 5, "half-written": 2}
    validated = course.grader("validate")
    assert (validated.returncode, validated.stderr) == (0, "")
    assert (course.root / "schemas/exercise.schema.json").is_file()


def test_nothing_is_overwritten(course):
    kept = course.put("grader.yaml", "title: Mine\n")
    assert "Kept as they were: grader.yaml" in course.grader("init").stdout
    assert kept.read_text("utf-8") == "title: Mine\n"


def test_a_real_course_gets_only_the_schemas(course):
    course.add_doubling()
    assert course.grader("init").returncode == 0
    assert sorted(path.name for path in course.root.iterdir()) == [".gitignore", "schemas", "testcases"]
    assert load_course(course.root).exercise_ids == ("task",)


def test_a_file_is_no_place_for_a_course(course):
    refused = course.grader("init", course.put("notes.txt", ""))
    assert refused.returncode == 2
    assert "is a file" in refused.stderr
