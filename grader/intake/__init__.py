"""From a folder or a download to each student's programs, with every file accounted for.

`gather_students` lists the `files`, has `layouts` say whose they are, and `matching` which exercise they
answer. `read_submission` does the last step for one file. Programs leave here in UTF-8.
"""

from grader.intake.files.names import ExerciseNames, stem
from grader.intake.gathering import Intake, gather_students, read_one_student
from grader.intake.matching.single_program import read_submission, require_file
