"""The pictures that are there to be looked at: the whole class's, and one student's free ones."""

from typing import NamedTuple

from grader.base import say
from grader.kinds import Panel, picture_panel
from grader.model import Case, Exercise, ExerciseResult, Gradebook, Sketch, StudentResult, Verdict


class Exhibit(NamedTuple):
    sketch: Sketch | None
    verdict: Verdict
    students: list[StudentResult]
    """All who drew just this."""


class Gallery(NamedTuple):
    exercise: Exercise
    case: Case
    exhibits: list[Exhibit]


def galleries(gradebook: Gradebook) -> list[Gallery]:
    """One for each free picture; for an exercise that has none, one of its first case that draws."""
    found = []
    for index, exercise in enumerate(gradebook.exercises):
        drawing = [case for case in exercise.cases if case.draws]
        for case in [case for case in drawing if case.ignore_picture] or drawing[:1]:
            exhibits: dict[object, Exhibit] = {}
            for student in gradebook.students:
                for outcome in student.exercises[index].cases:
                    if outcome.name == case.name:
                        sketch = picture_panel(say("Picture"), outcome.picture).text.sketch
                        looks = sketch and sketch._replace(words=()), outcome.verdict
                        exhibits.setdefault(looks, Exhibit(sketch, outcome.verdict, [])).students.append(
                            student
                        )
            found += [Gallery(exercise, case, list(exhibits.values()))] if exhibits else []
    return found


def free_pictures(exercise: Exercise, result: ExerciseResult) -> list[Panel]:
    """Of the cases that passed; a failure shows its own."""
    free = {case.name for case in exercise.cases if case.ignore_picture}
    return [
        picture_panel(say("Your picture"), outcome.picture)
        for outcome in (result.cases if free else ())
        if outcome.name in free and outcome.picture and outcome.verdict is Verdict.PASSED
    ]
