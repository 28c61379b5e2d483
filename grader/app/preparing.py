"""Makes exercises ready for students' programs: generated cases, answers, known mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.analysis.generation import with_generated_cases
from grader.base import CourseError, Problem
from grader.engine import Engine, answer_exercises, assess, with_listed_cases
from grader.gradebook import Decision, dropped_from, require_dropped_cases_exist, without_dropped_cases
from grader.kinds import verdicts_on_nonsense
from grader.model import Exercise, Mistake, Verdict


def prepare_exercises(
    engine: Engine, exercises: Sequence[Exercise], decisions: Sequence[Decision], hidden: bool = True
) -> tuple[Exercise, ...]:
    """With `hidden` off, hidden cases are only counted. Dropped cases go before the reference runs."""
    # A dropped case may be a generated one.
    whole = [
        with_generated_cases(engine, each) if hidden or dropped_from(each, decisions) else each
        for each in with_listed_cases(engine, exercises)
    ]
    require_dropped_cases_exist(decisions, whole)
    chosen = [without_dropped_cases(exercise, decisions) for exercise in whole]
    chosen = chosen if hidden else list(map(without_hidden_cases, chosen))
    answered = answer_exercises(engine, chosen)
    if hidden and (problems := [each for each in lax_checkers(engine, answered) if not each.is_warning]):
        raise CourseError(problems)
    return tuple(with_recorded_mistakes(engine, exercise) for exercise in answered)


def lax_checkers(engine: Engine, exercises: Sequence[Exercise]) -> Iterator[Problem]:
    outcomes = engine.perform([verdicts_on_nonsense(exercise) for exercise in exercises])
    for exercise, verdicts in zip(exercises, outcomes, strict=True):
        if verdicts == {Verdict.PASSED}:
            text = (
                "the checker accepts nonsense and an empty output, so every program would pass. "
                "Make it reject wrong answers, or write `ignore_output: true` in the cases."
            )
            yield Problem(exercise.file, None, text)
        elif verdicts == {Verdict.PASSED, Verdict.GRADER_ERROR}:
            text = (
                "the checker rejected none of the made-up answers: it accepts some, and fails on the rest. "
                "Check that it ever says that an answer is wrong."
            )
            yield Problem(exercise.file, None, text, is_warning=True)


def without_hidden_cases(exercise: Exercise) -> Exercise:
    visible = tuple(case for case in exercise.cases if not case.hidden)
    left_out = len(exercise.cases) - len(visible) + (exercise.generator.count if exercise.generator else 0)
    return replace(exercise, cases=visible, withheld_cases=exercise.withheld_cases + left_out)


def with_recorded_mistakes(engine: Engine, exercise: Exercise) -> Exercise:
    bare = replace(exercise, mistakes=())
    results = iter(
        assess(engine, [(bare, mistake.program) for mistake in exercise.mistakes if mistake.program])
    )

    def recorded(mistake: Mistake) -> Mistake:
        answers = {case.name: case.answer_digest for case in next(results).cases if case.answer_digest}
        return replace(mistake, answers=answers)

    return replace(exercise, mistakes=tuple(recorded(m) if m.program else m for m in exercise.mistakes))
