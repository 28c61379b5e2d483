"""Gives a program its input one line at a time, as a terminal does.

From a file, Java's first `Scanner` and Node's first `question` swallow every line, so a program that is
right on the student's own computer finds nothing at its second read.
"""

import json
import re
from dataclasses import replace
from functools import lru_cache

from grader.model import Job, Language, Program, Run

JAVA_READER = rb"(\b(?:Scanner|InputStreamReader)\s*\(\s*)System\.in\b"
JAVA_FOUND_NOTHING = rb"NoSuchElementException|NullPointerException|NumberFormatException: [^\"]*null"
# On one line, so that the program's line numbers stay.
JAVA_LINE_BY_LINE = (
    b"new java.io.FilterInputStream(System.in) { public int available() { return 0; } "
    b"public int read(byte[] bytes, int start, int most) throws java.io.IOException { int count = 0; "
    b"for (int last = 0; count < most && last != 10 && (last = this.in.read()) >= 0;) "
    b"bytes[start + count++] = (byte) last; return count == 0 && most > 0 ? -1 : count; } }"
)
NODE_ENTRY = "grader-typing.cjs"
# Node is about to exit exactly when the program has nothing left to do but wait for a line.
NODE_LINE_BY_LINE = """\
const stdin = new (require("stream").PassThrough)();
let lines;
Object.defineProperty(process, "stdin", { value: stdin });
process.on("beforeExit", () => {
  lines ??= require("fs").readFileSync(0, "latin1").split(/(?<=\\n)/).reverse();
  if (stdin.writableEnded) return;
  setImmediate(() => (lines.length ? stdin.write(lines.pop(), "latin1") : stdin.end()));
});
process.argv[1] = require("path").resolve(%s);
require("module").runMain();
"""


def typed_job(job: Job, run: Run) -> Job | None:
    """The job to run again, if `run` may have lost lines in that way."""
    program = job.program
    if program.language.id not in ("java", "javascript") or run.build_failed or run.failure:
        return None
    sources = b"\n".join(program.files[name] for name in program.source_names)
    if program.language.id == "java":
        readers = len(re.findall(JAVA_READER, sources))
        has_several = readers > 1 and b".ready(" not in sources
        may_have_lost = has_several or (
            readers and run.exit_status and re.search(JAVA_FOUND_NOTHING, run.stderr)
        )
    else:
        may_have_lost = re.search(rb"\.question\b", sources)
    if not may_have_lost or b"\n" not in job.stdin[:-1]:
        return None
    return replace(job, program=_typed(program.language, program.entry, tuple(program.files.items())))


@lru_cache(maxsize=64)  # The engine builds once for all the jobs that share a program.
def _typed(language: Language, entry: str, files: tuple[tuple[str, bytes], ...]) -> Program:
    if language.id == "javascript":
        start = (NODE_LINE_BY_LINE % json.dumps(entry)).encode()
        return Program(language, NODE_ENTRY, {**dict(files), NODE_ENTRY: start})
    changed = {
        name: re.sub(JAVA_READER, rb"\1" + JAVA_LINE_BY_LINE, content)
        for name, content in files
        if name.lower().endswith(language.extensions)
    }
    return Program(language, entry, dict(files) | changed)
