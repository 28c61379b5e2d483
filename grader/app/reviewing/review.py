"""A graded class, kept in step with decisions.yaml."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from grader.app.classes import ClassRequest
from grader.app.grading import Graded, decided_student, grade_class
from grader.app.reviewing.subjects import Conflict, gist, handle_of, rivals
from grader.base import CourseError, UsageError
from grader.base.atomic_files import ChangedMeanwhile, write_atomically
from grader.engine import Progress, RunOptions
from grader.gradebook import (
    DECISIONS_FILE,
    Decision,
    DroppedCase,
    Edit,
    FileChoice,
    Ledger,
    Rulings,
    load_decisions,
    revised,
    sole_writer,
)
from grader.model import Course, Exercise, ExerciseResult, Student, StudentResult, identify

EVERYONE = ""
"""In the place of a student's id, for a decision about the whole class."""
_MOST_TRIES = 3

Filed = dict[str, list[Decision]]
"""By the id of the student whom they are about."""


class Work(NamedTuple):
    """One student's answer to one exercise."""

    student: Student
    exercise: Exercise
    result: ExerciseResult
    undecided: ExerciseResult
    decisions: list[Decision]


class Dispute(NamedTuple):
    """A decision that the file does not hold, and that only a person can take or leave."""

    decision: Decision
    origin: str

    @property
    def handle(self) -> str:
        return handle_of(self.decision)


class _Grading(NamedTuple):
    """What only new runs can change."""

    course: Course
    graded: Graded
    students: dict[str, Student]
    undecided: dict[str, StudentResult]
    identify: Callable[[str], str | None]

    def whose(self, decision: Decision) -> str:
        label = getattr(decision, "student", EVERYONE)
        return label and (self.identify(label) or label)


class _State(NamedTuple):
    grading: _Grading
    ledger: Ledger
    filed: Filed
    exercises: dict[str, Exercise]
    results: dict[str, StudentResult]


class Review:
    """Not for several threads at once. Whatever fails leaves both it and the file as they were."""

    def __init__(
        self,
        course: Course,
        reload: Callable[[], Course],
        request: ClassRequest,
        options: RunOptions,
        warnings: list[str],
        progress: Progress | None = None,
    ) -> None:
        self.request = replace(request, keeps_files=True)
        self.options, self.warnings, self._reload = options, warnings, reload
        self.disputes: list[Dispute] = []
        self._history: list[list[Edit]] = []
        self._saved_here: dict[Decision, None] = {}
        ledger = load_decisions(course)
        self._state = self._graded(course, ledger, progress=progress)

    @property
    def course(self) -> Course:
        return self._state.grading.course

    @property
    def graded(self) -> Graded:
        """As of the last grading. Its gradebook lacks the decisions made since."""
        return self._state.grading.graded

    @property
    def exercises(self) -> dict[str, Exercise]:
        return self._state.exercises

    @property
    def results(self) -> dict[str, StudentResult]:
        """By id. A student's result stays the same object until it changes."""
        return self._state.results

    @property
    def ledger(self) -> Ledger:
        return self._state.ledger

    def whose(self, decision: Decision) -> str:
        return self._state.grading.whose(decision)

    def decisions_about(self, student_id: str) -> list[Decision]:
        return self._state.filed.get(student_id, [])

    def holds(self, decision: Decision) -> bool:
        return decision in self.decisions_about(self.whose(decision))

    def notes(self) -> list[str]:
        """About the class as a whole, as of the last grading."""
        return list(dict.fromkeys([*map(str, self.graded.gradebook.notes), *self.warnings]))

    def work(self, student_id: str, exercise_id: str) -> Work:
        grading = self._state.grading
        place = list(self.exercises).index(exercise_id)
        return Work(
            grading.students[student_id],
            self.exercises[exercise_id],
            self.results[student_id].exercises[place],
            grading.undecided[student_id].exercises[place],
            [each for each in self.decisions_about(student_id) if each.exercise in (exercise_id, "")],
        )

    def refresh(self) -> None:
        """Takes in what others wrote. Raises `UsageError` for as long as the file has mistakes."""
        if (ledger := load_decisions(self.course, self.ledger)) is not self.ledger:
            self._take_in(self._decided(ledger))

    def regrade(self, counterexamples: bool = False) -> Graded:
        """Reads the course, the work and the sheet again, just as `grade` would."""
        course = self._reload()
        self._take_in(self._graded(course, load_decisions(course), counterexamples=counterexamples))
        return self.graded

    def _take_in(self, state: _State) -> None:
        """An editor that had the file open all along saves it without what was decided here since."""
        self._state = state
        self.disputes = [each for each in self.disputes if not self.holds(each.decision)]
        for decision in list(self._saved_here):
            if not self.holds(decision):
                del self._saved_here[decision]
                self.disputes.append(Dispute(decision, "Saved here earlier"))

    def save(self, plan: Callable[[], Sequence[Edit]]) -> int | None:
        """Asks `plan` for the edits once the file is ours and has been read. Gives a number for `undo`."""
        with sole_writer(self.course):
            for _ in range(_MOST_TRIES):
                self.refresh()
                if not (edits := self._fitted(plan())):
                    return None
                try:
                    state = self._decided(revised(self.ledger, edits, self.course))
                except CourseError as error:
                    # Their lines are those of a file that was never written.
                    raise UsageError(" ".join(_sentence(each.text) for each in error.problems)) from error
                with contextlib.suppress(ChangedMeanwhile):
                    write_atomically(self.course.root / DECISIONS_FILE, state.ledger.data, self.ledger.data)
                    self._state = state
                    return self._remember(edits)
        raise UsageError(f"Another program keeps writing {DECISIONS_FILE}. Try again.")

    def _remember(self, edits: list[Edit]) -> int:
        for old in (old for old, _ in edits if old):
            self._saved_here.pop(old, None)
        self._saved_here |= {new: None for _, new in edits if new}
        self._history.append(edits)
        return len(self._history) - 1

    def undo(self, number: int) -> int | None:
        """The undoing is a change like any other, so undoing that is a redo."""
        return self.save(lambda: [Edit(new, old) for old, new in self._history[number]])

    def _fitted(self, edits: Sequence[Edit]) -> list[Edit]:
        """With the ledger's own objects. Raises `Conflict` rather than overrule what they do not name."""
        left: Filed = {}

        def beside(decision: Decision) -> list[Decision]:
            whose = self.whose(decision)
            return left.setdefault(whose, list(self.decisions_about(whose)))

        fitted = []
        for old, new in edits:
            if old and old not in beside(old):
                raise Conflict
            fitted.append(Edit(beside(old).pop(beside(old).index(old)) if old else None, new))
        for new in (new for _, new in edits if new):
            if any(gist(rival, "work") != gist(new, "work") for rival in rivals(new, beside(new))):
                raise Conflict
        return [edit for edit in fitted if edit.old != edit.new]

    def _graded(
        self,
        course: Course,
        ledger: Ledger,
        earlier: Graded | None = None,
        counterexamples: bool = False,
        progress: Progress | None = None,
    ) -> _State:
        graded = grade_class(
            course,
            self.request,
            self.options,
            self.warnings,
            counterexamples=counterexamples,
            progress=progress,
            decisions=_asked_for(course, ledger),
            earlier=earlier,
        )
        students = {each.id: each for each in graded.work.intake.students}
        finder = cache(partial(identify, names={id: each.name for id, each in students.items()}))
        undecided = {each.id: each for each in graded.undecided.students}
        grading = _Grading(course, graded, students, undecided, finder)
        exercises = {each.id: each for each in graded.gradebook.exercises}
        results = {each.id: each for each in graded.gradebook.students}
        return _State(grading, ledger, _filed(grading, ledger), exercises, results)

    def _decided(self, ledger: Ledger) -> _State:
        """Works out again only what these decisions change."""
        grading, _, before, _, results = self._state
        if _needing_runs(ledger) != _needing_runs(self.ledger):
            return self._graded(grading.course, ledger, earlier=grading.graded)
        filed = _filed(grading, ledger)
        changed = {id for id in filed.keys() | before.keys() if filed.get(id) != before.get(id)}
        ids = [id for id in results if id in changed or EVERYONE in changed]
        decisions = [each for id in (EVERYONE, *ids) for each in filed.get(id, ())]
        rulings = Rulings(decisions, grading.graded.work.intake.students, grading.graded.undecided.exercises)
        news = {id: decided_student(grading.course, grading.undecided[id], rulings) for id in ids}
        return _State(grading, ledger, filed, rulings.exercises, results | news)


def _asked_for(course: Course, ledger: Ledger) -> list[Decision]:
    asked = {"", *(exercise.id for exercise in course.exercises)}
    return [each for each in ledger.decisions if each.exercise in asked]


def _filed(grading: _Grading, ledger: Ledger) -> Filed:
    filed: Filed = {}
    for decision in ledger.decisions:
        filed.setdefault(grading.whose(decision), []).append(decision)
    return filed


def _needing_runs(ledger: Ledger) -> list[Decision]:
    return [each for each in ledger.decisions if type(each) in (FileChoice, DroppedCase)]


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
