"""One student's results as Gradescope's `results.json`, which the student reads."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from grader.base import Catalogue, Message, UsageError, printable, say
from grader.kinds import result_for_students
from grader.model import Exercise, ExerciseResult, Gradebook, Reveal, Status, Verdict
from grader.reports.common import (
    MARKS,
    case_label,
    comment_sentences,
    hidden_hints,
    mark_sentences,
    points_by_hand,
)
from grader.reports.terminal.explanation import explain_case


def render_gradescope(gradebook: Gradebook, catalogue: Catalogue) -> str:
    if len(gradebook.students) != 1:
        raise UsageError(
            f"Gradescope's results.json holds one student, and there are {len(gradebook.students)}. "
            "Grade a folder with one submission, or write an autograder with `grader gradescope`."
        )
    return _render(gradebook.exercises, gradebook.students[0].exercises, catalogue)


def render_failure(exercises: Sequence[Exercise], catalogue: Catalogue) -> str:
    """For a grading that never came to an end."""
    notes = (say("The grader did not finish. Your teacher can see why."),)
    results = [
        ExerciseResult(each.id, Status.NEEDS_REVIEW, None, each.max_score, (), notes) for each in exercises
    ]
    return _render(exercises, results, catalogue)


def _render(exercises: Sequence[Exercise], results: Sequence[ExerciseResult], catalogue: Catalogue) -> str:
    pairs = [
        (each, result_for_students(each, result)) for each, result in zip(exercises, results, strict=True)
    ]
    ungraded = [result.id for result in results if result.score is None]
    lines = [_not_final(ungraded).render(catalogue)] if ungraded else []
    for exercise, result in pairs:
        said = [*result.notes, *hidden_hints(result)] if result.cases and _earned(result) is not None else []
        said += [
            *(mark_sentences(result) or points_by_hand(exercise)),
            *comment_sentences(result),
        ]
        lines += [f"{result.id}: {each.render(catalogue)}" for each in said]
    report = {
        # Gradescope has no blank score, so the first thing on the page says that this one is not final.
        "score": _points(sum(filter(None, map(_earned, results)), Fraction(0))),
        "output": printable("\n".join(lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"needs_review": ungraded},
        "tests": [test for exercise, result in pairs for test in _tests(exercise, result, catalogue)],
    }
    return json.dumps(report, indent=1) + "\n"


def _earned(result: ExerciseResult) -> Fraction | None:
    return result.case_score if result.is_only_unmarked else result.score


def _not_final(exercise_ids: list[str]) -> Message:
    return say(
        "THIS SCORE IS NOT FINAL. Not graded: {exercises}. "
        "If what is written below does not tell you what to change, show it to your teacher.",
        exercises=", ".join(exercise_ids),
    )


def _whole_exercise(result: ExerciseResult, catalogue: Catalogue) -> dict[str, Any]:
    """Stands for the cases of an exercise that is missing or needs review."""
    notes = list(result.notes)
    if any(case.verdict is Verdict.GRADER_ERROR for case in result.cases):
        notes.insert(0, say("The grader failed on this exercise. That is not your fault."))
    elif result.status is Status.MISSING:
        notes.append(
            say(
                "No program was found for this exercise. Its file should be named after it: {name}.",
                name=result.id,
            )
        )
    output = printable("\n".join(note.render(catalogue) for note in notes))
    test = {"name": result.id, "output": output, "visibility": "visible", "status": "failed"}
    if result.score is None:
        return test
    return test | _marks(result.score, result.max_score, passed=result.score >= result.max_score)


def _tests(exercise: Exercise, result: ExerciseResult, catalogue: Catalogue) -> Iterator[dict[str, Any]]:
    if _earned(result) is None or not result.cases:
        yield _whole_exercise(result, catalogue)
        return
    cases = {case.name: case for case in exercise.cases}
    revealed = (
        {case.name for case in exercise.cases if case.hidden} if exercise.reveal is Reveal.CASES else ()
    )
    for case in result.cases:
        passed = case.verdict is Verdict.PASSED
        output = MARKS[case.verdict].label.render(catalogue)
        if not (passed or case.hidden):
            output += "\n\n" + explain_case(exercise, cases[case.name], case, catalogue)
        yield {
            "name": f"{result.id}: {case_label(case.name).render(catalogue)}",
            "output": output,
            "visibility": "after_published" if case.hidden or case.name in revealed else "visible",
            **_marks(case.score, case.max_score, passed=passed),
        }


def _marks(score: Fraction, max_score: Fraction, *, passed: bool) -> dict[str, Any]:
    return {
        "score": _points(score),
        "max_score": _points(max_score),
        "status": "passed" if passed else "failed",
    }


def _points(points: Fraction) -> float:
    return round(float(points), 4)
