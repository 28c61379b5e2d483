"""Figures about a whole class, and the groups of students who fail in the same way."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.base import Message, verbatim
from grader.model import CaseResult, Exercise, ExerciseResult, Gradebook, Status, StudentResult, Verdict

BANDS = 10


class PassRate(NamedTuple):
    exercise_id: str
    case_name: str
    passed: int
    total: int
    """The students who got a verdict of their own on this case."""

    @property
    def rate(self) -> Fraction | None:
        return Fraction(self.passed, self.total) if self.total else None


class ClassSummary(NamedTuple):
    counted: int
    """The students behind these figures: those who handed something in and are not under review."""
    mean: Fraction | None
    median: Fraction | None
    pass_rates: tuple[PassRate, ...]
    """Of every case of every exercise, in order."""
    distribution: tuple[int, ...]
    """Students by tenths of the maximum: under 10%, under 20%, ..., from 90% to 100%."""


class SharedMistake(NamedTuple):
    exercise_id: str
    students: tuple[StudentResult, ...]
    case_names: tuple[str, ...]
    """The cases that all of them fail."""
    mistake: str
    """The name of the known mistake, if it is one."""
    description: Message
    """The known mistake's advice, or else what is wrong in the first of those cases."""


def summarise(gradebook: Gradebook) -> ClassSummary:
    totals = [
        (score, student.max_score)
        for student in gradebook.students
        if any(result.status is not Status.MISSING for result in student.exercises)
        and (score := student.score) is not None
    ]
    scores = sorted(score for score, _ in totals)
    count = len(scores)
    bands = Counter(min(max(BANDS * score // most, 0), BANDS - 1) if most else 0 for score, most in totals)
    return ClassSummary(
        count,
        sum(scores, Fraction(0)) / count if count else None,
        (scores[count // 2] + scores[(count - 1) // 2]) / 2 if count else None,
        tuple(_pass_rates(gradebook)),
        tuple(bands[band] for band in range(BANDS)),
    )


def shared_mistakes(gradebook: Gradebook) -> tuple[SharedMistake, ...]:
    """Groups of two or more with the same known mistake, diagnosis or wrong answers. The largest first."""
    found = []
    for index, exercise in enumerate(gradebook.exercises):
        groups: dict[object, list[StudentResult]] = defaultdict(list)
        for student in gradebook.students:
            result = student.exercises[index]
            if result.status is Status.GRADED and (way := _way_of_failing(result)):
                groups[way].append(student)
        found += [
            _shared_mistake(exercise, students, [student.exercises[index] for student in students])
            for students in groups.values()
            if len(students) > 1
        ]
    return tuple(sorted(found, key=lambda shared: -len(shared.students)))


def _pass_rates(gradebook: Gradebook) -> Iterator[PassRate]:
    for index, exercise in enumerate(gradebook.exercises):
        cases = [case for student in gradebook.students for case in student.exercises[index].cases]
        judged = Counter(case.name for case in cases if case.verdict is not Verdict.GRADER_ERROR)
        passed = Counter(case.name for case in cases if case.verdict is Verdict.PASSED)
        for case in exercise.cases:
            yield PassRate(exercise.id, case.name, passed[case.name], judged[case.name])


def _shared_mistake(
    exercise: Exercise, students: Sequence[StudentResult], results: Sequence[ExerciseResult]
) -> SharedMistake:
    failures = Counter(case.name for result in results for case in result.cases if case.answer_digest)
    names = tuple(name for name, count in failures.items() if count == len(results))
    return SharedMistake(
        exercise.id, tuple(students), names, results[0].mistake, _describe(exercise, results)
    )


def _way_of_failing(result: ExerciseResult) -> object:
    """Falsy for a program that fails nothing."""
    failures = [case for case in result.cases if case.answer_digest]
    if result.mistake or not failures:
        return result.mistake
    # Two different printed prompts are one mistake, although the outputs differ.
    slips = [_slip(case) for case in failures]
    if len({slip and slip.template for slip in slips}) == 1 and slips[0]:
        return slips[0], tuple(case.name for case in failures)
    return tuple((case.name, case.answer_digest) for case in failures)


def _slip(case: CaseResult) -> Message | None:
    """The diagnosis of a wrong answer. A hint is no diagnosis: everyone who fails the case gets it."""
    advice = case.advice[0] if case.advice and case.verdict is Verdict.WRONG_ANSWER else None
    return advice if advice and advice.template != verbatim("").template else None


def _describe(exercise: Exercise, results: Sequence[ExerciseResult]) -> Message:
    """The most telling sentence that is true of every program in the group."""
    for mistake in exercise.mistakes:
        if mistake.name == results[0].mistake:
            return verbatim(mistake.advice)
    firsts = [next(case for case in result.cases if case.answer_digest) for result in results]
    for sentences in ({_slip(case) for case in firsts}, {case.message for case in firsts}):
        if len(sentences) == 1 and (sentence := sentences.pop()):
            return sentence
    # The messages name different lines, of the sources or of the outputs.
    values = dict(firsts[0].message.values) if firsts[0].message else {}
    if firsts[0].verdict is Verdict.RUNTIME_ERROR and "error" in values:
        return verbatim(f"The program stopped with {values['error']}.")
    return verbatim(f"{firsts[0].verdict.value.replace('_', ' ').capitalize()}.")
