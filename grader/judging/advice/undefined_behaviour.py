"""Reads what the sanitizers and the compiler say of a C or C++ program, and puts it into plain words.

Only kinds of fault, lines and names of variables are taken: never a value.
"""

import re

from grader.base import Message, say, snippet
from grader.judging.text.normal_form import output_text
from grader.model import CaseResult, Program, Run

# Anything else is left unsaid. A full stack or heap, say, may be the sanitizers' own doing.
FAULTS = (
    (
        r"AddressSanitizer: [a-z-]+-buffer-(over|under)flow|\d: runtime error: index .* out of bounds"
        r"|/c\+\+/.*Assertion '\w+ <=? (this->)?size\(\)' failed",
        say("The program reads or writes outside an array, a string or a block of memory."),
    ),
    (
        r"AddressSanitizer: SEGV|\d: runtime error: .* null pointer",
        say("The program uses a pointer that points to nothing. Check pointers, and the & in scanf."),
    ),
    (
        r"AddressSanitizer: (heap-use-after-free|attempting double-free)",
        say("The program uses or frees memory that it has already freed."),
    ),
    (
        r"AddressSanitizer: (attempting free on address|alloc-dealloc-mismatch)",
        say("The program frees memory in a way that does not match how it got it."),
    ),
    (
        r"AddressSanitizer: \w+-param-overlap",
        say("The program copies text or memory to a place that overlaps the original."),
    ),
    (
        r"\d: runtime error: (signed integer overflow|negation of|division of|shift exponent)",
        say("A calculation does not fit its integer type."),
    ),
    (r"\d: runtime error: division by zero", say("The program divides by zero.")),
    (
        r"\d: runtime error: execution reached the end of a value-returning function",
        say("A function that should return a value ends without return."),
    ),
    (
        r"/c\+\+/.*Assertion '!(this->)?empty\(\)' failed",
        say("The program takes an element from an empty container."),
    ),
)
# After a `throw` or a `longjmp`, where it may not read the stack's bounds from /proc.
# The warning may also be in the middle of a long text, which is not kept.
DISCLAIMERS = ("False positive error reports may follow", "\n...\n")
UNSET = say("The program uses a variable or memory that was never given a value.")


def sanitizer_advice(program: Program, run: Run) -> Message | None:
    words = output_text(run.stderr)
    for pattern, fault in FAULTS if run.exit_status else ():
        if found := re.search(pattern, words):
            if "stack-buffer" in found[0] and any(each in words for each in DISCLAIMERS):
                return None
            # Later paragraphs tell where the memory came from.
            report = words[words.rfind("\n", 0, found.start()) + 1 :].partition("\n\n")[0]
            return _advice(fault, _place(program, report))
    return None


def unset_advice(program: Program, build: Run, runs: list[Run]) -> Message:
    """For a program that is known to use such a value. `build` has the compiler's warnings about it."""
    warnings = re.findall(
        r"(?m)^(.*): warning: (?:.(\w+)\S* )?.*? ?(is|may be) used uninitialized", output_text(build.stderr)
    )
    for where, name, _ in sorted(warnings, key=lambda warning: warning[2] != "is"):
        if name and (place := _place(program, where)):
            clue = say("The compiler suspects {name}.", name=snippet(name))
            return _advice(say("{first} {second}", first=UNSET, second=clue), place)
    crashes = (_place(program, output_text(run.stderr)) for run in runs if sanitizer_advice(program, run))
    return _advice(UNSET, next(filter(None, crashes), None))


def has_undefined_behaviour(result: CaseResult) -> bool:
    return any(advice.template == _advice(UNSET, None).template for advice in result.advice)


def _advice(fault: Message, place: Message | None) -> Message:
    return say(
        "{fault} This is undefined behaviour: it may work on one computer and fail on another.",
        fault=say("{first} {second}", first=fault, second=place) if place else fault,
    )


def _place(program: Program, words: str) -> Message | None:
    """The first line of the program's own that `words` name."""
    names = "|".join(map(re.escape, program.source_names))
    found = re.search(rf"(?m)(?:^|[ /])({names}):(\d{{1,7}})\b", words)
    return say("See line {line} of {file}.", line=int(found[2]), file=snippet(found[1])) if found else None
