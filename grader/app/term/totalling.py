"""Joins a term's results: one row for each student, and a column for each week."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from grader.app.classes import ClassRequest, read_class_list
from grader.app.grading import with_grade
from grader.app.term.dropping import with_lowest_dropped
from grader.app.term.joining import Entry, join_entries
from grader.app.term.weeks import Week, read_week
from grader.base import UsageError, counting_order, listed, quoted, say, suggestion, verbatim
from grader.gradebook import GradeSheet
from grader.judging import format_points
from grader.model import Course, Exercise, ExerciseResult, Gradebook, RubricItem, Status, StudentResult

ROSTER = "roster"
"""Stands for the week in the labels of the class's own list."""

Person = Mapping[str, Entry]


@dataclass(frozen=True)
class TermRequest:
    weeks: Mapping[str, Sequence[Path]]
    """The files of each, by its name."""
    class_list: ClassRequest
    weights: Mapping[str, Fraction]
    excused: Sequence[tuple[str, str]] = ()
    """Each a week and a student."""
    same: Sequence[Sequence[str]] = ()
    """Each the `WEEK:ID` labels of one person."""
    drop_lowest: int = 0


class Totals(NamedTuple):
    gradebook: Gradebook
    sheet: GradeSheet | None
    roster_rows: Mapping[str, int]


def total_term(course: Course, request: TermRequest) -> Totals:
    _require_sound(request)
    weeks = [read_week(name, paths) for name, paths in request.weeks.items()]
    sheet, roster = read_class_list(course, request.class_list)
    places = {
        Entry(ROSTER, person.id, person.name, roster.lasting_ids(person)): row
        for row, person in enumerate(roster.people if roster else ())
        if roster
    }
    stored = {Entry(w.name, each.id, each.name, each.aliases): each for w in weeks for each in w.students}
    entries = [*places, *stored]
    people, doubts = join_entries(entries, [_one_person(labels, entries) for labels in request.same])
    unsure = {id(person) for group in doubts for person in group}
    excused = {(week, id(_meant(label, people))) for week, label in request.excused}
    students, rows = [], {}
    for person, student_id in zip(people, _distinct_ids(people), strict=True):
        results = []
        for week in weeks:
            found = stored[person[week.name]] if week.name in person else None
            result = _result(week, found, request.weights.get(week.name, Fraction(1)), id(person) in unsure)
            is_excused = (week.name, id(person)) in excused or (found and found.is_excused)
            results.append(
                replace(result, left_out="excused", notes=(say("Excused."),)) if is_excused else result
            )
        aliases = tuple(dict.fromkeys(alias for entry in person.values() for alias in entry.aliases))
        student = StudentResult(
            student_id, _name(person), with_lowest_dropped(results, request.drop_lowest), aliases=aliases
        )
        students.append(with_grade(student, course))
        if ROSTER in person:
            rows[student_id] = places[person[ROSTER]]
    students.sort(key=lambda student: (counting_order(student.name), counting_order(student.id)))
    notes = [
        *_overlaps(weeks),
        *map(_doubt, doubts),
        *_absences([p for p in people if id(p) not in unsure], weeks),
    ]
    if roster and (strangers := [_name(person) for person in people if ROSTER not in person]):
        notes.append(
            f"Not found in {roster.file}: {listed(strangers, 200)}. To place one: --same WEEK:ID,{ROSTER}:ID"
        )
    maximums = {student.max_score for student in students if student.status is Status.GRADED}
    if sheet and None in sheet.maximums and len(maximums) > 1:
        most = max(maximums)
        # Fewer points out of fewer would pass for a lower grade.
        sheet = sheet._replace(maximums=[most if each is None else each for each in sheet.maximums])
        notes.append(
            f"The students' maximums differ, so the sheet gets every total out of {format_points(most)}."
        )
    columns = tuple(
        Exercise(r.id, (), rubric=(RubricItem(r.id, r.max_score),)) for r in students[0].exercises
    )
    return Totals(Gradebook(columns, tuple(students), course.title, tuple(map(verbatim, notes))), sheet, rows)


def _require_sound(request: TermRequest) -> None:
    names = list(request.weeks)
    for name in (*request.weights, *(week for week, _ in request.excused)):
        if name not in names:
            raise UsageError(
                f"There is no week {quoted(name)}.{suggestion(name, names)} The weeks: {listed(names, 50)}."
            )
    if ROSTER in names:
        raise UsageError(f"A week cannot be called `{ROSTER}`. Name it, as in: week1={ROSTER}.json")
    if request.drop_lowest >= len(names):
        raise UsageError(
            f"--drop-lowest {request.drop_lowest} leaves nothing: the number of weeks is {len(names)}."
        )
    files = Counter(path.resolve() for paths in request.weeks.values() for path in paths)
    if twice := [path.name for path, count in files.items() if count > 1]:
        raise UsageError(f"{twice[0]} is given twice. To count a week double, use --weight.")


def _result(week: Week, found: StudentResult | None, weight: Fraction, is_unsure: bool) -> ExerciseResult:
    result = ExerciseResult(week.name, Status.MISSING, Fraction(0), week.max_score * weight)
    if found and found.score is not None:
        return replace(result, status=found.status, score=found.score * weight)
    if not (found or is_unsure):
        return result
    why = (
        "It needed review when these results were written. Settle that, and grade the week again."
        if found
        else "Their work may be in another row: see the notes."
    )
    return replace(result, status=Status.NEEDS_REVIEW, score=None, notes=(verbatim(why),))


def _name(person: Person) -> str:
    return min(person.values(), key=lambda entry: (entry.week != ROSTER, entry.is_bare)).name


def _distinct_ids(people: Sequence[Person]) -> list[str]:
    """The roster's, or else one that holds all term."""

    def own(person: Person) -> str:
        first = person.get(ROSTER) or next(iter(person.values()))
        is_steady = ROSTER in person or all(entry.id == first.id for entry in person.values())
        return first.id if is_steady else next((a for e in person.values() for a in e.aliases), _name(person))

    ids = list(map(own, people))
    counts = Counter(ids)
    seen: Counter[str] = Counter()
    for at, person in enumerate(people):
        if counts[ids[at]] > 1 and ROSTER not in person:
            ids[at] = next(iter(person.values())).label
        seen[ids[at]] += 1
        ids[at] += f" #{seen[ids[at]]}" * (seen[ids[at]] > 1)
    return ids


def _one_person(labels: Sequence[str], entries: Sequence[Entry]) -> list[Entry]:
    chosen = []
    for label in labels:
        found = [entry for entry in entries if entry.label == label]
        if len(found) != 1:
            hint = "" if found else suggestion(label, [entry.label for entry in entries])
            raise UsageError(f"--same: {quoted(label)} is not one student's WEEK:ID.{hint}")
        chosen += found
    if len({entry.week for entry in chosen}) < len(chosen):
        raise UsageError(f"--same {','.join(labels)} names two students of one week.")
    return chosen


def _meant(label: str, people: Sequence[Person]) -> Person:
    """A number may be several people's, in different weeks."""
    known = [
        {text for e in person.values() for text in (e.label, e.id, e.name, *e.aliases)} for person in people
    ]
    found = [person for person, texts in zip(people, known, strict=True) if label in texts]
    if len(found) > 1:
        raise UsageError(
            f"--excuse: {quoted(label)} fits several students. Write one of: {listed(map(_label, found))}"
        )
    if not found:
        raise UsageError(
            f"--excuse: there is no student {quoted(label)}.{suggestion(label, set().union(*known))}"
        )
    return found[0]


def _label(person: Person) -> str:
    return next(iter(person.values())).label


def _doubt(group: Sequence[Person]) -> str:
    rows = (f"{_name(person)} ({', '.join(entry.label for entry in person.values())})" for person in group)
    other = next((person for person in group if person.keys().isdisjoint(group[0])), group[-1])
    return (
        f"Not surely joined, so no missing week counts as zero: {listed(rows, 30)}. "
        f'Say who is one person, as in --same "{_label(group[0])},{_label(other)}"; '
        "a label given alone is nobody else. "
        "Weeks that are graded with --gradebook or --roster are joined by its e-mail addresses."
    )


def _absences(people: Sequence[Person], weeks: Sequence[Week]) -> Iterator[str]:
    absent = [
        f"{_name(person)} ({', '.join(missed)})"
        for person in people
        if (missed := [week.name for week in weeks if week.name not in person])
    ]
    if absent:
        yield (
            f"Not in these weeks' results, which count as nothing handed in: {listed(absent, 200)}. "
            "If they are there under another name, join the two with --same WEEK:ID,WEEK:ID."
        )


def _overlaps(weeks: Sequence[Week]) -> Iterator[str]:
    for one, other in combinations(weeks, 2):
        # An earlier total, taken in by `*.json`, holds the weeks by name.
        if shared := (one.exercise_ids | {one.name}) & (other.exercise_ids | {other.name}):
            yield (
                f"{one.name} and {other.name} both hold {listed(sorted(shared))}, and both count. If they "
                "are two classes' results for one week, name both so, as in: week1=a.json week1=b.json"
            )
            return
