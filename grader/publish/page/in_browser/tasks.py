"""What a student can ask of the page. Each task yields jobs to run and things to show."""

import re
import sys
from collections.abc import Generator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from grader.base import Catalogue, Refused, UsageError, say
from grader.base.notebooks import notebook_script
from grader.judging import Finding, output_text, score_exercise
from grader.kinds import Task, Trial, admit, case_tasks, kind_of, own_case, trial_of
from grader.model import (
    PYTHON,
    Case,
    CaseResult,
    Exercise,
    ExerciseResult,
    Job,
    Program,
    Run,
    Verdict,
    one_file_program,
)
from grader.publish.page.in_browser.runs import browser_obstacle
from grader.publish.page.in_browser.views import View, Views
from grader.reports.common import NEVER_RAN

_Outcome = TypeVar("_Outcome")
Steps = Generator[Job | View, Run, _Outcome]


def starting_program(exercise: Exercise) -> Program:
    if exercise.starter and exercise.starter.language.id == PYTHON.id:
        return exercise.starter
    # A file called `statistics.py` would import itself.
    name = f"{'solution' if exercise.id in sys.stdlib_module_names else exercise.id}.py"
    return one_file_program(name, "")


class Tasks:
    def __init__(self, exercise: Exercise, code: str, catalogue: Catalogue) -> None:
        self.exercise = exercise
        self.views = Views(exercise, catalogue)
        start = starting_program(exercise)
        typed = replace(start, files={**start.files, start.entry: code.encode("utf-8", "replace")})
        self.admission = admit(exercise, typed)

    def check(self) -> Steps[None]:
        cases, outcome = self.exercise.cases, self.admission.result
        if outcome:
            for index, result in enumerate(outcome.cases):
                yield {"index": index, "result": self.views.result(cases[index], result)}
        else:
            results: list[CaseResult] = []
            for task in case_tasks(self.exercise, self.admission.program):
                judged, run = yield from _watched(task)
                for result in judged:
                    case = cases[len(results)]
                    results.append(_unless_browsers_fault(result, run))
                    shown = self.views.result(case, results[-1], kind_of(case).produced_panels(run))
                    yield {"index": len(results) - 1, "result": shown}
            outcome = score_exercise(self.exercise, results, self.admission.notes)
        yield {"summary": self._summary(outcome)}

    def try_own_data(self, **typed: str) -> Steps[None]:
        texts = {key: text.encode("utf-8", "replace").decode() for key, text in typed.items()}
        try:
            case = own_case(self.exercise, texts)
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
        grid = self.exercise.grid
        assert grid is not None
        values = {"rows": len(board), "columns": len(board[0]), "step": step, "board": "\n".join(board)}
        case = own_case(
            self.exercise, {"input": re.sub(r"\{(\w+)\}", lambda name: str(values[name[1]]), grid.input)}
        )
        run, (_, trouble, _) = yield from self._try(case)
        rows = _board_in(output_text(run.stdout), grid.cells, grid.max_size)
        if rows and not trouble:
            yield {"frame": rows}
            return
        message = say("The output is not a board made of these characters: {cells}", cells=grid.cells)
        yield {
            **self.views.explanation(trouble or Finding(Verdict.WRONG_ANSWER, message)),
            "panels": self.views.panels(
                [*kind_of(case).given_panels(case), *kind_of(case).produced_panels(run)]
            ),
        }

    def _try(self, case: Case) -> Steps[tuple[Run, Trial]]:
        run = yield kind_of(case).job(self.exercise, case, self.admission.program)
        trial = trial_of(self.exercise, case, run)
        if trial.problem and (obstacle := browser_obstacle(run)):
            trial = trial._replace(problem=Finding(Verdict.GRADER_ERROR, obstacle, error=trial.problem.error))
        return run, trial

    def _summary(self, outcome: ExerciseResult) -> View:
        refusal = next((case for case in outcome.cases if case.verdict in NEVER_RAN), None)
        return {
            "passed": sum(case.verdict is Verdict.PASSED for case in outcome.cases),
            "notes": self.views.texts(outcome.notes),
            "refusal": self.views.explanation(refusal) or None,
        }


def _watched(task: Task[_Outcome]) -> Steps[tuple[_Outcome, Run]]:
    """Its outcome, and the last run of the student's program."""
    run: Any = None
    last = Run()
    while True:
        try:
            job = task.send(run)
        except StopIteration as end:
            return end.value, last
        run = yield job
        last = last if job.holds_answers else run


def _unless_browsers_fault(result: CaseResult, run: Run) -> CaseResult:
    if result.verdict is Verdict.PASSED or not (obstacle := browser_obstacle(run)):
        return result
    return CaseResult(
        result.name, Verdict.GRADER_ERROR, Fraction(0), result.max_score, message=obstacle, error=result.error
    )


def _board_in(output: str, cells: str, max_size: int) -> list[str]:
    """Its rows; none unless the output is a board that can be drawn."""
    lines = output.replace("\r\n", "\n").strip("\n").split("\n")
    if " " in cells:
        rows = [line.ljust(max(map(len, lines))) for line in lines]
    else:
        rows = [row for line in lines if (row := "".join(line.split()))]
    # A pattern on an unbounded plane may outgrow the board that was drawn.
    is_drawable = rows and all(0 < size <= 5 * max_size for size in (len(rows), *map(len, rows)))
    return rows if is_drawable and set(cells).issuperset("".join(rows)) else []
