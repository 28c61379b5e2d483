"""One failing case, explained in a terminal."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from grader.base import Catalogue, Message, say
from grader.kinds import Panel
from grader.model import Case, CaseResult, Exercise
from grader.reports.common import NEVER_RAN, Board, compared_boards, compared_panels, given_panels
from grader.reports.terminal.style import PLAIN, Style
from grader.reports.terminal.text_layout import cut, width_of, wrap

INDENT = "  "
_GAP = "    "


def explain_case(
    exercise: Exercise, case: Case, result: CaseResult, catalogue: Catalogue, style: Style = PLAIN
) -> str:
    """What happened, the data, both answers, the error and the advice. No heading, no last newline."""
    boards = _board_lines(compared_boards(exercise, case, result), catalogue, style)
    data = panel_lines(given_panels(exercise, case), catalogue, style)
    answers = boards or panel_lines(compared_panels(exercise, case, result), catalogue, style)
    parts = [
        sentence_lines([result.message] if result.message else [], catalogue, style),
        *([] if result.verdict in NEVER_RAN else [data, answers]),
        error_lines(result.error, style),
        sentence_lines(result.advice, catalogue, style, style.symbol("→ ", "> ")),
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def sentence_lines(
    sentences: Iterable[Message], catalogue: Catalogue, style: Style, bullet: str = ""
) -> list[str]:
    texts = (style.safe(sentence.render(catalogue)) for sentence in sentences)
    return [line for text in texts for line in wrap(text, style.width, INDENT + bullet)]


def error_lines(error: str, style: Style) -> list[str]:
    """Never wrapped: the carets of a traceback must stay under their code."""
    return [INDENT + line for line in style.safe(error.rstrip()).split("\n")] if error.strip() else []


def panel_lines(panels: Sequence[Panel], catalogue: Catalogue, style: Style) -> list[str]:
    """One panel under another, so that their columns line up."""
    digits = max((len(str(panel.text.first_line + len(panel.text.lines))) for panel in panels), default=1)
    lines = []
    for panel in panels:
        heading = style.paint(style.safe_line(panel.label.render(catalogue)), "bold")
        if sketch := panel.text.sketch:
            lines += [INDENT + heading, *sentence_lines(sketch.words, catalogue, style, INDENT)]
            continue
        remark = panel.omission if panel.text.lines else say("nothing")
        if remark:
            heading += style.paint(f" ({style.safe(remark.render(catalogue))})", "dim")
        lines += [INDENT + heading, *_numbered_lines(panel, digits, style)]
    return lines


def _numbered_lines(panel: Panel, digits: int, style: Style) -> list[str]:
    text = panel.text
    if text.table:
        from grader.reports.terminal.tables import table_lines

        return table_lines(text.table, style, INDENT * 2)
    marked_row, column = text.mark if text.mark and text.lines else (-1, 0)
    room = style.width - len(INDENT) - digits - 4

    def gutter(number: int | str) -> str:
        return INDENT + style.paint(f" {number:>{digits}} {style.symbol('│', '|')}", "dim") + " "

    lines = []
    for row, line in enumerate(text.lines):
        if row != marked_row:
            lines.append(gutter(text.first_line + row) + _clip(style.safe_line(line), room, style))
            continue
        before, wrong, after = map(style.safe_line, (line[:column], line[column:][:1], line[column + 1 :]))
        if width_of(before + wrong) > room - 4:
            before = style.symbol("…", "...") + cut(before[::-1], room // 2)[::-1]
        after = _clip(after, room - width_of(before + wrong), style)
        lines.append(gutter(text.first_line + row) + before + style.paint(wrong, "marked") + after)
        lines.append(gutter("") + " " * width_of(before) + style.paint("^" * max(width_of(wrong), 1), "red"))
    if marked_row >= len(text.lines):
        lines.append(gutter("") + style.paint("^", "red"))
    return lines


def _clip(text: str, room: int, style: Style) -> str:
    more = style.symbol("…", "...")
    return text if width_of(text) <= room else cut(text, max(room - len(more), 0)) + more


def _board_lines(boards: Sequence[Board], catalogue: Catalogue, style: Style) -> list[str]:
    """Side by side, with a third board that marks the wrong cells for those who see no colour."""
    if not boards:
        return []
    columns = [_board_column(board, catalogue, style) for board in boards]
    columns.append(_board_column(_differences(boards[0], boards[1], style), catalogue, style))
    widths = [max(width for _, width in column) for column in columns]
    if len(INDENT) + sum(widths) + 2 * len(_GAP) > style.width:
        fits = len(INDENT) + max(widths) <= style.width
        return [INDENT + text for column in columns for text, _ in column] if fits else []
    lines = []
    for row in zip_longest(*columns, fillvalue=("", 0)):
        cells = (text + " " * (width - used) for (text, used), width in zip(row, widths, strict=True))
        lines.append((INDENT + _GAP.join(cells)).rstrip())
    return lines


def _differences(expected: Board, actual: Board, style: Style) -> Board:
    right, wrong = (style.symbol("·", "."), False), ("X", True)
    rows = [
        [wrong if one[1] or other[1] else right for one, other in zip_longest(*pair, fillvalue=wrong)]
        for pair in zip_longest(expected.rows, actual.rows, fillvalue=list[tuple[str, bool]]())
    ]
    return Board(say("Wrong cells"), rows)


def _board_column(board: Board, catalogue: Catalogue, style: Style) -> list[tuple[str, int]]:
    """Each line as it is painted, and its width."""
    label = style.safe(board.label.render(catalogue))
    column = [(style.paint(label, "bold"), width_of(label))]
    for row in board.rows:
        cells = [(style.safe_line(cell), "marked" if is_wrong else "") for cell, is_wrong in row]
        painted = "".join(style.paint(cell, look) for cell, look in cells)
        column.append((painted, sum(width_of(cell) for cell, _ in cells)))
    return column
