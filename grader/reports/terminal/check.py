"""What `grader check` prints."""

from collections.abc import Sequence
from dataclasses import replace

from grader.base import Catalogue, Message, say, verbatim
from grader.judging import format_points
from grader.kinds import Trial
from grader.model import Exercise, ExerciseResult, Verdict
from grader.reports.common import (
    MARKS,
    NEVER_RAN,
    Failure,
    case_label,
    distinct_failures,
    expected_panels,
    given_panels,
    points_by_hand,
    telling_counterexample,
)
from grader.reports.terminal.explanation import INDENT, error_lines, explain_case, panel_lines, sentence_lines
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import flow, wrap

_MOST_EXPLAINED = 3
_MOST_NAMED = 30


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

    def of_failures(self, result: ExerciseResult) -> str:
        """For feedback, which states the points itself."""
        explained = _one_of_each_kind(distinct_failures(self.exercise, result))
        parts = [
            *map(self._failure, explained),
            self._counterexample(result, explained),
            self._case_list(result),
        ]
        return "\n\n".join("\n".join(part) for part in parts if part)

    def of_trial(self, trial: Trial, result: ExerciseResult | None) -> str:
        """`result` is there if the reference gave an answer to compare with."""
        (case,) = self.exercise.cases
        notes = self._notes(trial.notes)
        if result and result.score != result.max_score:
            debugging = [panel for panel in trial.panels if panel.label == say("Error output")]
            failures = map(self._failure, distinct_failures(self.exercise, result))
            return self._joined(*failures, panel_lines(debugging, self.catalogue, self.style), notes)
        panels = [
            *given_panels(self.exercise, case),
            *trial.panels,
            *(expected_panels(self.exercise, case) if result else ()),
        ]
        problem = trial.problem
        return self._joined(
            panel_lines(panels, self.catalogue, self.style),
            sentence_lines([problem.message, *problem.advice] if problem else [], self.catalogue, self.style),
            error_lines(problem.error if problem else "", self.style),
            notes,
            self._text(say("Your answer is right."), "green") if result else [],
        )

    def _joined(self, *parts: list[str]) -> str:
        title = f"{self.exercise.title or self.exercise.id}: {self.file_name}"
        return "\n\n".join("\n".join(part) for part in (self._text(verbatim(title), "bold"), *parts) if part)

    def _text(self, message: Message, look: str = "", first: str = "") -> list[str]:
        lines = wrap(self.style.safe(message.render(self.catalogue)), self.style.width, first)
        return [self.style.paint(line, look) for line in lines]

    def _name(self, case_name: str) -> str:
        return case_label(case_name).render(self.catalogue)

    def _failure(self, failure: Failure) -> list[str]:
        verdict = failure.result.verdict
        name = self.file_name if verdict in NEVER_RAN else self._name(failure.case.name)
        heading = self.style.safe_line(f"{name}: {MARKS[verdict].label.render(self.catalogue)}")
        lines = [
            f"{self.style.sign(MARKS[verdict])} {self.style.paint(heading, 'bold')}",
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
            f"{self.style.sign(MARKS[outcome.verdict])} {self.style.paint(self.style.safe(heading), 'bold')}",
            explain_case(self.exercise, found.case, outcome, self.catalogue, self.style),
        ]

    def _case_list(self, result: ExerciseResult) -> list[str]:
        lines = []
        for verdict, mark in MARKS.items():
            names = [
                self.style.safe_line(self._name(case.name))
                for case in result.cases
                if case.verdict is verdict
            ]
            if not names or verdict in NEVER_RAN:
                continue
            if len(names) > _MOST_NAMED:
                names[_MOST_NAMED:] = [self.style.symbol("…", "...")]
            words = [f"{name}," for name in names[:-1]] + names[-1:]
            label = self.style.safe(mark.label.render(self.catalogue))
            first, *rest = flow(words, self.style.width, f"  {label}: ", INDENT * 2)
            lines += [self.style.sign(MARKS[verdict]) + first[1:], *rest]
        return lines

    def _notes(self, notes: Sequence[Message]) -> list[str]:
        bullet = self.style.symbol("→ ", "> ")
        return [line for note in notes for line in self._text(note, "yellow", bullet)]

    def _conclusion(self, result: ExerciseResult, explained: Sequence[Failure]) -> list[str]:
        if result.score is None:
            return self._text(say("Your program could not be judged, so it has no score yet."), "bold")
        by_hand = [line for each in points_by_hand(self.exercise) for line in self._text(each)]
        if not result.cases:
            return self._text(say("This exercise has no cases, so nothing was run."), "bold") + by_hand
        passed = sum(case.verdict is Verdict.PASSED for case in result.cases)
        score = say(
            "Cases passed: {passed} of {total}. Points: {score} of {maximum}.",
            passed=passed,
            total=len(result.cases),
            score=format_points(result.score),
            maximum=format_points(result.max_score),
        )
        lines = self._text(score, "green" if passed == len(result.cases) else "bold")
        lines += by_hand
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
