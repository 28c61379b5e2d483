"""Runs the references: fills in missing answers, and refuses a course that contradicts itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.engine.case_results import judge_each
from grader.engine.engine import Engine
from grader.judging.admission import admit
from grader.judging.answers import take_answer
from grader.model.errors import CourseError, Problem
from grader.model.exercise import Case, Exercise
from grader.model.program import Program
from grader.model.results import CaseResult, Excerpt, Verdict
from grader.model.run import Job, Run

MAX_QUOTED = 200


def answer_exercises(engine: Engine, exercises: Sequence[Exercise]) -> tuple[Exercise, ...]:
    runs = iter(engine.run_all([job for exercise in exercises for job in reference_jobs(engine, exercise)]))
    answered, problems = [], []
    for exercise in exercises:
        if exercise.reference is None:
            failures = [
                (case, "has no answer, and no reference") for case in exercise.cases if not case.is_answered
            ]
            failures = failures or rejected_written_answers(engine, exercise)
        else:
            exercise, failures = answer_from(engine, exercise, [next(runs) for _ in exercise.cases])
        answered.append(exercise)
        problems += as_problems(exercise, failures)
    if problems:
        raise CourseError(problems)
    return tuple(answered)


def reference_jobs(engine: Engine, exercise: Exercise) -> list[Job]:
    if exercise.reference is None:
        return []
    reference = in_utf8(engine, exercise.reference)
    return [exercise.job(reference, case) for case in exercise.cases]


def in_utf8(engine: Engine, program: Program) -> Program:
    """The teacher's programs are read like the students', but no rule applies to them."""
    return admit(Exercise("", ()), program, engine.course.legacy_encoding).program


def answer_from(
    engine: Engine, exercise: Exercise, runs: list[Run]
) -> tuple[Exercise, list[tuple[Case, str]]]:
    cases, failures, to_judge = [], [], []
    for number, (case, run) in enumerate(zip(exercise.cases, runs, strict=True)):
        answer = take_answer(exercise, case, run)
        if isinstance(answer, str):
            failures.append((case, f"the reference gives no answer. {answer}"))
        else:
            to_judge.append((number, run))
        cases.append(case if isinstance(answer, str) else answer)
    exercise = replace(exercise, cases=tuple(cases))
    return exercise, failures + rejections(engine, exercise, to_judge, "the reference's answer")


def rejected_written_answers(engine: Engine, exercise: Exercise) -> list[tuple[Case, str]]:
    if exercise.checker is None:
        return []
    runs = [
        (number, Run(case.output.encode(), exit_status=case.exit_status))
        for number, case in enumerate(exercise.cases)
        if case.output is not None and not case.output_files
    ]
    return rejections(engine, exercise, runs, "the written answer")


def rejections(
    engine: Engine, exercise: Exercise, runs: list[tuple[int, Run]], subject: str
) -> list[tuple[Case, str]]:
    results = dict(judge_each(engine, [(exercise, case) for case in exercise.cases], runs))
    return [
        (exercise.cases[number], rejection(exercise, result, subject))
        for number, result in sorted(results.items())
        if result.verdict is not Verdict.PASSED
    ]


def rejection(exercise: Exercise, result: CaseResult, subject: str) -> str:
    if exercise.checker and result.verdict is Verdict.GRADER_ERROR:
        lines = [f"the checker fails on {subject}, so it can judge nobody. {result.message}"]
    elif exercise.checker:
        lines = [f"the checker does not accept {subject}. {result.message}"]
    else:
        lines = [f"{subject} disagrees with the written one. {result.message}"]
        if result.expected and result.actual:
            lines += [
                f"written:   {marked_line(result.expected)}",
                f"reference: {marked_line(result.actual)}",
            ]
    return "\n".join(filter(None, [*lines, result.error]))


def marked_line(excerpt: Excerpt) -> str:
    position = excerpt.mark[0] if excerpt.mark else 0
    return excerpt.lines[position][:MAX_QUOTED] if position < len(excerpt.lines) else "(nothing)"


def as_problems(exercise: Exercise, failures: list[tuple[Case, str]]) -> list[Problem]:
    """One problem for all the cases that fail in the same words."""
    cases_by_cause: dict[str, list[Case]] = {}
    for case, cause in failures:
        cases_by_cause.setdefault(cause, []).append(case)
    problems = []
    for cause, (first, *others) in cases_by_cause.items():
        place = f"case '{first.name}'" + (f" (and {len(others)} more)" if others else "")
        if first.line is None:
            cause += f"\ngenerated input: {(first.call or first.input)[:MAX_QUOTED]!r}"
        problems.append(Problem(exercise.file, first.line, f"{place}: {cause}".replace("\n", "\n    ")))
    return problems
