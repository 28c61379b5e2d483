"""From a folder or a download to the students and their programs, with every file accounted for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.base import File, Message, UsageError, counting_order, listed, verbatim
from grader.intake.files.download import open_download
from grader.intake.files.folders import list_folder
from grader.intake.layouts.class_folders import MOST_CLASSES
from grader.intake.layouts.handins import Handin, Place, by_owner
from grader.intake.layouts.joining import join_roster
from grader.intake.layouts.patterns import sort_by_pattern
from grader.intake.layouts.sorting import Sorted, sort_files
from grader.intake.matching.exercise_choice import choose_exercises, is_small_class
from grader.intake.matching.matcher import Matcher
from grader.model import Address, Course, Exercise, Roster, Student, identify, language_of, name_with_id

FileChoices = Mapping[str, Mapping[str, str]]
"""The teacher's choice of a file, by the student's id or name, and then by exercise."""


class Intake(NamedTuple):
    students: tuple[Student, ...]
    notes: tuple[Message, ...]
    """For the teacher alone: they may name anyone."""
    exercises: tuple[Exercise, ...]
    """Those that the work is for."""
    roster_rows: Mapping[str, int]
    """Each listed student's place in the roster, by id."""
    file_notes: tuple[str, ...]
    """Those of `notes` that are about files and people, rather than about what gets a grade."""
    addresses: Mapping[str, tuple[Address, ...]]
    """Where each student's feedback can go back to, by id."""
    unclaimed: tuple[str, ...]
    """The paths of loose programs that are no listed student's. A choice of file gives one to somebody."""


def gather_students(
    course: Course,
    path: Path,
    *,
    pattern: str | None = None,
    roster: Roster | None = None,
    choices: FileChoices | None = None,
    groups_as_one: bool = False,
    keeps_files: bool = False,
) -> Intake:
    """An exercise that nobody handed in is left out, unless it was named or the class is tiny."""
    notes: list[str] = []
    with open_download(path, course) as files:
        notes += [str(file.refusal) for file in files if file.path.startswith("../")][:10]
        files = [file for file in files if not file.path.startswith("../")]
        places, strays = _sorted(files, course, path, pattern, roster)
        if not places:
            found = f" It holds only {listed(file.path for file in strays)}." if strays else ""
            raise UsageError(f"No student's work was found in {path}.{found}")
        owners = _with_distinct_ids(_joined(by_owner(places), course, roster, notes))
        handins = [handin for handin, _ in owners]
        choices = _by_id(choices or {}, handins)
        handins = _with_chosen_files(handins, strays, choices)
        handins = _one_per_group(handins) if groups_as_one else handins
        is_usual_folder = path.resolve() == (course.root / "submissions").resolve()
        every_exercise = course.were_named or (is_usual_folder and is_small_class(handins))
        exercises, takes_any_name, remarks = choose_exercises(course, handins, choices, every_exercise)
        matcher = Matcher(course, exercises, takes_any_name)
        students = [matcher.student(handin, choices.get(handin.id, {}), keeps_files) for handin in handins]
    rows = {handin.id: row for handin, row in owners if row is not None}
    if roster:
        students = [_as_listed(each, roster, rows[each.id]) if each.id in rows else each for each in students]
    if roster and (absent := [s for s in students if s.id in rows and not s.submissions]):
        absent.sort(key=lambda student: rows[student.id])
        notes.append(f"In {roster.file}, but no work was found: {_people(absent)}.")
    if strays:
        notes.append(f"These files are nobody's, and were not used: {listed((f.path for f in strays), 30)}.")
    if not pattern:
        notes += _doubts_about_classes(handins, students)
    students.sort(
        key=lambda student: (counting_order(student.name), student.name, counting_order(student.id))
    )
    addresses = {handin.id: handin.addresses for handin in handins}
    said = tuple(map(verbatim, remarks + notes))
    unlisted = (handin for handin in handins if roster and handin.id not in rows)
    loose = [*strays, *(place.file for handin in unlisted for place in handin.places if place.is_loose)]
    unclaimed = tuple(file.path for file in loose if language_of(file.name, course.languages))
    return Intake(tuple(students), said, exercises, rows, tuple(notes), addresses, unclaimed)


def read_one_student(course: Course, folder: Path) -> Student:
    """For a folder that is known to be one student's."""
    places = (Place("student", "student", file) for file in list_folder(str(folder), course.legacy_encoding))
    matcher = Matcher(course, course.exercises, takes_any_name=len(course.exercises) == 1)
    return matcher.student(Handin("student", "student", tuple(places)), {})


def _as_listed(student: Student, roster: Roster, row: int) -> Student:
    person = roster.people[row]
    aliases = tuple(dict.fromkeys((*student.aliases, *roster.lasting_ids(person))))
    return replace(student, lateness=person.lateness or student.lateness, aliases=aliases)


def _sorted(
    files: list[File], course: Course, path: Path, pattern: str | None, roster: Roster | None
) -> Sorted:
    if pattern:
        return sort_by_pattern(files, course, pattern)
    return sort_files(files, course, path.resolve().name, {p.id for p in roster.people} if roster else ())


def _joined(
    handins: list[Handin], course: Course, roster: Roster | None, notes: list[str]
) -> list[tuple[Handin, int | None]]:
    if roster is None:
        return [(handin, None) for handin in handins]
    titles = [*course.exercise_ids, *(exercise.title for exercise in course.exercises)]
    owners, strangers, inexact = join_roster(handins, roster, titles)
    if len(strangers) == len(handins):
        raise UsageError(
            f"Nobody who handed in work is in {roster.file}. Are both of the same class and assignment?\n"
            f"The work is from: {_people(strangers, 3)}\n"
            f"The list has: {_people([handin for handin, row in owners if row is not None], 3)}\n"
            'Where names hold more than the student, give their form, as in: --pattern "*_{id}"'
        )
    if strangers:
        notes.append(
            f"Not surely one person in {roster.file}, so graded under their own names: {_people(strangers)}. "
            "To settle it, rename the work to the listed id or name, or give --pattern."
        )
    if inexact:
        pairs = (f"{_people([work])} as {name_with_id(person.name, person.id)}" for work, person in inexact)
        notes.append(f"Not written exactly as in {roster.file}, so check these matches: {'; '.join(pairs)}.")
    return owners


def _doubts_about_classes(handins: Sequence[Handin], students: Sequence[Student]) -> list[str]:
    """Classes that were not recognised look like a few students, most of them under review."""
    doubtful = [h for h, s in zip(handins, students, strict=True) if not h.system and _needs_review(s)]
    if doubtful and len(students) == 1:
        return [f"{doubtful[0].id} was taken for one student. If it holds the class, give its path to grade."]
    folders = [handin.id for handin in doubtful if len(handin.places) > 1]
    if len(students) > MOST_CLASSES or 2 * len(folders) < len(students):
        return []
    taken = "was taken" if len(folders) == 1 else "were each taken"
    advice = 'If folders are classes, add --pattern "{class}/{id}".'
    return [f"{listed(folders)} {taken} for one student. {advice}"]


def _needs_review(student: Student) -> bool:
    return any(submission.program is None for submission in student.submissions.values())


def _people(handins: Sequence[Handin | Student], most: int = 200) -> str:
    return listed((name_with_id(h.name, h.id) for h in handins), most)


def _with_distinct_ids(owners: Sequence[tuple[Handin, int | None]]) -> list[tuple[Handin, int | None]]:
    """Namesakes without numbers become `Name` and `Name #2`. Whoever has files keeps the plain id."""
    seen: Counter[str] = Counter()
    result = []
    for handin, row in sorted(owners, key=lambda owner: not owner[0].places):
        seen[handin.id] += 1
        result.append(
            (handin._replace(id=f"{handin.id} #{seen[handin.id]}") if seen[handin.id] > 1 else handin, row)
        )
    return result


def _by_id(choices: FileChoices, handins: Sequence[Handin]) -> FileChoices:
    result: dict[str, dict[str, str]] = {}
    for label, paths in choices.items():
        if id := identify(label, {handin.id: handin.name for handin in handins}):
            result.setdefault(id, {}).update(paths)
    return result


def _with_chosen_files(handins: list[Handin], strays: list[File], choices: FileChoices) -> list[Handin]:
    """Moves a loose file to the student whose it is, from `strays` or from the student made of its name."""
    by_id = {handin.id: handin for handin in handins}
    for id, path in ((id, path) for id, paths in choices.items() for path in paths.values()):
        if any(place.file.path == path for place in by_id[id].places):
            continue
        files = [file for file in strays if file.path == path]
        strays[:] = [file for file in strays if file.path != path]
        for other in list(by_id.values()):
            taken = [place for place in other.places if place.is_loose and place.file.path == path]
            files += [place.file for place in taken]
            if taken:
                by_id[other.id] = other._replace(places=tuple(p for p in other.places if p not in taken))
                if not by_id[other.id].places and other.id == taken[0].id and other.id not in choices:
                    del by_id[other.id]
        owner = by_id[id]
        latest = max((place.attempt for place in owner.places), default=0)
        by_id[id] = owner._replace(
            places=(*owner.places, *(Place(id, owner.name, file, latest) for file in files))
        )
    return list(by_id.values())


def _one_per_group(handins: Sequence[Handin]) -> list[Handin]:
    """The members of a group hold the very same files. The first stands for all, under all their names."""
    groups: dict[object, list[Handin]] = {}
    for handin in handins:
        files = tuple(place.file for place in handin.places if place.file.size)
        groups.setdefault(files or handin.id, []).append(handin)
    return [group[0]._replace(name=" + ".join(member.name for member in group)) for group in groups.values()]
