"""Cases and results as plain, translated data, which views/panels.js draws."""

from collections.abc import Iterable

from grader.base import Catalogue, Message, printable
from grader.judging import Finding
from grader.kinds import Panel
from grader.model import Case, CaseResult, Exercise, Verdict
from grader.reports.common import (
    MARKS,
    NEVER_RAN,
    case_label,
    compared_boards,
    compared_panels,
    expected_panels,
    given_panels,
    svg_of,
)

View = dict[str, object]


class Views:
    def __init__(self, exercise: Exercise, catalogue: Catalogue) -> None:
        self.exercise = exercise
        self.catalogue = catalogue

    def text(self, message: Message | None) -> str:
        return printable(message.render(self.catalogue)) if message else ""

    def texts(self, messages: Iterable[Message]) -> list[str]:
        return [self.text(message) for message in messages]

    def panels(self, panels: Iterable[Panel]) -> list[View]:
        return [
            {"label": self.text(panel.label), "remark": self.text(panel.omission), "lines": _lines(panel)}
            | (panel.text.table._asdict() if panel.text.table else {})
            | ({"svg": svg_of(panel.text.sketch, self.catalogue)} if panel.text.sketch else {})
            for panel in panels
        ]

    def case(self, case: Case) -> View:
        return {
            "name": self.text(case_label(case.name)),
            "given": self.panels(given_panels(self.exercise, case)),
            "answers": self.panels(expected_panels(self.exercise, case)),
        }

    def explanation(self, trouble: CaseResult | Finding | None) -> View:
        if trouble is None:
            return {}
        return {
            "message": self.text(trouble.message),
            "error": trouble.error,
            "advice": self.texts(trouble.advice),
        }

    def result(self, case: Case, result: CaseResult, produced: Iterable[Panel] = ()) -> View:
        """`produced` is shown where judging has no excerpt of its own, as for a pass."""
        states = {Verdict.PASSED: "passed", Verdict.GRADER_ERROR: "unjudged"}
        view: View = {
            "verdict": result.verdict.value,
            "state": states.get(result.verdict, "failed"),
            "label": self.text(MARKS[result.verdict].label),
            "never_ran": result.verdict in NEVER_RAN,
            **self.explanation(result),
        }
        if result.verdict in NEVER_RAN:
            return view
        compared = self._boards(case, result) or self.panels(compared_panels(self.exercise, case, result))
        if result.expected is not None:
            view["expected"] = [compared.pop(0)]
        elif case.output_files:
            view["expected"] = []
        return view | {"actual": compared or self.panels(produced)}

    def _boards(self, case: Case, result: CaseResult) -> list[View]:
        blank = self.exercise.grid.cells[0] if self.exercise.grid else ""
        return [
            {"label": self.text(board.label), "rows": board.rows, "blank": blank}
            for board in compared_boards(self.exercise, case, result)
        ]


def _lines(panel: Panel) -> list[list[str]]:
    """Each line whole; or, at the first difference, as what comes before, the character, and the rest."""
    lines = [[line] for line in panel.text.lines]
    if panel.text.mark and lines:
        row, column = panel.text.mark
        if row >= len(lines):
            lines.append([""])
        [line] = lines[row]
        lines[row] = [line[:column], line[column : column + 1], line[column + 1 :]]
    return [[printable(part) for part in parts] for parts in lines]
