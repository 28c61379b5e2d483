"""Works out which of a course's exercises a folder or a download is for."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grader.base import UsageError, listed
from grader.intake.files.names import ExerciseNames
from grader.intake.layouts.handins import Handin
from grader.intake.matching.inventory import exercise_named_by, take_inventory
from grader.model import Course, Exercise


class ExerciseChoice(NamedTuple):
    exercises: tuple[Exercise, ...]
    takes_any_name: bool
    """There is one exercise, and a program need not be named after it."""
    notes: list[str]


def choose_exercises(
    course: Course, handins: Sequence[Handin], chosen: Mapping[str, Collection[str]], every_exercise: bool
) -> ExerciseChoice:
    """`chosen` holds, by student, the exercises for which the teacher has named a file."""
    if len(course.exercises) == 1:
        return ExerciseChoice(course.exercises, not _holds_several_assignments(handins), [])
    names = ExerciseNames(course.exercise_ids, course.exercises)
    named = [_named_in(handin, course, names) | {*chosen.get(handin.id, ())} for handin in handins]
    senders = Counter(id for ids in named for id in ids)
    authors = sum(map(bool, named))
    ids = [exercise.id for exercise in course.exercises]
    if not senders.keys() - {None} and all(names.same_as(handin.id) for handin in handins):
        raise UsageError('These are named after exercises, not students. Try: --pattern "{exercise}/{id}"')
    if not senders.keys() - {None}:
        raise UsageError(
            f"No file is named after an exercise, so say which one this work is for, as in: -e {ids[0]}\n"
            f"The exercises are: {listed(ids, 20)}"
        )
    kept = [id for id in ids if every_exercise or senders[id]] or ids
    # One student's file from another week would otherwise lower every other student's share of the points.
    rare = [id for id in kept if 4 * senders[id] < authors]
    if rare and not every_exercise and len(kept) > 1 and any(handin.system for handin in handins):
        raise UsageError(
            f"Few students handed in {listed(rare)}, and all others would get 0 there. Say which exercises "
            f"this work is for, as in: {' '.join(f'-e {id}' for id in kept if id not in rare) or '-e ID'}"
        )
    notes = []
    if left_out := [id for id in ids if id not in kept]:
        notes.append(f"Left out, since no file is named for them: {listed(left_out)}. Use -e to grade them.")
    if len(kept) > 1 and sum(handin.is_loose and handin.id == handin.name for handin in handins) > 1:
        notes.append('Each loose file counts as a student. To join them, use --pattern "{name}_{exercise}".')
    exercises = tuple(exercise for exercise in course.exercises if exercise.id in kept)
    is_for_one = len(kept) == 1 and 2 * senders[kept[0]] >= authors
    return ExerciseChoice(exercises, is_for_one and not _holds_several_assignments(handins), notes)


def _holds_several_assignments(handins: Sequence[Handin]) -> bool:
    """Teams keeps the whole year in one folder, and another week's `main.py` is no answer."""
    files = (place.file for handin in handins if handin.system == "Teams" for place in handin.places)
    return len({file.path.partition("/")[0] for file in files if file.name and not file.refusal}) > 1


def is_small_class(handins: Sequence[Handin]) -> bool:
    """That none of a few students' folders holds an exercise does not show that it was never set."""
    return len(handins) < 5 and not any(handin.system or handin.is_loose for handin in handins)


def _named_in(handin: Handin, course: Course, names: ExerciseNames) -> set[str | None]:
    """`None` stands for work that is named after no exercise."""
    paths = []
    for files in handin.attempts():
        found = take_inventory(files, course)
        paths += [source.file.path for source in found.sources] + [file.path for file in found.refused]
    return {exercise_named_by(path, names) for path in paths}
