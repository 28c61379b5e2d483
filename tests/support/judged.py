"""Builds the facts of a run by hand, and judges them."""

import json
from decimal import Decimal

from grader.judging.verdicts import judge_run
from grader.model.exercise import Case, Comparison, Exercise, Whitespace
from grader.model.language import PYTHON
from grader.model.program import Program
from grader.model.run import Run


def compare(whitespace="normalize", tolerance=None, relative=None, ignore_case=False):
    tolerances = (None if text is None else Decimal(text) for text in (tolerance, relative))
    return Comparison(Whitespace(whitespace), *tolerances, ignore_case)


def judge(case, run, checker_run=None, **settings):
    return judge_run(Exercise("task", (case,), **settings), case, run, checker_run)


def judge_output(expected, printed, **comparison):
    printed = printed.encode() if isinstance(printed, str) else printed
    return judge(Case("case", output=expected), Run(printed), compare=compare(**comparison))


def raised(type, message="", stdout=b"", **fields):
    """The run of a Python program that did not catch an exception."""
    error = {
        "phase": "run",
        "type": type,
        "bases": [type, "Exception"],
        "message": message,
        "line": 3,
        **fields,
    }
    return Run(stdout, exit_status=1, report=json.dumps({"error": error}).encode())


def python_program(source, **siblings):
    files = {"task.py": source} | {f"{name}.py": text for name, text in siblings.items()}
    return Program(PYTHON, "task.py", {n: s.encode() if isinstance(s, str) else s for n, s in files.items()})


def advice_of(result):
    return " ".join(map(str, result.advice))
