"""Compiling is a job like any other: confined, limited and cached."""

from __future__ import annotations

from dataclasses import replace

from grader.model.language import Language
from grader.model.program import Program
from grader.model.run import Job, Limits, Run, Stop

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
        return replace(program, files={**program.files, **build.files})
    words = build.stdout[:4096] + build.stderr
    if build.stop:
        words += f"\nThe compiler {EXHAUSTED.get(build.stop, 'wrote too much')} and was stopped.".encode()
    return Run(stderr=words, exit_status=build.exit_status or 1, build_failed=True)


def sample_program(language: Language) -> Program:
    name = f"Sample{language.extensions[0]}"
    return Program(language, name, {name: language.sample.encode()})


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
