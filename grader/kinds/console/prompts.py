"""Takes prompts out of a program's output, or leaves Python's in, as the exercise's `prompts` says."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from grader.base import say
from grader.judging import Finding, with_meant_status
from grader.kinds.console.watching import Console, mentions, with_shim
from grader.model import PYTHON, Exercise, Job, Program, Prompts, Run, Verdict

_COMPUTED_PROMPT = rb"""\binput\(\s*(?:f["']|[^)\n]*["']\s*[+%.])"""
_SIGNS = (b":", b"?", b">", b"=")


def run_by_prompts(job: Job) -> Generator[Job, Run, Run]:
    plain = replace(job, prompts=Prompts.AUTO)
    if job.prompts is Prompts.COUNT:
        program = with_shim(job.program, shows_prompts=True, is_watched=False)
        return (yield replace(plain, program=program or job.program))
    run, turns, _ = yield from Console(plain).run(job.stdin, stops=False)
    if not turns:
        return with_meant_status(job.program, run)
    readings = _readings(turns)
    return run if readings == [run.stdout] else replace(run, stdout=readings[0], readings=tuple(readings))


def runs_by_words(job: Job) -> Generator[Job, Run, list[Run]]:
    """`scanf` takes three numbers from one line without waiting, though it may have asked for each."""
    if job.program.language.id not in ("c", "cpp", "java") or b" " not in job.stdin:
        return []
    console = Console(replace(job, prompts=Prompts.AUTO))
    run, turns, _ = yield from console.run(job.stdin, stops=False, by_words=True)
    return [replace(run, stdout=reading) for reading in _readings(turns)] if turns else []


def with_prompt_advice(finding: Finding, exercise: Exercise, program: Program) -> Finding:
    """Where the words are the student's own, the answer may stand in a prompt, which nobody is shown."""
    is_dropped = exercise.prompts is not Prompts.COUNT and program.language.id == PYTHON.id
    if not (is_dropped and finding.verdict is Verdict.WRONG_ANSWER and mentions(program, _COMPUTED_PROMPT)):
        return finding
    advice = say('The text inside input("...") does not count here. If it holds an answer, use print().')
    return finding._replace(advice=(*finding.advice, advice))


def prompts_for(exercise: Exercise, program: Program) -> Prompts:
    """Outside Python, prompts count without any help."""
    needs_nothing = exercise.prompts is Prompts.COUNT and program.language.id != PYTHON.id
    return Prompts.AUTO if needs_nothing else exercise.prompts


def without_unfinished_lines(turns: Sequence[bytes]) -> bytes:
    """Every turn here ends in a wait."""
    return b"".join(turn[: turn.rfind(b"\n") + 1] for turn in turns)


def _readings(turns: Sequence[bytes]) -> list[bytes]:
    """The output without its prompts, the likeliest first.

    The line before a wait may also be an answer, as in a loop that reads a number and prints its square.
    A program that prompts does so before its first read too, when it has nothing to answer yet.
    """
    *asking, last = turns
    first = asking[0] if asking else b""
    asks_within_line = bool(first.rpartition(b"\n")[2].strip())
    asks_on_own_line = _has_words(first) and not asks_within_line

    def without(is_prompt: Callable[[bytes, bool], bool]) -> bytes:
        kept = []
        for turn in asking:
            start = turn.rstrip().rfind(b"\n") + 1
            line = turn[start:]
            kept.append(turn[:start] if is_prompt(line.strip(), b"\n" in line) else turn)
        return b"".join(kept) + last

    def is_marked(line: bytes, is_whole: bool) -> bool:
        return line.endswith(_SIGNS) and (asks_on_own_line or not is_whole)

    def is_worded(line: bytes, is_whole: bool) -> bool:
        return is_marked(line, is_whole) or (asks_within_line and not is_whole and _has_words(line))

    readings = [
        without(is_worded),
        without(lambda line, is_whole: line.endswith(_SIGNS) and not is_whole),
        without(lambda line, is_whole: line.endswith(_SIGNS) or not is_whole),
        without(lambda line, is_whole: not is_whole or (asks_on_own_line and _has_words(line))),
    ]
    return list(dict.fromkeys(readings))


def _has_words(text: bytes) -> bool:
    return any(map(str.isalpha, text.decode(errors="replace")))
