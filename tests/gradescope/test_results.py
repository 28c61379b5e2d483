import json

CASES = [
    {"name": "small", "input": "1", "output": "2", "points": 0.5},
    {"name": "secret-name", "input": "31337", "output": "62674", "hidden": True},
]


def results_of(course, *arguments, status=0):
    finished = course.grader("grade", "--format", "gradescope", *arguments)
    assert finished.returncode == status, finished.stderr
    assert not any(secret in finished.stdout for secret in ("31337", "62674", "secret-name"))
    return json.loads(finished.stdout)


def test_a_visible_case_is_explained_and_a_hidden_one_shows_only_its_verdict(course):
    course.add_exercise({"cases": CASES})
    course.hand_in("a", "raise ValueError('<b>' + input())")
    results = results_of(course)
    visible, hidden = results["tests"]
    assert "ValueError: <b>1" in visible["output"] and visible["visibility"] == "visible"
    assert results["output_format"] == results["test_output_format"] == results["test_name_format"] == "text"
    assert hidden == {
        "name": "task: hidden-1",
        "output": "runtime error",
        "visibility": "after_published",
        "score": 0,
        "max_score": 1,
        "status": "failed",
    }


def test_a_grader_error_is_said_aloud_and_scores_nothing(course):
    course.add_exercise({"cases": CASES, "checker": "check.py"})
    course.put(
        "reference/check.py",
        "import sys\nassert open(sys.argv[2]).read()[:1] in '26', open(sys.argv[1]).read()",
    )
    course.hand_in("a", "print(input())")
    results = results_of(course, status=3)
    [test] = results["tests"]
    assert "NOT FINAL" in results["output"] and results["extra_data"] == {"needs_review": ["task"]}
    assert "score" not in test and "not your fault" in test["output"]


def test_a_class_does_not_fit(course):
    course.add_doubling()
    course.hand_in("a", "print(42)")
    course.hand_in("b", "print(42)")
    finished = course.grader("grade", "--format", "gradescope")
    assert finished.returncode == 2 and "one student" in finished.stderr
