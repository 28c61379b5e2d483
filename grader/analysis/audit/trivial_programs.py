"""Programs that solve nothing, to see what they would earn."""

from __future__ import annotations

import re
from collections import Counter

from grader.model.exercise import Exercise
from grader.model.language import PYTHON
from grader.model.program import Program


def trivial_programs(exercise: Exercise) -> dict[str, Program]:
    """By what each one does."""
    has_calls = any(case.call for case in exercise.cases)
    sources = _functions(exercise) if has_calls else _scripts(exercise)
    return {name: Program(PYTHON, "main.py", {"main.py": text.encode()}) for name, text in sources.items()}


def _scripts(exercise: Exercise) -> dict[str, str]:
    sources = {"prints nothing": "", "echoes its input": "import sys\nprint(end=sys.stdin.read())"}
    if any(case.input.count("\n") > 1 for case in exercise.cases):
        sources["echoes all but the first line"] = "import sys\ninput()\nprint(end=sys.stdin.read())"
    return sources | {"always prints the same": f"print(end={_commonest_answer(exercise)!r})"}


def _functions(exercise: Exercise) -> dict[str, str]:
    called = {name for case in exercise.cases for name in re.findall(r"(?<![\w.])(\w+)\(", case.call or "")}
    code = exercise.reference.source.decode(errors="replace") if exercise.reference else None
    names = sorted(name for name in called if code is None or re.search(rf"\bdef {name}\b", code))
    values = {
        "returns nothing": "None",
        "returns its first argument": "given[0]",
        "always returns the same": _commonest_answer(exercise) or "None",
    }
    return {
        what: "".join(f"def {name}(*given, **named):\n    return ({value})\n" for name in names)
        for what, value in values.items()
    }


def _commonest_answer(exercise: Exercise) -> str:
    worth: Counter[str] = Counter()
    for case in exercise.cases:
        worth[case.returns or case.output or ""] += round(1000 * case.points)
    return worth.most_common(1)[0][0]
