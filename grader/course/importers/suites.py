"""What the importers of test suites share."""

import re
from collections.abc import Mapping
from dataclasses import replace

from grader.base import squeezed
from grader.course.importers.source import Conversion, NotImportable, exercise_id
from grader.kinds.suite.case import SuiteCase
from grader.model import Exercise, Limits

_PROCESSES = 8
_STARTS_PROCESSES = rb"\b(subprocess|pexpect|os\.system|os\.popen)\b"
_TELLS_NOTHING = ("main", "solution", "submission", "student", "task", "exercise", "assignment", "app", "src")


def holds_tests(text: str) -> bool:
    """`test_utils.py` is named like a test file, too."""
    return bool(re.search(r"(?m)^[ \t]*(async )?def test|^class \w+\(.*Test", text))


def suite_conversion(
    origin: str, folder_name: str, module: str, tests: Mapping[str, bytes], support: Mapping[str, bytes]
) -> Conversion:
    """The exercise is named for the file that students hand in, since that is how their work is found."""
    if not tests:
        raise NotImportable("it has no test file in Python")
    cases = tuple(
        SuiteCase(name, files={name: data, **support}, test_file=name, module=module)
        for name, data in tests.items()
    )
    stem = module.rpartition(".")[2]
    name = exercise_id((folder_name if stem.lower() in _TELLS_NOTHING else stem).replace("_", "-"))
    conversion = Conversion(origin, Exercise(name, cases), has_limits=False)
    if any(re.search(_STARTS_PROCESSES, data) for data in (*tests.values(), *support.values())):
        conversion.exercise = replace(conversion.exercise, limits=Limits(processes=_PROCESSES))
        conversion.notes.append(f"Its tests start programs, so `processes` is set to {_PROCESSES}.")
    if squeezed(name) != squeezed(stem):
        conversion.notes.append(
            f"The name {stem}.py tells no exercise. If the course has others, use `-e {name}` to grade it."
        )
    return conversion


def statement_of(*documents: str) -> str:
    """Each document's title becomes a heading below the exercise's own."""
    parts = (re.sub(r"\A# ", "## ", text.strip()) for text in documents)
    # With a tab or a trailing space, YAML would put it all on one line.
    lines = "\n\n".join(filter(None, parts)).expandtabs(4).splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)
