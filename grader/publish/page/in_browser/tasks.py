"""What a student can ask of the page. Each task yields jobs to run and things to show."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import Any, TypeVar

from grader.base import Catalogue, Refused, UsageError
from grader.base.notebooks import notebook_script
from grader.judging import Finding, output_text, score_exercise
from grader.kinds import (
    Task,
    Trial,
    admit,
    case_tasks,
    kind_of,
    kinds_in,
    own_case,
    own_conversation,
    running,
    trial_of,
    without_marks,
)
from grader.model import (
    Case,
    CaseResult,
    Exercise,
    ExerciseResult,
    Job,
    Prompts,
    Run,
    Verdict,
)
from grader.publish.page.in_browser.boards import frame_in, input_for
from grader.publish.page.in_browser.own_fields import case_from
from grader.publish.page.in_browser.runs import browser_obstacle
from grader.publish.page.in_browser.starting import starting_program
from grader.publish.page.in_browser.views import View, Views
from grader.reports.common import NEVER_RAN

_Outcome = TypeVar("_Outcome")
Steps = Generator[Job | View, Run, _Outcome]
_RUNAWAYS = (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT, Verdict.OUTPUT_LIMIT)
_PUT_OFF = "put off until the student asks"


class Tasks:
    def __init__(self, exercise: Exercise, code: Mapping[str, str], catalogue: Catalogue) -> None:
        """`code` holds the editor's files."""
        self.exercise = exercise
        self.views = Views(exercise, catalogue)
        start = starting_program(exercise)
        typed = {name: text.encode("utf-8", "replace") for name, text in code.items()}
        self.admission = admit(exercise, replace(start, files={**start.files, **typed}))

    def check(self, first: int = 0) -> Steps[None]:
        """From the start, it ends at a case that runs away, since the others would most likely do so too."""
        rest, outcome = replace(self.exercise, cases=self.exercise.cases[first:]), self.admission.result
        if outcome:
            for index, result in enumerate(outcome.cases):
                yield {"index": index, "result": self.views.result(rest.cases[index], result)}
        else:
            results: list[CaseResult] = []
            for task in case_tasks(rest, self.admission.program):
                judged, run = yield from _watched(task, is_patient=first > 0)
                # A run may be stopped before any of its tests can be blamed.
                ran = list(takewhile(lambda result: _PUT_OFF not in str(result.message), judged))
                for result in ran:
                    case = rest.cases[len(results)]
                    results.append(_unless_browsers_fault(self.exercise, result, run))
                    shown = self.views.result(case, results[-1], kind_of(case).produced_panels(run))
                    yield {"index": first + len(results) - 1, "result": shown}
                    if result.verdict in _RUNAWAYS and not first:
                        break
                if len(ran) < len(judged) or (results[-1].verdict in _RUNAWAYS and not first):
                    break
            outcome = score_exercise(rest, results, self.admission.notes)
        yield {"summary": self._summary(outcome)}

    def try_own_data(self, typed: Mapping[str, str]) -> Steps[None]:
        try:
            case = case_from(self.exercise, typed)
        except UsageError as error:
            yield {"message": self.views.text(error.message), "panels": [], "notes": []}
            return
        _, trial = yield from self._try(case)
        refusals = self.admission.result.cases[:1] if self.admission.result else ()
        notes = [*self.admission.notes, *trial.notes, *(each.message for each in refusals if each.message)]
        yield {
            **self.views.explanation(trial.problem),
            "panels": self.views.panels(trial.panels),
            "notes": self.views.texts(notes),
        }

    def open_notebook(self, name: str, saved: str) -> Steps[None]:
        """For the editor, which holds a notebook as the script of its code cells."""
        try:
            yield {"code": notebook_script(saved.encode("utf-8", "replace"), name).decode()}
        except Refused as refused:
            yield {"message": self.views.text(refused.reason)}

    def make_frame(self, board: Sequence[str], step: int) -> Steps[None]:
        assert self.exercise.grid
        case = own_case(self.exercise, {"input": input_for(self.exercise.grid, board, step)})
        run, trial = yield from self._try(case)
        frame = frame_in(output_text(run.stdout), self.exercise, board)
        trouble = trial.problem or (None if isinstance(frame, list) else Finding(Verdict.WRONG_ANSWER, frame))
        if not trouble:
            yield {"frame": frame}
            return
        yield {
            **self.views.explanation(trouble),
            "panels": self.views.panels(
                [*kind_of(case).given_panels(case), *kind_of(case).produced_panels(run)]
            ),
        }

    def _try(self, case: Case) -> Steps[tuple[Run, Trial]]:
        job = kind_of(case).job(self.exercise, case, self.admission.program)
        if any(kind.is_conversation for kind in kinds_in(self.exercise)[:1]):
            trial, run = yield from _watched(own_conversation(case, replace(job, prompts=Prompts.AUTO)))
        else:
            run = yield from running(job)
            trial = trial_of(self.exercise, case, run)
        if trial.problem and (obstacle := browser_obstacle(self.exercise, trial.problem, run)):
            trial = trial._replace(problem=Finding(Verdict.GRADER_ERROR, obstacle, error=trial.problem.error))
        return run, trial

    def _summary(self, outcome: ExerciseResult) -> View:
        refusal = next((case for case in outcome.cases if case.verdict in NEVER_RAN), None)
        return {
            "notes": self.views.texts(outcome.notes),
            "refusal": self.views.explanation(refusal) or None,
        }


def _watched(task: Task[_Outcome], is_patient: bool = True) -> Steps[tuple[_Outcome, Run]]:
    """Its outcome, and the last run of the student's program.

    A suite asks anew for its remaining tests after a run that was stopped. Only patience grants that.
    """
    run: Any = None
    last = Run()
    request: tuple[str, ...] = ()
    while True:
        try:
            job = task.send(run)
        except StopIteration as end:
            return end.value, without_marks(last)
        if job.holds_answers:
            run = yield job
        elif last.stop and job.request != request and not is_patient:
            run = Run(failure=_PUT_OFF)
        else:
            last = run = yield job
            request = job.request


def _unless_browsers_fault(exercise: Exercise, result: CaseResult, run: Run) -> CaseResult:
    if result.verdict is Verdict.PASSED or not (obstacle := browser_obstacle(exercise, result, run)):
        return result
    return CaseResult(
        result.name, Verdict.GRADER_ERROR, Fraction(0), result.max_score, message=obstacle, error=result.error
    )
