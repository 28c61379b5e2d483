"""After scoring: finds out whether a C or C++ program that failed has undefined behaviour.

It is built twice more, with sanitizers. The two builds differ only in what fills the memory that the
program never sets, so if they behave differently, it reads such memory. Scores are never touched.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.base import Message
from grader.engine.building import after_build, build_job
from grader.engine.dispatcher import PROGRAMS_BUILT_AT_ONCE
from grader.engine.engine import Engine
from grader.judging import sanitizer_advice, unset_advice
from grader.kinds import Task, kind_of, running
from grader.model import (
    BUILT_IN_LANGUAGES,
    Case,
    Exercise,
    ExerciseResult,
    Job,
    Program,
    Prompts,
    Run,
    Stop,
    Verdict,
)

COMMANDS = {(each.compile, each.run) for each in BUILT_IN_LANGUAGES if each.id in ("c", "cpp")}
NOT_TRIED = (Verdict.PASSED, Verdict.COMPILE_ERROR, Verdict.RULE_VIOLATION, Verdict.GRADER_ERROR)
MOST_CASES = 3
MOST_SECONDS = 1.0
SANITIZERS = (
    *("-O0", "-g1", "-w", "-D_GLIBCXX_ASSERTIONS", "-fno-sanitize-recover=all"),
    "-fsanitize=address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,shift-exponent",
    # So that a full stack is reported as that, and not as a bad pointer.
    "-fstack-clash-protection",
)
SANITIZERS_MEMORY = 256
# The leak checker needs to trace the program, which confinement forbids.
OPTIONS_SOURCE = """#ifdef __cplusplus
extern "C"
#endif
const char *__asan_default_options(void) {
    return "detect_leaks=0:handle_abort=1:max_malloc_fill_size=16777216:malloc_fill_byte=%d";
}
"""
FILLS = {"zero": 0, "pattern": 0xFE}
WARNINGS = ("-Wuninitialized", "-Wmaybe-uninitialized")
# Such a program may differ from run to run, or from folder to folder, and repeat itself by luck.
CHANCE = (
    rb"\b(time|clock|clock_gettime|gettimeofday|timespec_get|getpid|fork|getrandom|arc4random\w*)\s*\("
    rb"|chrono\s*(::|;)|random_device|/dev/u?random|thread|\basync\b|rdtsc|__TIME|__DATE"
    rb"|argv\s*\[\s*0|getcwd|getenv|current_path"
)


def with_undefined_behaviour_named(
    engine: Engine, exercises: Sequence[Exercise], results: Sequence[ExerciseResult]
) -> list[ExerciseResult]:
    """The advice goes with the case that showed it, so that of a hidden case stays hidden."""
    by_id = {exercise.id: exercise for exercise in exercises}
    tasks = [
        (number, _explained(by_id[result.id], result, result.program))
        for number, result in enumerate(results)
        if result.program
        and (result.program.language.compile, result.program.language.run) in COMMANDS
        and any(case.verdict not in NOT_TRIED for case in result.cases)
    ]
    explained: dict[int, ExerciseResult] = {}
    for start in range(0, len(tasks), PROGRAMS_BUILT_AT_ONCE):
        some = dict(tasks[start : start + PROGRAMS_BUILT_AT_ONCE])
        explained.update(zip(some, engine.perform(list(some.values()), of_students=True), strict=True))
    return [explained.get(number, result) for number, result in enumerate(results)]


def _explained(exercise: Exercise, result: ExerciseResult, program: Program) -> Task[ExerciseResult]:
    tried = _cases_to_try(exercise, result)
    builds = (yield from _sanitized_builds(program)) if tried else []
    for case in tried if builds else ():
        jobs = [_job(exercise, case, build) for build in builds]
        runs = []
        for job in jobs:
            runs.append((yield from running(job)))
        if advice := (yield from _advice(program, jobs, runs)):
            cases = (
                replace(each, advice=(advice, *each.advice)) if each.name == case.name else each
                for each in result.cases
            )
            return replace(result, cases=tuple(cases))
        if any(run.stop or run.failure for run in runs):
            break
    return result


def _cases_to_try(exercise: Exercise, result: ExerciseResult) -> list[Case]:
    """Those that a student is shown first, and then the largest, where overflows are."""
    failed = {case.name for case in result.cases if case.verdict not in NOT_TRIED}
    cases = sorted(
        # Outside its conversation, a program would meet an end of input that it never had.
        (case for case in exercise.cases if case.name in failed and not kind_of(case).is_conversation),
        key=lambda case: (case.hidden, len(case.input)),
    )
    visible = [case for case in cases if not case.hidden]
    rest = (visible if len(visible) >= MOST_CASES else cases)[MOST_CASES - 1 :]
    return cases[: MOST_CASES - 1] + rest[-1:]


def _sanitized_builds(program: Program) -> Task[list[Program]]:
    """One for each fill; only one before GCC 12, which cannot fill; none without sanitizers."""
    builds = []
    for fill, byte in FILLS.items():
        built = yield from _sanitized(program, byte, f"-ftrivial-auto-var-init={fill}")
        if built is None:
            built = yield from _sanitized(program, byte)
            return [built] if built else []
        builds.append(built)
    return builds


def _sanitized(program: Program, heap_byte: int, *flags: str) -> Task[Program | None]:
    options = {f"grader-options{program.language.extensions[0]}": (OPTIONS_SOURCE % heap_byte).encode()}
    variant = _with_flags(replace(program, files={**program.files, **options}), *SANITIZERS, *flags)
    built = after_build(variant, (yield build_job(variant)))
    return built if isinstance(built, Program) else None


def _with_flags(program: Program, *flags: str) -> Program:
    """`runtime_memory` also lifts the limit on addresses, of which the sanitizers reserve terabytes."""
    command = (*program.language.compile, *flags)
    language = replace(program.language, compile=command, runtime_memory=SANITIZERS_MEMORY, sample="")
    return replace(program, language=language)


def _job(exercise: Exercise, case: Case, program: Program) -> Job:
    job = kind_of(case).job(replace(exercise, prompts=Prompts.AUTO), case, program)
    return replace(job, limits=replace(job.limits, time=min(job.limits.time, MOST_SECONDS)))


def _advice(program: Program, jobs: list[Job], runs: list[Run]) -> Task[Message | None]:
    faults = [sanitizer_advice(program, run) for run in runs]
    if not (faults[0] and faults[0] == faults[-1]) and (yield from _fill_decides(program, jobs, runs)):
        return unset_advice(program, (yield build_job(_with_flags(program, *WARNINGS))), runs)
    return faults[0] or faults[-1]


def _fill_decides(program: Program, jobs: list[Job], runs: list[Run]) -> Task[bool]:
    """Whether the builds differ, while each repeats itself."""
    ended = [(job, run) for job, run in zip(jobs, runs, strict=True) if not run.stop]
    if not ended or _behaviour(runs[0]) == _behaviour(runs[-1]):
        return False
    if any(run.failure or run.exit_status < 0 or run.stop is Stop.WALL_TIME for run in runs):
        return False
    if any(re.search(CHANCE, program.files[name]) for name in program.source_names):
        return False
    for job, run in ended:
        # Near a limit, the computer's load may be all the difference.
        if len(ended) < len(runs) and run.cpu_time > job.limits.time / 10:
            return False
        # The seed means nothing to C, but keeps the cache from answering with the first run.
        for seed in (1, 2):
            if _behaviour((yield from running(replace(job, hash_seed=seed)))) != _behaviour(run):
                return False
    return True


def _behaviour(run: Run) -> object:
    return run.stop, run.exit_status, run.stdout, run.files
