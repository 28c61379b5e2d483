"""A conversation with the teacher's program, whose next line depends on the student's last.

The two never run together. Each is replayed from its start on all that the other has said so far, and ended
where it waits for more. So no verdict depends on timing, and the student's program is given only the replies.
"""

from collections.abc import Mapping
from dataclasses import fields, replace
from hashlib import sha256

from grader.base import say
from grader.base.yaml.nodes import Node
from grader.judging import Finding, Judgement, judge_files, read_report, shows_uncaught_exception
from grader.kinds.checkers import INPUT, OUTPUT, checker_job, read_checker
from grader.kinds.console.prompts import with_prompt_advice, without_unfinished_lines
from grader.kinds.console.watching import Console, Watched
from grader.kinds.dialogue.case import InteractorCase
from grader.kinds.dialogue.talking import TalkingKind, bad_ending, explained, unwatched
from grader.kinds.dialogue.transcript import transcript
from grader.kinds.kind import Task
from grader.kinds.panels import Panel, first_lines
from grader.kinds.printed import judge_printed
from grader.model import Case, Checker, CheckerStyle, Excerpt, Exercise, Job, Program, Prompts, Run, Verdict

MOST_ROUNDS = 200
"""Each costs a run of both programs."""


def as_interactors(case: Case) -> Case:
    """In an exercise that has one, a case of plain input is the interactor's."""
    if type(case) is not Case:
        return case
    return InteractorCase(**{field.name: getattr(case, field.name) for field in fields(case)})


def as_published(exercise: Exercise) -> Exercise:
    """Students cannot run the cases of an interactor that they lack, so those count as hidden."""
    if not exercise.interactor or exercise.interactor.share:
        return exercise
    cases = (replace(case, hidden=True) if type(case) is InteractorCase else case for case in exercise.cases)
    return replace(exercise, cases=tuple(cases))


class InteractorKind(TalkingKind[InteractorCase]):
    case_type = InteractorCase

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        super().check_exercise(exercise, top, fields)
        for case in exercise.cases:
            if type(case) is InteractorCase and case.has_wording:
                top.source.report(case.line, "the interactor gives the verdict, so a case cannot add to it.")
        if exercise.checker and exercise.interactor and exercise.interactor.style is not CheckerStyle.TESTLIB:
            fields["checker"].fail(
                "the interactor gives the verdict. Only testlib's is followed by a checker."
            )

    def job(self, exercise: Exercise, case: InteractorCase, program: Program) -> Job:
        return replace(super().job(exercise, case, program), stdin=b"")

    def talk(
        self, exercise: Exercise, case: InteractorCase, job: Job
    ) -> Task[tuple[Judgement, Excerpt | None]]:
        assert exercise.interactor
        conversation = _Conversation(exercise, exercise.interactor, case, job)
        finding = yield from conversation.hold()
        heard = conversation.heard
        if not heard.turns:
            return Judgement(finding), None
        if finding and not finding.signature:
            finding = finding._replace(signature=conversation.said.decode(errors="replace"))
        finding = finding and with_prompt_advice(finding, exercise, job.program)
        shown = transcript(heard.turns, conversation.replies)
        return Judgement(finding and explained(finding, conversation.student, heard)), shown

    def given_panels(self, case: InteractorCase) -> list[Panel]:
        own = [Panel(say("What the interactor knows"), first_lines(case.input))] if case.input else []
        return own + super().given_panels(replace(case, input=""))

    def answer_panels(self, case: InteractorCase) -> list[Panel]:
        return super().answer_panels(replace(case, output=None))


class _Conversation:
    def __init__(self, exercise: Exercise, interactor: Checker, case: InteractorCase, job: Job) -> None:
        self.exercise, self.interactor, self.case = exercise, interactor, case
        # The two seeds must differ, or a first random guess would be the secret.
        secret = sha256(interactor.program.source + f"{case.name}\n{case.input}".encode()).digest()
        self.teacher = Console(_interactor_job(interactor, case), seed=1 + int.from_bytes(secret[:3], "big"))
        self.student = Console(job, shows_prompts=exercise.prompts is Prompts.COUNT, seed=2**30)
        self.heard = Watched(Run())
        """The student's latest run."""
        self.said = self.replies = b""

    def hold(self) -> Task[Finding | None]:
        if problem := (yield from self._listen(b"")):
            return problem
        for _ in range(MOST_ROUNDS + 1):
            teacher = yield from self.teacher.run(self.said)
            replies = _lines(teacher.run.stdout)
            if not teacher.turns or teacher.run.stop:
                return self._verdict(teacher.run if teacher.turns or teacher.run.build_failed else _UNWATCHED)
            if not replies.startswith(self.replies):
                return self._verdict(Run(failure="it answers differently each time; seed its random numbers"))
            if not teacher.is_waiting:
                return (yield from self._after_interactor(teacher.run))
            if not self.heard.is_waiting:
                return bad_ending(self.case, self.heard) or (yield from self._after_student())
            if replies == self.replies:
                message = say(
                    "The program waits for input, while the interactor waits for its answer. "
                    "Does it print each answer on a whole line?"
                )
                return Finding(Verdict.WRONG_ANSWER, message)
            if problem := (yield from self._listen(replies)):
                return problem
        message = say(
            "The dialogue is longer than {count} rounds, so the teacher must judge it.", count=MOST_ROUNDS
        )
        return Finding(Verdict.GRADER_ERROR, message)

    def _listen(self, replies: bytes, stops: bool = True) -> Task[Finding | None]:
        """Replays the student's program. Returns why the conversation cannot go on, if it cannot."""
        before, self.replies = self.heard.run.stdout, replies
        self.heard = heard = yield from self.student.run(replies, stops)
        if not heard.turns:
            return unwatched(self.case, heard)
        if not heard.run.stdout.startswith(before):
            message = say(
                "The program behaves differently each time, so the teacher must judge it. "
                "Does it use chance or the clock?"
            )
            # A run that a limit stopped has lost some of its output.
            return bad_ending(self.case, heard) if heard.run.stop else Finding(Verdict.GRADER_ERROR, message)
        waits = len(heard.turns) - (not heard.is_waiting)
        asking = heard.turns[:waits]
        if self.exercise.prompts is Prompts.IGNORE:
            asking = (without_unfinished_lines(asking),)
        elif self.exercise.prompts is Prompts.COUNT:
            # On a screen, the Enter of the reply ends the prompt's line.
            asking = tuple(turn and turn.removesuffix(b"\n") + b"\n" for turn in asking)
        self.said = _lines(b"".join((*asking, *heard.turns[waits:])))
        return None

    def _after_student(self) -> Task[Finding | None]:
        """The program has ended well, and the interactor reads on: it now meets the end of its input."""
        run = (yield from self.teacher.run(self.said, stops=False)).run
        if not run.stop and (read_report(run.report).error or shows_uncaught_exception(run.stderr)):
            return Finding(Verdict.WRONG_ANSWER, say("The program should answer here, but it has ended."))
        return self._verdict(run) or (yield from self._check_results(run))

    def _after_interactor(self, run: Run) -> Task[Finding | None]:
        """The interactor has ended. The program gets its last words, and must end too."""
        verdict = self._verdict(run)
        if verdict and not verdict.share:
            # A program that crashed is wrong, whatever became of the interactor.
            is_undecided = verdict.verdict is Verdict.GRADER_ERROR
            return (bad_ending(self.case, self.heard) if is_undecided else None) or verdict
        replies = _lines(run.stdout)
        if self.heard.is_waiting and (problem := (yield from self._listen(replies))):
            return problem
        if self.heard.is_waiting and not self.exercise.strict:
            after_enter = yield from self.student.run(replies + b"\n")
            if not (after_enter.is_waiting or bad_ending(self.case, after_enter)):
                self.heard = after_enter
        if self.heard.is_waiting and (problem := (yield from self._listen(replies, stops=False))):
            return problem
        return bad_ending(self.case, self.heard) or verdict or (yield from self._check_results(run))

    def _check_results(self, run: Run) -> Task[Finding | None]:
        finding = None
        if self.exercise.checker or self.exercise.withheld_checker:
            finding = yield from judge_printed(self.exercise, self.case, run.files.get(OUTPUT, b""))
        return finding or judge_files(self.exercise, self.case, self.heard.run)

    def _verdict(self, run: Run) -> Finding | None:
        # Its standard output went to the student's program, and is no remark.
        finding = read_checker(self.interactor, replace(run, stdout=b""))
        if finding is None:
            return None
        if finding.verdict is Verdict.GRADER_ERROR:
            message = say(
                "The exercise's interactor failed ({reason}), so the teacher must judge this answer.",
                reason=dict(finding.message.values)["reason"],
            )
        elif finding.share:
            message = say("The exercise's interactor accepts this dialogue only in part.")
        else:
            message = say("The exercise's interactor rejects this dialogue.")
        return finding._replace(message=message)


_UNWATCHED = Run(failure="it could not be run, or the grader cannot tell when it waits")


def _interactor_job(interactor: Checker, case: Case) -> Job:
    job = checker_job(interactor, case, b"")
    if interactor.style is CheckerStyle.GRADER:
        return replace(job, args=(INPUT, *interactor.args))
    return replace(job, collect=(OUTPUT,)) if interactor.style is CheckerStyle.TESTLIB else job


def _lines(printed: bytes) -> bytes:
    return printed.replace(b"\r\n", b"\n")
