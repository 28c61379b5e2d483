"""The ways from a kind into `picture/`, which is imported only for a case that draws."""

from dataclasses import replace

from grader.base import Message
from grader.judging import Finding
from grader.kinds.panels import Panel
from grader.model import Case, CaseResult, Exercise, Run


def judge_picture(exercise: Exercise, case: Case, run: Run) -> Finding | None:
    if not case.draws:
        return None
    from grader.kinds.picture import judging

    return judging.judge_picture(exercise, case, run)


def with_pictures(result: CaseResult, case: Case, run: Run) -> CaseResult:
    if not case.draws:
        return result
    from grader.kinds.picture import judging

    return judging.with_pictures(result, case, run)


def with_expected_picture(case: Case, run: Run) -> Case:
    """Raises `NoPicture`."""
    if not case.lacks_picture:
        return case
    from grader.kinds.picture import judging

    return replace(case, picture=judging.expected_picture(case, run))


def picture_panel(label: Message, picture: str) -> Panel:
    from grader.kinds.picture import judging

    return Panel(label, judging.picture_excerpt(picture))
