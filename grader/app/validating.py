"""Looks for everything that could make an exercise grade unfairly, and reports it all at once."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.analysis.generation import generate_cases
from grader.app.classes import ClassRequest, students_so_far
from grader.app.engines import open_engine
from grader.app.preparing import lax_checkers
from grader.base import CourseError, Problem
from grader.course import load_course, load_outline
from grader.course.statements import statement_doubts
from grader.engine import (
    SECONDS_FOR_REPEATS,
    Engine,
    RunOptions,
    answer_exercises,
    as_problems,
    assess,
    changed_answers,
    unsteady_answers,
    with_listed_cases,
)
from grader.gradebook import (
    Decision,
    FileChoice,
    Rulings,
    doubts_about,
    read_decisions,
    require_dropped_cases_exist,
    without_dropped_cases,
)
from grader.kinds import (
    admit,
    kind_of,
    kinds_in,
    layout_warning,
    numbers_warning,
    setup_warning,
    silence_warning,
)
from grader.model import Course, Exercise, Job, Run, Student, Verdict

# A case that the reference barely passes would fail a right program that is a little slower.
COMFORTABLE_SHARE_OF_TIME = 0.5
OTHER_HASH_SEEDS = (1, 2, 3)


class Validation(NamedTuple):
    sound: list[Exercise]
    """Those that have only warnings, with the cases that count."""
    problems: list[Problem]


def validate_course(path: Path, only: Sequence[str], options: RunOptions, warnings: list[str]) -> Validation:
    """Reads all that grading would read."""
    course, problems = _load_what_is_sound(path, only)
    decisions: list[Decision] = []
    students: tuple[Student, ...] = ()
    with _collected(problems):
        decisions = read_decisions(course)
        problems += [replace(problem, is_warning=True) for problem in doubts_about(decisions)]
        students = students_so_far(course, ClassRequest(), []) if decisions else ()
    sound = []
    with open_engine(course, options, warnings) as engine:
        for exercise in course.exercises:
            generated, found = generate_cases(engine, exercise)
            exercise = replace(exercise, cases=exercise.cases + generated)
            with _collected(found):
                [exercise] = with_listed_cases(engine, [exercise])
                require_dropped_cases_exist(decisions, [exercise])
                exercise = without_dropped_cases(exercise, decisions)
                # The class may be in a download, so nobody is missed while the usual folder is empty.
                unapplied = Rulings(decisions, students, [exercise]).unapplied
                unapplied += _unusable_choices(decisions, students, exercise)
                found += [replace(problem, is_warning=True) for problem in unapplied if students]
            with _collected(found):
                found += _weaknesses(engine, answer_exercises(engine, [exercise])[0])
            problems += [*found, *statement_doubts(exercise)]
            sound += [exercise] if all(problem.is_warning for problem in found) else []
    return Validation(sound, problems)


def _unusable_choices(
    decisions: Sequence[Decision], students: Sequence[Student], exercise: Exercise
) -> Iterator[Problem]:
    by_label = {label: student for student in students for label in (student.name, student.id)}
    for choice in decisions:
        if isinstance(choice, FileChoice) and choice.exercise == exercise.id and choice.student in by_label:
            work = by_label[choice.student].submissions.get(exercise.id)
            if work and not work.program:
                yield choice.problem(" ".join(map(str, work.notes)))


@contextlib.contextmanager
def _collected(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        problems += error.problems


def _load_what_is_sound(path: Path, only: Sequence[str]) -> tuple[Course, list[Problem]]:
    """A typo in one exercise should not hide a crashing reference in another."""
    try:
        course = load_course(path, only)
    except CourseError as error:
        broken = {Path(problem.file).stem.lower() for problem in error.problems if not problem.is_warning}
        sound = [name for name in only or load_outline(path).exercise_ids if name.lower() not in broken]
        if not sound:
            raise
        try:
            return load_course(path, sound), list(error.problems)
        except CourseError:
            raise error from None
    return course, list(course.warnings)


def _weaknesses(engine: Engine, exercise: Exercise) -> Iterator[Problem]:
    if exercise.reference and exercise.cases:
        jobs = [kind_of(case).job(exercise, case, exercise.reference) for case in exercise.cases]
        runs = engine.run_all(jobs)
        yield from unsteady_answers(engine, exercise) or hash_order(engine, exercise, jobs, runs)
        yield from tight_time_limits(exercise, jobs, runs)
        for kind in [] if silence_warning(exercise) else kinds_in(exercise):
            own = [
                (case, run) for case, run in zip(exercise.cases, runs, strict=True) if kind_of(case) is kind
            ]
            yield from (replace(each, is_warning=True) for each in as_problems(exercise, kind.doubts(own)))
        yield from broken_rules(exercise)
    warnings = (warn(exercise) for warn in (layout_warning, numbers_warning, setup_warning, silence_warning))
    for text in filter(None, warnings):
        yield Problem(exercise.file, None, text, is_warning=True)
    yield from lax_checkers(engine, [exercise])
    yield from uncaught_mistakes(engine, exercise)


def hash_order(engine: Engine, exercise: Exercise, jobs: list[Job], runs: list[Run]) -> list[Problem]:
    """Grading fixes the seed, but a student's equally right program may fill its set in another order."""
    if not any(word in jobs[0].program.source for word in (b"set", b"hash", b"{")):
        return []
    seeds = (
        OTHER_HASH_SEEDS
        if sum(run.cpu_time + run.loading_time for run in runs) < SECONDS_FOR_REPEATS
        else OTHER_HASH_SEEDS[:1]
    )
    reseeded = [{"hash_seed": seed} for seed in seeds]
    cause = "the reference's output varies with the order of a set. Sort it, or add a checker."
    return changed_answers(engine, exercise, reseeded, cause)


def tight_time_limits(exercise: Exercise, jobs: list[Job], runs: list[Run]) -> Iterator[Problem]:
    case, job, run = max(
        zip(exercise.cases, jobs, runs, strict=True), key=lambda each: each[2].cpu_time / each[1].limits.time
    )
    # Outside its conversation, a program may spin on the end of its input.
    is_telling = not (run.stop and kind_of(case).is_conversation)
    if is_telling and run.cpu_time > job.limits.time * COMFORTABLE_SHARE_OF_TIME:
        text = (
            f"case '{case.name}': the reference takes {run.cpu_time:.2f} s of {job.limits.time:g} s, "
            "so a right program may run out of time. Raise `time` under `limits`."
        )
        yield Problem(exercise.file, case.line, text, is_warning=True)
    seconds, limit = max(
        ((run.loading_time, job.limits.loading_time) for job, run in zip(jobs, runs, strict=True)),
        key=lambda each: each[0] / each[1],
    )
    if seconds > limit * COMFORTABLE_SHARE_OF_TIME:
        text = (
            f"the reference takes {seconds:.2f} s of {limit:g} s to load, "
            "so a right program may run out of time. Raise `loading` under `limits`."
        )
        yield Problem(exercise.file, None, text, is_warning=True)


def broken_rules(exercise: Exercise) -> Iterator[Problem]:
    result = exercise.reference and admit(exercise, exercise.reference).result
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
