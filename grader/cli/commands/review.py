"""`grader review`: grades a class, and serves the screen on which it is marked."""

import gc
import threading
import webbrowser

import click

from grader.app.reviewing import Review
from grader.base import UsageError
from grader.cli.class_outputs import ClassOutputs
from grader.cli.console import progress_bar, tell, warn_of, warnings_at_end
from grader.cli.grade_options import GradeCall, GradeCommand, grade_options
from grader.gradebook import DECISIONS_FILE
from grader.review import ReviewServer


@click.command(cls=GradeCommand)
@grade_options
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--hide-names", is_flag=True, help="Start with the names hidden.")
def command(call: GradeCall, no_browser: bool, port: int, hide_names: bool) -> None:
    """Grade, then mark in a browser. -o and --feedback are written at Ctrl+C.

    \b
    grader review download.zip -e life --gradebook worksheet.csv
    """
    course = call.load_course()
    if not course.root.is_dir():
        raise UsageError(f"A zip has no place for {DECISIONS_FILE}. Give --course the course's folder.")
    outputs, server = ClassOutputs(call, course), ReviewServer(port)
    warnings: list[str] = []
    with progress_bar("Grading") as progress:
        review = Review(course, call.load_course, call.work, call.options, warnings, progress)
    warn_of(warnings)
    # Otherwise a collection would now and then walk the whole class in the middle of a save.
    gc.freeze()
    click.echo(f"Review at {server.address}")
    tell(f"Every change is saved at once to {DECISIONS_FILE}. Ctrl+C ends the review.")
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[server.address_for_one_use], daemon=True).start()
    server.serve(review, hide_names)
    if call.output_paths or call.feedback or call.format_name:
        outputs.write(review.regrade(outputs.explains), warnings_at_end())
