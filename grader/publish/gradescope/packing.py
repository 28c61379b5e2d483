"""A Gradescope autograder: two scripts, the answered course, and a copy of this grader."""

from dataclasses import replace
from importlib import metadata
from pathlib import Path

from grader.app.autograding import needed_languages
from grader.base.archives import zip_of
from grader.course import course_files
from grader.model import Course, Exercise

PACKAGE = Path(__file__).resolve().parents[2]
SCRIPTS = ("setup.sh", "run_autograder")


def render_autograder(course: Course, course_setup: str | None) -> bytes:
    """`course` has its answers. `course_setup` is the teacher's own shell script."""
    # These are about the teacher's computer.
    course = replace(
        course, python=None, runner="warm", readable=(), exercises=tuple(map(_settled, course.exercises))
    )
    texts = {name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS}
    texts["languages.txt"] = "".join(f"{language.id}\n" for language in needed_languages(course))
    requirements = [*(metadata.requires("grader") or []), *course.packages]
    texts["requirements.txt"] = "".join(f"{line}\n" for line in requirements if "extra ==" not in line)
    if course_setup is not None:
        texts["course-setup.sh"] = course_setup.replace("\r\n", "\n")
    files = {name: text.encode() for name, text in texts.items()}
    files |= {f"course/{name}": data for name, data in course_files(course).items()}
    for path in PACKAGE.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            files[f"grader/{path.relative_to(PACKAGE).as_posix()}"] = path.read_bytes()
    return zip_of(files, executable=SCRIPTS)


def _settled(exercise: Exercise) -> Exercise:
    """Generated cases and the mistakes' answers are written out, so that every submission meets the same."""
    mistakes = tuple(replace(mistake, program=None) for mistake in exercise.mistakes if mistake.answers)
    return replace(exercise, generator=None, mistakes=mistakes)
