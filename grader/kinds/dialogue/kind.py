"""A written dialogue. One watched run, given every line, shows all that the steps ask about."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from grader.base import Message, say, snippet
from grader.base.yaml.nodes import Node
from grader.judging import Finding, Judgement, find_in_order, judge_files, output_text
from grader.kinds.console.watching import Console, Watched
from grader.kinds.dialogue.case import EXIT, WAITS, DialogueCase
from grader.kinds.dialogue.keys import read_dialogue
from grader.kinds.dialogue.talking import TalkingKind, bad_ending, explained, unwatched
from grader.kinds.dialogue.transcript import transcript, typed_line
from grader.kinds.kind import Task
from grader.kinds.panels import Panel, first_lines
from grader.kinds.wording.keys import WORDING_KEYS
from grader.model import Excerpt, Exercise, Job, Program, Verdict


class DialogueKind(TalkingKind[DialogueCase]):
    case_type = DialogueCase
    keys: ClassVar = {"dialogue": read_dialogue}
    rival_keys = (
        *(
            ("dialogue", key, "Type each line with `send`.")
            for key in ("input", "input_file", "final_newline")
        ),
        *(
            ("dialogue", key, "Use `expect`.")
            for key in ("output", "output_file", "ignore_output", "ignore_order", *WORDING_KEYS)
        ),
    )

    def check_exercise(self, exercise: Exercise, top: Node, fields: Mapping[str, Node]) -> None:
        super().check_exercise(exercise, top, fields)
        cases = [case for case in exercise.cases if isinstance(case, DialogueCase)]
        for case in cases:
            if (case.output_files or case.exit_status) and EXIT not in case.dialogue:
                top.source.report(
                    case.line, "with `output_files` or `exit_status`, end the dialogue in `exit`."
                )
        if exercise.generator and not exercise.interactor and len(cases) == len(exercise.cases):
            fields["generator"].fail(
                "a generator makes no dialogues, and its cases would demand the reference's own words. "
                "Remove it, or add a case of plain `input` to confirm that."
            )
        if exercise.checker and len(cases) == len(exercise.cases):
            fields["checker"].warn("dialogues do not use a checker. To judge by a program, use `interactor`.")

    def job(self, exercise: Exercise, case: DialogueCase, program: Program) -> Job:
        return replace(super().job(exercise, case, program), stdin=case.question.encode())

    def talk(
        self, exercise: Exercise, case: DialogueCase, job: Job
    ) -> Task[tuple[Judgement, Excerpt | None]]:
        last_enter = b"\n" if EXIT in case.dialogue and not exercise.strict else b""
        console = Console(job, shows_prompts=True)
        watched = yield from console.run(job.stdin + last_enter)
        if not watched.turns:
            return Judgement(unwatched(case, watched)), None
        finding, turn = _follow(exercise, case, watched)
        shown = transcript(watched.turns[: turn + 1], job.stdin)
        return Judgement(finding and explained(finding, console, watched)), shown

    def given_panels(self, case: DialogueCase) -> list[Panel]:
        text = ""
        for step in case.dialogue:
            if isinstance(step, Mapping):
                text += typed_line(step["send"]) if "send" in step else f"… {' … '.join(step['expect'])} …\n"
        label = say("Dialogue (typing is marked « », and … is any text)")
        if case.dialogue[-1] == EXIT:
            label = say("Dialogue, after which the program ends (typing is marked « », and … is any text)")
        elif case.dialogue[-1] == WAITS:
            label = say(
                "Dialogue, after which the program asks again (typing is marked « », and … is any text)"
            )
        return [*super().given_panels(case), Panel(label, first_lines(text))]


def _follow(exercise: Exercise, case: DialogueCase, watched: Watched) -> tuple[Finding | None, int]:
    """The first thing that is wrong, and the turn at which the dialogue stands then."""
    turns, failure = watched.turns, bad_ending(case, watched)
    turn, sent = 0, ""

    def wrong(message: Message, signature: str) -> tuple[Finding, int]:
        """A crash in this very turn is the cause, and says more."""
        own = Finding(Verdict.WRONG_ANSWER, message, signature=f"{turn} {signature}")
        return failure if failure and turn == len(turns) - 1 else own, turn

    for step in case.dialogue:
        asks = turn < len(turns) - 1 or watched.is_waiting
        if isinstance(step, Mapping) and "expect" in step:
            missing = find_in_order(step["expect"], output_text(turns[turn]), exercise.compare)
            if missing is not None:
                return wrong(_not_printed(missing, sent if turn else None), f"expect {missing}")
        elif step == EXIT:
            if watched.is_waiting or (asks and failure and failure.verdict is not Verdict.GRADER_ERROR):
                return wrong(say("The program should end here, but it asks for more input."), EXIT)
        elif not asks:
            return wrong(say("The program should ask for input here, but it has ended."), WAITS)
        elif isinstance(step, Mapping):
            # Only a program that forges the marks is stopped before it has had every line.
            turn, sent = min(turn + 1, len(turns) - 1), step["send"]
    return failure or judge_files(exercise, case, watched.run), turn


def _not_printed(text: str, sent: str | None) -> Message:
    if sent is None:
        return say('At the start, the program should print "{text}".', text=snippet(text))
    return say(
        'After the line "{line}", the program should print "{text}".', line=snippet(sent), text=snippet(text)
    )
