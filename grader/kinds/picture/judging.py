"""Takes a picture from a run, judges it, and shows it."""

from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from grader.base import say
from grader.judging import Finding, read_report
from grader.kinds.picture.cases import PICTURE_FILE, NoPicture
from grader.kinds.picture.data import Drawing, Plot, read_picture
from grader.kinds.picture.difference import Difference
from grader.kinds.picture.drawing_sketch import sketch_drawing
from grader.kinds.picture.drawings import compare_drawings, in_pixels, is_blank
from grader.kinds.picture.plot_sketch import Shown, sketch_plot
from grader.kinds.picture.plots import compare_plots
from grader.model import Case, CaseResult, Comparison, Excerpt, Exercise, Run, Sketch, Verdict

UNREAD = say("The grader could not read the whole picture, so the teacher must judge it.")


def picture_text(run: Run) -> str:
    """Empty if the program never began one."""
    text = run.files.get(PICTURE_FILE, b"").decode(errors="replace")
    return "" if text in ("turtle", "plot") else text


def _picture(draws: str, text: str) -> Drawing | Plot | None:
    return read_picture(draws, text) if text else Drawing() if draws == "turtle" else Plot()


def _is_empty(picture: Drawing | Plot) -> bool:
    return not picture.is_partial and (
        is_blank(picture) if isinstance(picture, Drawing) else not picture.charts
    )


def expected_picture(case: Case, run: Run) -> str:
    """From the reference's run. Raises `NoPicture`."""
    text = picture_text(run)
    picture = _picture(case.draws, text)
    if not text or (isinstance(picture, Plot) and _is_empty(picture)):
        tool = "turtle" if case.draws == "turtle" else "matplotlib"
        raise NoPicture(f'It draws nothing with {tool}. If that is the right answer, add `picture: ""`.')
    marks = [mark for chart in picture.charts for mark in chart.marks] if isinstance(picture, Plot) else []
    if not picture or picture.is_partial or any(mark.kind == "unread" for mark in marks):
        raise NoPicture(
            "Its picture cannot be compared: it is very large, never stops moving, or has parts that the "
            "grader cannot read, such as 3D. To mark it by hand, add `ignore_picture: true` and a `rubric`."
        )
    return "" if _is_empty(picture) else text


def judge_picture(exercise: Exercise, case: Case, run: Run) -> Finding | None:
    text = picture_text(run)
    expected = None if case.ignore_picture else case.picture or ""
    found = _difference(case.draws, expected, text, exercise.compare, case.match_colours, case.ignore_order)
    if not found:
        return None
    return Finding(
        Verdict.WRONG_ANSWER if found.is_certain else Verdict.GRADER_ERROR,
        found.message,
        found.advice,
        expected=found.expected and _excerpt(found.expected),
        actual=found.actual and _excerpt(found.actual),
        signature=f"picture {sha256(text.encode()).hexdigest()}",
    )


@lru_cache(maxsize=64)  # One run is judged several times where it ends in `input()`.
def _difference(
    draws: str, expected: str | None, text: str, comparison: Comparison, colours: bool, any_order: bool
) -> Difference | None:
    actual, wanted = _picture(draws, text), _picture(draws, expected or "")
    if actual is None or wanted is None:
        return Difference(UNREAD, is_certain=False)
    if _is_empty(actual) and expected != "":
        advice = (
            say("Is the pen up, or is the function that draws never called?")
            if draws == "turtle"
            else say("Is the function that plots never called, or is its data empty?")
        )
        return Difference(say("The program draws nothing."), (advice,))
    if expected is None:
        return None
    if isinstance(wanted, Drawing) and isinstance(actual, Drawing):
        found = compare_drawings(wanted, actual, comparison, colours)
        is_whole = not actual.is_partial
    else:
        assert isinstance(wanted, Plot) and isinstance(actual, Plot)
        found = compare_plots(wanted, actual, comparison, any_order)
        is_whole = not (found and actual.is_partial)
    return found if is_whole else Difference(UNREAD, is_certain=False)


def with_pictures(result: CaseResult, case: Case, run: Run) -> CaseResult:
    """Keeps the picture for the gallery, and shows how far a program came before it failed."""
    text = picture_text(run)
    error = read_report(run.report).error
    if result.verdict is Verdict.RUNTIME_ERROR and error and "TclError" in error.bases:
        message = say("The program opens a window of its own, so the teacher must judge it.")
        result = replace(result, verdict=Verdict.GRADER_ERROR, message=message, advice=())
    if result.verdict not in (Verdict.PASSED, Verdict.COMPILE_ERROR) and not (
        result.expected or result.actual
    ):
        expected = picture_excerpt(case.picture) if case.picture else None
        result = replace(result, expected=expected, actual=None if run.stop else picture_excerpt(text))
    return replace(result, picture=text)


def picture_excerpt(text: str) -> Excerpt:
    """Without lines, if there is nothing to show."""
    picture = read_picture("turtle", text) or read_picture("plot", text)
    if isinstance(picture, Drawing) and picture.strokes:
        picture = in_pixels(picture, picture.scale)
        return _excerpt(sketch_drawing(picture, picture.strokes))
    if isinstance(picture, Plot) and picture.charts:
        return _excerpt(sketch_plot([Shown(chart) for chart in picture.charts]))
    return Excerpt(())


def _excerpt(sketch: Sketch) -> Excerpt:
    lines = tuple(map(str, sketch.words))
    return Excerpt(lines, total_lines=len(lines), sketch=sketch if lines else None)
