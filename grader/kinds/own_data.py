"""A program tried on data that a student typed, or that a generator made."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from grader.base import Message, say
from grader.judging import Finding, failed_cells, output_text, python_failure
from grader.kinds.chance import with_lent_chance
from grader.kinds.console.watching import Console
from grader.kinds.dialogue.talking import TalkingKind, bad_ending
from grader.kinds.dialogue.transcript import transcript
from grader.kinds.kind import Task
from grader.kinds.panels import Panel, first_lines
from grader.kinds.picture.cases import with_lent_picture
from grader.kinds.table import kind_marked_by, kind_of
from grader.model import Case, Exercise, Job, Run

MOST_OWN_LINES = 500


class Trial(NamedTuple):
    """What a program did with a case that has no expected answer."""

    panels: list[Panel]
    problem: Finding | None
    notes: tuple[Message, ...]


def new_case(name: str, texts: Mapping[str, str], **fields: Any) -> Case:
    """`texts` holds the input, another kind's question or both, by key. Raises `UsageError`."""
    kind = kind_marked_by(texts)
    for key, text in texts.items():
        # Beside another kind's question, an empty input is none at all.
        if text or key == kind.case_type.QUESTION:
            fields[key] = kind_marked_by([key]).typed_question(text.replace("\r\n", "\n"))
    return kind.case_type(name, **fields)


def lending_case(exercise: Exercise, keys: Collection[str]) -> Case | None:
    """The first visible case with arguments or files, of the kind that `keys` mark."""
    alike = (case for case in exercise.cases if kind_of(case) is kind_marked_by(keys) and not case.hidden)
    return next((case for case in alike if case.args or case.files or case.output_files), None)


def own_case(exercise: Exercise, texts: Mapping[str, str], model: Case | None = None) -> Case:
    """`model` lends the arguments and files that the program may need; by default, a visible case does."""
    model = (model or lending_case(exercise, texts) or Case("", limits=exercise.limits)).unanswered()
    lent = {name: getattr(model, name) for name in ("limits", "args", "files", "output_files")}
    case = new_case("--input", texts, **lent)
    return kind_of(case).like_written(exercise, with_lent_picture(exercise, with_lent_chance(exercise, case)))


def own_conversation(case: Case, job: Job) -> Task[Trial]:
    """The case's input is typed a line at a time, and shown among the prompts."""
    watched = yield from Console(job, shows_prompts=True).run(job.stdin)
    panel = Panel(TalkingKind.result_label, transcript(watched.turns, job.stdin, MOST_OWN_LINES))
    waits = say("The program now waits for more input. Add a line to go on.")
    return Trial([panel], bad_ending(case, watched), (waits,) * watched.is_waiting)


def trial_of(exercise: Exercise, case: Case, run: Run) -> Trial:
    kind = kind_of(case)
    problem, notes = kind.judge_ending(exercise, case, run)
    panels = kind.produced_panels(run, MOST_OWN_LINES)
    # After a failure, the problem tells more than what was printed there.
    if run.stderr.strip() and not (problem or run.exit_status):
        panels.append(Panel(say("Error output"), first_lines(output_text(run.stderr), MOST_OWN_LINES)))
    failures = (python_failure(cell.error, case.limits) for cell in failed_cells(run.report))
    return Trial(
        panels, problem, (*notes, *(say("A cell failed. {how}", how=each.message) for each in failures))
    )
