"""Jobs and runs as the runner's JavaScript takes and gives them, and what it cannot run."""

import json
import re
import sys
from typing import Any

from grader.base import MIB, Message, say
from grader.judging import Finding, failed_cells, is_misspelt_module, read_report
from grader.model import CaseResult, Exercise, Job, Run, Stop, requirement_name
from grader.running.harness.report import REPORT_FILE
from grader.running.languages.import_names import imported_by

# Python is slower in a browser, and a right program must not fail for that.
BROWSER_SLOWDOWN = 3
# Each run imports pytest anew, which is slow on a busy computer. A test has a timer of its own.
_LIBRARY_SECONDS = 20
BROKE_DOWN = "the browser's Python broke down"
_NO_THREADS = ("can't start new thread", "does not support processes")


def job_for_runner(job: Job) -> dict[str, object]:
    request = {"argv": [job.program.entry, *job.args], "harness": job.harness, "request": job.request}
    imports = [
        name
        for name in (imported_by(job) if job.packages else ())
        if (top := name.partition(".")[0]) not in sys.stdlib_module_names
        and f"{top}.py" not in job.program.files
    ]
    # One clock serves the loading and the call, so only those that may have data to load get longer.
    loading = job.limits.loading_time if job.loading and (imports or job.program.is_notebook) else 0
    return {
        "packages": list(map(requirement_name, job.packages)) if imports else [],
        "imports": imports,
        "request": json.dumps(
            request | {"chance": job.chance, "wall_seconds": job.limits.wall_time + loading}
        ),
        "stdin": job.stdin,
        "files": list({**job.program.files, **job.files}.items()),
        "collect": [*job.collect, REPORT_FILE],
        "seconds": max(BROWSER_SLOWDOWN * job.limits.time, job.limits.wall_time)
        + loading
        + (_LIBRARY_SECONDS if job.libraries else 0),
        "memory_bytes": job.limits.memory * MIB,
        "output_bytes": job.limits.output * MIB,
        "disk_bytes": job.limits.disk * MIB,
    }


def run_from_runner(job: Job, facts: dict[str, Any]) -> Run:
    files = {name: bytes(content) for name, content in facts.get("files", ())}
    report = files.pop(REPORT_FILE, b"")
    stop = Stop(facts["stop"]) if "stop" in facts else None
    if len(report) > job.limits.output * MIB:
        stop, report = Stop.OUTPUT, b""
    if _would_fill_memory(job, stop, facts.get("memory", 0), report):
        stop = Stop.MEMORY
    return Run(
        stdout=bytes(facts.get("stdout", b"")),
        stderr=bytes(facts.get("stderr", b"")),
        exit_status=facts.get("exit_status", 0),
        stop=stop,
        files=files,
        report=report,
        failure=BROKE_DOWN if facts.get("broke_down") else "",
    )


def _would_fill_memory(job: Job, stop: Stop | None, memory: int, report: bytes) -> bool:
    """With 64 bits, objects take twice the room, and a list of billions is at least attempted."""
    if stop is Stop.CPU_TIME:
        return 2 * memory > job.limits.memory * MIB
    error = read_report(report).error
    return error is not None and error.type == "OverflowError" and "index-sized" in error.message


def browser_obstacle(exercise: Exercise, trouble: CaseResult | Finding, run: Run) -> Message | None:
    """Why a run that failed here may succeed on the teacher's computer.

    The tests of a suite share their runs, so each is asked for its own trouble.
    """
    if BROKE_DOWN in str(trouble.message):
        return say(
            "The recursion is too deep for a browser, or the program does something else that a browser "
            "cannot. If the recursion is meant to be this deep, use grader check on a computer."
        )
    cells = (cell.error.traceback for cell in failed_cells(run.report) if cell.error)
    errors = "\n".join([trouble.error, *cells])
    missing = re.findall(r"(?m)^ModuleNotFoundError: (?:No module named '(\w+)'$)?", errors)
    if not all(name and is_misspelt_module(name, exercise) for name in missing):
        return say(
            "Python in a browser has no such module. It has no windows (tkinter), and few libraries. "
            "If the name is right, use grader check on a computer."
        )
    if re.search(r"(?m)^OverflowError: .*too large to convert to C", errors):
        return say("This number is too large for Python in a browser. Use grader check on a computer.")
    if any(sign in errors for sign in _NO_THREADS):
        return say("Python in a browser cannot start threads or processes. Use grader check on a computer.")
    return None
