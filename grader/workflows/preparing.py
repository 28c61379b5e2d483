"""Makes exercises ready for students' programs: generated cases, answers, known mistakes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.engine.answering import answer_exercises
from grader.engine.assessing import assess
from grader.engine.engine import Engine
from grader.intake.decisions import Decision
from grader.model.exercise import Exercise, Mistake


def prepare_exercises(
    engine: Engine, exercises: Sequence[Exercise], hidden: bool = True, decisions: Sequence[Decision] = ()
) -> tuple[Exercise, ...]:
    """With `hidden` off, hidden cases are only counted. Dropped cases go before the reference runs."""
    if any(decision.kind == "dropped" for decision in decisions):
        exercises = _as_decided(engine, exercises, decisions)
    chosen = [with_hidden_cases(engine, each) if hidden else without_hidden_cases(each) for each in exercises]
    return tuple(with_recorded_mistakes(engine, exercise) for exercise in answer_exercises(engine, chosen))


def _as_decided(engine: Engine, written: Sequence[Exercise], decisions: Sequence[Decision]) -> list[Exercise]:
    """A dropped case may be a generated one, so those are made here, and not again."""
    from grader.workflows.deciding import require_dropped_cases_exist, without_dropped_cases

    whole = [with_generator_spent(engine, exercise) for exercise in written]
    require_dropped_cases_exist(decisions, whole)
    return [without_dropped_cases(exercise, decisions) for exercise in whole]


def with_generator_spent(engine: Engine, exercise: Exercise) -> Exercise:
    """With the generated cases, which may be fewer than `count`, and a generator that adds no more."""
    spent = exercise.generator and replace(exercise.generator, count=0)
    return replace(with_hidden_cases(engine, exercise), generator=spent)


def with_hidden_cases(engine: Engine, exercise: Exercise) -> Exercise:
    if exercise.generator is None:
        return exercise
    from grader.analysis.generated_cases import with_generated_cases

    return with_generated_cases(engine, exercise)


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
