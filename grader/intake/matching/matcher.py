"""Decides which of one student's files answers which exercise, or why only a person can."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.base import File, Message, Refused, advising_teacher, listed, say, words
from grader.intake.files.names import ExerciseNames
from grader.intake.files.sources import SourceFile
from grader.intake.layouts.handins import Handin
from grader.intake.matching.choices import Work
from grader.intake.matching.documents import as_documents
from grader.intake.matching.entry_points import (
    could_start,
    holds_tests,
    is_called,
    is_tool_file,
    is_untouched,
    likeliest,
    teachers_start,
    true_entry,
)
from grader.intake.matching.inventory import Inventory, exercise_named_by, kept_files, take_inventory
from grader.model import Course, Exercise, Program, Student, Submission

_PROJECT_FILES = r"(?i)(readme|licen[cs]e|makefile|cmakelists|requirements|pyproject|package|pom)([.-].*)?"


class Matcher:
    def __init__(self, course: Course, exercises: Sequence[Exercise], takes_any_name: bool) -> None:
        """With `takes_any_name` there is one exercise, and a program need not be named after it."""
        self.course = course
        self.exercises = exercises
        self.takes_any_name = takes_any_name
        self.names = ExerciseNames(course.exercise_ids, course.exercises)

    def student(self, handin: Handin, chosen: Mapping[str, str], keeps_files: bool = False) -> Student:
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
            notes += [note for note in attempts[0].refusals() if note not in said]
            for owner, paths in attempts[0].unused(submissions).items():
                note = say("Not used: {files}.", files=listed(paths))
                if owner:
                    submissions[owner] = replace(submissions[owner], notes=(*submissions[owner].notes, note))
                else:
                    notes.append(note)
        files = kept_files([attempt.files for attempt in attempts]) if keeps_files else ()
        aliases = tuple(dict.fromkeys(alias for place in handin.places for alias in place.aliases))
        return Student(handin.id, handin.name, submissions, tuple(notes), handin.lateness, aliases, files)


def _from_earlier_attempt(found: Submission) -> Submission:
    note = say("This is from an earlier attempt: the latest has nothing for this exercise.")
    return replace(found, notes=(note, *found.notes))


def _as_chosen(attempts: Sequence[_Attempt], exercise: Exercise, path: str) -> Submission:
    for attempt in attempts:
        files = attempt.files.files
        found = [file for file in files if file.path == path]
        found = found or [file for file in files if file.path.endswith(f"/{path}")]
        if len(found) == 1 and (submission := attempt.as_chosen(found[0], exercise)):
            return submission
    paths = listed(source.file.path for attempt in attempts for source in attempt.files.sources) or "-"
    return _review(
        advising_teacher(
            say(
                "The teacher chose {file}, which is not one of these programs: {files}.",
                file=path,
                files=paths,
            ),
            "Choose again in `grader review`, or under `files` in decisions.yaml.",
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
                is_asked_for = matcher.names.same_as(source.stem) or matcher.names.asking_for(source.stem)
                if is_asked_for or not is_tool_file(source):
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
        try:
            entries = self._entries(exercise, programs)
            if len(entries) > 1:
                return _review(_several(self._questioned([source.file.path for source in entries])))
            if not entries:
                return None
            [entry] = entries
            starts = self._other_starts(entry, exercise)
            is_as_asked = entry.file.path == exercise.entry or (
                entry.file.path in (entry.stem + entry.extension, f"{entry.stem}.ipynb")
                and (entry.stem == exercise.id or (self.handin.is_loose and entry.stem == self.handin.id))
                and not any(is_called(source, entry.file.name) for source in starts)
            )
            notes = () if is_as_asked else (say("Graded {file}.", file=entry.file.path),)
            return self._taken(entry, exercise, notes, starts)
        except Refused as refused:
            return _review(refused.reason)

    def _entries(self, exercise: Exercise, programs: Sequence[SourceFile]) -> list[SourceFile]:
        """The likeliest main file, or several that only a person can choose from."""
        own = [source for source in programs if self.named[source.file.path] == exercise.id]
        unnamed = [source for source in programs if not self.named[source.file.path]]
        exact = [s for s in own if self.matcher.names.same_as(s.stem) == exercise.id and not s.is_pasted]
        candidates = own + unnamed if own or self.matcher.takes_any_name else []
        if asked_for := teachers_start(candidates, exact, self.files, exercise):
            return likeliest(asked_for, self.files, exercise)
        if exact and self.matcher.takes_any_name:
            # `anna.py` beside `anna/task.py` is just as much what was asked for.
            loose = {place.file.path for place in self.handin.places if place.is_loose}
            exact += [source for source in unnamed if source.file.path in loose]
        if not exact and self.matcher.takes_any_name and len(candidates) == len(programs):
            own = [] if self.files.refused and not own else candidates
        entries = likeliest(exact or own, self.files, exercise) if own else []
        if len(entries) != 1:
            return entries
        return [true_entry(entries[0], [s for s in candidates if s not in entries], self.files, exercise)]

    def _other_starts(self, entry: SourceFile, exercise: Exercise) -> list[SourceFile]:
        """Where the student did as the teacher said, a file of another name is no candidate."""
        named = (exercise.entry,) if exercise.entry else exercise.submit
        names = named if any(is_called(entry, name) for name in named) else ()
        return [
            source
            for source in self.files.sources
            if source is not entry
            and self.named[source.file.path] in (None, exercise.id)
            and source not in self.untouched
            and (not names or any(is_called(source, name) for name in names))
            and could_start(source, exercise)
        ]

    def as_chosen(self, file: File, exercise: Exercise) -> Submission | None:
        """The teacher names a main file, or one of the copies of a file that the program uses."""
        note = say("The teacher chose {file}.", file=file.path)
        entry = next((source for source in self.files.sources if source.file is file), None)
        try:
            usual = self._entries(exercise, self.programs)
            rivals = self._work(exercise).assembled(usual[0]).rivals if len(usual) == 1 else {}
            if file.path in (*rivals, *rivals.values()):
                return self._taken(usual[0], exercise, (note,), preferred=file.path)
        except Refused:
            pass  # The teacher's choice may be the way round it.
        try:
            return self._taken(entry, exercise, (note,)) if entry else None
        except Refused as refused:
            return _review(refused.reason)

    def _work(self, exercise: Exercise) -> Work:
        foreign = {
            source.file.path
            for source in self.files.sources
            if self.named[source.file.path] not in (None, exercise.id)
        }
        return Work(self.files, exercise, self.matcher.course, lambda file: file.path not in foreign)

    def _taken(
        self,
        entry: SourceFile,
        exercise: Exercise,
        notes: Sequence[Message],
        starts: Sequence[SourceFile] = (),
        preferred: str = "",
    ) -> Submission:
        """Raises `Refused`."""
        work = self._work(exercise)
        assembly = work.assembled(entry, preferred)
        self.used |= assembly.used
        if review := _unless_program(entry):
            return review
        if assembly.opens_files:
            self.in_question.update(file.path for file in self.files.others)
        if preferred:
            assembly = assembly._replace(rivals={a: b for a, b in assembly.rivals.items() if b != preferred})
        if self.handin.is_loose:
            assembly = assembly._replace(programs=list(map(_harmlessly_named, assembly.programs)))
        found = work.submission(entry, assembly, starts)
        doubt = next(iter(self._refusals(exercise)), found.doubt)
        return Submission(found.program, (*notes, *found.notes), found.alternatives, doubt)

    def _refusals(self, exercise: Exercise) -> list[Message]:
        files = (file for file in self.files.refused if self.named[file.path] in (None, exercise.id))
        return list(dict.fromkeys(file.refusal for file in files if file.refusal))

    def _unexplained(self, exercise: Exercise) -> Submission | None:
        """No program is clearly this exercise's. It is missing only if nothing could be it."""
        if refusals := self._refusals(exercise):
            return _review(*refusals[:3])
        loose = [source.file.path for source in self.programs if self._may_be_for(exercise, source.file)]
        if not loose and not self.used and self.handin.system and len(self.matcher.exercises) == 1:
            loose = [source.file.path for source in self.programs]
        if loose:
            return _review(_which_exercise(exercise.id, self._questioned(loose)))
        return None

    def _may_be_for(self, exercise: Exercise, file: File) -> bool:
        """`sum.zip` may hold the whole homework, so what `sum` left of it is still open."""
        named = self.named[file.path]
        if any(named == other.id for other in self.matcher.exercises):
            named = exercise_named_by(file.name, self.matcher.names)
        return named in (None, exercise.id) and file.path not in self.used

    def _no_source(self, exercise: Exercise) -> Submission | None:
        names = (exercise.id,) if self.files.sources else (exercise.id, None)
        files = [f for f in self.files.others if self.named[f.path] in names and f.path not in self.used]
        if not (files and exercise.is_marked_by_hand_alone):
            return self._without_program([file.path for file in files])
        self.in_question.update(file.path for file in files)
        try:
            return Submission(as_documents(files, self.matcher.course.legacy_encoding))
        except Refused as refused:
            return _review(refused.reason)

    def _without_program(self, paths: Sequence[str]) -> Submission | None:
        self.in_question.update(paths)
        return _review(_no_program(paths)) if paths else None

    def _questioned(self, paths: Sequence[str]) -> str:
        self.in_question.update(paths)
        return listed(paths)

    def refusals(self) -> list[Message]:
        return list(dict.fromkeys(file.refusal for file in self.files.refused if file.refusal))[:3]

    def unused(self, handed_in: Collection[str]) -> dict[str | None, list[str]]:
        """The files that no other note names, by the exercise that they seem to go with, if any."""
        graded = {None, *(exercise.id for exercise in self.matcher.exercises)}
        unused: dict[str | None, list[str]] = {}
        for file in self.files.files:
            if file.path in self.used or file.path in self.in_question or file.refusal:
                continue
            named = self.named[file.path]
            # Other exercises' files are no news.
            if not handed_in or (named in graded and not re.fullmatch(_PROJECT_FILES, file.name)):
                id = named or _mentioned(file.name, handed_in)
                is_apart = id in handed_in and len(self.matcher.exercises) > 1
                unused.setdefault(id if is_apart else None, []).append(file.path)
        return unused


def _mentioned(file_name: str, ids: Collection[str]) -> str | None:
    """Looser than a file's being named after an exercise, since it only decides where a note stands."""
    return max((id for id in ids if set(words(id)) <= set(words(file_name))), key=len, default=None)


def _harmlessly_named(program: Program) -> Program:
    """A flat file bears its author's name, which must not hide a standard module from it."""
    if program.entry.removesuffix(".py") in sys.stdlib_module_names and len(program.files) == 1:
        return Program(program.language, "main.py", {"main.py": program.source})
    return program


def _unless_program(entry: SourceFile) -> Submission | None:
    """Renaming a zip or a document does not make a program of it."""
    if entry.data.startswith((b"PK\3\4", b"Rar!", b"%PDF", b"{\\rtf")):
        return _review(_no_program([entry.file.path]))
    return None


def _review(*notes: Message) -> Submission:
    return Submission(None, notes)


def _several(paths: str) -> Message:
    return advising_teacher(
        say("Several files could be the program: {files}.", files=paths),
        "Choose one in `grader review`, or under `files` in decisions.yaml.",
    )


def _which_exercise(exercise: str, paths: str) -> Message:
    return advising_teacher(
        say(
            "No file is named after {exercise}, but one of these may be for it: {files}.",
            exercise=exercise,
            files=paths,
        ),
        "Choose one or give a score in `grader review`, or under `files` or `scores` in decisions.yaml.",
    )


def _no_program(paths: Sequence[str]) -> Message:
    return advising_teacher(
        say("No program was found in: {files}. Only a source file can be run.", files=listed(paths)),
        "Give a score in `grader review`, or under `scores` in decisions.yaml.",
    )
