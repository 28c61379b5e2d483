"""The kinds of case: a folder for each, and one `table` of them. Pure, like `judging`.

`admit` settles what needs no run. `case_tasks` then gives tasks, which ask for runs and return results; the
engine and the page drive them alike. Anything else that depends on a case's kind asks `kind_of(case)`,
which is a `Kind`. `student_view` decides what a student may see.
"""

from grader.kinds.admission import Admission, admit
from grader.kinds.answers import answered, layout_warning, numbers_warning, setup_warning, silence_warning
from grader.kinds.chance import check_chance, read_script, read_seed, with_lent_chance
from grader.kinds.console.watching import without_marks
from grader.kinds.dialogue.interactor import as_interactors
from grader.kinds.kind import NoAnswer, Outcome, Task, running
from grader.kinds.own_data import Trial, lending_case, new_case, own_case, own_conversation, trial_of
from grader.kinds.panels import MOST_LINES, Panel
from grader.kinds.picture.cases import check_pictures, with_lent_picture, with_plotting_package
from grader.kinds.pictured import picture_panel
from grader.kinds.printed import verdicts_on_nonsense
from grader.kinds.student_view import (
    course_for_students,
    exercise_for_students,
    exercise_in_feedback,
    result_for_students,
)
from grader.kinds.table import (
    KINDS,
    allowed_languages,
    case_tasks,
    kind_marked_by,
    kind_of,
    kinds_in,
    usual_kind,
)
from grader.kinds.wording.keys import check_wording, has_free_wording
