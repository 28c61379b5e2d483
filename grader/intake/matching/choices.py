"""Hands a program over together with the other ways in which its files could be meant."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.base import File, Refused, listed, say
from grader.intake.files.notebooks import text_cells
from grader.intake.files.sources import SourceFile, in_utf8
from grader.intake.matching.assembling import Assembly, assemble
from grader.intake.matching.entry_points import MOST_COMPARED, doubt_about_calls
from grader.intake.matching.inventory import Inventory
from grader.model import Alternative, Course, Exercise, Submission


class Work(NamedTuple):
    """One student's files, as seen from one exercise."""

    files: Inventory
    exercise: Exercise
    course: Course
    may_come: Callable[[File], bool]

    def assembled(self, entry: SourceFile, preferred: str = "") -> Assembly:
        return assemble(entry, self.files, self.exercise, self.may_come, preferred)

    def submission(self, entry: SourceFile, assembly: Assembly, starts: Sequence[SourceFile]) -> Submission:
        """`starts` are the other files that could be the main one."""
        prose = text_cells(entry.file)
        program, *layouts = (
            replace(in_utf8(each, self.course), text_cells=prose) for each in assembly.programs
        )
        alternatives = [Alternative(layout) for layout in layouts]
        choices = [(entry, path, path, taken) for path, taken in assembly.rivals.items()]
        starts = [source for source in starts if source.file.path not in assembly.rivals]
        choices += [(source, "", source.file.path, entry.file.path) for source in starts]
        for start, preferred, file, taken in choices[:MOST_COMPARED]:
            with contextlib.suppress(Refused):
                others = self.assembled(start, preferred).programs
                alternatives += [Alternative(in_utf8(other, self.course), file, taken) for other in others]
        modules = [s for s in self.files.sources if s.file.path in assembly.used and s is not entry]
        doubt = assembly.doubt or doubt_about_calls(entry, modules, self.exercise)
        if untried := [file for _, _, file, _ in choices[MOST_COMPARED:]]:
            doubt = say(
                "Too many other files could be the program to try them all: {files}.", files=listed(untried)
            )
        absent = [name for name in self.exercise.submit if not self.files.called(name.rpartition("/")[2])]
        notes = (say("Asked for, but not handed in: {files}.", files=listed(absent)),) if absent else ()
        return Submission(program, notes, tuple(alternatives), doubt)
