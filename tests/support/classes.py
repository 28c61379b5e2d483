"""Classes for the tests of reports: programs that double a number, or fail to."""

import unicodedata

from support.course_folder import DOUBLER
from support.tables import SPIN, as_yaml

RIGHT = DOUBLER
WRONG = "print(-1)\n"
LOOPING = SPIN
MISSING = {}
UNCLEAR = {"first.py": RIGHT, "second.py": WRONG}
UNCLEAR_NOTE = "Several files could be the program: first.py, second.py."


def add_doubling(course, count=3, id="task", **keys):
    cases = [{"input": str(n), "output": f"{2 * n}\n"} for n in range(1, count + 1)]
    course.add_exercise({"cases": cases, **keys}, id=id)


def files_of(work):
    return work if isinstance(work, dict) else {"task.py": work}


def hand_in_folders(course, works):
    """`works` has by student the source of `task.py`, or files by name."""
    for student, work in works.items():
        (course.root / "submissions" / student).mkdir(parents=True)
        for name, content in files_of(work).items():
            course.hand_in(student, content, name)


def hand_in_export(course, works):
    """The same as a Gradescope export, which can hold any name. A student may be an (id, name) pair."""
    metadata = {}
    for number, who in enumerate(works):
        id, name = (who, who) if isinstance(who, str) else who
        metadata[f"submission_{number}"] = {":submitters": [{":name": name, ":sid": id}]}
    hand_in_folders(course, dict(zip(metadata, works.values(), strict=True)))
    course.put("submissions/submission_metadata.yml", as_yaml(metadata))


def graded(course, *arguments, **env):
    """What `grader grade` prints, on a console of 80 columns unless `env` says otherwise."""
    finished = course.grader("grade", *arguments, env={"COLUMNS": "80"} | env)
    assert finished.returncode in (0, 3), finished.stderr
    return finished.stdout


def feedback_pages(course, *arguments):
    """By file name."""
    graded(course, "--feedback", "feedback", *arguments)
    return {path.name: path.read_text("utf-8") for path in sorted((course.root / "feedback").iterdir())}


def width_of(text):
    """In a terminal's cells."""
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
