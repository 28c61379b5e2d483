"""What both kinds of conversation do alike."""

from collections.abc import Mapping
from dataclasses import replace

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.judging import Finding, Judgement, case_result, read_report, run_failure
from grader.kinds.chance import with_chance_advice
from grader.kinds.console.watching import Console, Watched, mentions
from grader.kinds.kind import Kind, Task
from grader.model import AnyCase, Case, CaseResult, Excerpt, Exercise, Job, Verdict

_READS_ALL = rb"stdin\.read(?:lines)?\(\)|\)\.read\(\)|readFileSync|readAllBytes|on\(\s*.end\b"
_UNWATCHED = say(
    "The grader cannot tell when this program waits for input, so the teacher must judge it. "
    "It can for the usual ways to read in Python, C, C++, Java and JavaScript."
)


class TalkingKind(Kind[AnyCase]):
    typed_key = "input"
    is_conversation = True
    result_label = say("Your dialogue (typing is marked « »)")

    def talk(self, exercise: Exercise, case: AnyCase, job: Job) -> Task[tuple[Judgement, Excerpt | None]]:
        """The judgement, and the transcript."""
        raise NotImplementedError

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        for case in exercise.cases:
            if type(case) is self.case_type and None in case.output_files.values():
                top.source.report(case.line, "after a conversation, `output_files` must give their contents.")

    def assess_job(self, exercise: Exercise, case: AnyCase, job: Job) -> Task[list[CaseResult]]:
        judgement, shown = yield from self.talk(exercise, case, job)
        return [replace(case_result(case, with_chance_advice(judgement, case)), actual=shown)]


def bad_ending(case: Case, watched: Watched) -> Finding | None:
    run = watched.run
    if watched.is_waiting:
        return None
    return run_failure(run, read_report(run.report), case.limits, case.exit_status)


def unwatched(case: Case, watched: Watched) -> Finding:
    """For a run without turns."""
    failure = bad_ending(case, watched)
    never_ran = failure and failure.verdict in (Verdict.COMPILE_ERROR, Verdict.GRADER_ERROR)
    return failure if failure and never_ran else Finding(Verdict.GRADER_ERROR, _UNWATCHED)


def explained(finding: Finding, console: Console, watched: Watched) -> Finding:
    """Where the way of reading may be the cause."""
    if finding.verdict is not Verdict.COMPILE_ERROR and len(watched.turns) == 1 and console.may_read_unseen:
        return finding if watched.is_waiting else Finding(Verdict.GRADER_ERROR, _UNWATCHED)
    if watched.is_waiting and not any(watched.turns[1:]) and mentions(console.job.program, _READS_ALL):
        advice = say("The program seems to read all its input at once. Read one line, answer it, and go on.")
        return finding._replace(advice=(*finding.advice, advice))
    return finding
