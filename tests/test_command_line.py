"""Finding one's way round the command: help, suggestions and completion."""

import re

import pytest

from support.course_folder import REPOSITORY

SECTIONS = {
    "For students": ["check", "show"],
    "For teachers, to write a course": ["init", "import", "validate", "audit"],
    "To hand it out": ["bundle", "page", "gradescope"],
    "To grade it": ["grade", "review", "similar", "total", "doctor"],
}
COMMANDS = [name for names in SECTIONS.values() for name in names]
MANUAL = "".join(page.read_text("utf-8") for page in REPOSITORY.glob("docs/*.md"))


def sections_of(text, entry):
    sections = re.findall(r"^(\w.*):\n((?:  .*\n)+)", text, re.MULTILINE)
    return {heading: re.findall(entry, body, re.MULTILINE) for heading, body in sections}


@pytest.mark.in_process
def test_the_options_of_grading_are_grouped(course):
    grade, review = (
        sections_of(course.grader(name, "--help").stdout, r"^  (?:-\w, )?([^ ]+)")
        for name in ("grade", "review")
    )
    assert grade.pop("Options") == ["--course", "--exercise", "--help"]
    assert "--port" in review.pop("Options")
    assert grade == review and "--runner" in grade["Running programs"]


@pytest.mark.in_process
def test_help_lists_the_manuals_commands(course):
    listed = sections_of(course.grader("--help").stdout, r"^  (\w+)")
    assert listed == {"Options": [], **SECTIONS}
    assert [name for name in COMMANDS if f"grader {name}" not in MANUAL] == []


@pytest.mark.in_process
@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_is_short(course, name):
    text = course.grader(name, "--help").stdout
    assert f"\n  grader {name}" in text
    assert len(text.splitlines()) <= 40


def test_a_mistyped_or_forgotten_command_gets_a_suggestion(course):
    course.put("mine.py", "")
    mistyped = course.grader("chek", "mine.py")
    assert mistyped.returncode == 2 and "Did you mean `check`?" in mistyped.stderr
    assert "grader check mine.py" in course.grader("mine.py").stderr


@pytest.mark.parametrize(
    "typed, offered",
    [("gr", ["grade", "gradescope"]), ("--v", ["--version"]), ("check --locale p", ["pl"])],
)
def test_the_shell_is_told_how_to_complete(course, typed, offered):
    question = {"COMP_WORDS": f"grader {typed}", "COMP_CWORD": str(len(typed.split()))}
    answer = course.grader(env={"_GRADER_COMPLETE": "bash_complete", **question}).stdout
    assert answer.split() == [f"plain,{word}" for word in offered]
