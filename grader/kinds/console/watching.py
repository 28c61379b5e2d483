"""Runs a program with its shim, and reads from the output when it waited."""

import json
import re
from collections.abc import Generator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from grader.base.java_source import main_class
from grader.judging import with_meant_status
from grader.kinds.console import c, java, node, python
from grader.model import PYTHON, Job, Language, Program, Run

READY, WAITS, STOPPED = b"\x1e\x1fR", b"\x1e\x1fW", b"\x1e\x1fS"
# Ways to read that pass the shims by.
_UNSEEN_READS = {
    "python": rb"\b(?:io\.(?:open|FileIO)|fdopen)\(\s*(?:0|sys\.stdin)",
    "java": rb"FileDescriptor\.in\b|System\.console\(|/dev/stdin",
    "javascript": rb"\b(?:read|readFile|createReadStream)\(\s*(?:0|.?/dev/stdin)|/dev/tty",
    **dict.fromkeys(("c", "cpp"), rb"\b(?:wcin|wscanf|getwchar|fgetws|fdopen)\b|/dev/stdin|\bfreopen.*stdin"),
}


class Watched(NamedTuple):
    """A run, and when it waited."""

    run: Run
    """Without the marks."""
    turns: tuple[bytes, ...] = ()
    """What it printed before its first read, and then after each. Empty if it could not be watched."""
    is_waiting: bool = False
    """It asked for more than it was given, and was ended there."""


class Console:
    """One program with its shim, to be run on any input."""

    def __init__(self, job: Job, shows_prompts: bool = False, seed: int = 0) -> None:
        """`shows_prompts` is about Python's `input`. `seed` makes chance repeat, where that can be done."""
        self.program = with_shim(job.program, shows_prompts)
        self.seed = seed if seed and mentions(job.program, rb"rand") else 0
        needs_chance = self.seed and job.program.language.id == PYTHON.id and not job.chance
        self.job = replace(job, chance=str(seed)) if needs_chance else job

    def run(self, typed: bytes, stops: bool = True, by_words: bool = False) -> Generator[Job, Run, Watched]:
        """With `stops` off, the program meets the end of the input, and is never left waiting.

        Then `by_words` hands C, C++ and Java the same bytes a word at a time.
        """
        plain = replace(self.job, stdin=typed)
        if self.program is None:
            return Watched((yield plain))
        header = b"%s%d\n" % (b"S" if stops else b"W" if by_words else b"E", self.seed)
        run = yield replace(plain, program=self.program, stdin=header + typed)
        if run.failure:
            return Watched(run)
        _, ready, printed = run.stdout.partition(READY)
        printed, stopped, _ = printed.partition(STOPPED)
        turns = tuple(printed.split(WAITS))
        # Only the program alone shows whether it compiles.
        if not ready or (run.exit_status and not printed and plain.program.language.compile):
            alone = yield plain
            if not ready or alone.build_failed:
                return Watched(alone)
        run = with_meant_status(plain.program, replace(run, stdout=b"".join(turns)))
        return Watched(run, turns, bool(stopped) and not run.stop)

    @property
    def may_read_unseen(self) -> bool:
        pattern = _UNSEEN_READS.get(self.job.program.language.id)
        return pattern is None or mentions(self.job.program, pattern)


def without_marks(run: Run) -> Run:
    return replace(run, stdout=re.sub(b"|".join((READY, WAITS, STOPPED)), b"", run.stdout))


def mentions(program: Program, pattern: bytes) -> bool:
    return any(re.search(pattern, program.files[name]) for name in program.source_names)


def with_shim(program: Program, shows_prompts: bool, is_watched: bool = True) -> Program | None:
    """`None` for a language that has none. Only Python's can go without watching."""
    files = tuple(program.files.items())
    return _with_shim(program.language, program.entry, files, shows_prompts, is_watched)


@lru_cache(maxsize=64)  # The engine builds once for all the jobs that share a program.
def _with_shim(
    language: Language,
    entry: str,
    files: tuple[tuple[str, bytes], ...],
    shows_prompts: bool,
    is_watched: bool,
) -> Program | None:
    own = dict(files)
    if language.id in ("c", "cpp"):
        return Program(language, entry, own | {c.NAME + language.extensions[0]: c.SOURCE.encode()})
    if language.id == PYTHON.id:
        name, source = python.ENTRY, f"{python.SOURCE}start({entry!a}, {shows_prompts}, {is_watched})\n"
    elif language.id == "java":
        name, source = (
            java.ENTRY,
            java.SOURCE.replace('"MAIN_CLASS"', json.dumps(main_class(entry, own[entry]))),
        )
    elif language.id == "javascript":
        name, source = node.ENTRY, node.SOURCE.replace("MAIN_FILE", json.dumps(entry))
    else:
        return None
    return Program(language, name, own | {name: source.encode()})
