"""An audit's findings, for the terminal and as JSON."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from grader.analysis.audit import Findings, Survivor
from grader.base.notebook_scripts import shown_place
from grader.judging import format_points
from grader.model import Case
from grader.reports.terminal.explanation import explain_case
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import wrap

MOST_STUDENTS_EXPLAINED = 5


def render_audit_table(audits: Sequence[Findings], added: bool, style: Style) -> str:
    return "\n\n\n".join(_Page(findings, style).render(added) for findings in audits) + "\n"


class _Page:
    def __init__(self, findings: Findings, style: Style) -> None:
        self._findings, self._style = findings, style

    def render(self, added: bool) -> str:
        sections = (
            self._opening(),
            self._mutants(),
            self._unreached(),
            self._trivial(),
            self._bounds(),
            self._students(),
            self._proposals(),
            self._conclusion(added),
        )
        return "\n\n".join(filter(None, ("\n".join(section) for section in sections)))

    def _text(self, text: str, first: str = "", look: str = "") -> Iterator[str]:
        for line in wrap(self._style.safe(text), self._style.width, first):
            yield self._style.paint(line, look)

    def _opening(self) -> Iterator[str]:
        findings, exercise = self._findings, self._findings.exercise
        counts = f"cases: {len(exercise.cases)}, other inputs tried: {findings.inputs}, seed: {findings.seed}"
        yield from self._text(f"Audit of {exercise.id} ({counts})", look="bold")
        for note in findings.notes:
            yield from self._text(note, "Note: ", "yellow")
        for problem in findings.problems:
            yield from self._text(problem, "Problem: ", "red")
        for name in findings.uncaught_mistakes:
            yield from self._text(f"The known mistake {name} passes every case.", "Problem: ", "red")

    def _mutants(self) -> Iterator[str]:
        survivors = self._findings.survivors
        if self._findings.mutants:
            heading = (
                f"Mutants of the reference that pass every case: {len(survivors)} of {self._findings.mutants}"
            )
            yield from self._text(heading, look="bold")
        if wrong := [each for each in survivors if each.caught_by]:
            yield from self._text(f"Proved wrong by another input: {len(wrong)}", "  ", "red")
            yield from self._changes(wrong)
        if unproved := [each for each in survivors if not each.caught_by]:
            text = f"Not proved wrong: {len(unproved)}. A survivor may be equivalent to the reference."
            yield from self._text(text, "  ")
            yield from self._changes(unproved)

    def _changes(self, survivors: Sequence[Survivor]) -> Iterator[str]:
        for (file, line, before), group in groupby(
            survivors, lambda each: (each.file, each.line, each.before)
        ):
            yield from self._text(self._place(file, line), "    ", "dim")
            yield from self._text(before, "    - ")
            for survivor in group:
                yield from self._text(survivor.after, "    + ")

    def _place(self, file: str, line: int) -> str:
        reference = self._findings.exercise.reference
        return shown_place(file, reference.files[file] if reference else "", line)

    def _unreached(self) -> Iterator[str]:
        if (lines := self._findings.unreached) is not None:
            yield from self._text(f"Lines of the reference that no case reaches: {len(lines)}", look="bold")
            for line in lines:
                yield from self._text(f"{self._place(line.file, line.line)}: {line.text}", "  ")

    def _trivial(self) -> Iterator[str]:
        scores, most = self._findings.trivial_scores, self._findings.exercise.case_points
        if scores:
            yield from self._text("What a trivial program scores", look="bold")
        for what, score in scores.items():
            line = f"  {what:<{max(map(len, scores))}}  {format_points(score)} of {format_points(most)}"
            yield self._style.paint(line, "red" if 2 * score > most else "")

    def _bounds(self) -> Iterator[str]:
        if (bounds := self._findings.untouched_bounds) is None:
            return
        yield from self._text(f"Bounds of the generator that no case touches: {len(bounds)}", look="bold")
        if certain := [f"{each.name} = {each.value}" for each in bounds if each.is_certain]:
            yield from self._text(", ".join(certain), "  ")
        if doubtful := [f"{each.name} = {each.value}" for each in bounds if not each.is_certain]:
            yield from self._text(f"{', '.join(doubtful)} (unless a written case does: cannot tell)", "  ")

    def _students(self) -> Iterator[str]:
        findings = self._findings
        if not (findings.students and findings.inputs):
            return
        count = f"{len(findings.wrong_students)} of {findings.students}"
        yield from self._text(f"Students with full marks whom an input proves wrong: {count}", look="bold")
        for number, student in enumerate(findings.wrong_students):
            yield from self._text(f"{student.name} (fails {student.caught_by})", "  ", "red")
            if number < MOST_STUDENTS_EXPLAINED:
                found = student.counterexample
                yield explain_case(findings.exercise, found.case, found.result, {}, self._style)
        if len(findings.wrong_students) > max(findings.students // 2, 2):
            yield from self._text("So many fail that the generator or the reference may be at fault.", "  ")

    def _proposals(self) -> Iterator[str]:
        if proposals := self._findings.proposals:
            yield from self._text(
                f"Proposed cases, with the gaps that each closes: {len(proposals)}", look="bold"
            )
            width = max(len(case.name) for case, _ in proposals)
            for case, reasons in proposals:
                yield from self._text("; ".join(reasons), f"  {case.name:<{width}}  ")

    def _conclusion(self, added: bool) -> Iterator[str]:
        findings, exercise = self._findings, self._findings.exercise
        if findings.out_of_time:
            yield from self._text("Time ran out, so this audit is partial. Raise --budget.", look="yellow")
        if findings.proposals and added:
            worth = format_points(exercise.case_points + sum(case.points for case, _ in findings.proposals))
            text = f"Added as hidden cases to {exercise.file}. The exercise is now worth {worth} points."
            yield from self._text(text, look="green")
        elif findings.proposals:
            yield from self._text(f"To add them as hidden cases: grader audit -e {exercise.id} --add")
        elif findings.inputs and not (findings.out_of_time or findings.problems):
            yield from self._text("No gap was found that another case would close.", look="green")
        elif added:
            yield from self._text("Nothing was added.", look="yellow")


def render_audit_json(audits: Sequence[Findings], added: bool) -> str:
    return json.dumps({"format": 1, "exercises": [_as_json(each, added) for each in audits]}, indent=1) + "\n"


def _as_json(findings: Findings, added: bool) -> dict[str, object]:
    unreached, bounds = findings.unreached, findings.untouched_bounds
    return {
        "id": findings.exercise.id,
        "seed": findings.seed,
        "cases": len(findings.exercise.cases),
        "max_score": float(findings.exercise.case_points),
        "inputs_tried": findings.inputs,
        "mutants": findings.mutants,
        "survivors": [each._asdict() for each in findings.survivors],
        "unreached_lines": None if unreached is None else [each._asdict() for each in unreached],
        "trivial_programs": [
            {"program": what, "score": float(score)} for what, score in findings.trivial_scores.items()
        ],
        "untouched_bounds": None if bounds is None else [each._asdict() for each in bounds],
        "uncaught_mistakes": findings.uncaught_mistakes,
        "wrong_students": [
            {"id": id, "name": name, "caught_by": caught_by, "verdict": found.result.verdict.value}
            | _question(found.case)
            for id, name, found, caught_by in findings.wrong_students
        ],
        "proposed_cases": [
            {"name": case.name, "closes": reasons} | _question(case) for case, reasons in findings.proposals
        ],
        "added": added and bool(findings.proposals),
        "out_of_time": findings.out_of_time,
        "notes": findings.notes,
        "problems": findings.problems,
    }


def _question(case: Case) -> dict[str, object]:
    files = {name: content.decode() for name, content in case.files.items()}
    parts = {"input": case.input, case.QUESTION: case.question, "args": case.args, "files": files}
    return {key: value for key, value in parts.items() if value}
