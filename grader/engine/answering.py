"""Runs the references: fills in missing answers, and refuses a course that contradicts itself."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.base import CourseError, Problem
from grader.engine.engine import Engine
from grader.engine.steadiness import affordable_repeats, cure_for_chance, may_vary, reads_calendar
from grader.judging import case_result
from grader.kinds import NoAnswer, Task, answered, case_tasks, kind_of, running
from grader.model import Case, CaseResult, Excerpt, Exercise, Run, Verdict

MAX_QUOTED = 200


def with_listed_cases(engine: Engine, exercises: Sequence[Exercise]) -> list[Exercise]:
    """A case that stands for many, as a test file does, makes way for them."""

    def expanded(exercise: Exercise, case: Case) -> Task[list[Case] | Problem]:
        try:
            return (yield from kind_of(case).expand(exercise, case))
        except NoAnswer as reason:
            return Problem(exercise.file, case.line, f"{case.name}: {reason}".replace("\n", "\n    "))

    outcomes = engine.perform([expanded(each, case) for each in exercises for case in each.cases])
    if problems := [outcome for outcome in outcomes if isinstance(outcome, Problem)]:
        raise CourseError(problems)
    stretches = (outcome for outcome in outcomes if isinstance(outcome, list))
    return [
        replace(each, cases=_named_apart([c for _ in each.cases for c in next(stretches)]))
        for each in exercises
    ]


def _named_apart(cases: Sequence[Case]) -> tuple[Case, ...]:
    uses, named = Counter(case.name for case in cases), dict[str, Case]()
    for case in cases:
        name = kind_of(case).longer_name(case) if uses[case.name] > 1 else case.name
        while name in named:
            name += "b"
        named[name] = case if name == case.name else replace(case, name=name)
    return tuple(named.values())


def answer_exercises(engine: Engine, exercises: Sequence[Exercise]) -> tuple[Exercise, ...]:
    outcomes = iter(engine.perform([_answer(each, case) for each in exercises for case in each.cases]))
    complete, problems = [], []
    for exercise in exercises:
        cases = [next(outcomes) for _ in exercise.cases]
        complete.append(replace(exercise, cases=tuple(case for case, _ in cases)))
        found = as_problems(exercise, [_with_cure(exercise, case, fault) for case, fault in cases if fault])
        reference = exercise.reference
        found += _failed_tests(engine, exercise)
        if reference and not found and may_vary(reference):
            found = unsteady_answers(engine, complete[-1])
        if reference and not found and reads_calendar(reference):
            engine.warnings.append(
                f"{exercise.file}: the reference seems to read the date or the time. If its answers depend "
                "on that, they hold only for now, and go stale in a bundle, a page or an autograder."
            )
        problems += found
    if problems:
        raise CourseError(problems)
    return tuple(complete)


def _failed_tests(engine: Engine, exercise: Exercise) -> list[Problem]:
    """Of the cases that carry their own answers, those that the reference fails."""
    tests = replace(exercise, cases=tuple(case for case in exercise.cases if not case.ANSWERS))
    if not (tests.cases and tests.reference):
        return []
    results = (result for some in engine.perform(case_tasks(tests, tests.reference)) for result in some)
    failures = [
        _with_cure(exercise, case, f"the reference fails this test. {result.message}\n{result.error}".strip())
        for case, result in zip(tests.cases, results, strict=True)
        if result.verdict is not Verdict.PASSED
    ]
    return as_problems(exercise, failures)


def _answer(exercise: Exercise, case: Case) -> Task[tuple[Case, str]]:
    """The case with its answers, and what is wrong with them, if anything."""
    kind = kind_of(case)
    if not case.ANSWERS:
        return case, ""
    if exercise.reference:
        subject = "the reference's answer"
        run = yield from running(job := kind.job(exercise, case, exercise.reference))
        if isinstance(outcome := answered(exercise, case, run), str):
            return case, f"the reference gives no answer. {outcome}"
        case = outcome
        judging = kind.judge_job(exercise, case, job, run)
    elif case.missing_answer:
        return case, "has no answer, and no reference"
    elif exercise.checker and case.output and "output" in case.ANSWERS and not case.output_files:
        subject, run = "the written answer", Run(case.output.encode(), exit_status=case.exit_status)
        judging = kind.judge(exercise, case, run)
    else:
        return case, ""
    result = case_result(case, (yield from judging))
    return case, "" if result.verdict is Verdict.PASSED else rejection(exercise, result, subject)


def _with_cure(exercise: Exercise, case: Case, fault: str) -> tuple[Case, str]:
    cure = cure_for_chance(exercise.reference, case) if exercise.reference else ""
    return case, f"{fault}\n{cure}" if cure else fault


def rejection(exercise: Exercise, result: CaseResult, subject: str) -> str:
    if exercise.checker and result.verdict is Verdict.GRADER_ERROR:
        lines = [f"the checker fails on {subject}, so it can judge nobody. {result.message}"]
    elif exercise.checker:
        lines = [f"the checker does not accept {subject}. {result.message}"]
    elif result.actual and not result.expected:
        lines = [f"{subject} does not pass. {result.message}", *map(str, result.advice)]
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
            cause += f"\ngenerated input: {first.question[:MAX_QUOTED]!r}"
        problems.append(Problem(exercise.file, first.line, f"{place}: {cause}".replace("\n", "\n    ")))
    return problems


def unsteady_answers(engine: Engine, exercise: Exercise) -> list[Problem]:
    """Runs the reference again and again. Nobody can be held to an answer that it does not repeat."""
    assert exercise.reference
    jobs = [next(task) for task in case_tasks(exercise, exercise.reference)]
    repeats = affordable_repeats(sum(run.cpu_time + run.loading_time for run in engine.run_all(jobs)))
    cures = (cure_for_chance(exercise.reference, case) for case in exercise.cases)
    cause = "the reference's output varies from run to run, so a right program would fail. " + next(
        filter(None, cures),
        "Does it use random numbers or the clock? Give it the values as input, or judge with a `checker`.",
    )
    return changed_answers(engine, exercise, [{"repeat": number + 1} for number in range(repeats)], cause)


def changed_answers(
    engine: Engine, exercise: Exercise, changes: Sequence[Mapping[str, Any]], cause: str
) -> list[Problem]:
    """Assesses the reference once for each of these changes to its jobs."""
    assert exercise.reference

    def changed(task: Task[list[CaseResult]], change: Mapping[str, Any]) -> Task[list[CaseResult]]:
        run: Any = None
        try:
            while True:
                job = task.send(run)
                run = yield job if job.holds_answers else replace(job, **change)
        except StopIteration as end:
            return list(end.value)

    tasks = [changed(task, change) for change in changes for task in case_tasks(exercise, exercise.reference)]
    failed = {
        each.name for some in engine.perform(tasks) for each in some if each.verdict is not Verdict.PASSED
    }
    return as_problems(exercise, [(case, cause) for case in exercise.cases if case.name in failed])
