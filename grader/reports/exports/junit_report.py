"""The results as JUnit XML, for CI systems: a suite for each student and exercise."""

from xml.etree import ElementTree

from grader.base import printable
from grader.judging import format_points
from grader.model import ExerciseResult, Gradebook, Status, StudentResult, Verdict
from grader.reports.common import mark_sentences, notes_and_comments

_COUNTS = {"tests": ".//testcase", "failures": ".//failure", "errors": ".//error"}


def render_junit(gradebook: Gradebook) -> str:
    root = ElementTree.Element("testsuites", name=printable(gradebook.title or "grader"))
    for student in gradebook.students:
        for result in student.counted:
            _add_suite(root, student, result)
    for element in (root, *root):
        element.attrib |= {name: str(len(element.findall(path))) for name, path in _COUNTS.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add_suite(root: ElementTree.Element, student: StudentResult, result: ExerciseResult) -> None:
    label = f"{student.id}.{result.id}"
    suite = _add(root, "testsuite", name=label)
    properties = _add(suite, "properties")
    score = "" if result.score is None else format_points(result.score)
    facts = {"student": student.name, "status": result.status.value, "score": score}
    for name, value in (facts | {"max_score": format_points(result.max_score)}).items():
        _add(properties, "property", name=name, value=value)
    notes = "\n".join([*map(str, mark_sentences(result)), *notes_and_comments(result)])
    for case in result.cases:
        test = _add(suite, "testcase", classname=label, name=case.name)
        if case.verdict is not Verdict.PASSED:
            tag = "error" if case.verdict is Verdict.GRADER_ERROR else "failure"
            _add(test, tag, case.error, type=case.verdict.value, message=str(case.message or ""))
    for mark in result.marks if result.status is not Status.MISSING else ():
        test = _add(suite, "testcase", classname=label, name=f"rubric: {mark.item}")
        if result.score is None and (mark.score is None or mark.is_stale):
            _add(test, "error", type=result.status.value, message="It waits for a mark.")
        elif mark.score is not None and mark.score < mark.max_score:
            _add(
                test,
                "failure",
                type="mark",
                message=f"{format_points(mark.score)} of {format_points(mark.max_score)}",
            )
    if not result.cases:
        # An empty suite would look like a pass.
        test = _add(suite, "testcase", classname=label, name="submission")
        is_told = any(mark.score is not None for mark in result.marks)
        if (result.score != result.max_score and not is_told) or result.status is not Status.GRADED:
            tag = "error" if result.status is Status.NEEDS_REVIEW else "failure"
            _add(test, tag, type=result.status.value, message=notes)
    if notes:
        _add(suite, "system-out", notes)


def _add(parent: ElementTree.Element, tag: str, text: str = "", /, **attributes: str) -> ElementTree.Element:
    """XML cannot hold control characters, even escaped."""
    element = ElementTree.SubElement(
        parent, tag, {name: printable(value) for name, value in attributes.items()}
    )
    element.text = printable(text)
    return element
