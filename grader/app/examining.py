"""Tries this computer's languages and protections with real programs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.app.engines import open_engine
from grader.app.probing import attempted
from grader.engine import Engine, RunOptions
from grader.judging import read_report
from grader.model import PYTHON, Course, Job, Language, Limits, one_file_program, requirement_name
from grader.running import PROTECTIONS, toolchain_version
from grader.running.languages.installing import lack_of_packages, package_state


class LanguageState(NamedTuple):
    language: Language
    works: bool
    detail: str
    """Its version, or what is wrong."""


class PackageTrial(NamedTuple):
    requirement: str
    works: bool
    detail: str
    """Its version, or what is wrong."""


class Examination(NamedTuple):
    languages: list[LanguageState]
    packages: list[PackageTrial]
    lack: str
    """How to install the packages that are missing, if any are."""
    protections: dict[str, bool]
    unproven: list[str]
    """Those whose attempt fails unconfined too, so that its refusal shows nothing."""
    advice: str
    """Why some protections are missing, if they are."""


def examine_computer(
    course: Course, packages: Sequence[str], options: RunOptions, warnings: list[str]
) -> Examination:
    with open_engine(course, replace(options, cache=False), warnings) as engine:
        languages = [_examine_language(engine, language) for language in course.languages]
        trials = [_examine_package(engine, requirement) for requirement in packages]
        lack = str(lack_of_packages(packages, engine.toolchains.of(PYTHON)) or "")
        claimed = [name for name in PROTECTIONS if name not in engine.backend.missing_protections]
        held = [name for name, outcome in attempted(engine, claimed).items() if outcome == "refused"]
    with open_engine(
        course, replace(options, cache=False, runner="cold", confined=False), warnings
    ) as control:
        unproven = [
            name for name, outcome in attempted(control, held, is_control=True).items() if outcome != "done"
        ]
    protections = {name: name in held for name in PROTECTIONS}
    return Examination(languages, trials, lack, protections, unproven, engine.backend.advice)


def _examine_language(engine: Engine, language: Language) -> LanguageState:
    if engine.backend.lack(language):
        return LanguageState(language, False, "not with this runner, so such work needs review")
    problem = engine.for_students.language_problem(language)
    detail = problem or engine.backend.version or toolchain_version(engine.toolchains.of(language))
    return LanguageState(language, not problem, detail)


def _examine_package(engine: Engine, requirement: str) -> PackageTrial:
    """Imports it as a student's program would."""
    state = package_state(requirement, engine.toolchains.of(PYTHON))
    if not state.is_met:
        return PackageTrial(requirement, False, state.version or "not installed")
    # Some ship their tests or examples as modules too.
    name = requirement_name(requirement).replace("-", "_")
    module = name if name in state.modules else min(state.modules, key=lambda each: (len(each), each))
    program = one_file_program("trial.py", f"import {module}\n")
    [run] = engine.for_students.run_all([Job(program, Limits(), packages=(requirement,))], cached=False)
    error = read_report(run.report).error
    problem = run.failure or (error.message if error else "its import fails" if run.exit_status else "")
    return PackageTrial(requirement, not problem, problem or state.version)
