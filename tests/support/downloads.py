"""Downloads as an LMS makes them, taken in without running anything."""

import io
import zipfile
from pathlib import Path

from grader.intake.gathering import gather_students
from grader.model.course import Course
from grader.model.exercise import Case, Exercise

RIGHT = "print(2 * int(input()))\n"
WRONG = "print(0)\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def course_of(*ids, only=None, case=None, **settings):
    ids = ids or ("task",)
    exercises = tuple(Exercise(id, (case or Case("one", "21", "42"),), **settings) for id in only or ids)
    return Course(Path("course"), exercises, ids)


def take_in(folder, files, course=None, *, as_zip=True, **options):
    path = folder / ("download.zip" if as_zip else "download")
    if as_zip:
        path.write_bytes(zipped(files))
    for name, content in () if as_zip else files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return gather_students(course or course_of(), path, **options)


def outcomes(intake, exercise="task"):
    """By student: the source that will be graded, `review` or `missing`."""

    def outcome(submission):
        if submission is None:
            return "missing"
        return submission.program.source.decode() if submission.program else "review"

    return {student.id: outcome(student.submissions.get(exercise)) for student in intake.students}


def notes_of(student):
    own = [note for submission in student.submissions.values() for note in submission.notes]
    return " ".join(map(str, [*own, *student.notes]))
