"""Says what an output lacks, or should not hold."""

import json
from dataclasses import replace

from grader.base import Message, say, snippet
from grader.judging import Finding, as_shown, excerpt_of, find_in_order, normal_form, text_signature
from grader.kinds.kind import Task, running
from grader.model import Case, Comparison, Job, Limits, Verdict, Whitespace, one_file_program

# A match cannot be interrupted, and some patterns take years. So it is a program, with limits.
MATCHER = one_file_program(
    "matcher.py",
    "import json\nimport re\n"
    "pattern, ignores_case, text, ending = json.loads(input())\n"
    "match = re.compile(pattern, re.IGNORECASE * ignores_case).fullmatch\n"
    "print(end='yes' if match(text) or (ending and match(text + ending)) else 'no')\n",
)
MATCHER_LIMITS = Limits(time=1, memory=1024)


def judge_wording(case: Case, output: str, comparison: Comparison) -> Task[Finding | None]:
    shown = as_shown(output, comparison)
    finding = _missing(case, shown, comparison) or _unwanted(case, shown, comparison)
    if case.matches and not finding:
        finding = yield from _mismatch(case.matches, shown, comparison)
    return finding and finding._replace(
        actual=finding.actual or excerpt_of(shown),
        signature=text_signature(normal_form(output, comparison), comparison),
    )


def _missing(case: Case, output: str, comparison: Comparison) -> Finding | None:
    sequences = [(text,) for text in case.contains] if case.ignore_order else [case.contains]
    wanted = next(filter(None, (find_in_order(texts, output, comparison) for texts in sequences)), None)
    if wanted is None:
        return None
    message = say(
        "The output should contain “{wanted}”. {found}", wanted=snippet(wanted.strip()), found=_found(output)
    )
    if find_in_order([wanted], output, comparison) is None:
        order = ", ".join(f"“{snippet(text.strip(), 30)}”" for text in case.contains)
        advice = say("It is there, but not in its place. The order is: {texts}.", texts=snippet(order, 300))
    elif find_in_order([wanted], output, replace(comparison, ignore_case=True)) is None:
        advice = say("It is there, but with other capital letters.")
    elif wanted in output:
        advice = say("It is there only as part of a longer word or number.")
    else:
        return Finding(Verdict.WRONG_ANSWER, message)
    return Finding(Verdict.WRONG_ANSWER, message, (advice,))


def _unwanted(case: Case, output: str, comparison: Comparison) -> Finding | None:
    for text in case.lacks:
        if find_in_order([text], output, comparison) is None:
            position = output.find(text) if output.count(text) == 1 else None
            message = say(
                "The output should not contain “{unwanted}”. {found}",
                unwanted=snippet(text.strip()),
                found=_found(output),
            )
            return Finding(Verdict.WRONG_ANSWER, message, actual=excerpt_of(output, position))
    return None


def _mismatch(pattern: str, output: str, comparison: Comparison) -> Task[Finding | None]:
    text, ending = normal_form(output, replace(comparison, ignore_case=False)), ""
    if comparison.whitespace is not Whitespace.EXACT:
        # A pattern below `|` ends with a line break, and one in quotes does not.
        text, ending = text[:-1], "\n"
    question = json.dumps([as_shown(pattern, comparison), comparison.ignore_case, text, ending]).encode()
    run = yield from running(Job(MATCHER, MATCHER_LIMITS, question, holds_answers=True))
    if run.stdout == b"yes":
        return None
    if run.stdout == b"no":
        message = say(
            "The whole output should match the pattern “{pattern}”. {found}",
            pattern=snippet(pattern.rstrip("\n"), 100),
            found=_found(output),
        )
        return Finding(Verdict.WRONG_ANSWER, message)
    if run.stop:
        message = say("The exercise's pattern is too slow on this output, so the teacher must judge it.")
    else:
        message = say("The exercise's pattern could not be tried, so the teacher must judge this output.")
    return Finding(Verdict.GRADER_ERROR, message, error=run.failure or run.stderr.decode(errors="replace"))


def _found(output: str) -> Message:
    if not output.strip():
        return say("The program printed nothing.")
    return say("The program printed “{output}”.", output=snippet(output.strip(), 100))
