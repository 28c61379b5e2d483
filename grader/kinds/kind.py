"""What the rest of the grader asks of a kind of case, with the behaviour that most kinds share."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.judging import (
    Finding,
    Judgement,
    case_result,
    output_text,
    read_report,
    run_failure,
    with_meant_status,
)
from grader.kinds.chance import with_chance_advice
from grader.kinds.console.prompts import run_by_prompts
from grader.kinds.panels import MOST_LINES, Panel, first_lines
from grader.kinds.picture.cases import PICTURE_FILE
from grader.kinds.pictured import picture_panel, with_pictures
from grader.kinds.typed_input import typed_job
from grader.model import PYTHON, AnyCase, Case, CaseResult, Exercise, Job, Language, Program, Prompts, Run

Outcome = TypeVar("Outcome")
Task = Generator[Job, Run, Outcome]
"""Work that needs programs run: it yields each job, and is sent the run.

So it is pure, and the local engine, a cluster and the browser page all drive the same code.
"""

_MOST_FILES_SHOWN = 5


class NoAnswer(Exception):
    """Tells the teacher why the reference's run gives none."""

    @classmethod
    def after(cls, problem: Finding, cure: str = "") -> NoAnswer:
        return cls("\n".join(filter(None, (str(problem.message), problem.error, cure))))


def running(job: Job) -> Task[Run]:
    if job.prompts is not Prompts.AUTO:
        return (yield from run_by_prompts(job))
    run = yield job
    if typed := typed_job(job, run):
        again = yield typed
        run = run if again.stop or again.build_failed else again
    return with_meant_status(job.program, run)


def answer_text(data: bytes, subject: str) -> str:
    """Raises `NoAnswer`."""
    try:
        return data.decode().replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NoAnswer(
            f"{subject} is not UTF-8: line {line} holds the byte \\x{data[error.start]:02x}."
        ) from None


class CourseFiles(Protocol):
    """The course's files, for a kind that reads more than its own YAML. Trouble is reported on the node."""

    def at(self, path: str, node: Node) -> dict[str, bytes]:
        """By path: that file, or all below the folder `path/`; empty if there is none."""

    def named_by(self, node: Node) -> dict[str, bytes]:
        """The same for a path below `testcases/` that must be there."""

    def in_utf8(self, path: str, data: bytes) -> bytes:
        """Of a text file."""


class Written(NamedTuple):
    """How a kind's cases go back into a course's files, if not under `cases`."""

    rest: Exercise
    keys: dict[str, object]
    files: dict[str, bytes]


class Kind(Generic[AnyCase]):
    """One way to put a question to a program, and to judge what comes back.

    A case is read with `keys`, becomes a `job`, and gets its answer from the reference's run by
    `take_answer`. Each student's run then goes to `judge`, and the panels show what happened.
    """

    case_type: type[AnyCase]
    keys: ClassVar[Mapping[str, Callable[[Node], object]]] = {}
    """The YAML keys that only this kind has, each with its reader."""
    exercise_keys: tuple[str, ...] = ()
    """Those that give an exercise such cases, for `read_exercise`."""
    typed_key = ""
    """What a student's own data is, if it cannot be a question of this kind."""
    rival_keys: tuple[tuple[str, str, str], ...] = ()
    """Two keys that cannot stand together, and what to do instead."""
    language: Language | None = None
    """The only one that it works in, if it does not work in all."""
    libraries: tuple[str, ...] = ()
    """Those of the grader's own dependencies that its harness imports."""
    needs_teacher = False
    """It cannot be judged from the students' copy."""
    result_label = say("Your output")
    is_conversation = False
    """Its `job` alone then shows nothing, and the reference's wording is no model."""

    def read_exercise(self, exercise: Exercise, fields: Mapping[str, Node], course: CourseFiles) -> Exercise:
        return exercise

    def written(self, exercise: Exercise) -> Written:
        return Written(exercise, {}, {})

    def expand(self, exercise: Exercise, case: AnyCase) -> Task[list[Case]]:
        """The cases that one stands for. Raises `NoAnswer`."""
        yield from ()
        return [case]

    def longer_name(self, case: AnyCase) -> str:
        """For a case from `expand` whose name another has too."""
        return case.name

    def for_students(self, case: AnyCase) -> AnyCase:
        """Of a case that is not hidden."""
        return case

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        """Reports, on the nodes, what is wrong with an exercise that has such cases."""

    def job(self, exercise: Exercise, case: AnyCase, program: Program) -> Job:
        factor = exercise.time_factors.get(program.language.id, program.language.time_factor)
        limits = case.limits if factor == 1 else replace(case.limits, time=case.limits.time * factor)
        files, collect = case.files, tuple(case.output_files)
        if case.draws:
            files, collect = {**files, PICTURE_FILE: case.draws.encode()}, (*collect, PICTURE_FILE)
        packages = exercise.packages if program.language.id == PYTHON.id else ()
        given = case.input.encode(), case.args, files
        return Job(program, limits, *given, collect, chance=case.chance, packages=packages)

    def assess(
        self, exercise: Exercise, cases: Sequence[AnyCase], program: Program
    ) -> list[Task[list[CaseResult]]]:
        """Tasks that may run side by side, and that give the cases' results in order."""
        return [self.assess_job(exercise, case, self.job(exercise, case, program)) for case in cases]

    def assess_job(self, exercise: Exercise, case: AnyCase, job: Job) -> Task[list[CaseResult]]:
        run = yield from running(job)
        judgement = yield from self.judge_job(exercise, case, job, run)
        return [with_pictures(case_result(case, with_chance_advice(judgement, case)), case, run)]

    def judge_job(self, exercise: Exercise, case: AnyCase, job: Job, run: Run) -> Task[Judgement]:
        """As `judge`, for a kind that may want to run the program again."""
        return self.judge(exercise, case, run)

    def judge(self, exercise: Exercise, case: AnyCase, run: Run) -> Task[Judgement]:
        """`case` has its answers. It may ask for further runs, such as a checker's.

        A kind that runs its cases together has its own `assess` in place of this.
        """
        raise NotImplementedError

    def judge_ending(self, exercise: Exercise, case: AnyCase, run: Run) -> Judgement:
        """For a run that has no expected answer."""
        return Judgement(run_failure(run, read_report(run.report), case.limits, case.exit_status))

    def take_answer(self, exercise: Exercise, case: AnyCase, run: Run) -> AnyCase:
        """Fills a gap in `ANSWERS` from the reference's run, and keeps what is written. Raises `NoAnswer`."""
        return case

    def like_written(self, exercise: Exercise, case: AnyCase) -> AnyCase:
        """Makes a typed or generated case check the same things as the exercise's own do."""
        return case

    def expects_nothing(self, case: AnyCase) -> bool:
        """Whether a program that does nothing has the right answer."""
        return bool(case.ANSWERS) and not (case.answer.strip() or case.ignore_picture)

    def doubts(self, runs: Sequence[tuple[AnyCase, Run]]) -> list[tuple[Case, str]]:
        """What `validate` should say of the reference's runs."""
        return []

    def typed_question(self, text: str) -> str:
        """Of what a student typed or a generator made. Raises `UsageError`."""
        return text if text.endswith("\n") else f"{text}\n"

    def needed_names(self, case: AnyCase) -> set[str]:
        """The words in the case that may name something of the program's, where that is only loaded."""
        return set()

    def trivial_programs(self, exercise: Exercise, cases: Sequence[AnyCase], usual: str) -> dict[str, str]:
        """Python that solves nothing, by what it does. `usual` is the answer that earns the most."""
        return {"does nothing": ""}

    def data_panels(self, exercise: Exercise, case: AnyCase) -> list[Panel]:
        """What the names in its `given_panels` stand for."""
        return []

    def given_panels(self, case: AnyCase) -> list[Panel]:
        """Everything that the program is given."""
        texts = [(say("Arguments"), shlex.join(case.args)), (say("Input"), case.input)]
        texts += [
            (say("Random values"), ", ".join(case.random)),
            (say("Random seed"), "" if case.seed is None else str(case.seed)),
        ]
        panels = [Panel(label, first_lines(text)) for label, text in texts if text]
        for name, content in list(case.files.items())[:_MOST_FILES_SHOWN]:
            text = content.decode("utf-8", "backslashreplace")
            panels.append(Panel(say("File {name}", name=name), first_lines(text)))
        return panels

    def answer_panels(self, case: AnyCase) -> list[Panel]:
        """Everything that the program should give back."""
        contents = say("Output contains") if case.ignore_order else say("Output contains, in this order")
        answers = [
            (say("Output"), case.output if case.output or not case.output_files else None),
            (contents, "\n".join(case.contains) or None),
            (say("Output does not contain"), "\n".join(case.lacks) or None),
            (say("Output matches the pattern"), case.matches or None),
            *((say("Writes the file {name}", name=name), text) for name, text in case.output_files.items()),
            (say("Exit status"), str(case.exit_status) if case.exit_status else None),
        ]
        drawn = [] if case.picture is None else [picture_panel(say("Picture"), case.picture)]
        return drawn + [Panel(label, first_lines(text)) for label, text in answers if text is not None]

    def produced_panels(self, run: Run, most_lines: int = MOST_LINES) -> list[Panel]:
        """Everything that the program did give back."""
        outputs = [(say("Your output"), run.stdout)]
        outputs += [
            (say("Your file {name}", name=name), data)
            for name, data in run.files.items()
            if name != PICTURE_FILE
        ]
        panels = [Panel(label, first_lines(output_text(data), most_lines)) for label, data in outputs]
        if PICTURE_FILE in run.files:
            panels.append(picture_panel(say("Your picture"), output_text(run.files[PICTURE_FILE])))
        return panels
