"""What `grader check` prints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.judging.scoring import format_points
from grader.model.exercise import Exercise
from grader.model.message import Catalogue, Message, say, verbatim
from grader.model.results import ExerciseResult, Verdict
from grader.reports.explanation import INDENT, error_lines, explain_case, panel_lines, sentence_lines
from grader.reports.failures import NEVER_RAN, Failure, distinct_failures, telling_counterexample
from grader.reports.panels import Panel, excerpt_of, expected_label, given_panels
from grader.reports.style import Style
from grader.reports.text_layout import flow, wrap
from grader.reports.verdict_marks import MARKS, sign

if TYPE_CHECKING:
    from grader.workflows.own_data import Trial

_MOST_EXPLAINED = 3
_MOST_NAMED = 30
_MOST_OWN_LINES = 200


class CheckReport:
    def __init__(self, exercise: Exercise, file_name: str, catalogue: Catalogue, style: Style) -> None:
        self.exercise = exercise
        self.file_name = file_name
        self.catalogue = catalogue
        self.style = style

    def of_cases(self, result: ExerciseResult) -> str:
        """The conclusion comes last, where a terminal leaves it in sight."""
        explained = _one_of_each_kind(distinct_failures(self.exercise, result))
        said = {failure.result.message for failure in explained}
        return self._joined(
            *map(self._failure, explained),
            self._counterexample(result, explained),
            self._case_list(result),
            self._notes([note for note in result.notes if note not in said]),
            self._conclusion(result, explained),
        )

    def of_trial(self, trial: Trial) -> str:
        (case,) = trial.exercise.cases
        debugging = [Panel(say("Error output"), excerpt_of(trial.error_output))] if trial.error_output else []
        closing = [panel_lines(debugging, self.catalogue, self.style), self._notes(trial.notes)]
        if trial.result and trial.result.score != trial.result.max_score:
            return self._joined(*map(self._failure, distinct_failures(self.exercise, trial.result)), *closing)
        label = say("Your output") if case.call is None else say("Your result")
        panels = [*given_panels(case), Panel(label, excerpt_of(trial.output, _MOST_OWN_LINES))]
        answer = case.output if case.call is None else case.returns
        if answer is not None:
            panels.append(Panel(expected_label(self.exercise), excerpt_of(answer, _MOST_OWN_LINES)))
        problem = trial.problem
        return self._joined(
            panel_lines(panels, self.catalogue, self.style),
            sentence_lines([problem.message, *problem.advice] if problem else [], self.catalogue, self.style),
            error_lines(problem.error if problem else "", self.style),
            *closing,
            self._text(say("Your answer is right."), "green") if trial.result else [],
        )

    def _joined(self, *parts: list[str]) -> str:
        title = f"{self.exercise.title or self.exercise.id}: {self.file_name}"
        return "\n\n".join("\n".join(part) for part in (self._text(verbatim(title), "bold"), *parts) if part)

    def _text(self, message: Message, look: str = "", first: str = "") -> list[str]:
        lines = wrap(self.style.safe(message.render(self.catalogue)), self.style.width, first)
        return [self.style.paint(line, look) for line in lines]

    def _failure(self, failure: Failure) -> list[str]:
        verdict = failure.result.verdict
        name = self.file_name if verdict in NEVER_RAN else failure.case.name
        heading = self.style.safe_line(f"{name}: {MARKS[verdict].label.render(self.catalogue)}")
        lines = [
            f"{sign(verdict, self.style)} {self.style.paint(heading, 'bold')}",
            explain_case(self.exercise, failure.case, failure.result, self.catalogue, self.style),
        ]
        if failure.repeats and verdict not in NEVER_RAN:
            repeats = say("Other cases that end in the same way: {count}", count=len(failure.repeats))
            lines += ["", *self._text(repeats, "dim", INDENT)]
        return lines

    def _counterexample(self, result: ExerciseResult, explained: Sequence[Failure]) -> list[str]:
        found = telling_counterexample(result, explained)
        if not found:
            return []
        outcome = found.result
        if any(outcome.error == shown.result.error for shown in explained):
            outcome = replace(outcome, error="")
        heading = say("A small input that your program also gets wrong").render(self.catalogue)
        return [
            f"{sign(outcome.verdict, self.style)} {self.style.paint(self.style.safe(heading), 'bold')}",
            explain_case(self.exercise, found.case, outcome, self.catalogue, self.style),
        ]

    def _case_list(self, result: ExerciseResult) -> list[str]:
        lines = []
        for verdict, mark in MARKS.items():
            names = [self.style.safe_line(case.name) for case in result.cases if case.verdict is verdict]
            if not names or verdict in NEVER_RAN:
                continue
            if len(names) > _MOST_NAMED:
                names[_MOST_NAMED:] = [self.style.symbol("…", "...")]
            words = [f"{name}," for name in names[:-1]] + names[-1:]
            label = self.style.safe(mark.label.render(self.catalogue))
            first, *rest = flow(words, self.style.width, f"  {label}: ", INDENT * 2)
            lines += [sign(verdict, self.style) + first[1:], *rest]
        return lines

    def _notes(self, notes: Sequence[Message]) -> list[str]:
        bullet = self.style.symbol("→ ", "> ")
        return [line for note in notes for line in self._text(note, "yellow", bullet)]

    def _conclusion(self, result: ExerciseResult, explained: Sequence[Failure]) -> list[str]:
        if result.score is None:
            return self._text(say("Your program could not be judged, so it has no score yet."), "bold")
        passed = sum(case.verdict is Verdict.PASSED for case in result.cases)
        score = say(
            "Cases passed: {passed} of {total}. Points: {score} of {maximum}.",
            passed=passed,
            total=len(result.cases),
            score=format_points(result.score),
            maximum=format_points(result.max_score),
        )
        lines = self._text(score, "green" if passed == len(result.cases) else "bold")
        if count := self.exercise.withheld_cases:
            lines += self._text(say("Hidden cases, which also count for your grade: {count}", count=count))
        if passed + sum(1 + len(failure.repeats) for failure in explained) < len(result.cases):
            lines += self._text(say("To see another case in full, add: --case NAME"), "dim")
        return lines


def _one_of_each_kind(failures: Sequence[Failure]) -> list[Failure]:
    """One wrong answer is enough to work on; a screenful of them would push it out of sight."""
    wrong = [failure for failure in failures if failure.result.verdict is Verdict.WRONG_ANSWER]
    later = {failure.case.name for failure in wrong[1:]}
    return [failure for failure in failures if failure.case.name not in later][:_MOST_EXPLAINED]
