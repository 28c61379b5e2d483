"""A program that reads its input and prints its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.judging import LAST_INPUT_NOTE, Finding, Judgement, as_shown, excerpt_of, judge_files, output_text
from grader.kinds.console.prompts import prompts_for, runs_by_words, with_prompt_advice
from grader.kinds.kind import Kind, NoAnswer, Task, answer_text, running
from grader.kinds.picture.cases import PICTURE_KEYS
from grader.kinds.pictured import judge_picture
from grader.kinds.printed import judge_printed, needs_output, with_printed
from grader.kinds.stdio.endings import ending_of
from grader.kinds.stdio.last_enter import reads_after, split_request, with_one_enter
from grader.kinds.wording.keys import WORDING_KEYS
from grader.model import Case, Comparison, Excerpt, Exercise, Job, Program, Prompts, Run, Verdict

LAST_READ_NOTE = say("After the right answer, the program reads with no input left. This was forgiven.")


class StdioKind(Kind[Case]):
    case_type = Case
    keys: ClassVar = {"ignore_order": Node.flag, **WORDING_KEYS, **PICTURE_KEYS}

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        cases = [case for case in exercise.cases if type(case) is Case]
        if exercise.setup and len(cases) == len(exercise.cases):
            cure = "Remove it" if "setup" in fields else 'Write `setup: ""` here to confirm that'
            fields.get("setup", top).warn(
                f"`setup` runs only in cases with a `call`, so this exercise ignores it. {cure}."
            )
        for case in cases:
            if case.ignore_order and exercise.checker and not (case.output_files or case.contains):
                text = "the checker judges this case's output, so `ignore_order` does nothing. Remove it."
                top.source.report(case.line, text, is_warning=True)
            if case.ignore_output and not (case.output_files or case.exit_status or case.draws):
                text = "with `ignore_output` and no `output_files`, any program that ends passes this case."
                top.source.report(case.line, text, is_warning=True)

    def job(self, exercise: Exercise, case: Case, program: Program) -> Job:
        job = super().job(exercise, case, program)
        return (
            job if exercise.prompts is Prompts.AUTO else replace(job, prompts=prompts_for(exercise, program))
        )

    def judge(self, exercise: Exercise, case: Case, run: Run) -> Task[Judgement]:
        failure, ran_dry = ending_of(exercise, case, run)
        finding = failure or (yield from _wrong_answer(exercise, case, run))
        if ran_dry:
            finding = _after_last_input(finding, ran_dry, run) if finding else ran_dry
        return Judgement(finding and _with_outputs(finding, case, run, exercise.compare))

    def judge_job(self, exercise: Exercise, case: Case, job: Job, run: Run) -> Task[Judgement]:
        """Where prompts are ignored, any reading of the output may be the right one."""
        judgement = yield from self._judge_reading(exercise, case, job, run)
        if judgement.finding and (case.has_wording or exercise.checker):
            judgement = Judgement(with_prompt_advice(judgement.finding, exercise, job.program))
        if not judgement.finding or job.prompts is not Prompts.IGNORE or run.build_failed or run.failure:
            return judgement
        others = [(job, replace(run, stdout=reading)) for reading in run.readings[1:]]
        if not run.readings:
            # A program may count on getting all its input in one read.
            plain = replace(job, prompts=Prompts.AUTO)
            others = [(plain, (yield from running(plain)))]
        if judgement.finding.verdict is Verdict.WRONG_ANSWER:
            others += [(job, reading) for reading in (yield from runs_by_words(job))]
        for other in others:
            if not (again := (yield from self._judge_reading(exercise, case, *other))).finding:
                return again
        return judgement

    def _judge_reading(self, exercise: Exercise, case: Case, job: Job, run: Run) -> Task[Judgement]:
        """Forgives a program that has given the right answer, and then only waits for one Enter."""
        judgement = yield from self.judge(exercise, case, run)
        if not judgement.finding or exercise.strict:
            return judgement
        failure, ran_dry = ending_of(exercise, case, run)
        if failure or not (ran_dry or reads_after(job.program, split_request(run.stdout)[1])):
            return judgement
        if (yield from _wrong_apart_from_request(exercise, case, run)):
            return judgement
        again = yield from running(with_one_enter(job))
        failure, still_dry = ending_of(exercise, case, again)
        problem = failure or still_dry or (yield from _wrong_apart_from_request(exercise, case, again))
        if not problem:
            return Judgement(None, (LAST_INPUT_NOTE if run.report else LAST_READ_NOTE,))
        if problem.verdict is Verdict.GRADER_ERROR:
            return Judgement(problem)
        advice = say(
            "The answer is right, but the program does not end there, even after one more Enter. "
            "Does a loop go on reading?"
        )
        return Judgement(judgement.finding._replace(advice=(advice,)))

    def judge_ending(self, exercise: Exercise, case: Case, run: Run) -> Judgement:
        failure, forgivable = ending_of(exercise, case, run)
        if forgivable and (run.stdout.strip() or case.draws):
            return Judgement(None, (forgivable.message,))
        return Judgement(failure or forgivable)

    def take_answer(self, exercise: Exercise, case: Case, run: Run) -> Case:
        failure, forgivable = ending_of(exercise, case, run)
        # Only a written answer can show that the output was complete before the input ran out.
        if problem := failure or (forgivable if case.missing_answer else None):
            raise NoAnswer.after(problem)
        if not case.checks_output or not needs_output(exercise, case):
            return case
        return replace(case, output=answer_text(run.stdout, "The output"))

    def like_written(self, exercise: Exercise, case: Case) -> Case:
        alike = [
            other.ignore_output
            for other in exercise.cases
            if type(other) is Case and bool(other.output_files) == bool(case.output_files)
        ]
        case = replace(
            case, ignore_order=any(type(each) is Case and each.ignore_order for each in exercise.cases)
        )
        return replace(case, ignore_output=True) if alike and all(alike) else case

    def doubts(self, runs: Sequence[tuple[Case, Run]]) -> list[tuple[Case, str]]:
        cause = (
            "the reference prints, but beside `draws` only the picture counts. "
            "Write the `output`, or confirm that with `ignore_output: true`."
        )
        unasked = ((case, run) for case, run in runs if not (case.checks_output or case.ignore_output))
        return [(case, cause) for case, run in unasked if run.stdout.strip()]

    def trivial_programs(self, exercise: Exercise, cases: Sequence[Case], usual: str) -> dict[str, str]:
        sources = {"prints nothing": "", "echoes its input": "import sys\nprint(end=sys.stdin.read())"}
        if any(case.input.count("\n") > 1 for case in cases):
            sources["echoes all but the first line"] = "import sys\ninput()\nprint(end=sys.stdin.read())"
        return sources | {"always prints the same": f"print(end={usual!r})"}


def _wrong_answer(exercise: Exercise, case: Case, run: Run) -> Task[Finding | None]:
    printed = yield from judge_printed(exercise, case, run.stdout)
    if not printed:
        return judge_files(exercise, case, run) or judge_picture(exercise, case, run)
    is_silent = not (case.output or case.has_wording or exercise.checker or exercise.withheld_checker)
    # Where files are the whole answer, a fault in them matters more than a stray print.
    if is_silent and (in_files := judge_files(exercise, case, run)):
        return in_files._replace(signature=printed.signature)
    return printed


def _wrong_apart_from_request(exercise: Exercise, case: Case, run: Run) -> Task[Finding | None]:
    answer, request = split_request(run.stdout)
    if request and not (yield from _wrong_answer(exercise, case, replace(run, stdout=answer))):
        return None
    return (yield from _wrong_answer(exercise, case, run))


def _after_last_input(wrong: Finding, ran_dry: Finding, run: Run) -> Finding:
    """The habit is not forgiven. Both faults are shown, as either may be the cause of the other."""
    if not (run.stdout.strip() or (wrong.actual and wrong.actual.sketch)):
        return ran_dry
    if wrong.verdict is Verdict.GRADER_ERROR:
        return wrong
    return ran_dry._replace(
        advice=(wrong.message, *wrong.advice),
        expected=wrong.expected,
        actual=wrong.actual,
        signature=f"{ran_dry.signature}\n{wrong.signature}",
    )


def _with_outputs(finding: Finding, case: Case, run: Run, comparison: Comparison) -> Finding:
    def unmarked(text: str) -> Excerpt:
        return excerpt_of(as_shown(text, comparison))

    if not case.checks_output or (case.output_files and not (case.output or case.has_wording)):
        return with_printed(finding, run.stdout)
    if finding.actual is not None or finding.verdict is Verdict.COMPILE_ERROR:
        return finding
    expected = None if case.has_wording and not case.output else unmarked(case.output or "")
    return finding._replace(expected=expected, actual=unmarked(output_text(run.stdout)))
