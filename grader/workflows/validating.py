"""Looks for everything that could make an exercise grade unfairly, and reports it all at once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.generated_cases import generate_cases
from grader.engine.answering import answer_exercises, as_problems, reference_jobs
from grader.engine.assessing import assess
from grader.engine.case_results import judge_each
from grader.engine.engine import Engine
from grader.judging.admission import admit
from grader.judging.answers import layout_warning, silence_warning
from grader.model.errors import CourseError, Problem
from grader.model.exercise import Exercise
from grader.model.results import Verdict
from grader.model.run import Job, Run

# A case that the reference barely passes would fail a right program that is a little slower.
COMFORTABLE_SHARE_OF_TIME = 0.5
# A coin toss escapes this many repeats of one case once in 65,000 times.
REPEATED_RUNS = 16
SECONDS_FOR_REPEATS = 2.0
OTHER_HASH_SEEDS = (1, 2, 3)


def validate_exercise(engine: Engine, exercise: Exercise) -> tuple[Exercise, list[Problem]]:
    """Also returns the exercise with its generated cases."""
    generated, generator_problems = generate_cases(engine, exercise)
    problems = list(generator_problems)
    exercise = replace(exercise, cases=exercise.cases + generated)
    try:
        [exercise] = answer_exercises(engine, [exercise])
    except CourseError as error:
        return exercise, [*problems, *error.problems]
    if jobs := reference_jobs(engine, exercise):
        runs = engine.run_all(jobs)
        problems += unsteady_answers(engine, exercise, jobs, runs) or hash_order(engine, exercise, jobs, runs)
        problems += tight_time_limits(exercise, jobs, runs)
        problems += [] if silence_warning(exercise) else printed_results(exercise, runs)
        problems += broken_rules(engine, exercise)
    for text in filter(None, (layout_warning(exercise), silence_warning(exercise))):
        problems.append(Problem(exercise.file, None, text, is_warning=True))
    return exercise, [*problems, *uncaught_mistakes(engine, exercise)]


def unsteady_answers(engine: Engine, exercise: Exercise, jobs: list[Job], runs: list[Run]) -> list[Problem]:
    affordable = int(SECONDS_FOR_REPEATS / (sum(run.cpu_time for run in runs) or 1))
    repeats = max(1, min(REPEATED_RUNS, affordable))
    cause = "the reference's output varies from run to run. Does it use random numbers or the clock?"
    return differences(engine, exercise, jobs * repeats, cause)


def hash_order(engine: Engine, exercise: Exercise, jobs: list[Job], runs: list[Run]) -> list[Problem]:
    """Grading fixes the seed, but a student's equally right program may fill its set in another order."""
    if not any(word in jobs[0].program.source for word in (b"set", b"hash", b"{")):
        return []
    seeds = (
        OTHER_HASH_SEEDS if sum(run.cpu_time for run in runs) < SECONDS_FOR_REPEATS else OTHER_HASH_SEEDS[:1]
    )
    reseeded = [replace(job, hash_seed=seed) for seed in seeds for job in jobs]
    cause = "the reference's output varies with the order of a set. Sort it, or add a checker."
    return differences(engine, exercise, reseeded, cause)


def differences(engine: Engine, exercise: Exercise, jobs: list[Job], cause: str) -> list[Problem]:
    """`jobs` goes through the cases one or more times."""
    cases = [(exercise, exercise.cases[number % len(exercise.cases)]) for number in range(len(jobs))]
    results = judge_each(engine, cases, engine.run_each(jobs, cached=False))
    failed = {result.name for _, result in results if result.verdict is not Verdict.PASSED}
    return as_problems(exercise, [(case, cause) for case in exercise.cases if case.name in failed])


def tight_time_limits(exercise: Exercise, jobs: list[Job], runs: list[Run]) -> Iterator[Problem]:
    case, job, run = max(
        zip(exercise.cases, jobs, runs, strict=True), key=lambda each: each[2].cpu_time / each[1].limits.time
    )
    if run.cpu_time > job.limits.time * COMFORTABLE_SHARE_OF_TIME:
        text = (
            f"case '{case.name}': the reference takes {run.cpu_time:.2f} s of {job.limits.time:g} s, "
            "so a right program may run out of time. Raise `time` under `limits`."
        )
        yield Problem(exercise.file, case.line, text, is_warning=True)


def printed_results(exercise: Exercise, runs: list[Run]) -> list[Problem]:
    """One function that prints its result, among others that return theirs."""
    cause = (
        "the reference prints, but returns None. What a function prints is ignored, so one that does "
        "nothing passes. Return the answer."
    )
    pairs = list(zip(exercise.cases, runs, strict=True))
    on_loading = {b"", *(run.stdout for case, run in pairs if case.returns != "None")}
    printing = [
        (case, cause)
        for case, run in pairs
        if case.returns == "None" and not case.output_files and run.stdout not in on_loading
    ]
    return [replace(problem, is_warning=True) for problem in as_problems(exercise, printing)]


def broken_rules(engine: Engine, exercise: Exercise) -> Iterator[Problem]:
    result = exercise.reference and admit(exercise, exercise.reference, engine.course.legacy_encoding).result
    if result and result.cases:
        text = f"a student who handed in the reference would fail: {result.cases[0].message}"
        yield Problem(exercise.file, None, text, is_warning=True)


def uncaught_mistakes(engine: Engine, exercise: Exercise) -> Iterator[Problem]:
    programs = {mistake.name: mistake.program for mistake in exercise.mistakes if mistake.program}
    results = assess(engine, [(replace(exercise, mistakes=()), program) for program in programs.values()])
    for name, result in zip(programs, results, strict=True):
        failures = [case for case in result.cases if case.verdict is not Verdict.PASSED]
        if result.score is None:
            causes = [*result.notes, *(case.message for case in failures[:1])]
            text = f"could not be run: {' '.join(map(str, causes))}"
        elif not failures:
            text = "passes every case. Add a case that catches it; `grader audit` can propose one."
        elif failures[0].verdict is Verdict.COMPILE_ERROR:
            text = f"does not compile, so it shows no student's mistake.\n{failures[0].error}"
        else:
            continue
        yield Problem(exercise.file, None, f"the known mistake '{name}' {text}")
