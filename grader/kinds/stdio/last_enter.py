"""The habit of ending with "Press Enter", so that the window stays open."""

import re
from dataclasses import replace

from grader.judging import output_text
from grader.model import Job, Program

LONGEST_REQUEST = 120
# "Enter a number" and "You may not enter" ask for no key.
REQUEST = (
    r"(?i)\b(press|hit|push|tap|click|(na|w|przy)ci[sś]n\w+|klikn\w+)\b.*\b(enter|return|key|klawisz)"
    r"|\bany key\b|\bdowolny klawisz|^\W*enter\W*($|\b(to|aby|by|żeby|kończy|koniec|exit|quit)\b)"
)
READ = rb"(?i)\b(input|read|readline|nextline|getchar|getc|fgetc|fgets|getline|scanf|get|ignore)\s*\(|\"pause"


def with_one_enter(job: Job) -> Job:
    ends_its_line = not job.stdin or job.stdin.endswith(b"\n")
    return replace(job, stdin=job.stdin + (b"\n" if ends_its_line else b"\n\n"))


def split_request(output: bytes) -> tuple[bytes, bytes]:
    """The output before a last line that asks for Enter, and that line, which is empty if there is none."""
    before, _, line = output.rstrip().rpartition(b"\n")
    text = output_text(line)
    # A line with a number may be a second answer.
    if len(text) > LONGEST_REQUEST or re.search(r"\d", text) or not re.search(REQUEST, text):
        return output, b""
    before = before.rstrip(b"\r\n")
    return before and before + b"\n", line.strip()


def reads_after(program: Program, request: bytes) -> bool:
    """For a read that shows nothing at the end of the input, as C's do."""
    rests = (program.files[name].partition(request)[2] for name in program.source_names)
    return bool(request) and any(re.search(READ, rest) for rest in rests)
