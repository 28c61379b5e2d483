"""The students' copy of a course, as a zip. The same course always gives the same bytes."""

import shlex
from collections.abc import Collection

from grader.base import say
from grader.base.archives import zip_of
from grader.base.catalogue import load_catalogue
from grader.course import course_files, data_folder
from grader.model import Course
from grader.reports.common import in_teaching_order
from grader.reports.html.statements import render_statements

_STATEMENTS = "statements.html"


def render_bundle(course: Course) -> bytes:
    """`course` is the students' copy."""
    files = course_files(course)
    files["README.txt"] = _how_to_begin(course, files).encode()
    if _has_statements(course):
        exercises = in_teaching_order(course.exercises)
        files[_STATEMENTS] = render_statements(
            course.title, exercises, load_catalogue(course.locale)
        ).encode()
    return zip_of(files)


def _has_statements(course: Course) -> bool:
    return any(exercise.statement for exercise in course.exercises)


def _how_to_begin(course: Course, paths: Collection[str]) -> str:
    catalogue = load_catalogue(course.locale)
    exercises = in_teaching_order(course.exercises)
    first = exercises[0]
    starter = first.starter
    allowed = [language for language in course.languages if language.id in first.languages]
    language = starter.language if starter else (allowed or course.languages)[0]
    file = first.id + (".ipynb" if starter and starter.notebook else language.extensions[0])
    install = " ".join(["python -m pip install", *map(_word, course.packages)])
    steps = [
        (say("Install Python 3.10 or newer, and then grader, as your teacher tells you."), ""),
        *([(say("Install the packages that the exercises need:"), install)] if course.packages else []),
        (say("Unpack this zip, and open a terminal in the folder that holds this file."), ""),
        (say("Read an exercise:"), f"grader show {_word(first.id)}"),
        (
            say("Write your program in a file that is named after the exercise, and check it:"),
            f"grader check {_word(file)}",
        ),
        (say("To check it again each time that you save:"), f"grader check {_word(file)} --watch"),
    ]
    lines = [course.title, ""] if course.title else []
    for number, (sentence, command) in enumerate(steps, 1):
        lines += [f"{number}. {sentence.render(catalogue)}", *([f"       {command}"] if command else [])]
    remarks = []
    if _has_statements(course):
        remarks.append(
            say("To read the exercises with their formulas and pictures, open {file}.", file=_STATEMENTS)
        )
    if any(exercise.starter for exercise in course.exercises):
        remarks.append(say("To begin from a ready file, copy it here from the folder starter."))
    folders = (f"testcases/{data_folder(exercise)}" for exercise in exercises)
    if with_data := [folder for folder in folders if any(path.startswith(folder) for path in paths)]:
        remarks.append(
            say(
                "Checking gives your program its data. To run it yourself, copy the data beside it from: "
                "{folders}",
                folders=", ".join(with_data),
            )
        )
    if any(exercise.withheld_cases for exercise in course.exercises):
        remarks.append(
            say("Your teacher will also run hidden cases, so try data of your own too: --input TEXT")
        )
    if remarks:
        lines += ["", *(remark.render(catalogue) for remark in remarks)]
    width = max(len(exercise.id) for exercise in course.exercises)
    lines += ["", say("Exercises:").render(catalogue)]
    lines += [f"  {exercise.id:{width}}  {exercise.title}".rstrip() for exercise in exercises]
    return "\n".join(lines) + "\n"


def _word(text: str) -> str:
    """Double quotes are the only kind that every shell knows, Windows's too."""
    return text if shlex.quote(text) == text else f'"{text}"'
