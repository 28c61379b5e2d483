"""Takes a case's missing answers from the reference's run. Its sentences are for the teacher."""

from dataclasses import replace

from grader.judging import numbers_in
from grader.kinds.kind import NoAnswer, answer_text
from grader.kinds.picture.cases import NoPicture
from grader.kinds.pictured import with_expected_picture
from grader.kinds.table import kind_of, kinds_in
from grader.model import Case, Exercise, Run, Whitespace


def answered(exercise: Exercise, case: Case, run: Run) -> Case | str:
    """The case with its gaps filled, or why the run cannot fill them. Written answers are kept."""
    try:
        if case.missing_answer and exercise.reference and exercise.reference.is_notebook:
            from grader.kinds.notebook.results import require_whole_answer

            require_whole_answer(kind_of(case), case, exercise.reference, run)
        case = kind_of(case).take_answer(exercise, case, run)
        files = {name: _file(run, name) if text is None else text for name, text in case.output_files.items()}
        return with_expected_picture(replace(case, output_files=files), run)
    except (NoAnswer, NoPicture) as reason:
        return str(reason)


def _file(run: Run, name: str) -> str:
    if name not in run.files:
        raise NoAnswer(f"The program did not write the file {name}.")
    return answer_text(run.files[name], f"The file {name}").removeprefix("\ufeff")


def layout_warning(exercise: Exercise) -> str | None:
    """Warns where the answers are indented or aligned, and the comparison would not notice."""
    if exercise.compare.only:
        return None
    if exercise.checker or exercise.compare.whitespace not in (Whitespace.NORMALIZE, Whitespace.ANY):
        return None
    for case in exercise.cases:
        for text in (case.output, *case.output_files.values()):
            lines = (line.rstrip() for line in (text or "").split("\n"))
            if any(line.startswith(" ") or "  " in line or "\t" in line for line in lines):
                return (
                    f"the answer of case '{case.name}' is indented or aligned, which "
                    f"'whitespace: {exercise.compare.whitespace.value}' ignores; "
                    "if the layout counts, set 'whitespace: trailing' under 'compare'"
                )
    return None


def numbers_warning(exercise: Exercise) -> str | None:
    for case in exercise.cases if exercise.compare.only and not exercise.checker else ():
        if case.output and not case.has_wording and not any(numbers_in(case.output)):
            return (
                f"the answer of case '{case.name}' has no number, so under 'only: numbers' any words pass; "
                "add `contains` for those that count"
            )
    return None


def setup_warning(exercise: Exercise) -> str | None:
    """Where no case uses it, reading the exercise has warned already."""
    if exercise.setup and len(kinds_in(exercise)) > 1:
        return "`setup` runs only in cases with a `call`; the other cases run the program without it"
    return None


def silence_warning(exercise: Exercise) -> str | None:
    """Such a reference usually never calls its `main`, or prints what it should return."""
    if exercise.checker or not exercise.reference or not all(map(_expects_nothing, exercise.cases)):
        return None
    if any(case.lacks for case in exercise.cases):
        return "with only `lacks`, a program that prints nothing gets full marks. Add `contains`"
    return (
        "the reference's answer is empty or None in every case, so a program that does nothing gets "
        "full marks. Check that the reference prints its answer, or in function cases returns it"
    )


def _expects_nothing(case: Case) -> bool:
    return kind_of(case).expects_nothing(case) and not case.output_files and not case.exit_status
