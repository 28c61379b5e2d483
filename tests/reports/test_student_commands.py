"""What `check`, `show`, `bundle` and `page` have in common."""

from support.course_folder import DOUBLER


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
