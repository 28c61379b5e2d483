"""What must be read from a C program's source to run it fairly."""

from __future__ import annotations

import re

from grader.model.program import Program

COMMENT_OR_TEXT = rb'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?'


def sets_no_status(program: Program) -> bool:
    """`void main()` ends with whatever its last call left in a register."""
    if program.language.id != "c":
        return False
    sources = b"\n".join(data for name, data in program.files.items() if name.lower().endswith((".c", ".h")))
    code = re.sub(COMMENT_OR_TEXT, b" ", sources)
    is_void = re.search(rb"\bvoid\s+main\s*\(", code)
    return bool(is_void) and not re.search(rb"[Ee]xit\s*\(|int\s+main\b", code)
