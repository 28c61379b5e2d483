"""An array, a Series or a DataFrame, laid out in a terminal."""

from grader.model import TableExcerpt
from grader.reports.terminal.style import Style
from grader.reports.terminal.text_layout import width_of

_GAP = "  "


def table_lines(table: TableExcerpt, style: Style, margin: str) -> list[str]:
    """Columns that do not fit are left out, those farthest from the marked one first."""
    rows = [list(map(style.safe_line, row)) for row in table.cells]
    more = style.symbol("…", "...")
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    marked_row, marked = table.mark or (-1, 0)
    first, last = 1, len(widths)
    room = style.width - len(margin) - widths[0] - 2 * len(_GAP + more)
    while last - first > 1 and sum(len(_GAP) + width for width in widths[first:last]) > room:
        first, last = (first + 1, last) if marked - first > last - 1 - marked else (first, last - 1)
    shown = [0, *[None] * (first > 1), *range(first, last), *[None] * (last < len(widths))]

    def line(texts: list[str], looks: list[str], gap: str) -> str:
        cells = (
            gap if n is None else " " * (widths[n] - width_of(texts[n])) + style.paint(texts[n], looks[n])
            for n in shown
        )
        return (margin + _GAP.join(cells)).rstrip()

    lines = []
    for number, row in enumerate(rows):
        looks = ["dim" if not (number and column) else "" for column in range(len(row))]
        if number == marked_row:
            looks[marked] = "marked"
        if number or any(row):
            lines.append(line(row, looks, more))
        if number == marked_row:
            carets = ["^" * width_of(text) * (column == marked) for column, text in enumerate(row)]
            lines.append(line(carets, ["red"] * len(row), " " * len(more)))
    return lines
