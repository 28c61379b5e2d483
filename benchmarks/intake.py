"""Intake of a Moodle zip of 2,000 students, as a share of the time that grading them takes."""

import io
import sys
import tempfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import grader
from grader.course import load_course
from grader.intake import gather_students

REPOSITORY = Path(__file__).resolve().parents[1]
STUDENTS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
CASES = 8
MOST_SHARE = 0.25


def files_of(number, source):
    """Each program is distinct. A quarter are renamed, and a quarter zipped with a virtual environment."""
    source += f"# {number}\n".encode()
    if number % 4 == 1:
        return {"Zadanie (1).PY": source, "screenshot.png": bytes(2000)}
    if number % 4 == 2:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("project/life.py", source)
            archive.writestr("__MACOSX/project/._life.py", b"\0")
            for module in range(30):
                archive.writestr(f"project/.venv/lib/site-packages/pip/m{module}.py", b"pass\n")
        return {"project.zip": stream.getvalue()}
    return {"life.py": source}


def main():
    course = load_course(REPOSITORY, ["life"])
    life = replace(course.exercises[0], cases=course.exercises[0].cases[:CASES], generator=None, mistakes=())
    course = replace(course, exercises=(life,))
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder) / "download.zip"
        with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(STUDENTS):
                for name, content in files_of(number, life.reference.source).items():
                    archive.writestr(f"Student Żółć {number}_{number}_assignsubmission_file/{name}", content)
        start = time.perf_counter()
        gather_students(course, download)
        intake = time.perf_counter() - start
        start = time.perf_counter()
        gradebook = grader.grade(course, download, cache=False)
        grading = time.perf_counter() - start - intake
    assert [student.score for student in gradebook.students] == [life.max_score] * STUDENTS
    print(f"{STUDENTS} students: intake {intake:.2f} s, grading {grading:.1f} s")
    print(f"Intake as a share of grading: {intake / grading:.1%} (at most {MOST_SHARE:.0%})")
    return intake / grading > MOST_SHARE


if __name__ == "__main__":
    sys.exit(main())
