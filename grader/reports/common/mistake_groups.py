"""The groups of students who fail in the same way."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from grader.base import Message, say, snippet, verbatim
from grader.model import CaseResult, Exercise, ExerciseResult, Gradebook, StudentResult, Verdict
from grader.reports.common.failures import is_verbatim

_COMPLAINT = re.compile(r"\b(?:\w*(?:Error|Exception)(?::|$)|error:|undefined reference).*")
_PLACE = re.compile(r" \(detected at line \d+\)| on line \d+|0x[0-9a-f]+")
_QUOTED_SOURCE = re.compile(r'^(?: +\d+ \|| +(?! |File "))(.*\w.*)', re.MULTILINE)


class SharedMistake(NamedTuple):
    exercise_id: str
    students: tuple[StudentResult, ...]
    case_names: tuple[str, ...]
    """The cases that all of them fail."""
    mistake: str
    """The name of the known mistake, if it is one."""
    description: Message
    """The known mistake's advice, or else what is wrong in the first of those cases."""


def shared_mistakes(gradebook: Gradebook) -> tuple[SharedMistake, ...]:
    """Groups of two or more with the same `way_of_failing`, with a score or without. The largest first."""
    found = []
    for index, exercise in enumerate(gradebook.exercises):
        groups: dict[Hashable, list[StudentResult]] = defaultdict(list)
        for student in gradebook.students:
            if way := way_of_failing(student.exercises[index]):
                groups[way].append(student)
        found += [
            _shared_mistake(exercise, students, [student.exercises[index] for student in students])
            for students in groups.values()
            if len(students) > 1
        ]
    return tuple(sorted(found, key=lambda shared: -len(shared.students)))


def way_of_failing(result: ExerciseResult) -> Hashable:
    """Equal for the same known mistake, diagnosis, errors or wrong answers. Falsy if nothing fails."""
    if any(case.verdict is Verdict.GRADER_ERROR for case in result.cases):
        return None
    failures = [case for case in result.cases if case.answer_digest]
    if result.mistake or not failures:
        return result.mistake
    # Two different printed prompts are one mistake, although the outputs differ.
    slips = [_diagnosis(case) if case.verdict is Verdict.WRONG_ANSWER else None for case in failures]
    if len({slip and slip.template for slip in slips}) == 1 and slips[0]:
        return slips[0], tuple(case.name for case in failures)
    return tuple((case.name, case.answer_digest, _complaints(case)) for case in failures)


def _complaints(case: CaseResult) -> tuple[str, ...]:
    """An error's own words, without its place. The digest is alike for all syntax errors, or NameErrors."""
    if case.verdict not in (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR):
        return ()
    found = (_COMPLAINT.search(line) for line in case.error.split("\n") if not line.startswith(" "))
    words = [_PLACE.sub("", each[0]) for each in found if each] or [case.error or str(case.message)]
    if case.verdict is Verdict.COMPILE_ERROR and not _diagnosis(case):
        # "Invalid syntax" has a hundred causes.
        words += map(str.strip, _QUOTED_SOURCE.findall(case.error))
    return tuple(words)


def _diagnosis(case: CaseResult) -> Message | None:
    """Advice that names a cause. Hints, and remarks on tables, pictures or order, fit unrelated failures."""
    if not case.advice or (case.actual and (case.actual.table or case.actual.sketch)):
        return None
    first = case.advice[0]
    return None if is_verbatim(first) or first == say("The order does not count.") else first


def _shared_mistake(
    exercise: Exercise, students: Sequence[StudentResult], results: Sequence[ExerciseResult]
) -> SharedMistake:
    failures = Counter(case.name for result in results for case in result.cases if case.answer_digest)
    names = tuple(name for name, count in failures.items() if count == len(results))
    return SharedMistake(
        exercise.id, tuple(students), names, results[0].mistake, _describe(exercise, results)
    )


def _describe(exercise: Exercise, results: Sequence[ExerciseResult]) -> Message:
    """The most telling sentence that is true of every program in the group."""
    for mistake in exercise.mistakes:
        if mistake.name == results[0].mistake:
            return verbatim(mistake.advice)
    firsts = [next(case for case in result.cases if case.answer_digest) for result in results]
    first = firsts[0]
    if (complaints := _complaints(first)) and _COMPLAINT.match(complaints[0]):
        return verbatim(snippet(complaints[0], 200))
    for sentences in ({_diagnosis(case) for case in firsts}, {case.message for case in firsts}):
        if len(sentences) == 1 and (sentence := sentences.pop()):
            return sentence
    return verbatim(f"{first.verdict.value.replace('_', ' ').capitalize()}.")
