"""What must be read from a C program's source to judge it fairly."""

import re
from dataclasses import replace

from grader.model import FIRST_CRASH_STATUS, Program, Run

COMMENT_OR_TEXT = rb'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?'


def with_meant_status(program: Program, run: Run) -> Run:
    """`void main()` ends with whatever its last call left in a register, which is no failure."""
    if program.language.id != "c" or run.build_failed or not 0 < run.exit_status < FIRST_CRASH_STATUS:
        return run
    code = re.sub(COMMENT_OR_TEXT, b" ", b"\n".join(program.files[name] for name in program.source_names))
    sets_none = re.search(rb"\bvoid\s+main\s*\(", code) and not re.search(rb"[Ee]xit\s*\(|int\s+main\b", code)
    return replace(run, exit_status=0) if sets_none else run
