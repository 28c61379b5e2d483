"""Decides which of one student's files answers which exercise, or why only a person can."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence

from grader.base import File, Message, Refused, listed, say
from grader.intake.files.names import ExerciseNames
from grader.intake.files.sources import SourceFile, in_utf8
from grader.intake.layouts.handins import Handin
from grader.intake.matching.assembling import assemble
from grader.intake.matching.entry_points import holds_tests, is_tool_file, is_untouched, likeliest, true_entry
from grader.intake.matching.inventory import Inventory, exercise_named_by, take_inventory
from grader.model import Course, Exercise, Program, Student, Submission

_PROJECT_FILES = r"(?i)(readme|licen[cs]e|makefile|cmakelists|requirements|pyproject|package|pom)([.-].*)?"


class Matcher:
    def __init__(self, course: Course, exercises: Sequence[Exercise], takes_any_name: bool) -> None:
        """With `takes_any_name` there is one exercise, and a program need not be named after it."""
        self.course = course
        self.exercises = exercises
        self.takes_any_name = takes_any_name
        self.names = ExerciseNames(course.exercise_ids)

    def student(self, handin: Handin, chosen: Mapping[str, str]) -> Student:
        """`chosen` holds the teacher's own choice of a file, by exercise."""
        submissions: dict[str, Submission] = {}
        notes = list(dict.fromkeys(place.note for place in handin.places if place.note))
        attempts = [_Attempt(self, handin, take_inventory(f, self.course)) for f in handin.attempts()]
        for exercise in self.exercises:
            if exercise.id in chosen:
                submissions[exercise.id] = _as_chosen(attempts, exercise, chosen[exercise.id])
        for age, attempt in enumerate(attempts):
            wanted = [exercise for exercise in self.exercises if exercise.id not in submissions]
            for id, found in attempt.submissions(wanted).items():
                submissions[id] = _from_earlier_attempt(found) if age else found
        if len(attempts) > 1:
            notes.append(say("Attempts: {count}. The latest counts.", count=len(attempts)))
        if attempts:
            said = {note for found in submissions.values() for note in found.notes}
            notes += [note for note in attempts[0].leftovers(bool(submissions)) if note not in said]
        return Student(handin.id, handin.name, submissions, tuple(notes))


def _from_earlier_attempt(found: Submission) -> Submission:
    note = say("This is from an earlier attempt: the latest has nothing for this exercise.")
    return Submission(found.program, (note, *found.notes))


def _as_chosen(attempts: Sequence[_Attempt], exercise: Exercise, path: str) -> Submission:
    for attempt in attempts:
        sources = attempt.files.sources
        found = [source for source in sources if source.file.path == path]
        found = found or [source for source in sources if source.file.path.endswith(f"/{path}")]
        if len(found) == 1:
            return attempt.taken(
                found[0], exercise, say("The teacher chose {file}.", file=found[0].file.path)
            )
    paths = listed(source.file.path for attempt in attempts for source in attempt.files.sources) or "-"
    return _review(
        say(
            "decisions.yaml names {file}, which is not one of these programs: {files}.",
            file=path,
            files=paths,
        )
    )


class _Attempt:
    def __init__(self, matcher: Matcher, handin: Handin, files: Inventory) -> None:
        self.matcher = matcher
        self.handin = handin
        self.files = files
        self.used: set[str] = set()
        self.in_question: set[str] = set()
        self.named = {file.path: exercise_named_by(file.path, matcher.names) for file in files.files}
        self.untouched: list[SourceFile] = []
        written, answers = [], []
        for source in files.sources:
            try:
                if is_untouched(source, files, matcher.exercises):
                    self.untouched.append(source)
                    continue
                written.append(source)
                if matcher.names.same_as(source.stem) or not is_tool_file(source):
                    answers.append(source)
            except Refused:
                answers.append(source)  # If it is chosen, its review says why it cannot be read.
        self.programs = answers or [s for s in written if not (self.untouched and holds_tests(s))]

    def submissions(self, exercises: Sequence[Exercise]) -> dict[str, Submission]:
        """Named files go first, since what they import is then no longer unexplained."""
        found = {exercise.id: self._by_name(exercise, self.programs) for exercise in exercises}
        for exercise in exercises:
            # A starter or an editor's sample is the answer only if nothing else could be.
            found[exercise.id] = (
                found[exercise.id]
                or self._unexplained(exercise)
                or self._by_name(exercise, self.untouched)
                or self._no_source(exercise)
            )
        return {id: submission for id, submission in found.items() if submission}

    def _by_name(self, exercise: Exercise, programs: Sequence[SourceFile]) -> Submission | None:
        own = [source for source in programs if self.named[source.file.path] == exercise.id]
        unnamed = [source for source in programs if not self.named[source.file.path]]
        exact = [s for s in own if self.matcher.names.same_as(s.stem) == exercise.id and not s.is_pasted]
        if exact and self.matcher.takes_any_name:
            # `anna.py` beside `anna/task.py` is just as much what was asked for.
            loose = {place.file.path for place in self.handin.places if place.is_loose}
            exact += [source for source in unnamed if source.file.path in loose]
        if not exact and self.matcher.takes_any_name and len(own) + len(unnamed) == len(programs):
            if self.files.refused and not own:
                return None
            own += unnamed
        if not own:
            return None
        try:
            entries = likeliest(exact or own, self.files, exercise)
            if len(entries) > 1:
                return _review(_several(self._questioned([source.file.path for source in entries])))
            entry = true_entry(entries[0], [s for s in unnamed if s not in entries], self.files, exercise)
        except Refused as refused:
            return _review(refused.reason)
        is_as_asked = entry.stem == exercise.id or (self.handin.is_loose and entry.stem == self.handin.id)
        if is_as_asked and entry.file.path == entry.stem + entry.extension and len(exact) < 2:
            return self.taken(entry, exercise)
        return self.taken(entry, exercise, say("Graded {file}.", file=entry.file.path))

    def taken(self, entry: SourceFile, exercise: Exercise, *notes: Message) -> Submission:
        try:
            program, used = assemble(entry, self.files.sources, self.files.others, exercise)
        except Refused as refused:
            return _review(refused.reason)
        self.used |= used
        program = _harmlessly_named(program) if self.handin.is_loose else program
        return _submission(program, entry.file.path, self.matcher.course, *notes)

    def _unexplained(self, exercise: Exercise) -> Submission | None:
        """No program is clearly this exercise's. It is missing only if nothing could be it."""
        refusals = [
            f.refusal for f in self.files.refused if f.refusal and self.named[f.path] in (None, exercise.id)
        ]
        if refusals:
            return _review(*list(dict.fromkeys(refusals))[:3])
        loose = [source.file.path for source in self.programs if self._may_be_for(exercise, source.file)]
        if not loose and not self.used and self.handin.system and len(self.matcher.exercises) == 1:
            loose = [source.file.path for source in self.programs]
        if loose:
            return _review(_which_exercise(exercise.id, self._questioned(loose)))
        notebooks = (file for file in self.files.others if file.name.lower().endswith(".ipynb"))
        return self._without_program([file.path for file in notebooks if self._may_be_for(exercise, file)])

    def _may_be_for(self, exercise: Exercise, file: File) -> bool:
        """`sum.zip` may hold the whole homework, so what `sum` left of it is still open."""
        named = self.named[file.path]
        if any(named == other.id for other in self.matcher.exercises):
            named = exercise_named_by(file.name, self.matcher.names)
        return named in (None, exercise.id) and file.path not in self.used

    def _no_source(self, exercise: Exercise) -> Submission | None:
        names = (exercise.id,) if self.files.sources else (exercise.id, None)
        return self._without_program(
            [f.path for f in self.files.others if self.named[f.path] in names and f.path not in self.used]
        )

    def _without_program(self, paths: Sequence[str]) -> Submission | None:
        self.in_question.update(paths)
        return _review(_no_program(paths)) if paths else None

    def _questioned(self, paths: Sequence[str]) -> str:
        self.in_question.update(paths)
        return listed(paths)

    def leftovers(self, is_anything_found: bool) -> list[Message]:
        """Accounts for the files that no other note names. Other exercises' files are no news."""
        notes = list(dict.fromkeys(file.refusal for file in self.files.refused if file.refusal))[:3]
        graded = {None, *(exercise.id for exercise in self.matcher.exercises)}
        unused = [
            file.path
            for file in self.files.files
            if file.path not in self.used and file.path not in self.in_question and not file.refusal
            if not is_anything_found
            or (self.named[file.path] in graded and not re.fullmatch(_PROJECT_FILES, file.name))
        ]
        return [*notes, say("Not used: {files}.", files=listed(unused))] if unused else notes


def _harmlessly_named(program: Program) -> Program:
    """A flat file bears its author's name, which must not hide a standard module from it."""
    if program.entry.removesuffix(".py") in sys.stdlib_module_names and len(program.files) == 1:
        return Program(program.language, "main.py", {"main.py": program.source})
    return program


def _submission(program: Program, path: str, course: Course, *notes: Message) -> Submission:
    """Renaming a zip, a document or a notebook does not make a program of it."""
    is_notebook = program.source.startswith(b"{") and b'"nbformat"' in program.source
    if is_notebook or program.source.startswith((b"PK\3\4", b"Rar!", b"%PDF", b"{\\rtf")):
        return _review(_no_program([path], is_notebook))
    return Submission(in_utf8(program, course), notes)


def _review(*notes: Message) -> Submission:
    return Submission(None, notes)


def _several(paths: str) -> Message:
    return say(
        "Several files could be the program: {files}. "
        "The teacher can name one under `files` in decisions.yaml.",
        files=paths,
    )


def _which_exercise(exercise: str, paths: str) -> Message:
    return say(
        "No file is named after {exercise}, but one of these may be for it: {files}. "
        "The teacher can name one under `files` in decisions.yaml, or give a score under `scores`.",
        exercise=exercise,
        files=paths,
    )


def _no_program(paths: Sequence[str], is_notebook: bool = False) -> Message:
    if is_notebook or any(path.lower().endswith(".ipynb") for path in paths):
        return say(
            "A notebook cannot be graded: {files}. Export it as a .py file, and hand that in.",
            files=listed(paths),
        )
    return say(
        "No program was found in: {files}. "
        "Hand in the source file, or the teacher can give a score under `scores` in decisions.yaml.",
        files=listed(paths),
    )
