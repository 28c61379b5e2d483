"""Compiling is a job like any other: confined, limited and cached."""

from dataclasses import replace

from grader.model import Job, Language, Limits, Program, Run, Stop, one_file_program

BUILD_LIMITS = Limits(time=30, memory=1536, disk=256, processes=16)
EXHAUSTED = {
    Stop.CPU_TIME: "took too long",
    Stop.WALL_TIME: "took too long",
    Stop.MEMORY: "needed too much memory",
}


def build_job(program: Program) -> Job:
    return Job(program, BUILD_LIMITS, is_build=True)


def after_build(program: Program, build: Run) -> Program | Run:
    """The program to run, or what stands for each of its runs if there is none."""
    if build.failure:
        return build
    if build.exit_status == 0 and build.stop is None:
        return replace(program, files={**program.files, **build.files}, is_built=True)
    words = build.stdout[:4096] + build.stderr
    if build.stop:
        words += f"\nThe compiler {EXHAUSTED.get(build.stop, 'wrote too much')} and was stopped.".encode()
    return Run(stderr=words, exit_status=build.exit_status or 1, build_failed=True)


def sample_program(language: Language) -> Program:
    return one_file_program(f"Sample{language.extensions[0]}", language.sample, language)


def sample_problem(language: Language, run: Run) -> str:
    """Why a program that is known to be right did not work; empty if it did."""
    if run.stdout.strip() == b"ok" and run.exit_status == 0:
        return ""
    words = (run.stderr or run.stdout).decode(errors="replace").strip()[:400]
    cause = (
        run.failure
        or words
        or (f"limit reached: {run.stop.value}" if run.stop else f"status {run.exit_status}")
    )
    return f"{language.name} does not work on this computer, even for a trivial program: {cause}"
