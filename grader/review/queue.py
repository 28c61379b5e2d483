"""The class as the screen lists it: handles, labels, groups, and a row for each piece of work."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.app.grading import Graded
from grader.app.reviewing import Conflict, Review, handle_of
from grader.judging import format_points
from grader.model import ExerciseResult, Status, StudentResult, Verdict
from grader.reports.common import SharedMistake, shared_mistakes, student_labels
from grader.review.hiding import Veil

Row = dict[str, object]


class Roll:
    """What stays the same from one grading to the next."""

    def __init__(self, graded: Graded) -> None:
        self.graded = graded
        students = graded.undecided.students
        self.handles = {each.id: handle_of(each.id) for each in students}
        self._ids = {handle: id for id, handle in self.handles.items()}
        self.numbers = {self._ids[handle]: number for number, handle in enumerate(sorted(self._ids), 1)}
        """In an order that says nothing, and is the same for every marker."""
        self._labels = student_labels(students)
        self._students = {each.id: each for each in graded.work.intake.students}
        intake, _, sheet = graded.work
        people = sheet.table.roster.people if sheet and sheet.table.roster.system == "Moodle" else ()
        self._moodle_groups = {id: people[row].group for id, row in intake.roster_rows.items() if people}
        self.unlisted = [each.id for each in students if sheet and each.id not in intake.roster_rows]
        """Those whose work fills no row of the sheet."""
        self.groups = shared_mistakes(graded.undecided)
        self.group_numbers = {
            (student.id, group.exercise_id): number
            for number, group in enumerate(self.groups, 1)
            for student in group.students
        }

    def team_of(self, id: str) -> list[str]:
        """Those who handed in one piece of work together: under one address, or as one group's copies."""
        addresses, group = self.graded.work.intake.addresses, self._moodle_groups.get(id)
        if group and (files := self._students[id].files):
            members = (other for other, theirs in self._moodle_groups.items() if theirs == group)
            return [other for other in members if self._students[other].files == files]
        own = addresses.get(id)
        return [other for other, theirs in addresses.items() if theirs == own] if own else [id]

    def id_of(self, handle: str) -> str:
        if handle not in self._ids:
            raise Conflict
        return self._ids[handle]

    def label(self, id: str, hides_names: bool) -> str:
        if id not in self._labels:
            return "Somebody of another class" if hides_names else id
        return f"Student {self.numbers[id]}" if hides_names else self._labels[id]

    def veil(self, id: str, hides_names: bool) -> Veil:
        return Veil(self._students.get(id) if hides_names else None)

    def group_of(self, id: str, exercise_id: str) -> SharedMistake | None:
        number = self.group_numbers.get((id, exercise_id))
        return self.groups[number - 1] if number else None


class _Dated(NamedTuple):
    result: StudentResult
    version: int


class Queue:
    """Counts versions, so that a tab is sent only the rows that have changed since it last asked."""

    def __init__(self) -> None:
        self.version = 0
        self._dated: dict[str, _Dated] = {}

    def rows(self, review: Review, roll: Roll, since: int, hides_names: bool) -> Iterator[Row]:
        self.version += 1
        for id, student in review.results.items():
            if id not in self._dated or self._dated[id].result is not student:
                self._dated[id] = _Dated(student, self.version)
            if self._dated[id].version > since:
                for result in student.exercises:
                    yield {
                        "student": roll.handles[id],
                        "exercise": result.id,
                        "name": roll.label(id, hides_names),
                        "id": "" if hides_names else id,
                        "number": roll.numbers[id],
                        "state": state_of(result),
                        "score": "" if result.score is None else format_points(result.score),
                        "fails": any(case.verdict is not Verdict.PASSED for case in result.cases),
                        "comments": len(result.comments),
                        "group": roll.group_numbers.get((id, result.id), 0),
                    }


def state_of(result: ExerciseResult) -> str:
    is_mark_stale = any(each.is_stale for each in result.marks)
    if is_mark_stale or result.has_stale_score or any(each.is_stale for each in result.comments):
        return "changed"
    if result.status is Status.NEEDS_REVIEW:
        return "unmarked" if result.is_only_unmarked else "review"
    return "missing" if result.status is Status.MISSING else "done"
