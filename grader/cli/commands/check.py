"""`grader check`."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from grader.app.checking import Checked, CheckRequest, check_file, exercise_for_file
from grader.app.outputs import Output, Outputs
from grader.base import Catalogue, UsageError, decode_text, say
from grader.cli.console import warn_of
from grader.cli.delivery import deliver, style_for
from grader.cli.options import course_option, locale_option, output_option, run_options
from grader.cli.statuses import EXIT_FAILING, EXIT_NOT_JUDGED
from grader.cli.student_command import StudentCommand
from grader.cli.student_course import student_course
from grader.cli.watching import keep_checking
from grader.course import load_course
from grader.engine import RunOptions
from grader.intake import read_submission, require_file
from grader.kinds import kind_of, usual_kind
from grader.model import Course, Gradebook, StudentResult, Verdict
from grader.reports.common import case_label
from grader.reports.exports.json_report import render_json
from grader.reports.terminal.check import CheckReport

_EXAMPLES = """\b
grader check life.py
grader check life.py --watch
grader check life.py --input "1 3 1\\n###"
"""


@click.command(
    cls=StudentCommand,
    help=str(say("Run one program on an exercise's cases, and explain its failures.")),
    epilog=_EXAMPLES,
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-e", "--exercise", "exercise_id", metavar="ID", help=str(say("Default: told from the file's name."))
)
@click.option(
    "--case", "case_names", multiple=True, metavar="NAME", help=str(say("Only this case (repeatable)."))
)
@click.option(
    "--input", "typed", metavar="TEXT", help=str(say(r"Your own data; \n starts a line. - reads stdin."))
)
@click.option("--watch", is_flag=True, help=str(say("Check again each time that the file is saved.")))
@click.option(
    "--all", "hidden", is_flag=True, help=str(say("Run the hidden cases too, if the course holds them."))
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "table", "json"]),
    metavar="text|json",
    help=str(say("Default: text.")),
)
@output_option
@course_option
@locale_option
@run_options
def command(
    file: Path,
    exercise_id: str | None,
    case_names: Sequence[str],
    typed: str | None,
    watch: bool,
    hidden: bool,
    format_name: str | None,
    output_path: Path | None,
    course_path: Path,
    locale: str | None,
    options: RunOptions,
) -> None:
    with student_course(course_path, locale) as (outline, catalogue):
        require_file(file)
        course = load_course(outline.root, [exercise_id or exercise_for_file(file, outline.exercise_ids)])
        read = partial(_own_files, file, course)
        outputs = Outputs(course, [file, *(file.parent / name for name in read())] if output_path else ())
        output = outputs.plan(output_path, format_name, ("table", "json"))
        case_names = [_as_written(name, course, catalogue) for name in case_names]
        own_data = None if typed is None else _own_data(typed, course, case_names)
        request = CheckRequest(file, hidden, case_names, own_data, counterexample=output.format != "json")

        def check() -> int:
            warnings: list[str] = []
            checked = check_file(course, request, options, warnings)
            deliver(outputs, output, _render(checked, file, output, catalogue), detail="")
            warn_of(warnings, catalogue)
            return _exit_status(checked)

        if watch:
            keep_checking(file, read, check, catalogue)
        sys.exit(check())


def _as_written(name: str, course: Course, catalogue: Catalogue) -> str:
    """A student types a case's name as they read it, which may be in translation."""
    written = [case.name for case in course.exercises[0].cases]
    return name if name in written else {case_label(w).render(catalogue): w for w in written}.get(name, name)


def _own_files(file: Path, course: Course) -> dict[str, bytes]:
    """The program's sources and the files that they speak of. Others may be an earlier check's results."""
    program = read_submission(file, course, course.exercises[0]).program
    assert program
    text = b"".join(program.files[name] for name in program.source_names).decode(errors="replace")
    return {
        name: data
        for name, data in program.files.items()
        if name not in program.spare or Path(name).name in text
    }


def _own_data(typed: str, course: Course, case_names: Sequence[str]) -> dict[str, str]:
    (exercise,) = course.exercises
    named = [kind_of(case) for case in exercise.cases if case.name in case_names[:1]]
    kind = named[0] if named else usual_kind(exercise)
    key = kind.typed_key or kind.case_type.QUESTION
    data = sys.stdin.buffer.read() if typed == "-" else os.fsencode(typed)
    text = decode_text(data, course.legacy_encoding).text
    # Anywhere but in input, as in a call, backslashes have a meaning of their own.
    if typed != "-" and key == "input":
        text = "\\".join(part.replace("\\n", "\n") for part in text.split("\\\\"))
    return {key: text}


def _render(checked: Checked, file: Path, output: Output, catalogue: Catalogue) -> str:
    exercise, result, trial, missing_protections = checked
    report = CheckReport(exercise, file.name, catalogue, style_for(output))
    if trial and output.format != "json":
        return report.of_trial(trial, result) + "\n"
    if result is None:
        raise UsageError(say("There is no answer to compare with, so there is no verdict for JSON."))
    if output.format != "json":
        return report.of_cases(result) + "\n"
    student = StudentResult(file.stem, file.stem, (result,))
    return render_json(Gradebook((exercise,), (student,), missing_protections=missing_protections))


def _exit_status(checked: Checked) -> int:
    problems = [checked.trial.problem] if checked.trial and checked.trial.problem else []
    verdicts = {each.verdict for each in (checked.result.cases if checked.result else problems)}
    if Verdict.GRADER_ERROR in verdicts or (checked.result and checked.result.score is None):
        return EXIT_NOT_JUDGED
    return 0 if verdicts <= {Verdict.PASSED} else EXIT_FAILING
