"""A reference that uses chance or the clock gives nobody a zero."""

import pytest

pytestmark = pytest.mark.in_process


@pytest.mark.parametrize(
    "command", [["grade"], ["check", "submissions/student/task.py"], ["bundle", "-o", "a.zip"]]
)
def test_chance_stops_the_command_each_time(course, command):
    toss = "import random\nprint(random.choice('abcd'))\n"
    course.add_exercise({"cases": [{"input": ""}]}, toss)
    course.hand_in("student", toss + "# mine\n")
    for _ in range(2):
        finished = course.grader(*command)
        assert finished.returncode == 2 and "varies from run to run" in finished.stderr


def test_seeded_chance_or_a_checker_is_fair(course):
    seeded = "import random\nrandom.seed(int(input()))\nprint(random.random())\n"
    course.add_exercise({"cases": [{"input": "1"}]}, seeded)
    assert course.verdicts(seeded) == ["passed"]
    course.put("reference/share.py", "import sys\nsys.exit(not open(sys.argv[2]).read().startswith('0.5'))")
    free = "import random\nprint(0.5 + random.random() / 20)\n"
    course.add_exercise({"checker": "share.py", "cases": [{"input": "1"}]}, free)
    assert course.verdicts(free) == ["passed"]


def test_no_run_that_reads_the_calendar_is_cached(course):
    dated = "import datetime\nprint(datetime.date.today().year > 0)\n"
    course.add_exercise({"cases": [{"input": ""}]}, dated)
    course.hand_in("student", "import datetime\nraise SystemExit(datetime.datetime.now().isoformat())")
    first, second = (course.grader("check", "submissions/student/task.py") for _ in range(2))
    assert first.stdout != second.stdout
    assert "seems to read the date" in course.grader("grade").stderr
