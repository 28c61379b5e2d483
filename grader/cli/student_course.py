"""Opens a course for a student, and words every error in the student's language."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from grader.base import Catalogue, UsageError
from grader.base.catalogue import load_catalogue
from grader.cli.console import report_error
from grader.cli.statuses import EXIT_USAGE
from grader.course import course_above, load_course, load_outline
from grader.model import Course


def students_catalogue(outline: Course, path: Path, locale: str | None) -> Catalogue:
    if not (locale or outline.exercise_ids) and (above := course_above(path)):
        locale = load_outline(above).locale  # The student is in one of its folders, such as starter/.
    return load_catalogue(locale or outline.locale)


@contextlib.contextmanager
def student_course(path: Path, locale: str | None) -> Iterator[tuple[Course, Catalogue]]:
    """Gives the course's outline, which has at least one exercise id, and the catalogue."""
    outline = load_outline(path)
    catalogue = students_catalogue(outline, path, locale)
    try:
        # Without exercises, loading in full says what is wrong with the folder.
        yield outline if outline.exercise_ids else load_course(path), catalogue
    except UsageError as error:
        report_error(error, catalogue)
        raise SystemExit(EXIT_USAGE) from error
