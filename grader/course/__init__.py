"""A course's files to the model and back.

`load_course` opens a `storage` (a folder or a zip) and has `reading` make each exercise, with every mistake
at its file and line. `course_files` writes a model out again, and `append_cases` adds to a file in place.
"""

from grader.course.appending import append_cases
from grader.course.loading import (
    course_above,
    files_of_course,
    load_course,
    load_defaults,
    load_outline,
    load_packages,
)
from grader.course.new_course import create_course
from grader.course.storage import FolderStorage
from grader.course.writing import course_files, data_folder
