"""`grader grade`: grades a class, and writes the results."""

import click

from grader.app.grading import grade_class
from grader.cli.class_outputs import ClassOutputs
from grader.cli.console import progress_bar, warnings_at_end
from grader.cli.grade_options import GradeCall, GradeCommand, grade_options


@click.command(cls=GradeCommand)
@grade_options
def command(call: GradeCall) -> None:
    """Grade a folder or an LMS download (default: submissions/).

    \b
    grader grade
    grader grade -e life -o class.html
    grader grade download.zip --gradebook sheet.csv -o filled.csv --feedback back.zip
    """
    course = call.load_course()
    outputs, warnings = ClassOutputs(call, course), warnings_at_end()
    with progress_bar("Grading") as progress:
        graded = grade_class(
            course, call.work, call.options, warnings, counterexamples=outputs.explains, progress=progress
        )
    outputs.write(graded, warnings)
