"""What a student can ask of the page. Each task yields jobs to run and things to show."""

from __future__ import annotations

import re
import sys
from collections.abc import Generator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from grader.judging.admission import admit
from grader.judging.checkers import checker_job
from grader.judging.endings import ending_of
from grader.judging.finding import Finding
from grader.judging.function_cases import judge_exception
from grader.judging.normal_form import output_text
from grader.judging.run_report import read_report
from grader.judging.scoring import score_exercise
from grader.judging.value_decoding import decode_value
from grader.judging.values import literal
from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Exercise
from grader.model.language import PYTHON
from grader.model.message import Catalogue, say
from grader.model.program import Program
from grader.model.results import CaseResult, ExerciseResult, Verdict
from grader.model.run import Job, Run
from grader.reports.failures import NEVER_RAN
from grader.reports.page.in_browser.runs import browser_obstacle
from grader.reports.page.in_browser.views import View, Views
from grader.reports.panels import Panel, excerpt_of, given_panels

T = TypeVar("T")
Steps = Generator[Job | View, Run, T]

_MOST_OWN_LINES = 500


def starting_program(exercise: Exercise) -> Program:
    if exercise.starter and exercise.starter.language.id == PYTHON.id:
        return exercise.starter
    # A file called `statistics.py` would import itself.
    name = f"{'solution' if exercise.id in sys.stdlib_module_names else exercise.id}.py"
    return Program(PYTHON, name, {name: b""})


class Tasks:
    def __init__(self, exercise: Exercise, code: str, catalogue: Catalogue) -> None:
        self.exercise = exercise
        self.views = Views(exercise, catalogue)
        start = starting_program(exercise)
        typed = replace(start, files={**start.files, start.entry: code.encode("utf-8", "replace")})
        self.admission = admit(exercise, typed, "utf-8")

    def check(self) -> Steps[None]:
        outcome = self.admission.result
        if outcome:
            for index, (case, result) in enumerate(zip(self.exercise.cases, outcome.cases, strict=True)):
                yield {"index": index, "result": self.views.result(case, result)}
        else:
            results = []
            for index, case in enumerate(self.exercise.cases):
                run = yield self._job(case)
                results.append((yield from self._judge(case, run)))
                yield {"index": index, "result": self.views.result(case, results[-1], _produced(case, run))}
            outcome = score_exercise(self.exercise, results, self.admission.notes)
        yield {"summary": self._summary(outcome)}

    def try_own_data(self, input: str = "", call: str | None = None) -> Steps[None]:
        if call is not None and not _is_python(call := call.strip()):
            message = say("This is not a call in Python. Write one such as: f(1, 2)")
            yield {"message": self.views.text(message), "panels": [], "notes": []}
            return
        case = self._own_case(input, call)
        run = yield self._job(case)
        panels = _produced(case, run, _MOST_OWN_LINES)
        trouble = self._trouble(case, run)
        if run.stderr and not trouble:
            panels.append(Panel(say("Error output"), excerpt_of(output_text(run.stderr), _MOST_OWN_LINES)))
        refusals = self.admission.result.cases[:1] if self.admission.result else ()
        notes = [*self.admission.notes, *(refusal.message for refusal in refusals if refusal.message)]
        yield {
            **self.views.explanation(trouble),
            "panels": self.views.panels(panels),
            "notes": self.views.texts(notes),
        }

    def make_frame(self, board: Sequence[str], step: int) -> Steps[None]:
        grid = self.exercise.grid
        assert grid is not None
        values = {"rows": len(board), "columns": len(board[0]), "step": step, "board": "\n".join(board)}
        case = self._own_case(re.sub(r"\{(\w+)\}", lambda name: str(values[name[1]]), grid.input), None)
        run = yield self._job(case)
        rows = _board_in(output_text(run.stdout), grid.cells, grid.max_size)
        trouble = self._trouble(case, run)
        if rows and not trouble:
            yield {"frame": rows}
            return
        message = say("The output is not a board made of these characters: {cells}", cells=grid.cells)
        yield {
            **self.views.explanation(trouble or Finding(Verdict.WRONG_ANSWER, message)),
            "panels": self.views.panels([*given_panels(case), *_produced(case, run)]),
        }

    def _job(self, case: Case) -> Job:
        return self.exercise.job(self.admission.program, case)

    def _own_case(self, text: str, call: str | None) -> Case:
        """With the first case's files and arguments, which the program may need in order to start."""
        model = self.exercise.cases[0] if self.exercise.cases else Case("")
        text = text if not text or text.endswith("\n") else text + "\n"
        text = text.encode("utf-8", "replace").decode()
        output_files = dict.fromkeys(model.output_files)
        return Case(
            "",
            text,
            limits=self.exercise.limits,
            args=model.args,
            files=model.files,
            output_files=output_files,
            call=call,
        )

    def _judge(self, case: Case, run: Run) -> Steps[CaseResult]:
        job = checker_job(self.exercise, case, run)
        result = judge_run(self.exercise, case, run, (yield job) if job else None)
        if result.verdict is not Verdict.PASSED and (obstacle := browser_obstacle(run)):
            return CaseResult(
                case.name,
                Verdict.GRADER_ERROR,
                Fraction(0),
                case.points,
                message=obstacle,
                error=result.error,
            )
        return result

    def _trouble(self, case: Case, run: Run) -> Finding | None:
        """Of a run that has no expected answer."""
        report = read_report(run.report)
        if obstacle := browser_obstacle(run):
            return Finding(
                Verdict.GRADER_ERROR, obstacle, error=report.error.traceback if report.error else ""
            )
        if case.call is not None and report.error and not run.stop:
            return judge_exception(self.exercise, case, report.error, report.names)
        failure, forgivable = ending_of(self.exercise, case, run)
        return failure or (None if run.stdout.strip() else forgivable)

    def _summary(self, outcome: ExerciseResult) -> View:
        refusal = next((case for case in outcome.cases if case.verdict in NEVER_RAN), None)
        return {
            "passed": sum(case.verdict is Verdict.PASSED for case in outcome.cases),
            "notes": self.views.texts(outcome.notes),
            "refusal": self.views.explanation(refusal) or None,
        }


def _is_python(code: str) -> bool:
    try:
        compile(code, "<call>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return bool(code)


def _produced(case: Case, run: Run, most_lines: int = 24) -> list[Panel]:
    report = read_report(run.report)
    texts = [(say("Your result"), literal(decode_value(report.value)))] if report.has_value else []
    if case.call is None or run.stdout:
        texts.append((say("Your output"), output_text(run.stdout)))
    texts += [(say("Your file {name}", name=name), output_text(data)) for name, data in run.files.items()]
    return [Panel(label, excerpt_of(text, most_lines)) for label, text in texts]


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
